#include "clangd/Diagnostics.h"
#include "facts/Encoding.h"
#include "facts/Paths.h"
#include "rules/StoredFindings.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

bool isOurs(const llvm::json::Value &Diagnostic) {
  const Object *Fields = Diagnostic.getAsObject();
  return Fields && Fields->getString("code").value_or("").starts_with("vtidy-");
}

static bool liesAt(const Finding &F, const Object &Diagnostic,
                   const CheckedFile &File) {
  const Object *Range = Diagnostic.getObject("range");
  const Object *Start = Range ? Range->getObject("start") : nullptr;
  return Start && Start->getInteger("line") == F.Loc.Line - 1 &&
         absolutePath(F.Path, File.Found.Root) == File.Found.Main;
}

/// clangd capitalizes a message, and adds to its end.
static const Finding *findingFor(const Object &Diagnostic,
                                 const CheckedFile &File) {
  const Finding *Found = nullptr;
  StringRef Message = Diagnostic.getString("message").value_or("");
  for (const Finding &F : File.Found.Findings)
    if (Diagnostic.getString("code") == F.Check &&
        Message.contains_insensitive(F.Message) &&
        (!Found || liesAt(F, Diagnostic, File)))
      Found = &F;
  return Found;
}

void decorate(Object &Diagnostic, const CheckedFile &File, StringRef Pages) {
  constexpr int Error = 1, Hint = 4;
  StringRef Check = *Diagnostic.getString("code");
  std::string Page = (Pages + "/" + Check.split('-').second + ".md").str();
  Diagnostic["codeDescription"] = Object{{"href", uriOf(Page)}};
  // `WarningsAsErrors` may have raised it.
  if (const Finding *F = findingFor(Diagnostic, File);
      F && F->Level != Severity::Warning &&
      Diagnostic.getInteger("severity") != Error)
    Diagnostic["severity"] = F->Level == Severity::Error ? Error : Hint;
}

std::optional<Object> suppressHere(const Object &Diagnostic,
                                   const CheckedFile &File, StringRef Uri) {
  const Finding *F = findingFor(Diagnostic, File);
  if (!F || !liesAt(*F, Diagnostic, File))
    return std::nullopt;
  StringRef Text = File.Text;
  size_t Start = Text.rfind('\n', F->Loc.Offset) + 1;
  StringRef Indentation = Text.substr(Start).take_while(
      [](char C) { return C == ' ' || C == '\t'; });
  StringRef Above = Text.take_front(Start).drop_back(Start > 0 ? 1 : 0);
  Above = Above.substr(Above.rfind('\n') + 1).rtrim();
  // A line in between would part those two. And nothing may come before a byte
  // order mark, or into a raw string that ends on this line.
  bool OnTheLine = Above.contains("NOLINTNEXTLINE") || Above.ends_with("\\") ||
                   Text.slice(Start, F->Loc.Offset).find_first_of("\"\xEF") !=
                       StringRef::npos;
  std::string Comment = OnTheLine ? "/* NOLINT(" + F->Check + ") */ "
                                  : ("// NOLINTNEXTLINE(" + F->Check + ")" +
                                     Text.detectEOL() + Indentation)
                                        .str();
  auto At = [&] {
    return OnTheLine ? *Diagnostic.getObject("range")->getObject("start")
                     : Object{{"line", F->Loc.Line - 1},
                              {"character", Indentation.size()}};
  };
  Object Edit{{"range", Object{{"start", At()}, {"end", At()}}},
              {"newText", Comment}};
  return Object{
      {"title", "Suppress " + F->Check + " here"},
      {"kind", "quickfix"},
      {"diagnostics", Array{Object(Diagnostic)}},
      {"edit",
       Object{{"changes", Object{{Uri.str(), Array{std::move(Edit)}}}}}}};
}

/// A hash of the findings that the editor shows in one file.
static Id digestOf(llvm::ArrayRef<Finding> Findings, StringRef Path,
                   const Settings &Wanted) {
  Id Sum = Id::None;
  for (const Finding &F : Findings)
    if (F.Path == Path && Wanted.Checks.contains(F.Check))
      Sum = combine(Sum, idOf(encode(F)));
  return Sum;
}

bool isOutdated(const CheckedFile &File) {
  std::shared_ptr<ProjectIndex> Now = ProjectIndex::find(File.Found.Main);
  if (!Now || Now == File.Found.Basis)
    return Now && File.AwaitsIndex && Now->isCurrent();
  std::string Path = storedPath(File.Found.Main, Now->root());
  const FileFindings *Stored = Now->findingsIn(Path);
  if (File.AwaitsIndex || !Stored || Stored->Content != idOf(File.Text))
    return true;
  auto Findings = loadFindings(Now->head(), *Stored);
  return !Findings || digestOf(*Findings, Path, File.Wanted) !=
                          digestOf(File.Found.Findings, Path, File.Wanted);
}

} // namespace vtidy
