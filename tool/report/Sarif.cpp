// SARIF 2.1.0, with what GitHub code scanning reads.

#include "config/Records.h"
#include "facts/Version.h"
#include "report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

static std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(StringRef(&C, 1));
  return Uri;
}

static Object messageOf(StringRef Text) {
  // `operator[](int)` would read as a link.
  return Object{
      {"text", llvm::join(llvm::split(asUnicode(Text), "]("), "] (")}};
}

static Object artifactOf(StringRef Path) {
  Object Artifact{{"uri", uriOf(Path)}};
  if (!Path.starts_with("/"))
    Artifact["uriBaseId"] = "%SRCROOT%";
  return Artifact;
}

static Object locationOf(Sources &Texts, const Note &At) {
  std::string Before =
      asUnicode(Texts.line(At.Path, At.Loc).take_front(At.Loc.Column - 1));
  auto CodePoints =
      llvm::count_if(Before, [](char C) { return (C & 0xC0) != 0x80; });
  Object Result{
      {"physicalLocation",
       Object{{"artifactLocation", artifactOf(At.Path)},
              {"region", Object{{"startLine", std::max(At.Loc.Line, 1U)},
                                {"startColumn", CodePoints + 1}}}}}};
  if (!At.Text.empty())
    Result["message"] = messageOf(At.Text);
  return Result;
}

static Object codeFlowOf(Sources &Texts, const Finding &F) {
  Array Steps{
      Object{{"location", locationOf(Texts, {F.Loc, F.Message, F.Path})}}};
  for (const Note &Each : llvm::ArrayRef(F.Notes).take_front(F.ChainLength))
    Steps.push_back(Object{{"location", locationOf(Texts, Each)}});
  return Object{
      {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}};
}

static Object fixOf(const Finding &F) {
  Array Replacements;
  for (const Edit &Each : F.Repair.Edits)
    Replacements.push_back(
        Object{{"deletedRegion",
                Object{{"byteOffset", Each.Bytes.Begin},
                       {"byteLength", Each.Bytes.End - Each.Bytes.Begin}}},
               {"insertedContent", Object{{"text", asUnicode(Each.Text)}}}});
  return Object{
      {"artifactChanges",
       Array{Object{{"artifactLocation", artifactOf(F.Repair.Paths.front())},
                    {"replacements", std::move(Replacements)}}}}};
}

/// `Seen` counts the findings of each check and name in a file.
static Object resultOf(Sources &Texts, const Finding &F,
                       std::map<Id, size_t> &Seen) {
  Id Key = combine(combine(idOf(F.Check), idOf(stableName(F))), idOf(F.Path));
  Array Related;
  for (const Note &Each : F.Notes) {
    Object Place = locationOf(Texts, Each);
    Place["id"] = Related.size() + 1;
    Related.push_back(std::move(Place));
  }
  Object Result{
      {"ruleId", F.Check},
      {"ruleIndex",
       llvm::find_if(rules(), [&](auto &R) { return R.Name == F.Check; }) -
           rules().begin()},
      {"level", F.Level == Severity::Remark ? "note" : nameOf(F.Level)},
      {"message", messageOf(F.Message)},
      {"locations", Array{locationOf(Texts, {F.Loc, "", F.Path})}},
      {"relatedLocations", std::move(Related)},
      {"partialFingerprints",
       Object{
           {"vtidyName/v1",
            llvm::formatv("{0:x-16}:{1}", uint64_t(Key), ++Seen[Key]).str()}}}};
  if (F.ChainLength > 0)
    Result["codeFlows"] = Array{codeFlowOf(Texts, F)};
  if (F.Repair.isSafe())
    Result["fixes"] = Array{fixOf(F)};
  return Result;
}

static Object toolOf() {
  Array Rules;
  for (const Rule &Each : rules())
    Rules.push_back(Object{
        {"id", Each.Name},
        {"shortDescription", messageOf(Each.Summary)},
        {"fullDescription", messageOf(("Finds " + Each.Summary + ".").str())},
        {"help", Object{{"text", pageOf(Each)}, {"markdown", pageOf(Each)}}},
        {"defaultConfiguration", Object{{"enabled", Each.OnByDefault}}}});
  return Object{{"driver", Object{{"name", "vtidy"},
                                  {"semanticVersion", release()},
                                  {"version", release()},
                                  {"rules", std::move(Rules)}}}};
}

static Object invocationOf(const Coverage &Covered) {
  Array Unparsed;
  for (const UnparsedFile &Each : Covered.Unparsed)
    Unparsed.push_back(Object{
        {"level", "warning"},
        {"message",
         messageOf("could not parse " + Each.File + ": " + Each.Failure)}});
  return Object{{"executionSuccessful", !Covered.Failed},
                {"toolExecutionNotifications", std::move(Unparsed)}};
}

static void printRun(Selection &R, const Coverage &Covered,
                     llvm::json::OStream &Json) {
  Json.attribute("tool", toolOf());
  Json.attribute("columnKind", "unicodeCodePoints");
  Json.attribute(
      "originalUriBaseIds",
      Object{{"%SRCROOT%", Object{{"uri", uriOf(R.Texts->root() + "/")}}}});
  Json.attribute("invocations", Array{invocationOf(Covered)});
  // One at a time: as a tree, a result takes about 100 KiB.
  Json.attributeArray("results", [&] {
    std::map<Id, size_t> Seen;
    for (const Finding &F : R.Findings)
      Json.value(resultOf(*R.Texts, F, Seen));
  });
}

void printSarif(Selection &R, const Coverage &Covered, llvm::raw_ostream &Out) {
  llvm::json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                   "schemas/sarif-schema-2.1.0.json");
    Json.attribute("version", "2.1.0");
    Json.attributeArray(
        "runs", [&] { Json.object([&] { printRun(R, Covered, Json); }); });
  });
  Out << "\n";
}

} // namespace vtidy
