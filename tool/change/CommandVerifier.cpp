#include "change/CommandVerifier.h"
#include "Messages.h"
#include "change/Bisect.h"
#include "change/Layout.h"
#include "facts/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <thread>

namespace vtidy {

using llvm::StringRef;

static Id digestOf(const Plan &P) {
  Id Digest = Id::None;
  for (const auto &[Path, Text] : P.texts())
    Digest = combine(Digest, combine(idOf(Path), idOf(Text)));
  return Digest;
}

static void printTail(StringRef Output) {
  constexpr size_t MostLines = 20, MostBytes = 8192;
  llvm::SmallVector<StringRef> Lines;
  Output.take_back(MostBytes).split(Lines, '\n', -1, /*KeepEmpty=*/false);
  for (StringRef Line : llvm::ArrayRef(Lines).take_back(MostLines))
    llvm::errs() << "  | " << Line << "\n";
}

llvm::Expected<ProcessResult>
CommandVerifier::run(const llvm::Twine &With,
                     const HeldInterrupts &Interrupts) {
  if (Interrupts.arrived())
    return llvm::createStringError("interrupted");
  say() << "run " << ++Runs << " of the command, " << With << "\n";
  auto Seconds = [Start = std::chrono::steady_clock::now()] {
    return (std::chrono::steady_clock::now() - Start) / std::chrono::seconds(1);
  };
  bool Displayed = llvm::sys::Process::StandardErrIsDisplayed();
  int64_t Shown = 0;
  llvm::Expected<ProcessResult> Result = runShell(Script, [&] {
    if (Displayed && std::exchange(Shown, Seconds()) != Seconds())
      llvm::errs() << "\r\033[K[" << Seconds() << " s] running";
    return Interrupts.arrived();
  });
  if (Displayed)
    llvm::errs() << "\r\033[K";
  if (!Result)
    return Result;
  if (Interrupts.arrived())
    return llvm::createStringError("interrupted");
  say() << "  " << (Result->Status == 0 ? "passed" : "failed") << " in "
        << Seconds() << " s\n";
  return Result;
}

llvm::Error CommandVerifier::checkOriginal() {
  // The times of files lag behind the clock by a few milliseconds.
  Started = std::chrono::system_clock::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  llvm::Expected<ProcessResult> Result =
      run("before any edit", HeldInterrupts());
  if (!Result)
    return Result.takeError();
  if (Result->Status != 0) {
    printTail(Result->Output);
    return llvm::createStringError(
        llvm::formatv("`{0}` fails before any edit, with status {1}; no file "
                      "was written",
                      Script, Result->Status));
  }
  OriginalOutput = std::move(Result->Output);
  Passed.insert(digestOf(Plan()));
  return llvm::Error::success();
}

/// A file that the first run wrote, such as a header with the time of the
/// build, is the command's own to change.
void CommandVerifier::noteProducts(const Files &Known) {
  for (StringRef Path : Known.read())
    if (llvm::sys::fs::file_status Status;
        !llvm::sys::fs::status(absolutePath(Path, Root), Status) &&
        Status.getLastModificationTime() >= Started)
      Products.insert(idOf(Path));
}

void CommandVerifier::watch(Trial &T, const Plan &Chosen,
                            const Files &Known) const {
  for (StringRef Path : Known.read())
    if (Id File = idOf(Path);
        Known.isProject(File) && Known.content(File) != Id::None &&
        !Chosen.Files.contains(Path.str()) && !Products.contains(File))
      T.Watched[Path.str()] = Known.content(File);
}

/// After an edit, the command's result is no longer about the fixes. And any
/// changed file may hold the subclass that makes a fix wrong.
llvm::Error CommandVerifier::checkUnedited(const Trial &T) const {
  std::optional<std::string> Edited = T.Changes.findEdited();
  for (const auto &[Path, Digest] : T.Watched) {
    Input Analysed{Path, Input::Kind::Contents, Digest};
    if (!Edited && !confirm(Analysed, Root))
      Edited = Path;
  }
  return Edited ? llvm::createStringError(
                      "'" + *Edited +
                      "' changed while the command ran; no fix was kept")
                : llvm::Error::success();
}

llvm::Expected<bool> CommandVerifier::passes(Trial &T, const Plan &Written,
                                             size_t OutOf) {
  if (!Passed.contains(digestOf(Written))) {
    llvm::Expected<ProcessResult> Result =
        run(llvm::formatv("with {0} of {1} {2}", Written.Fixed.size(), OutOf,
                          OutOf == 1 ? "fix" : "fixes"),
            T.Interrupts);
    if (!Result)
      return Result.takeError();
    if (llvm::Error Fault = checkUnedited(T))
      return Fault;
    if (Result->Status != 0) {
      LastFailure = std::move(*Result);
      return false;
    }
  }
  Passed.insert(digestOf(Written));
  Cleared.clear();
  for (const Finding &F : Written.Fixed)
    Cleared.insert(Fixer::keyOf(F));
  return true;
}

namespace {

/// A fix in the order of the search, where each trial takes a prefix. No fix
/// comes before one of an earlier round, on which it may rest. Within a round,
/// the most suspicious come last.
struct Suspect {
  unsigned Round;
  bool Untried;
  FailureLog::Mentions Named;
  size_t Position;

