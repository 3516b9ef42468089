// --format=json; docs/usage.md lists the fields.

#include "facts/Records.h"
#include "report/Report.h"

namespace vtidy {

using llvm::json::Array;
using llvm::json::Object;

static Object placeOf(const Sources &Texts, llvm::StringRef Path,
                      const Location &Loc, llvm::StringRef Message) {
  return Object{{"file", asUnicode(Texts.shown(Path))},
                {"line", Loc.Line},
                {"column", Loc.Column},
                {"message", asUnicode(Message)}};
}

static llvm::json::Value fixOf(const Sources &Texts, const Finding &F) {
  if (!F.Repair.exists())
    return nullptr;
  Array Edits;
  for (const Edit &Each : F.Repair.Edits)
    Edits.push_back(
        Object{{"file", asUnicode(Texts.shown(F.Repair.Paths.front()))},
               {"offset", Each.Bytes.Begin},
               {"length", Each.Bytes.End - Each.Bytes.Begin},
               {"replacement", asUnicode(Each.Text)}});
  Object Result{{"safe", F.Repair.isSafe()}, {"edits", std::move(Edits)}};
  if (!F.Repair.isSafe())
    Result["caveat"] = F.Repair.Caveat;
  return Result;
}

void printJson(Selection &R, const Totals &Counts, llvm::raw_ostream &Out) {
  llvm::json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attributeArray("findings", [&] {
      for (const Finding &F : R.Findings) {
        Object Entry = placeOf(*R.Texts, F.Path, F.Loc, F.Message);
        Array Notes;
        for (const Note &Each : F.Notes)
          Notes.push_back(placeOf(*R.Texts, Each.Path, Each.Loc, Each.Text));
        Entry["check"] = F.Check;
        Entry["severity"] = nameOf(F.Level);
        Entry["name"] = asUnicode(F.Subject);
        Entry["notes"] = std::move(Notes);
        Entry["fix"] = fixOf(*R.Texts, F);
        Json.value(std::move(Entry));
      }
    });
    Json.attributeArray("unparsed", [&] {
      for (const UnparsedFile &Each : Counts.Covered.Unparsed)
        Json.value(Object{{"file", asUnicode(R.Texts->shown(Each.File))},
                          {"reason", asUnicode(Each.Failure)}});
    });
    Json.attribute("summary", summaryOf(R, Counts));
  });
  Out << "\n";
}

} // namespace vtidy
