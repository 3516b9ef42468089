// SARIF 2.1.0, with what GitHub code scanning reads.

#include "Messages.h"
#include "facts/Paths.h"
#include "facts/Records.h"
#include "facts/Version.h"
#include "report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

// GitHub rejects a file that is past one of these.
constexpr size_t MostResults = 25'000, MostLocations = 1'000,
                 MostCompressedBytes = 10'000'000;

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
       Object{{"artifactLocation", artifactOf(Texts.inCheckout(At.Path))},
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

static Object sarifFixOf(const Sources &Texts, const Finding &F) {
  Array Replacements;
  for (const Edit &Each : F.Repair.Edits)
    Replacements.push_back(
        Object{{"deletedRegion",
                Object{{"byteOffset", Each.Bytes.Begin},
                       {"byteLength", Each.Bytes.End - Each.Bytes.Begin}}},
               {"insertedContent",
                Object{{"text", asUnicode(Each.Text)},
                       {"binary", llvm::encodeBase64(Each.Text)}}}});
  return Object{
      {"artifactChanges",
       Array{Object{{"artifactLocation",
                     artifactOf(Texts.inCheckout(F.Repair.Paths.front()))},
                    {"replacements", std::move(Replacements)}}}}};
}

static Object resultOf(Sources &Texts, const Finding &F,
                       StringRef Fingerprint) {
  Array Related;
  for (const Note &Each :
       llvm::ArrayRef(F.Notes).take_front(MostLocations - 1)) {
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
      {"partialFingerprints", Object{{"vtidyName/v1", Fingerprint}}}};
  if (F.ChainLength > 0)
    Result["codeFlows"] = Array{codeFlowOf(Texts, F)};
  if (F.Repair.isSafe())
    Result["fixes"] = Array{sarifFixOf(Texts, F)};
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

static Object invocationOf(const Coverage &Covered, StringRef LeftOut) {
  Array Notices;
  auto Add = [&](StringRef Text) {
    Notices.push_back(
        Object{{"level", "warning"}, {"message", messageOf(Text)}});
  };
  for (const UnparsedFile &Each : Covered.Unparsed)
    Add("could not parse " + Each.File + ": " + Each.Failure);
  if (!LeftOut.empty())
    Add(LeftOut);
  return Object{{"executionSuccessful", !Covered.Failed && !Covered.Sparse},
                {"toolExecutionNotifications", std::move(Notices)}};
}

static std::string sayWhatIsLeftOut(const Selection &R, size_t Room) {
  if (R.Findings.size() <= Room)
    return "";
  return llvm::formatv("left out the {0} mildest of {1} findings, to stay "
                       "within the limits of GitHub code scanning",
                       R.Findings.size() - Room, R.Findings.size());
}

/// It has the `Room` most severe findings.
static void printRun(Selection &R, const Coverage &Covered, size_t Room,
                     llvm::json::OStream &Json) {
  Json.attribute("tool", toolOf());
  Json.attribute("columnKind", "unicodeCodePoints");
  Json.attribute(
      "originalUriBaseIds",
      Object{{"%SRCROOT%", Object{{"uri", uriOf(R.Texts->checkout() + "/")}}}});
  Json.attribute("invocations",
                 Array{invocationOf(Covered, sayWhatIsLeftOut(R, Room))});
  std::vector<std::string> Fingerprints = fingerprintsOf(R.Findings);
  // One at a time: as a tree, a result takes about 100 KiB.
  Json.attributeArray("results", [&] {
    for (Severity Level :
         {Severity::Error, Severity::Warning, Severity::Remark})
      for (auto [F, Fingerprint] : llvm::zip(R.Findings, Fingerprints))
        if (F.Level == Level && Room > 0) {
          Json.value(resultOf(*R.Texts, F, Fingerprint));
          --Room;
        }
  });
}

static std::string sarifOf(Selection &R, const Coverage &Covered, size_t Room) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  llvm::json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("$schema",
                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                   "schemas/sarif-schema-2.1.0.json");
    Json.attribute("version", "2.1.0");
    Json.attributeArray("runs", [&] {
      Json.object([&] { printRun(R, Covered, Room, Json); });
    });
  });
  return Text;
}

static size_t compressedSize(StringRef Text) {
  llvm::SmallVector<uint8_t, 0> Bytes;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(Text), Bytes);
  return Bytes.size();
}

void printSarif(Selection &R, const Coverage &Covered, llvm::raw_ostream &Out) {
  size_t Room = std::min(R.Findings.size(), MostResults);
  std::string Text = sarifOf(R, Covered, Room);
  while (Room > 0 && Text.size() > MostCompressedBytes &&
         compressedSize(Text) > MostCompressedBytes)
    Text = sarifOf(R, Covered, Room /= 2);
  if (std::string LeftOut = sayWhatIsLeftOut(R, Room); !LeftOut.empty())
    warn() << LeftOut << "\n";
  Out << Text << "\n";
}

} // namespace vtidy