  auto operator<=>(const Suspect &) const = default;
};

} // namespace

/// The prefixes that end just before, and just after, the prime suspects.
static std::vector<size_t> guessesFor(llvm::ArrayRef<Suspect> Order,
                                      size_t Good) {
  const Suspect *First = std::ranges::max_element(
      Order.begin() + Good, Order.end(), {}, &Suspect::Named);
  if (First->Named == FailureLog::Mentions())
    return {};
  const Suspect *End = std::find_if(First, Order.end(), [&](const Suspect &S) {
    return S.Named != First->Named;
  });
  size_t Before = First - Order.begin();
  // A linker names every symbol that it lacks, so each of those is likely bad.
  return {Before, First->Named.Symbol ? Before + 1 : Before,
          size_t(End - Order.begin())};
}

llvm::Error CommandVerifier::dropCulprit(Trial &T, Fixer &Rounds) {
  const Plan &All = Rounds.Chosen;
  FailureLog Log(LastFailure.Output, OriginalOutput);
  std::vector<Suspect> Order;
  for (auto [Position, F] : llvm::enumerate(All.Fixed))
    Order.push_back({Rounds.roundOf(Position),
                     !Cleared.contains(Fixer::keyOf(F)), Log.mentionsOf(F),
                     Position});
  llvm::sort(Order);
  auto FirstOf = [&](size_t Count) {
    Plan Prefix;
    for (const Suspect &Each : llvm::ArrayRef(Order).take_front(Count))
      Prefix.add(All.Fixed[Each.Position], [&](const std::string &Path) {
        return All.Files.at(Path).Original;
      });
    return layOut(std::move(Prefix), Root);
  };

  // What the last search cleared need not be searched again.
  size_t Good =
      std::ranges::find(Order, true, &Suspect::Untried) - Order.begin();
  if (Good == Order.size() || !Passed.contains(digestOf(FirstOf(Good))))
    Good = 0;
  std::vector<size_t> Guesses = guessesFor(Order, Good);
  // Where many fixes were bad, the next one is probably near.
  if (Culprits > 2)
    Guesses.push_back(Good + 1 + (Order.size() - Good) / Culprits);
  llvm::Expected<size_t> Found = bisect(
      Good, Order.size(), Guesses, [&](size_t Count) -> llvm::Expected<bool> {
        Plan Prefix = FirstOf(Count);
        Journal::Failures Failed = T.Changes.write(Prefix);
        if (Failed.empty())
          return passes(T, Prefix, Order.size());
        return llvm::createStringError(
            "could not write '" + Failed.begin()->first +
            "': " + Failed.begin()->second + "; no fix was kept");
      });
  if (!Found)
    return Found.takeError();

  ++Culprits;
  std::string Detail =
      FailureLog(LastFailure.Output, OriginalOutput).headline();
  if (Detail.empty())
    Detail = "status " + std::to_string(LastFailure.Status);
  Rounds.drop(All.Fixed[Order[*Found].Position], "it fails --verify-with",
              Detail);
  return llvm::Error::success();
}

llvm::Expected<bool> CommandVerifier::tryToKeep(Fixer &Rounds,
                                                const Files &Known) {
  const Plan &All = Rounds.Chosen;
  if (All.Fixed.empty())
    return true;
  // Later on, the command's own products would count as changes.
  if (!std::exchange(HasWritten, true)) {
    if (llvm::Error Fault = Rounds.checkInputs())
      return Fault;
    noteProducts(Known);
  }
  Trial T(Root);
  watch(T, All, Known);
  if (llvm::Error Fault = T.Changes.open(/*Required=*/true))
    return Fault;

  if (Journal::Failures Failed = T.Changes.write(All); !Failed.empty()) {
    if (llvm::Error Fault = checkUnedited(T))
      return Fault;
    Unwritable = true;
    for (const Finding &F : All.Fixed)
      for (const std::string &Path : F.Repair.Paths)
        if (auto Why = Failed.find(Path); Why != Failed.end())
          Rounds.drop(F, "its file cannot be written",
                      Path == F.Path ? Why->second : Path + ": " + Why->second);
    return false;
  }
  llvm::Expected<bool> Kept = passes(T, All, All.Fixed.size());
  if (!Kept)
    return Kept;
  if (llvm::Error Fault = *Kept ? T.Changes.commit() : dropCulprit(T, Rounds))
    return Fault;
  if (*Kept)
    T.Interrupts.holdUntilExit();
  return Kept;
}

} // namespace vtidy
