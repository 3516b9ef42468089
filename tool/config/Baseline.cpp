#include "config/Baseline.h"
#include "config/Records.h"

namespace vtidy {

constexpr RecordFormat BaselineFormat{"baseline", 1, "findings"};

std::string stableName(const Finding &F) {
  std::string Name;
  int Depth = 0;
  for (char C : F.Subject) {
    bool InOperator =
        Depth == 0 && llvm::StringRef(Name).contains("::operator");
    Depth += int(C == '<' && !InOperator);
    if (Depth == 0)
      Name += C;
    Depth -= int(C == '>' && Depth > 0);
  }
  return asUnicode(Name);
}

llvm::Expected<Baseline> readBaseline(llvm::StringRef Path) {
  return readRecords<Baseline>(Path, BaselineFormat);
}

llvm::Error writeBaseline(llvm::StringRef Path,
                          llvm::ArrayRef<Finding> Findings) {
  Baseline Counts;
  for (const Finding &F : Findings)
    ++Counts[F.Check][stableName(F)];
  llvm::json::Object Checks;
  for (const auto &[Check, Names] : Counts) {
    llvm::json::Object Entries;
    for (const auto &[Name, Number] : Names)
      Entries[Name] = Number;
    Checks[Check] = std::move(Entries);
  }
  return writeRecords(Path, BaselineFormat, std::move(Checks));
}

Baseline subtract(Baseline Known, std::vector<Finding> &Findings) {
  llvm::erase_if(Findings, [&](const Finding &F) {
    uint64_t &Left = Known[F.Check][stableName(F)];
    if (Left == 0)
      return false;
    --Left;
    return true;
  });
  for (auto &[Check, Names] : Known)
    std::erase_if(Names, [](const auto &Entry) { return Entry.second == 0; });
  return Known;
}

} // namespace vtidy
