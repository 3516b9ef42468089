#include "config/ConfigEdits.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "config/Config.h"
#include "rules/Rules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace vtidy {

using clang::tidy::ClangTidyOptions;
using llvm::StringRef;
namespace yaml = llvm::yaml;

namespace {
/// YAML has many ways to write a value. This makes an edit in each of them, and
/// keeps the first text that reads back as wanted.
class Attempts {
public:
  explicit Attempts(StringRef Text)
      : Text(Text), Input(Text, Manager), Results{Text.str()} {}

  /// The value of a top-level key, or null. Only one can be asked for. It also
  /// tries `Key: IfNew` in the place of an entry that is missing or empty.
  yaml::Node *find(StringRef Key, const llvm::Twine &IfNew);
  /// Tries `Item` after the last one of a list.
  void append(yaml::SequenceNode &List, const llvm::Twine &Item);
  /// Tries `Entry` before another, of a list or a map.
  void prepend(llvm::SMLoc Other, const llvm::Twine &Entry);
  void replace(size_t Begin, size_t End, const llvm::Twine &New);
  void insert(size_t At, const llvm::Twine &New) { replace(At, At, New); }

  size_t offsetOf(llvm::SMLoc Loc) const {
    return Loc.getPointer() - Text.data();
  }
  size_t endOf(const yaml::Node &Value) const {
    return Text.take_front(offsetOf(Value.getSourceRange().End)).rtrim().size();
  }
  /// `Advice` says what the user can do instead.
  llvm::Expected<std::string> choose(const ClangTidyOptions &Wanted,
                                     const llvm::Twine &Advice) const;

private:
  /// What precedes a place on its line.
  StringRef leadOf(llvm::SMLoc Loc) const {
    StringRef Lead = Text.take_front(offsetOf(Loc));
    return Lead.substr(Lead.rfind('\n') + 1);
  }

  StringRef Text;
  llvm::SourceMgr Manager;
  yaml::Stream Input;
  std::vector<std::string> Results;
};
} // namespace

static std::string withLineEndsOf(StringRef Text, const llvm::Twine &New) {
  return llvm::join(llvm::split(New.str(), '\n'), Text.detectEOL());
}

static std::string singleQuoted(StringRef Value) {
  return "'" + llvm::join(llvm::split(Value, '\''), "''") + "'";
}

static bool says(yaml::Node *Scalar, StringRef Word) {
  return llvm::isa_and_nonnull<yaml::ScalarNode>(Scalar) &&
         llvm::cast<yaml::ScalarNode>(Scalar)->getRawValue().trim("\"' ") ==
             Word;
}

void Attempts::replace(size_t Begin, size_t End, const llvm::Twine &New) {
  Results.push_back(
      (Text.take_front(Begin) + withLineEndsOf(Text, New) + Text.substr(End))
          .str());
}

yaml::Node *Attempts::find(StringRef Key, const llvm::Twine &IfNew) {
  std::optional<llvm::SMLoc> First;
  if (auto *Top =
          llvm::dyn_cast_or_null<yaml::MappingNode>(Input.begin()->getRoot()))
    for (yaml::KeyValueNode &Pair : *Top) {
      First = First.value_or(Pair.getKey()->getSourceRange().Start);
      if (!says(Pair.getKey(), Key))
        continue;
      size_t Colon = Text.find(':', endOf(*Pair.getKey())) + 1;
      StringRef Written = Text.substr(Colon).ltrim(' ');
      bool Empty = Written.starts_with("{}") || Written.starts_with("[]");
      if (Empty || llvm::isa<yaml::NullNode>(Pair.getValue()))
        replace(Colon, Empty ? Text.size() - Written.size() + 2 : Colon, IfNew);
      return Pair.getValue();
    }
  insert(Text.size(), (Text.empty() || Text.ends_with("\n") ? "" : "\n") + Key +
                          ":" + IfNew + "\n");
  // After the end of a document, or of `{...}`, it would not be read.
  if (First)
    prepend(*First, Key + ":" + IfNew);
  return nullptr;
}

void Attempts::append(yaml::SequenceNode &List, const llvm::Twine &Item) {
  yaml::Node *Last = nullptr;
  for (yaml::Node &Each : List)
    Last = &Each;
  if (!Last)
    return;
  if (StringRef Lead = leadOf(Last->getSourceRange().Start); Lead.trim() == "-")
    insert(std::min(Text.find_first_of("\r\n", endOf(*Last)), Text.size()),
           "\n" + Lead + Item);
  insert(endOf(*Last), ", " + Item);
}

