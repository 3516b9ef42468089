#include "change/Plan.h"
#include "facts/Paths.h"
#include "facts/Writer.h"
#include "clang/Tooling/DiagnosticsYaml.h"

namespace vtidy {

bool Plan::add(
    const Finding &F,
    llvm::function_ref<llvm::StringRef(const std::string &)> OriginalOf) {
  for (const std::string &Path : F.Repair.Paths)
    if (auto Known = Files.find(Path);
        Known != Files.end() &&
        !Known->second.Edits.accepts(F.Repair.editsIn(Path)))
      return false;
  for (const std::string &Path : F.Repair.Paths)
    Files.try_emplace(Path, File{OriginalOf(Path)})
        .first->second.Edits.add(F.Repair.editsIn(Path));
  Fixed.push_back(F);
  return true;
}

EditedTexts Plan::texts() const {
  EditedTexts Texts;
  for (const auto &[Path, Each] : Files)
    Texts[Path] = Each.Edits.apply(Each.Original);
  return Texts;
}

llvm::Error printDiff(const Plan &P, const Sources &Texts, llvm::StringRef To) {
  std::string Diff;
  llvm::raw_string_ostream Out(Diff);
  for (const auto &[Path, File] : P.Files)
    File.Edits.printDiff(Texts.inCheckout(Path), File.Original, Out);
  return writeFile(To.empty() ? "-" : To, Diff);
}

/// From where each edit starts, to the position of the first fix that has it.
using Owners = std::map<uint32_t, size_t>;

/// The layout adds edits and merges some, which then go with the nearest fix.
static size_t ownerOf(const Edit &Each, const Owners &Known) {
  auto Next = Known.lower_bound(Each.Bytes.Begin);
  bool Within = Next != Known.end() && Next->first <= Each.Bytes.End;
  return (Within || Next == Known.begin() ? Next : std::prev(Next))->second;
}

llvm::Error exportFixes(const Plan &P, llvm::StringRef Root,
                        llvm::StringRef To) {
  namespace tooling = clang::tooling;
  tooling::TranslationUnitDiagnostics All;
  std::map<std::string, Owners> ByFile;
  for (const Finding &F : P.Fixed) {
    for (const Edit &Each : F.Repair.Edits)
      ByFile[F.Repair.Paths.front()].emplace(Each.Bytes.Begin,
                                             All.Diagnostics.size());
    tooling::Diagnostic &Entry = All.Diagnostics.emplace_back(
        F.Check, tooling::Diagnostic::Warning, Root);
    Entry.Message.Message = F.Message;
    Entry.Message.FilePath = absolutePath(F.Path, Root);
    Entry.Message.FileOffset = F.Loc.Offset;
  }
  for (const auto &[Stored, Known] : ByFile) {
    std::string Path = absolutePath(Stored, Root);
    for (const Edit &Each : P.Files.at(Stored).Edits.edits())
      if (llvm::Error Fault =
              All.Diagnostics[ownerOf(Each, Known)].Message.Fix[Path].add(
                  tooling::Replacement(Path, Each.Bytes.Begin,
                                       Each.Bytes.End - Each.Bytes.Begin,
                                       Each.Text)))
        return Fault;
  }
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::yaml::Output Yaml(Out);
  Yaml << All;
  return writeFile(To, Text);
}

} // namespace vtidy
