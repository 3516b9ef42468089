#include "scan/Scanner.h"
#include "facts/Paths.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"

namespace vtidy {

Unit Scanner::unitFor(const Command &C, Outcome Result) {
  return Known.add({.Key = C.key(Tree.Root),
                    .File = storedPath(realPath(C.File), Tree.Root),
                    .Level = How.Level},
                   std::move(Result));
}

llvm::Error
Scanner::parseAll(llvm::ArrayRef<Command> Commands, const Drafts &Edited,
                  const ParseOptions &Options, llvm::StringRef Task,
                  llvm::function_ref<void(size_t, Outcome)> Done) const {
  // The largest first, so that no long unit is left to run alone at the end.
  std::vector<std::pair<uint64_t, size_t>> Order;
  for (auto [Position, C] : llvm::enumerate(Commands))
    std::ignore =
        llvm::sys::fs::file_size(C.File, Order.emplace_back(0, Position).first);
  llvm::sort(Order, std::greater<>());

  auto Files = llvm::makeIntrusiveRefCnt<Disk>(Tree.Root, Edited);
  return runJobs(
      Pool, Task, Order.size(),
      [&](size_t Job) {
        return encode(parse(Commands[Order[Job].second], *Files, Options));
      },
      [&](size_t Job, llvm::Expected<std::string> Reply) {
        Done(Order[Job].second, outcomeOf(std::move(Reply)));
      });
}

llvm::Expected<std::vector<Unit>>
Scanner::update(llvm::ArrayRef<Command> Commands) {
  std::vector<Unit> Units(Commands.size());
  std::vector<Command> Stale;
  std::vector<size_t> Positions;
  for (auto [Position, C] : llvm::enumerate(Commands))
    if (const Unit *Cached = Known.recall(C.key(Tree.Root), How.Level)) {
      Units[Position] = *Cached;
    } else {
      Stale.push_back(C);
      Positions.push_back(Position);
    }
  Parsed += Stale.size();
  if (llvm::Error Fault =
          parseAll(Stale, {}, How, "parsing", [&](size_t I, Outcome Result) {
            Units[Positions[I]] = unitFor(Stale[I], std::move(Result));
          }))
    return Fault;
  return Units;
}

} // namespace vtidy
