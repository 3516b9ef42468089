#include "change/Plan.h"
#include "facts/Paths.h"
#include "clang/Tooling/DiagnosticsYaml.h"

namespace vtidy {

bool Plan::add(const Finding &F, llvm::StringRef Original) {
  if (!Files.try_emplace(F.Path, File{Original})
           .first->second.Edits.add(F.Repair.Edits))
    return false;
  Fixed.push_back(F);
  return true;
}

EditedTexts Plan::texts() const {
  EditedTexts Texts;
  for (const auto &[Path, Each] : Files)
    Texts[Path] = Each.Edits.apply(Each.Original);
  return Texts;
}

llvm::Error exportFixes(const Plan &P, llvm::StringRef Root,
                        llvm::StringRef To) {
  namespace tooling = clang::tooling;
  tooling::TranslationUnitDiagnostics All;
  // Two findings can share an edit, which must be made once.
  std::set<Edit> Exported;
  for (const Finding &F : P.Fixed) {
    tooling::Diagnostic &Entry = All.Diagnostics.emplace_back(
        F.Check, tooling::Diagnostic::Warning, Root);
    std::string Path = absolutePath(F.Path, Root);
    Entry.Message.Message = F.Message;
    Entry.Message.FilePath = Path;
    Entry.Message.FileOffset = F.Loc.Offset;
    for (const Edit &Each : F.Repair.Edits)
      if (Exported.insert(Each).second)
        if (llvm::Error Fault =
                Entry.Message.Fix[Path].add(tooling::Replacement(
                    Path, Each.Bytes.Begin, Each.Bytes.End - Each.Bytes.Begin,
                    Each.Text)))
          return Fault;
  }
  return llvm::writeToOutput(To, [&](llvm::raw_ostream &Out) {
    llvm::yaml::Output Yaml(Out);
    Yaml << All;
    return llvm::Error::success();
  });
}

} // namespace vtidy
