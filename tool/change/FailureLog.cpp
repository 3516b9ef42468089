#include "change/FailureLog.h"
#include "rules/Baseline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;

static bool isInWord(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

/// Compilers colour their messages when they are told to, even in a pipe.
static std::string withoutColour(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    auto [Text, Rest] = Line.split("\033[");
    Plain += Text;
    Line = Rest.drop_until(llvm::isAlpha).substr(1);
  }
  return Plain;
}

/// How well a line would do as the headline.
static int weightOf(StringRef Line) {
  if (Line.contains("error:") || Line.contains("undefined "))
    return 2;
  return int(Line.contains_insensitive("fail") ||
             Line.contains_insensitive("error"));
}

FailureLog::FailureLog(StringRef Output, StringRef WhenPassing) {
  llvm::StringSet<> Seen;
  for (StringRef Line : llvm::split(WhenPassing, '\n'))
    Seen.insert(Line);
  constexpr size_t LongestLine = 4096, LongestHeadline = 200;
  int Weight = 0;
  for (StringRef Raw : llvm::split(Output, '\n')) {
    if (Raw.trim().empty() || !Seen.insert(Raw).second)
      continue;
    std::string Line = withoutColour(Raw.trim().take_front(LongestLine));
    // Take the first complaint, or else the last line.
    if (Weight == 0 || weightOf(Line) > Weight) {
      Weight = weightOf(Line);
      Headline = Line.substr(0, LongestHeadline);
    }
    addFiles(Line);
    addSymbols(Line);
  }
}

void FailureLog::addFiles(StringRef Line) {
  auto IsInName = [](char C) {
    return isInWord(C) || StringRef(".+-%").contains(C);
  };
  while (!(Line = Line.drop_until(IsInName)).empty()) {
    StringRef Name = Line.take_while(IsInName);
    Line = Line.drop_front(Name.size());
    Files.insert(Name.rtrim('.'));
    // MSVC writes `shape.h(4)`.
    if (Line.starts_with(":") || Line.starts_with("("))
      Files.insert(
          (Name + ":" + Line.drop_front().take_while(llvm::isDigit)).str());
  }
}

/// Skips `<int>` if it is closed, and else nothing.
static StringRef skipTemplateArguments(StringRef Text) {
  int Depth = 0;
  for (size_t I = 0; Text.starts_with("<") && I < Text.size(); ++I) {
    Depth += int(Text[I] == '<') - int(Text[I] == '>');
    if (Depth == 0)
      return Text.drop_front(I + 1);
  }
  return Text;
}

void FailureLog::addSymbols(StringRef Line) {
  while (!(Line = Line.drop_until(isInWord)).empty()) {
    StringRef Name = Line.take_while(isInWord);
    Line = Line.drop_front(Name.size());
    if (Name.starts_with("_Z") || Name.starts_with("__Z"))
      if (std::string Plain = llvm::demangle(Name);
          Plain.find("_Z") == Plain.npos)
        addSymbols(Plain);
    Symbols.insert(Name);
    if (StringRef Rest = skipTemplateArguments(Line); Rest.consume_front("::"))
      Symbols.insert((Name + "::" + Rest.take_while(isInWord)).str());
  }
}

FailureLog::Mentions FailureLog::mentionsOf(const Finding &F) const {
  // Tools spell the outer scopes in many ways, so only two names are compared.
  std::string Subject = stableName(F);
  llvm::SmallVector<StringRef> Scopes;
  StringRef(Subject).split(Scopes, "::");
  std::string Symbol = Scopes.back().take_while(isInWord).str();
  if (Scopes.size() > 1 && llvm::all_of(Scopes.end()[-2], isInWord))
    Symbol = (Scopes.end()[-2] + "::" + Symbol).str();
  Mentions Found{.Symbol = Symbols.contains(Symbol)};
  for (StringRef Path : F.Repair.Paths) {
    StringRef File = llvm::sys::path::filename(Path).rsplit(' ').second;
    if (File.empty())
      File = llvm::sys::path::filename(Path);
    Found.Line |= Files.contains((File + ":" + llvm::Twine(F.Loc.Line)).str());
    Found.File |= Files.contains(File);
  }
  return Found;
}

} // namespace vtidy
