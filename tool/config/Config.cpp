#include "config/Config.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "clang-tidy/GlobList.h"
#include "facts/Paths.h"
#include "rules/Rules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace clang::tidy;

namespace vtidy {

using llvm::StringRef;

static llvm::Expected<ClangTidyOptions> parse(llvm::MemoryBufferRef Text) {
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

llvm::Expected<std::string> checksIn(StringRef Text, StringRef Name) {
  llvm::Expected<ClangTidyOptions> Parsed = parse({Text, Name});
  if (!Parsed)
    return Parsed.takeError();
  return Parsed->Checks.value_or("");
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
    llvm::Expected<ClangTidyOptions> Parsed = parse(Text);
    if (Parsed)
      return std::move(*Parsed);
    fail(toString(Parsed.takeError()));
    return ClangTidyOptions();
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

llvm::Error Config::check() const {
  return Fault.empty() ? llvm::Error::success()
                       : llvm::createStringError(Fault);
}

void Config::enableChecks(StringRef FromFiles, Settings &For) {
  auto Verify = [&](StringRef Globs, bool OnlyOurs) {
    for (StringRef Glob : splitGlobs(Globs)) {
      bool Negative = Glob.consume_front("-");
      if ((Glob.starts_with("vtidy") || (OnlyOurs && !Negative)) &&
          llvm::none_of(rules(), [&](const Rule &Each) {
            return GlobList(Glob).contains(Each.Name);
          }))
        fail(toString(unknownCheck(Glob)));
    }
  };
  Verify(FromFiles, /*OnlyOurs=*/false);
  Verify(Given.Checks,
         /*OnlyOurs=*/!StringRef(Given.Checks).contains("vtidy-"));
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
  std::vector<std::string> Excluded = Result.For.list(option::Exclude);
  llvm::append_range(Excluded, Given.Exclude);
  if (!Given.Exclude.empty())
    Set(option::Exclude.Key, llvm::join(Excluded, ";"));

  Result.Exempt = Result.For;
  Result.Exempt.Checks.clear();
  std::string Globs = Merged.Checks.value_or("");
  GlobList Enabled(Globs);
  Result.EnablesOurs = llvm::any_of(
      rules(), [&](const Rule &Each) { return Enabled.contains(Each.Name); });
  Result.DisablesAll =
      !splitGlobs(Globs).empty() && splitGlobs(Globs).back() == "-*";
  if (!Merged.ExcludeHeaderFilterRegex.value_or("").empty())
    Result.ExcludedHeaders.emplace(*Merged.ExcludeHeaderFilterRegex);

  Result.Before = Merged.ExtraArgsBefore.value_or(Result.Before);
  Result.After = Merged.ExtraArgs.value_or(Result.After);
  llvm::append_range(Result.After, Given.ExtraArgs);
  return Result;
}

const Settings &Config::of(StringRef File, StringRef Root) {
  const Folder &Top = read(Root),
               &Here = read(llvm::sys::path::parent_path(File));
  // At the top, globs that do not name our checks leave the default ones on.
  bool TurnedOff = (Here.DisablesAll && !Top.DisablesAll) ||
                   (Top.EnablesOurs && !Here.EnablesOurs);
  return TurnedOff || (Here.ExcludedHeaders && !isSourceFile(File) &&
                       Here.ExcludedHeaders->match(File))
             ? Here.Exempt
             : Here.For;
}

void Config::adjust(Command &C) {
  const Folder &Here = read(llvm::sys::path::parent_path(C.File));
  C.Arguments.insert(llvm::find(C.Arguments, "--"), Here.After.begin(),
                     Here.After.end());
  C.Arguments.insert(C.Arguments.begin() + 1, Here.Before.begin(),
                     Here.Before.end());
}

} // namespace vtidy
