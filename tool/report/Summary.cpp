// What a run amounts to, in a few lines and in JSON.

#include "Messages.h"
#include "report/Report.h"
#include "rules/Context.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

static size_t countSafe(const Selection &R) {
  return llvm::count_if(R.Findings, [](auto &F) { return F.Repair.isSafe(); });
}

llvm::Expected<Totals>
totalsOf(const Options &Given, const Selection &R, const Coverage &Covered,
         llvm::function_ref<llvm::Expected<Selection>()> SelectClosed) {
  Totals Counts{.Covered = Covered, .SafeFixes = countSafe(R)};
  for (const Finding &F : R.Findings) {
    ++Counts.BySeverity[F.Level];
    if (!F.Repair.Caveat.empty())
      ++(F.Repair.exists() ? Counts.UnsafeFixes
                           : Counts.NoFix)[F.Repair.reason()];
    Counts.AwaitGraph += R.GraphIsInferred && F.Repair.Obstacles.size() == 1 &&
                         F.Repair.Obstacles.front().Against == Condition::Links;
  }
  using enum OpenReason::Kind;
  if (!Given.Since.empty() || (Given.Quiet && Given.Output != Format::Json) ||
      llvm::none_of(std::array{Exported, PublicHeader, OpenSubclass},
                    [&](auto Why) {
                      return R.LeftOut.contains(OpenReason{Why}.label());
                    }))
    return Counts;
  llvm::Expected<Selection> Closed = SelectClosed();
  if (!Closed)
    return Closed.takeError();
  auto Gain = [](size_t From, size_t To) { return std::max(From, To) - From; };
  Counts.ClosedWorldFindings = Gain(R.Findings.size(), Closed->Findings.size());
  Counts.ClosedWorldFixes = Gain(Counts.SafeFixes, countSafe(*Closed));
  return Counts;
}

template <class Map> static size_t total(const Map &ByReason) {
  size_t Sum = 0;
  for (const auto &[Reason, Number] : ByReason)
    Sum += Number;
  return Sum;
}

static std::string fixes(size_t Number, llvm::StringRef Kind = "") {
  return llvm::formatv("{0} {1}{2}", Number, Kind,
                       Number == 1 ? "fix" : "fixes");
}

static void printReasons(const std::map<std::string, size_t> &ByReason) {
  for (const auto &[Reason, Number] : ByReason)
    llvm::errs() << llvm::formatv("{0,9}  {1}\n", Number, Reason);
}

static void printFixes(const Options &Given, const Totals &Counts) {
  size_t Unsafe = total(Counts.UnsafeFixes);
  if (!Counts.Applied) {
    if (Given.UnsafeFixes && Unsafe > 0)
      say() << "`vtidy fix --unsafe-fixes` has "
            << fixes(Counts.SafeFixes + Unsafe) << "\n";
    else if (Counts.SafeFixes + Unsafe > 0)
      say() << "`vtidy fix` has " << fixes(Counts.SafeFixes, "safe ")
            << (Unsafe ? ", and " + std::to_string(Unsafe) +
                             " more with --unsafe-fixes\n"
                       : "\n");
    return;
  }
  if (!Counts.Dropped.empty()) {
    say() << "dropped " << fixes(total(Counts.Dropped)) << ":\n";
    printReasons(Counts.Dropped);
  }
  if (Unsafe > 0 && !Given.UnsafeFixes) {
    say() << "withheld " << fixes(Unsafe)
          << " that --unsafe-fixes would add:\n";
    printReasons(Counts.UnsafeFixes);
  }
  if (!Counts.NoFix.empty()) {
    say() << "no fix is possible for " << count(total(Counts.NoFix), "finding")
          << ":\n";
    printReasons(Counts.NoFix);
  }
}

/// Errors are easy to miss among milder findings.
static void printErrorPlaces(const Selection &R) {
  constexpr size_t MostPlaces = 5;
  std::vector<std::string> Places;
  size_t Errors = 0;
  for (const Finding &F : R.Findings)
    if (F.Level == Severity::Error && ++Errors <= MostPlaces)
      Places.push_back(
          llvm::formatv("{0}:{1}", R.Texts->shown(F.Path), F.Loc.Line));
  if (Errors == 0 || Errors == R.Findings.size())
    return;
  say() << (Errors == 1 ? "the error is at " : "the errors are at ")
        << llvm::join(Places, ", ");
  if (Errors > MostPlaces)
    llvm::errs() << " and " << count(Errors - MostPlaces, "more place")
                 << "; --min-severity=error shows only them";
  llvm::errs() << "\n";
}

static auto staleNames(const Selection &R) {
  std::set<std::pair<llvm::StringRef, llvm::StringRef>> Names;
  for (const KnownFinding &Entry : R.Stale)
    Names.emplace(Entry.Check, Entry.Name);
  return Names;
}

