#include "build/Ninja.h"
#include "facts/TextKinds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Program.h"

namespace vtidy {

using llvm::StringRef;
using Variables = llvm::StringMap<std::string>;
using Lookup = llvm::function_ref<std::string(StringRef)>;

/// Variables can double in size with each line.
constexpr size_t LongestValue = 16 << 20;
constexpr unsigned DeepestNesting = 4;

/// Takes a line, with those that `$` continues it on.
static StringRef takeLine(StringRef &Text) {
  size_t End = 0;
  while ((End = Text.find_first_of("$\n", End)) != StringRef::npos &&
         Text[End] == '$')
    End += Text.substr(End + 1).starts_with("\r\n") ? 3 : 2;
  StringRef Line = Text.take_front(End).rtrim('\r');
  Text = Text.substr(End).substr(1);
  return Line;
}

/// Takes and expands the text up to one of `Stops`.
static std::string takeValue(StringRef &Text, StringRef Stops, Lookup Find) {
  std::string Value;
  auto IsInName = [](char C) {
    return llvm::isAlnum(C) || C == '_' || C == '-';
  };
  while (!Text.empty() && !Stops.contains(Text.front()) &&
         Value.size() < LongestValue) {
    if (!Text.consume_front("$")) {
      Value += Text.front();
      Text = Text.drop_front();
    } else if (Text.consume_front("{")) {
      auto [Name, Rest] = Text.split('}');
      Value += Find(Name);
      Text = Rest;
    } else if (StringRef Name = Text.take_while(IsInName); !Name.empty()) {
      Value += Find(Name);
      Text = Text.drop_front(Name.size());
    } else if (Text.starts_with("\n") || Text.starts_with("\r")) {
      Text = Text.ltrim();
    } else {
      Value += Text.take_front();
      Text = Text.substr(1);
    }
  }
  return Value;
}

/// Takes paths up to a `|` or `:`.
static std::vector<std::string> takePaths(StringRef &Text, Lookup Find) {
  std::vector<std::string> Paths;
  while (!(Text = Text.ltrim(' ')).empty() && Text.front() != '|' &&
         Text.front() != ':')
    if (std::string Path = takeValue(Text, " |:", Find); !Path.empty())
      Paths.push_back(std::move(Path));
  return Paths;
}

/// Takes the indented lines below a rule or a build step, unexpanded.
static Variables takeBindings(StringRef &Text) {
  Variables Bindings;
  while (Text.starts_with(" ") || Text.starts_with("#")) {
    auto [Name, Value] = takeLine(Text).split('=');
    Bindings[Name.trim()] = Value.ltrim(' ');
  }
  return Bindings;
}

static std::string quoted(llvm::ArrayRef<std::string> Paths) {
  std::string Words;
  llvm::raw_string_ostream Out(Words);
  llvm::interleave(
      Paths, Out,
      [&](StringRef Path) { llvm::sys::printArg(Out, Path, /*Quote=*/false); },
      " ");
  return Words;
}

static bool isLinkable(StringRef Path) {
  return Path.ends_with(".o") || Path.ends_with(".obj") || Path.ends_with(".a");
}

namespace {

struct NinjaReader {
  void readFile(StringRef Path, Variables &Scope, unsigned Depth);
  void readStep(StringRef Line, const Variables &Bindings,
                const Variables &Scope);

  Lookup Read;
  llvm::StringMap<Variables> Rules;
  llvm::StringSet<> Seen;
  NinjaBuild Result;
};

} // namespace

/// `Line` follows the word `build`.
void NinjaReader::readStep(StringRef Line, const Variables &Bindings,
                           const Variables &Scope) {
  auto InScope = [&](StringRef Name) { return Scope.lookup(Name); };
  std::vector<std::string> Outputs = takePaths(Line, InScope);
  if (Line.consume_front("|"))
    takePaths(Line, InScope);
  Line = Line.substr(1).ltrim(' ');
  auto Rule = Rules.find(takeValue(Line, " |", InScope));
  if (Rule == Rules.end())
    return;
  llvm::copy_if(Outputs, std::back_inserter(Result.Generated),
                hasCodeExtension);
  std::vector<std::string> Inputs = takePaths(Line, InScope);
  if (llvm::none_of(Inputs, isLinkable))
    return;

  Variables Known;
  Known["in"] = Known["in_newline"] = quoted(Inputs);
  Known["out"] = quoted(Outputs);
  std::function<std::string(StringRef)> Find = [&](StringRef Name) {
    // A variable that names itself is empty there.
    if (auto [It, New] = Known.try_emplace(Name); !New)
      return It->second;
    std::string Value = Scope.lookup(Name);
    if (auto Own = Bindings.find(Name); Own != Bindings.end()) {
      StringRef Text = Own->second;
      Value = takeValue(Text, "", InScope);
    } else if (auto OfRule = Rule->second.find(Name);
               OfRule != Rule->second.end() &&
               (Name == "command" || Name.starts_with("rspfile"))) {
      StringRef Text = OfRule->second;
      Value = takeValue(Text, "", Find);
    }
    return Known[Name] = Value;
  };
  std::string Command = Find("command");
  // The response file exists only while the command runs.
  if (std::string File = "@" + Find("rspfile");
      File != "@" && StringRef(Command).contains(File))
    Command.replace(Command.find(File), File.size(), Find("rspfile_content"));
  Result.LinkCommands.push_back(std::move(Command));
}

void NinjaReader::readFile(StringRef Path, Variables &Scope, unsigned Depth) {
  if (Depth > DeepestNesting || !Seen.insert(Path).second)
    return;
  std::string Whole = Read(Path);
  auto InScope = [&](StringRef Name) { return Scope.lookup(Name); };
  for (StringRef Text = Whole; !Text.empty();) {
    if (Text.starts_with("#")) {
      Text = Text.split('\n').second;
      continue;
    }
    StringRef Line = takeLine(Text);
    if (Line.consume_front("rule ")) {
      Rules[Line.trim()] = takeBindings(Text);
    } else if (Line.consume_front("build ")) {
      readStep(Line, takeBindings(Text), Scope);
    } else if (Line.consume_front("include ")) {
      readFile(StringRef(takeValue(Line, "", InScope)).trim(), Scope,
               Depth + 1);
    } else if (Line.consume_front("subninja ")) {
      Variables Inner = Scope;
      readFile(StringRef(takeValue(Line, "", InScope)).trim(), Inner,
               Depth + 1);
    } else if (auto [Name, Value] = Line.split('='); !Line.starts_with(" ")) {
      Value = Value.ltrim(' ');
      std::string Expanded = takeValue(Value, "", InScope);
      Scope[Name.trim()] = std::move(Expanded);
    }
  }
}

NinjaBuild readNinja(Lookup Read, llvm::ArrayRef<std::string> Others) {
  NinjaReader Reader{Read};
  Variables Scope;
  Reader.readFile("build.ninja", Scope, 0);
  for (StringRef Path : Others)
    Reader.readFile(Path, Scope, 0);
  return std::move(Reader.Result);
}

} // namespace vtidy
