// Findings as Clang would print them, by Clang's own renderer.

#include "report/Report.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "llvm/Support/Process.h"

using namespace clang;

namespace vtidy {

static void render(raw_ostream &Out, FullSourceLoc Loc,
                   DiagnosticsEngine::Level Level, const Twine &Message) {
  static const LangOptions Language;
#if LLVM_VERSION_MAJOR >= 21
  DiagnosticOptions Style;
  DiagnosticOptions &Passed = Style;
#else
  auto *Passed = new DiagnosticOptions; // The renderer counts references.
  DiagnosticOptions &Style = *Passed;
#endif
  Style.ShowColors =
      Out.has_colors() && !llvm::sys::Process::GetEnv("NO_COLOR");
  Style.ShowLineNumbers = true;
  Out.enable_colors(Style.ShowColors);
  TextDiagnostic(Out, Language, Passed)
      .emitDiagnostic(Loc, Level, Message.str(), {}, {});
}

static DiagnosticsEngine::Level levelOf(Severity Level) {
  if (Level == Severity::Remark)
    return DiagnosticsEngine::Remark;
  return Level == Severity::Warning ? DiagnosticsEngine::Warning
                                    : DiagnosticsEngine::Error;
}

void printText(Selection &R, Severity Least, raw_ostream &Out) {
  for (const Finding &F : R.Findings) {
    if (F.Level < Least)
      continue;
    render(Out, R.Texts->locate(F.Path, F.Loc), levelOf(F.Level),
           F.Message + " [" + F.Check + "]");
    for (const Note &Each : F.Notes)
      render(Out, R.Texts->locate(Each.Path, Each.Loc), DiagnosticsEngine::Note,
             Each.Text);
    if (!F.Repair.Caveat.empty())
      Out << (F.Repair.exists() ? "      the fix is unsafe: "
                                : "      no fix: ")
          << F.Repair.Caveat << "\n";
  }
}

} // namespace vtidy
