// --statistics: how many findings each check has.
#include "report/Report.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

void printStatistics(const Selection &R, llvm::raw_ostream &Out) {
  struct Row {
    size_t Findings = 0, SafeFixes = 0;
  };
  using Kind = std::pair<llvm::StringRef, Severity>;
  std::map<Kind, Row> ByKind;
  for (const Finding &F : R.Findings) {
    Row &Sum = ByKind[{F.Check, F.Level}];
    ++Sum.Findings;
    Sum.SafeFixes += size_t(F.Repair.isSafe());
  }
  std::multimap<size_t, Kind, std::greater<>> CommonestFirst;
  for (const auto &[Which, Sum] : ByKind)
    CommonestFirst.emplace(Sum.Findings, Which);
  for (const auto &[Number, Which] : CommonestFirst) {
    Out << llvm::formatv("{0,7}  {1,-7}  {2}", Number, nameOf(Which.second),
                         Which.first);
    if (size_t Fixes = ByKind[Which].SafeFixes)
      Out << " (" << Fixes << " with a safe fix)";
    Out << "\n";
  }
}

} // namespace vtidy
