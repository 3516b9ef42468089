#include "scan/Scanner.h"
#include "Messages.h"
#include "facts/Paths.h"
#include "scan/MovedFacts.h"
#include "scan/preamble/IncludeScanner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TimeProfiler.h"

namespace vtidy {

Unit Scanner::unitFor(const Command &C, UnitResult Result) {
  return Known.add({.Key = C.key(Tree.Root),
                    .File = storedPath(realPath(C.File), Tree.Root),
                    .Level = How.Level},
                   std::move(Result));
}

void Scanner::explainParse(const Command &C, llvm::StringRef Why) const {
  if (Verbose)
    say() << "parsing " << storedPath(realPath(C.File), Tree.Root) << ": "
          << Why << "\n";
}

const Unit *Scanner::recall(const Command &C, FileCache &View) {
  const Unit *Found = Known.recall(C.key(Tree.Root), How.Level, View);
  return Found && allowsMoreTime(Pool, Found->Failure) ? nullptr : Found;
}

std::string Scanner::whyStale(const Command &C, FileCache &View) const {
  if (const Unit *Old = Known.find(C.key(Tree.Root)))
    return Known.explainMiss(*Old, How.Level, View);
  return Known.hadUnitFor(storedPath(realPath(C.File), Tree.Root))
             ? "its compile command is not the one in the index"
             : WhyUnknown;
}

llvm::Error Scanner::forEachCommand(
    llvm::ArrayRef<Command> Commands, llvm::StringRef Task,
    llvm::function_ref<UnitResult(size_t)> Work,
    llvm::function_ref<void(size_t, UnitResult)> Done) const {
  // The longest first, so that none is left to run alone at the end. A unity
  // file is short, but few others have flags to themselves.
  std::map<Id, size_t> Alike;
  for (const Command &C : Commands)
    ++Alike[C.flagsKey(Tree.Root)];
  std::vector<std::tuple<bool, uint64_t, size_t>> Order;
  for (auto [Position, C] : llvm::enumerate(Commands)) {
    uint64_t Size = 0;
    std::ignore = llvm::sys::fs::file_size(C.File, Size);
    Order.emplace_back(Alike[C.flagsKey(Tree.Root)] == 1, Size, Position);
  }
  llvm::sort(Order, std::greater<>());
  std::vector<std::string> Files;
  for (const auto &Each : Order)
    Files.push_back(storedPath(Commands[std::get<2>(Each)].File, Tree.Root));
  return runJobs(
      Pool, Task, Files,
      [&](size_t Job) { return encode(Work(std::get<2>(Order[Job]))); },
      [&](size_t Job, llvm::Expected<std::string> Reply) {
        Done(std::get<2>(Order[Job]), resultOf(std::move(Reply)));
      });
}

llvm::Error
Scanner::parseAll(llvm::ArrayRef<Command> Commands, const EditedFiles &Edited,
                  const ParseOptions &Options, llvm::StringRef Task,
                  llvm::function_ref<void(size_t, UnitResult)> Done) const {
  auto Files = llvm::makeIntrusiveRefCnt<FileCache>(Tree.Root, Edited);
  ModuleBuilder Modules(Tree.Commands, Tree.Root, Edited);
  return forEachCommand(
      Commands, Task,
      [&](size_t I) { return parse(Commands[I], *Files, Modules, Options); },
      Done);
}

llvm::Error Scanner::findInputsOfDead(llvm::ArrayRef<Command> Commands,
                                      const EditedFiles &Edited,
                                      llvm::MutableArrayRef<Unit> Units) {
  std::vector<Command> Dead;
  std::vector<Unit *> Places;
  for (auto [C, Each] : llvm::zip(Commands, Units))
    if (Each.Inputs.empty() && wouldDieAgain(Each.Failure)) {
      Dead.push_back(C);
      Places.push_back(&Each);
    }
  auto Files = llvm::makeIntrusiveRefCnt<FileCache>(Tree.Root, Edited);
  return forEachCommand(
      Dead, "reading directives",
      [&](size_t I) {
        scanIncludes(Dead[I], *Files);
        return UnitResult{.Inputs = Files->takeInputs()};
      },
      [&](size_t I, UnitResult Result) {
        Result.Failure = Places[I]->Failure;
        *Places[I] = unitFor(Dead[I], std::move(Result));
      });
}

llvm::Expected<std::vector<Unit>>
Scanner::update(llvm::ArrayRef<Command> Commands, const EditedFiles &Edited) {
  llvm::TimeTraceScope Span("updating units");
  std::vector<Unit> Units(Commands.size());
  std::vector<std::pair<Id, size_t>> Stale;
  FileCache View(Tree.Root, Edited);
  forgetStaleImporters(Known, Tree.Commands, Tree.Root);
  MovedFacts Moves(Known, View);
  for (auto [Position, C] : llvm::enumerate(Commands)) {
    if (const Unit *Cached = recall(C, View)) {
      Units[Position] = *Cached;
      continue;
    }
    // An edit that is only proposed is there to be tried on the compiler.
    const Unit *Old =
        Edited.empty() && llvm::none_of(C.Arguments, asksForCallersLine)
            ? Known.find(C.key(Tree.Root))
            : nullptr;
    if (std::optional<Unit> Moved =
            Old && Old->Level >= How.Level ? Moves.update(*Old) : std::nullopt)
      Known.rememberParsed(Units[Position] = std::move(*Moved));
    else
      Stale.emplace_back(sharingKey(C, Tree.Root), Position);
  }
  if (Verbose)
    for (const auto &[Key, Position] : Stale)
      explainParse(Commands[Position], whyStale(Commands[Position], View));
  Parsed += Stale.size();
  llvm::sort(Stale);

  // Scans and preambles are held in memory, for one batch at a time.
  constexpr size_t BatchSize = 400;
  for (size_t First = 0; First < Stale.size(); First += BatchSize) {
    auto Places = llvm::ArrayRef(Stale).drop_front(First).take_front(BatchSize);
    std::vector<Command> Batch;
    for (const auto &[Key, Position] : Places)
      Batch.push_back(Commands[Position]);
    auto Keep = [&](size_t I, Unit Result) {
      Units[Places[I].second] = std::move(Result);
    };
    if (llvm::Error Fault =
            How.prunes()
                ? parseSharing(Batch, Edited, Keep)
                : parseAll(Batch, Edited, How, "parsing",
                           [&](size_t I, UnitResult Result) {
                             Keep(I, unitFor(Batch[I], std::move(Result)));
                           }))
      return Fault;
  }
  if (llvm::Error Fault = findInputsOfDead(Commands, Edited, Units))
    return Fault;
  for (const auto &[Key, Position] : Stale)
    Known.rememberParsed(Units[Position]);
  return Units;
}

} // namespace vtidy
