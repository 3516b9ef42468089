// --format=junit: each finding is a test that failed, in the form of Ant's
// reports, which most CI servers read.
#include "facts/Records.h"
#include "report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

/// XML has no way to write most control characters.
static std::string xml(llvm::StringRef Raw) {
  std::string Text = asUnicode(Raw), Escaped;
  std::ranges::replace_if(
      Text, [](char C) { return uint8_t(C) < ' ' && C != '\n' && C != '\t'; },
      '?');
  llvm::raw_string_ostream Out(Escaped);
  llvm::printHTMLEscaped(Text, Out);
  return Escaped;
}

static void printTestCase(llvm::StringRef File, const llvm::Twine &Name,
                          const llvm::Twine &Outcome, llvm::raw_ostream &Out) {
  Out << "    <testcase classname=\"" << xml(File) << "\" name=\""
      << xml(Name.str()) << "\" time=\"0\">" << Outcome << "</testcase>\n";
}

void printJUnit(const Selection &R, const Coverage &Covered,
                llvm::raw_ostream &Out) {
  size_t Tests = R.Findings.size() + Covered.Unparsed.size();
  bool Failed = Covered.Failed || Covered.Sparse;
  Out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      << llvm::formatv(
             R"(  <testsuite name="vtidy" package="vtidy" id="0" tests="{0}" )"
             R"(failures="{1}" errors="{2}" skipped="{3}" time="0" )"
             R"(timestamp="{4:%Y-%m-%dT%H:%M:%S}" hostname="localhost">)",
             std::max<size_t>(Tests, 1), R.Findings.size(),
             Failed ? Covered.Unparsed.size() : 0,
             Failed ? 0 : Covered.Unparsed.size(),
             llvm::sys::TimePoint<>(std::chrono::system_clock::now()))
      << "\n    <properties/>\n";
  for (const Finding &F : R.Findings) {
    std::string File = R.Texts->inCheckout(F.Path);
    std::string Place =
        llvm::formatv("{0}:{1}:{2}", File, F.Loc.Line, F.Loc.Column);
    printTestCase(File, F.Check + " " + F.Subject + " at " + Place,
                  "<failure type=\"" + nameOf(F.Level) + "\" message=\"" +
                      xml(F.Message) + "\">" +
                      xml(Place + ": " + withNotes(*R.Texts, F)) + "</failure>",
                  Out);
  }
  for (const UnparsedFile &Each : Covered.Unparsed)
    printTestCase(R.Texts->inCheckout(Each.File), "parse",
                  (Failed ? R"(<error type="parse")" : "<skipped") +
                      (" message=\"" + xml(Each.Failure) + "\"/>"),
                  Out);
  // Some readers take a report with no test for a failure.
  if (Tests == 0)
    printTestCase("vtidy", "no findings", "", Out);
  Out << "    <system-out/>\n    <system-err/>\n  "
         "</testsuite>\n</testsuites>\n";
}

} // namespace vtidy
