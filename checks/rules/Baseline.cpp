#include "rules/Baseline.h"
#include "facts/Records.h"
#include <map>

namespace vtidy {

constexpr RecordFormat BaselineFormat{"baseline", 2, "findings"};

template <class T>
using ByCheckAndName = std::map<std::string, std::map<std::string, T>>;

static bool fromJSON(const llvm::json::Value &Entry, KnownFinding &F,
                     llvm::json::Path Where) {
  llvm::json::ObjectMapper Fields(Entry, Where);
  std::optional<std::string> Level;
  if (!Fields || !Fields.map("severity", Level) ||
      !Fields.mapOptional("code", F.Code))
    return false;
  F.Level = Level ? severityNamed(*Level) : std::nullopt;
  if (Level && !F.Level)
    Where.field("severity").report("expected remark, warning or error");
  return Level.has_value() == F.Level.has_value();
}

/// Version 1 has only the number of findings for each name.
static llvm::Expected<ByCheckAndName<Baseline>>
migrateCounts(const Records &Read) {
  auto Counts = Read.entries<ByCheckAndName<uint64_t>>();
  if (!Counts)
    return Counts.takeError();
  // A larger count is a way of saying "all".
  constexpr uint64_t MostForOneName = 100'000;
  ByCheckAndName<Baseline> Lists;
  for (const auto &[Check, Names] : *Counts)
    for (const auto &[Name, Count] : Names)
      Lists[Check][Name].resize(std::min(Count, MostForOneName));
  return Lists;
}

llvm::Expected<Baseline> readBaseline(llvm::StringRef Path) {
  llvm::Expected<Records> Read = readRecords(Path, BaselineFormat);
  if (!Read)
    return Read.takeError();
  auto Lists = Read->Version == 1 ? migrateCounts(*Read)
                                  : Read->entries<ByCheckAndName<Baseline>>();
  if (!Lists)
    return Lists.takeError();
  Baseline Entries;
  for (auto &[Check, Names] : *Lists)
    for (auto &[Name, List] : Names)
      for (KnownFinding &F : List)
        Entries.push_back({Check, Name, F.Level, std::move(F.Code)});
  return Entries;
}

llvm::Error writeBaseline(llvm::StringRef Path, Baseline Entries) {
  // So that moving code does not change the file.
  llvm::sort(Entries, [](const KnownFinding &A, const KnownFinding &B) {
    return std::tie(A.Code, A.Level) < std::tie(B.Code, B.Level);
  });
  ByCheckAndName<llvm::json::Array> Lists;
  for (const KnownFinding &F : Entries) {
    llvm::json::Object Entry;
    if (F.Level)
      Entry["severity"] = nameOf(*F.Level);
    if (!F.Code.empty())
      Entry["code"] = F.Code;
    Lists[F.Check][F.Name].push_back(std::move(Entry));
  }
  llvm::json::Object Checks;
  for (auto &[Check, Names] : Lists) {
    llvm::json::Object ByName;
    for (auto &[Name, List] : Names)
      ByName[Name] = std::move(List);
    Checks[Check] = std::move(ByName);
  }
  return writeRecords(Path, BaselineFormat, std::move(Checks));
}

} // namespace vtidy
