#include "config/ConfigEdits.h"
#include "config/Config.h"
#include "rules/Rules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace vtidy {

using llvm::StringRef;
namespace yaml = llvm::yaml;

static std::string insert(StringRef Text, size_t At,
                          const llvm::Twine &Addition) {
  return (Text.take_front(At) +
          llvm::join(llvm::split(Addition.str(), '\n'), Text.detectEOL()) +
          Text.substr(At))
      .str();
}

/// The texts that may result from appending `Globs` to the value of `Checks`.
/// YAML has many ways to write that value, and the caller keeps the one that
/// reads back right.
static std::vector<std::string> attempts(StringRef Text,
                                         const std::string &Globs) {
  llvm::SourceMgr Manager;
  yaml::Stream Input(Text, Manager);
  auto *Top =
      llvm::dyn_cast_or_null<yaml::MappingNode>(Input.begin()->getRoot());
  auto Offset = [&](llvm::SMLoc Loc) {
    return size_t(Loc.getPointer() - Text.data());
  };
  std::string Entry = "Checks: '" + Globs + "'";
  if (!Top)
    return {insert(Text, Text.size(), Entry + "\n"),
            insert(Text, Text.size(), "\n" + Entry + "\n")};

  std::vector<std::string> Results;
  for (yaml::KeyValueNode &Pair : *Top) {
    auto *Key = llvm::dyn_cast<yaml::ScalarNode>(Pair.getKey());
    if (!Key)
      continue;
    if (Results.empty())
      for (const char *Separator : {"\n", ", "})
        Results.push_back(insert(Text, Offset(Key->getSourceRange().Start),
                                 Entry + Separator));
    if (Key->getRawValue().trim("\"' ") != "Checks")
      continue;

    Results.clear();
    llvm::SMRange Last = Pair.getValue()->getSourceRange();
    if (auto *List = llvm::dyn_cast<yaml::SequenceNode>(Pair.getValue()))
      for (yaml::Node &Item : *List)
        Last = Item.getSourceRange();
    size_t End = Text.take_front(Offset(Last.End)).rtrim().size();
    StringRef Lead = Text.take_front(Offset(Last.Start));
    Lead = Lead.substr(Lead.rfind('\n') + 1);
    if (Lead.trim() == "-")
      Results.push_back(
          insert(Text, std::min(Text.find_first_of("\r\n", End), Text.size()),
                 "\n" + Lead + "'" + Globs + "'"));
    if (llvm::isa<yaml::SequenceNode>(Pair.getValue()))
      Results.push_back(insert(Text, End, ", '" + Globs + "'"));
    Results.push_back(insert(Text, End - 1, "," + Globs));
    Results.push_back(insert(Text, End, "," + Globs));
    break;
  }
  return Results;
}

llvm::Expected<std::string> addToClangTidy(StringRef Text) {
  llvm::Expected<std::string> Old = checksIn(Text, ".clang-tidy");
  if (!Old)
    return Old.takeError();
  if (StringRef(*Old).contains("vtidy-"))
    return Text.str();
  std::string Globs = "vtidy-*";
  for (const Rule &Each : rules())
    if (!Each.OnByDefault)
      Globs += (",-" + Each.Name).str();
  std::string Wanted = *Old + "," + Globs;
  for (std::string &Attempt : attempts(Text, Globs))
    if (auto New = llvm::expectedToOptional(checksIn(Attempt, ""));
        New && splitGlobs(*New) == splitGlobs(Wanted))
      return std::move(Attempt);
  return llvm::createStringError("cannot edit .clang-tidy safely; add '" +
                                 Globs + "' to its Checks");
}

std::string addToClangd(StringRef Text, StringRef Database) {
  std::string Fragment;
  if (!Database.empty() && !Text.contains("CompilationDatabase"))
    Fragment += "CompileFlags:\n  CompilationDatabase: \"" +
                yaml::escape(Database, /*EscapePrintable=*/false) + "\"\n";
  if (!Text.contains("FastCheckFilter: Loose") &&
      !Text.contains("FastCheckFilter: None"))
    Fragment += "Diagnostics:\n  ClangTidy:\n    FastCheckFilter: Loose\n";
  // clangd applies each document of the file in turn.
  if (!Text.empty() && !Fragment.empty())
    Fragment.insert(0, Text.ends_with("\n") ? "---\n" : "\n---\n");
  return insert(Text, Text.size(), Fragment);
}

} // namespace vtidy