void Attempts::prepend(llvm::SMLoc Other, const llvm::Twine &Entry) {
  insert(offsetOf(Other), Entry + "\n" + leadOf(Other));
  insert(offsetOf(Other), Entry + ", ");
}

/// Equal for options that mean the same.
static std::string meaningOf(ClangTidyOptions Options) {
  std::map<StringRef, StringRef> Sorted;
  ClangTidyOptions::OptionMap Values = std::move(Options.CheckOptions);
  for (const auto &Each : Values)
    Sorted[Each.getKey()] = Each.second.Value;
  Options.CheckOptions = {};
  Options.Checks = llvm::join(splitGlobs(Options.Checks.value_or("")), ",");
  std::string Meaning = configurationAsText(Options);
  for (auto [Key, Value] : Sorted)
    Meaning += (Key + "=" + Value + "\n").str();
  return Meaning;
}

llvm::Expected<std::string> Attempts::choose(const ClangTidyOptions &Wanted,
                                             const llvm::Twine &Advice) const {
  for (const std::string &Each : Results)
    if (auto Read = llvm::expectedToOptional(parseClangTidy({Each, ""}));
        Read && meaningOf(*Read) == meaningOf(Wanted))
      return Each;
  return llvm::createStringError("cannot edit .clang-tidy safely; " + Advice);
}

static llvm::Expected<ClangTidyOptions> optionsIn(StringRef Text) {
  return parseClangTidy({Text, ".clang-tidy"});
}

llvm::Expected<std::string> addChecks(StringRef Text, StringRef More) {
  llvm::Expected<ClangTidyOptions> Wanted = optionsIn(Text);
  if (!Wanted)
    return Wanted.takeError();
  llvm::SmallVector<std::string> Old = splitGlobs(Wanted->Checks.value_or("")),
                                 New;
  if (llvm::none_of(Old,
                    [](StringRef Glob) { return Glob.starts_with("vtidy"); })) {
    // Those that are turned off stay so.
    New = {"vtidy-*"};
    clang::tidy::GlobList Enabled(withDefaultChecks(llvm::join(Old, ",")));
    for (const Rule &Each : rules())
      if (!Enabled.contains(Each.Name))
        New.push_back(("-" + Each.Name).str());
  }
  if (auto Asked = splitGlobs(More);
      !New.empty() ||
      llvm::ArrayRef(Old).take_back(Asked.size()) != llvm::ArrayRef(Asked))
    llvm::append_range(New, Asked);
  std::string Globs = llvm::join(New, ",");
  Wanted->Checks = llvm::join(Old, ",") + "," + Globs;

  Attempts Edits(Text);
  yaml::Node *Value = Edits.find("Checks", " " + singleQuoted(Globs));
  if (auto *List = llvm::dyn_cast_or_null<yaml::SequenceNode>(Value))
    Edits.append(*List, singleQuoted(Globs));
  else if (Value && !llvm::isa<yaml::NullNode>(Value))
    for (size_t End : {Edits.endOf(*Value) - 1, Edits.endOf(*Value)})
      Edits.insert(End, "," + Globs);
  return Edits.choose(*Wanted, "add '" + Globs + "' to its Checks");
}

llvm::Expected<std::string> setOption(StringRef Text, StringRef Key,
                                      StringRef Value) {
  llvm::Expected<ClangTidyOptions> Wanted = optionsIn(Text);
  if (!Wanted)
    return Wanted.takeError();
  bool IsNew = !Wanted->CheckOptions.contains(Key);
  Wanted->CheckOptions[Key] = Value;
  std::string Quoted = singleQuoted(Value), Entry = (Key + ": " + Quoted).str();

  Attempts Edits(Text);
  auto Overwrite = [&](yaml::Node *Old) {
    if (llvm::isa<yaml::ScalarNode>(Old))
      Edits.replace(Edits.offsetOf(Old->getSourceRange().Start),
                    Edits.endOf(*Old), Quoted);
  };
  yaml::Node *Options = Edits.find("CheckOptions", Text.ltrim().starts_with("{")
                                                       ? " {" + Entry + "}"
                                                       : "\n  " + Entry);
  if (auto *Map = llvm::dyn_cast_or_null<yaml::MappingNode>(Options))
    for (yaml::KeyValueNode &Pair : *Map) {
      if (std::exchange(IsNew, false))
        Edits.prepend(Pair.getKey()->getSourceRange().Start, Entry);
      if (says(Pair.getKey(), Key))
        Overwrite(Pair.getValue());
    }
  // The older form is a list of `{key: ..., value: ...}`.
  if (auto *List = llvm::dyn_cast_or_null<yaml::SequenceNode>(Options))
    for (yaml::Node &Item : *List) {
      if (std::exchange(IsNew, false))
        Edits.prepend(Item.getSourceRange().Start,
                      "{key: " + Key + ", value: " + Quoted + "}");
      bool Ours = false;
      yaml::Node *Old = nullptr;
      for (yaml::KeyValueNode &Pair : llvm::cast<yaml::MappingNode>(Item)) {
        if (says(Pair.getKey(), "value"))
          Old = Pair.getValue();
        else
          Ours = says(Pair.getValue(), Key);
      }
      if (Ours && Old)
        Overwrite(Old);
    }
  return Edits.choose(*Wanted, "add `" + Entry + "` to its CheckOptions");
}

