#include "scan/Scanner.h"
#include "Messages.h"
#include "facts/Paths.h"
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

std::string Scanner::whyStale(const Command &C) const {
  if (const Unit *Old = Known.find(C.key(Tree.Root)))
    return Known.explainMiss(*Old, How.Level);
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
Scanner::parseAll(llvm::ArrayRef<Command> Commands, const EditedTexts &Edited,
                  const ParseOptions &Options, llvm::StringRef Task,
                  llvm::function_ref<void(size_t, UnitResult)> Done) const {
  auto Files = llvm::makeIntrusiveRefCnt<FileCache>(Tree.Root, Edited);
  return forEachCommand(
      Commands, Task,
      [&](size_t I) { return parse(Commands[I], *Files, Options); }, Done);
}

llvm::Expected<std::vector<Unit>>
Scanner::update(llvm::ArrayRef<Command> Commands) {
  llvm::TimeTraceScope Span("updating units");
  std::vector<Unit> Units(Commands.size());
  std::vector<std::pair<Id, size_t>> Stale;
  for (auto [Position, C] : llvm::enumerate(Commands))
    if (const Unit *Cached = Known.recall(C.key(Tree.Root), How.Level))
      Units[Position] = *Cached;
    else
      Stale.emplace_back(sharingKey(C, Tree.Root), Position);
  if (Verbose)
    for (const auto &[Key, Position] : Stale)
      explainParse(Commands[Position], whyStale(Commands[Position]));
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
                ? parseSharing(Batch, Keep)
                : parseAll(Batch, {}, How, "parsing",
                           [&](size_t I, UnitResult Result) {
                             Keep(I, unitFor(Batch[I], std::move(Result)));
                           }))
      return Fault;
  }
  return Units;
}

} // namespace vtidy
