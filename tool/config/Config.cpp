#include "config/Config.h"
#include "Messages.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "facts/Paths.h"
#include "rules/Rules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace clang::tidy;

namespace vtidy {

using llvm::StringRef;

llvm::Expected<ClangTidyOptions> parseClangTidy(llvm::MemoryBufferRef Text) {
  std::string Problem = (Text.getBufferIdentifier() + " is not valid").str();
  bool Said = false;
  llvm::ErrorOr<ClangTidyOptions> Parsed =
      parseConfigurationWithDiags(Text, [&](const llvm::SMDiagnostic &Fault) {
        if (!std::exchange(Said, true))
          Problem = llvm::formatv("{0}:{1}: {2}", Text.getBufferIdentifier(),
                                  Fault.getLineNo(), Fault.getMessage());
      });
  if (!Parsed)
    return llvm::createStringError(Problem);
  return std::move(*Parsed);
}

llvm::Error unknownCheck(StringRef Name) {
  std::vector<StringRef> Names;
  for (const Rule &Each : rules())
    Names.push_back(Each.Name);
  std::string Hint = suggest(Name, Names);
  return llvm::createStringError(
      "no check is named '" + Name + "'" +
      (Hint.empty() ? "; `vtidy explain` lists them" : Hint));
}

namespace {

/// The constructors that take a parser leave the file system unset.
template <class Provider> class WithParser final : public Provider {
public:
  template <class Parser, class... Rest>
  explicit WithParser(const Parser &Parse, Rest... Options)
      : Provider(ClangTidyGlobalOptions(), std::move(Options)...) {
    this->ConfigHandlers = {{".clang-tidy", Parse}};
  }
};

} // namespace

Config::Config(const Options &Given) : Given(Given) {
  // clang-tidy would print a fault and carry on without the file.
  auto Parse =
      [this](llvm::MemoryBufferRef Text) -> llvm::ErrorOr<ClangTidyOptions> {
    llvm::Expected<ClangTidyOptions> Parsed = parseClangTidy(Text);
    if (Parsed)
      return std::move(*Parsed);
    std::string Problem = toString(Parsed.takeError());
    // Keys come and go with the versions of clang-tidy.
    if (StringRef(Problem).contains(": unknown key '") &&
        !Text.getBuffer().contains("vtidy") && this->Given.Config.empty())
      warn() << Problem << "; like clang-tidy, vtidy passes over this file\n";
    else
      Unreadable[Text.getBufferIdentifier().str()] = Problem;
    ClangTidyOptions Nothing;
    Nothing.InheritParentConfig = true;
    return Nothing;
  };
  ClangTidyOptions None;
  if (Given.Config.empty())
    Provider =
        std::make_unique<WithParser<FileOptionsProvider>>(Parse, None, None);
  else
    Provider = std::make_unique<WithParser<ConfigOptionsProvider>>(
        Parse, None, *Parse({Given.Config, "--config"}), None);
}

Config::~Config() = default;

void Config::fail(const llvm::Twine &Problem) {
  if (Fault.empty())
    Fault = Problem.str();
}

llvm::Error Config::check(llvm::function_ref<bool(StringRef)> IsForeign) const {
  for (const auto &[Path, Problem] : Unreadable)
    if (!IsForeign(Path))
      return llvm::createStringError(Problem);
  return Fault.empty() ? llvm::Error::success()
                       : llvm::createStringError(Fault);
}

static bool matchesOurs(StringRef Globs) {
  GlobList List(Globs);
  return llvm::any_of(
      rules(), [&](const Rule &Each) { return List.contains(Each.Name); });
}

void Config::enableChecks(StringRef FromFiles, Settings &For) {
  for (StringRef Glob : splitGlobs(FromFiles))
    if (Glob.consume_front("-");
        Glob.starts_with("vtidy-") && !matchesOurs(Glob))
      fail(toString(unknownCheck(Glob)));
  // A list that names our checks may be shared with clang-tidy.
  bool OnlyOurs = !StringRef(Given.Checks).contains("vtidy-");
  for (StringRef Glob : splitGlobs(Given.Checks)) {
    bool Negative = Glob.consume_front("-");
    if (!matchesOurs(Glob) &&
        (Glob.starts_with("vtidy") || (OnlyOurs && !Negative) ||
         (!Glob.contains('*') && matchesOurs(("vtidy-" + Glob).str()))))
      fail(toString(unknownCheck(Glob)));
  }
  std::string All = withDefaultChecks(FromFiles) + "," + Given.Checks;
  GlobList Globs(All);
  for (const Rule &Each : rules())
    if (Globs.contains(Each.Name))
      For.Checks.insert(Each.Name);
}

const Config::Folder &Config::read(StringRef Path) {
  auto [It, New] = Folders.try_emplace(Path);
  Folder &Result = It->second;
  if (!New)
    return Result;
  ClangTidyOptions Merged = Provider->getOptions(absolutePath("any.cpp", Path));
  enableChecks(Merged.Checks.value_or(""), Result.For);
  auto Set = [&](StringRef Key, StringRef Value) {
    if (llvm::Error Problem = Result.For.set(Key, Value))
      fail(toString(std::move(Problem)));
  };
  for (const auto &Each : Merged.CheckOptions)
    Set(Each.getKey(), Each.second.Value);
  if (Given.ClosedWorld)
    Set(option::ClosedWorld.Key, "true");
  for (const auto &[Key, Value] : Given.Overrides)
    Set(Key, Key == option::Baseline.Key && !Value.empty()
                 ? absolutePath(Value, realPath("."))
                 : Value);
  std::vector<std::string> Excluded = Result.For.list(option::Exclude);
  llvm::append_range(Excluded, Given.Exclude);
  if (!Given.Exclude.empty())
    Set(option::Exclude.Key, llvm::join(Excluded, ";"));

  Result.Exempt = Result.For;
  Result.Exempt.Checks.clear();
  std::string Globs = Merged.Checks.value_or("");
  Result.EnablesOurs = matchesOurs(Globs);
  Result.DisablesAll =
      !splitGlobs(Globs).empty() && splitGlobs(Globs).back() == "-*";
  if (!Merged.HeaderFilterRegex.value_or("").empty())
    Result.ChosenHeaders.emplace(*Merged.HeaderFilterRegex);
  if (!Merged.ExcludeHeaderFilterRegex.value_or("").empty())
    Result.ExcludedHeaders.emplace(*Merged.ExcludeHeaderFilterRegex);

  Result.Before = Merged.ExtraArgsBefore.value_or(Result.Before);
  Result.After = Merged.ExtraArgs.value_or(Result.After);
  llvm::append_range(Result.After, Given.ExtraArgs);
#if LLVM_VERSION_MAJOR >= 22
  Result.Removed = Merged.RemovedArgs.value_or(Result.Removed);
#endif
  return Result;
}

const Settings &Config::of(StringRef File, StringRef Root) {
  const Folder &Top = read(Root),
               &Here = read(llvm::sys::path::parent_path(File));
  // At the top, globs that do not name our checks leave the default ones on.
  bool TurnedOff = (Here.DisablesAll && !Top.DisablesAll) ||
                   (Top.EnablesOurs && !Here.EnablesOurs);
  // clang-tidy matches the path as the compile command leads to it.
  auto Matches = [&](const llvm::Regex &Filter) {
    std::string Short = storedPath(File, Root);
    return Filter.match(File) || Filter.match(Short) ||
           Filter.match("./" + Short);
  };
  bool Filtered = !isSourceFile(File) && !isModuleFile(File) &&
                  ((Here.ChosenHeaders && !Matches(*Here.ChosenHeaders)) ||
                   (Here.ExcludedHeaders && Matches(*Here.ExcludedHeaders)));
  return TurnedOff || Filtered ? Here.Exempt : Here.For;
}

std::vector<std::string> Config::findBuildFolders(StringRef Start) {
  std::string Top = findUpwards(Start, ".git");
  std::vector<std::string> Found;
  for (StringRef Path = Start; !Path.empty() && isWithin(Path, Top);
       Path = llvm::sys::path::parent_path(Path)) {
    if (Given.Config.empty() ? !llvm::sys::fs::exists(Path + "/.clang-tidy")
                             : Path != Start)
      continue;
    if (std::vector<std::string> Own = in(Path).list(option::BuildFolders);
        !Own.empty()) {
      Found.clear();
      for (const std::string &Each : Own)
        Found.push_back(absolutePath(Each, Path));
    }
  }
  return Found;
}

void Config::adjust(Command &C) {
  const Folder &Here = read(llvm::sys::path::parent_path(C.File));
  C.Arguments.erase(std::remove_if(C.Arguments.begin() + 1, C.Arguments.end(),
                                   [&](const std::string &Flag) {
                                     return llvm::is_contained(Here.Removed,
                                                               Flag);
                                   }),
                    C.Arguments.end());
  C.Arguments.insert(llvm::find(C.Arguments, "--"), Here.After.begin(),
                     Here.After.end());
  C.Arguments.insert(C.Arguments.begin() + 1, Here.Before.begin(),
                     Here.Before.end());
}

} // namespace vtidy