static llvm::Expected<std::string> addExtraArg(StringRef Text, StringRef Flag) {
  llvm::Expected<ClangTidyOptions> Wanted = optionsIn(Text);
  if (!Wanted)
    return Wanted.takeError();
  if (!Wanted->ExtraArgs)
    Wanted->ExtraArgs.emplace();
  Wanted->ExtraArgs->push_back(Flag.str());
  Attempts Edits(Text);
  if (auto *List = llvm::dyn_cast_or_null<yaml::SequenceNode>(
          Edits.find("ExtraArgs", " [" + singleQuoted(Flag) + "]")))
    Edits.append(*List, singleQuoted(Flag));
  return Edits.choose(*Wanted, "add '" + Flag + "' to its ExtraArgs");
}

llvm::Expected<std::string> addExtraArgs(StringRef Text,
                                         llvm::ArrayRef<std::string> Flags) {
  llvm::Expected<ClangTidyOptions> Old = optionsIn(Text);
  if (!Old)
    return Old.takeError();
  llvm::Expected<std::string> Result = Text.str();
  if (!Old->ExtraArgs || std::ranges::search(*Old->ExtraArgs, Flags).empty())
    for (const std::string &Flag : Flags)
      if (Result)
        Result = addExtraArg(*Result, Flag);
  return Result;
}

/// What clangd runs while `Checks` is empty.
constexpr llvm::StringLiteral ClangdDefaults[] = {
    "bugprone-integer-division",         "bugprone-sizeof-expression",
    "bugprone-suspicious-missing-comma", "bugprone-unused-raii",
    "bugprone-unused-return-value",      "misc-definitions-in-headers",
    "misc-unused-alias-decls",           "misc-unused-using-decls",
    "readability-deleted-default",       "readability-misleading-indentation"};

llvm::Expected<std::string> addToClangd(StringRef Text, StringRef Database,
                                        StringRef ClangTidy) {
  llvm::Expected<ClangTidyOptions> Options = optionsIn(ClangTidy);
  if (!Options)
    return Options.takeError();
  std::string Fragment, Tidy;
  if (!Database.empty() && !Text.contains("CompilationDatabase"))
    Fragment += "CompileFlags:\n  CompilationDatabase: \"" +
                yaml::escape(Database, /*EscapePrintable=*/false) + "\"\n";
  if (!Text.contains("FastCheckFilter: Loose") &&
      !Text.contains("FastCheckFilter: None"))
    Tidy += "    FastCheckFilter: Loose\n";
  if (!Text.split("ClangTidy:").second.contains("Add:") &&
      !Text.split("ClangTidy:").second.contains("Remove:") &&
      llvm::all_of(splitGlobs(Options->Checks.value_or("")),
                   [](StringRef Glob) {
                     return Glob.ltrim('-').starts_with("vtidy");
                   })) {
    Tidy +=
        "    # clangd's default checks, which any Checks in .clang-tidy turn "
        "off.\n    Add:\n";
    for (StringRef Each : ClangdDefaults)
      Tidy += ("      - " + Each + "\n").str();
  }
  if (!Tidy.empty())
    Fragment += "Diagnostics:\n  ClangTidy:\n" + Tidy;
  // clangd applies each document of the file in turn.
  if (!Text.empty() && !Fragment.empty())
    Fragment.insert(0, Text.ends_with("\n") ? "---\n" : "\n---\n");
  return Text.str() + withLineEndsOf(Text, Fragment);
}

} // namespace vtidy
