// --format=github: workflow commands, which GitHub shows beside the code.

#include "facts/Records.h"
#include "report/Report.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

/// `Reserved` are the characters that would end the text early.
static std::string escape(llvm::StringRef Text, llvm::StringRef Reserved) {
  std::string Result;
  for (char C : asUnicode(Text))
    if (Reserved.contains(C))
      Result += "%" + llvm::toHex(llvm::StringRef(&C, 1));
    else
      Result += C;
  return Result;
}

void printAnnotations(const Selection &R, llvm::raw_ostream &Out) {
  for (const Finding &F : R.Findings) {
    Out << "::" << (F.Level == Severity::Remark ? "notice" : nameOf(F.Level))
        << " file=" << escape(R.Texts->inCheckout(F.Path), "%\r\n:,")
        << ",line=" << F.Loc.Line << ",col=" << F.Loc.Column
        << ",title=" << F.Check
        << "::" << escape(withNotes(*R.Texts, F), "%\r\n") << "\n";
  }
}

} // namespace vtidy