void printSummary(const Options &Given, const Selection &R,
                  const Totals &Counts) {
  if (Given.Quiet)
    return;
  if (Counts.Applied)
    say() << (Given.Diff || !Given.ExportFixes.empty() ? "would apply "
                                                       : "applied ")
          << fixes(*Counts.Applied) << " to "
          << count(Counts.FilesChanged, "file") << "\n";
  std::vector<std::string> Pieces;
  for (const auto &[Level, Number] : llvm::reverse(Counts.BySeverity))
    Pieces.push_back(count(Number, nameOf(Level)));
  say() << (Pieces.empty() ? "no findings" : llvm::join(Pieces, ", "))
        << (Given.Since.empty() ? "" : " since " + Given.Since)
        << (Counts.Applied ? " left in " : " in ")
        << count(Counts.Covered.Units, "unit") << " ("
        << Counts.Covered.Units - Counts.Covered.Parsed << " from the index";
  if (Counts.Covered.Shared > 0)
    llvm::errs() << ", " << Counts.Covered.Shared << " on shared preambles";
  if (size_t Unparsed = Counts.Covered.Unparsed.size())
    llvm::errs() << ", " << Unparsed << " not parsed";
  llvm::errs() << ")\n";
  if (Counts.Covered.Sparse && !Counts.Covered.Failed)
    say()
        << "too much is gone or did not parse for this to be the whole result; "
           "--exclude takes units out of the count\n";
  printErrorPlaces(R);
  if (!Counts.Folded.empty()) {
    say() << "--min-severity=remark shows the remarks:\n";
    printReasons(Counts.Folded);
  }
  printFixes(Given, Counts);

  Pieces.clear();
  for (const auto &[Reason, Number] : R.LeftOut)
    Pieces.push_back(llvm::formatv("{0} {1}", Number, Reason));
  if (R.Suppressed > 0)
    Pieces.push_back(llvm::formatv("{0} under NOLINT", R.Suppressed));
  if (R.Baselined > 0)
    Pieces.push_back(llvm::formatv("{0} in the baseline", R.Baselined));
  if (R.Old > 0)
    Pieces.push_back(llvm::formatv("{0} that {1} has too", R.Old, Given.Since));
  if (!Pieces.empty())
    say() << "left out: " << llvm::join(Pieces, ", ") << "\n";
  if (!R.GivenUpOn.empty())
    say() << "findings may be missing or imprecise: "
          << count(R.GivenUpOn.size(), "function")
          << " had too many different calls to follow each, such as '"
          << R.GivenUpOn.front() << "'\n";
  if (Counts.ClosedWorldFindings > 0)
    say() << "--closed-world would add "
          << count(Counts.ClosedWorldFindings, "finding") << " and "
          << fixes(Counts.ClosedWorldFixes, "safe ") << "\n";
  if (Counts.InInstalledHeaders > 0)
    say() << Counts.InInstalledHeaders << " of the fixes "
          << (Counts.InInstalledHeaders == 1 ? "edits" : "edit")
          << " installed headers, whose users --closed-world assumes away\n";
  if (Counts.AwaitGraph > 0)
    say() << "found no link commands; with those of a CMake, Meson or Ninja "
             "build folder, up to "
          << fixes(Counts.AwaitGraph, "more ") << " could be shown safe\n";
  if (!R.UnmatchedGlob.empty())
    say() << "'" << R.UnmatchedGlob
          << "' in option vtidy.PublicHeaders matches no file (`;` separates "
             "globs), so no fix in a header is safe\n";
  if (R.AssumesNoUsers)
    say() << "found no public headers, so no outside users are assumed (option "
             "vtidy.PublicHeaders)\n";
  for (auto [Check, Name] : staleNames(R))
    say() << "stale baseline entry: " << Name << " [" << Check << "]\n";
  if (!R.Stale.empty())
    say() << "`vtidy check --prune-baseline` drops stale entries\n";
}

template <class Map> static llvm::json::Object objectOf(const Map &ByReason) {
  llvm::json::Object Result;
  for (const auto &[Reason, Number] : ByReason)
    Result[std::string(Reason)] = Number;
  return Result;
}

llvm::json::Object summaryOf(const Selection &R, const Totals &Counts) {
  auto At = [&](Severity Level) {
    auto Found = Counts.BySeverity.find(Level);
    return Found == Counts.BySeverity.end() ? 0 : Found->second;
  };
  llvm::json::Array Stale;
  for (auto [Check, Name] : staleNames(R))
    Stale.push_back(llvm::json::Object{{"check", Check}, {"name", Name}});
  llvm::json::Object Summary{
      {"units", Counts.Covered.Units},
      {"findings", R.Findings.size()},
      {"errors", At(Severity::Error)},
      {"warnings", At(Severity::Warning)},
      {"remarks", At(Severity::Remark)},
      {"safeFixes", Counts.SafeFixes},
      {"unsafeFixes", objectOf(Counts.UnsafeFixes)},
      {"leftOut", objectOf(R.LeftOut)},
      {"givenUpOn", R.GivenUpOn},
      {"suppressed", R.Suppressed},
      {"baselined", R.Baselined},
      {"old", R.Old},
      {"staleBaseline", std::move(Stale)},
      {"closedWorldWouldAdd", Counts.ClosedWorldFindings},
      {"assumesNoOutsideUsers", R.AssumesNoUsers}};
  if (Counts.Applied) {
    Summary["applied"] = *Counts.Applied;
    Summary["inInstalledHeaders"] = Counts.InInstalledHeaders;
    Summary["dropped"] = objectOf(Counts.Dropped);
  }
  return Summary;
}

} // namespace vtidy
