// vtidy dump: the facts of one unit, as text.

#include "build/Database.h"
#include "facts/Paths.h"
#include "facts/Print.h"
#include "session/Session.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vtidy {

static Command commandFor(const Workspace &W, llvm::StringRef File) {
  auto Own = llvm::find_if(
      W.Commands, [&](const Command &C) { return realPath(C.File) == File; });
  return Own != W.Commands.end() ? *Own : borrowCommand(File, W.Tree.Commands);
}

llvm::Expected<Status> runDump(const Options &Given) {
  if (Given.Operands.size() != 1 ||
      llvm::sys::fs::is_directory(Given.Operands[0]))
    return llvm::createStringError("`vtidy dump` takes one source file");
  llvm::Expected<Workspace> W = openWorkspace(Given, Given.Operands);
  if (!W)
    return W.takeError();
  ParseOptions How = W->How;
  How.NamesAll = true;
  FactStore Unused(W->Tree.Root);
  UnitResult Parsed;
  if (llvm::Error Fault =
          scannerFor(*W, Unused)
              .parseAll(commandFor(*W, realPath(Given.Operands[0])), {}, How,
                        "parsing", [&](size_t, UnitResult Result) {
                          Parsed = std::move(Result);
                        }))
    return Fault;
  if (!Parsed.Failure.empty())
    return llvm::createStringError("'" + Given.Operands[0] +
                                   "' does not parse: " + Parsed.Failure);

  std::vector<Facts> All;
  for (const UnitResult::Piece &Each : Parsed.Pieces)
    if (llvm::Error Fault = decode<Facts>(Each.Bytes, "a worker's reply")
                                .moveInto(All.emplace_back()))
      return Fault;
  for (Facts &Set : All)
    std::ranges::sort(Set.Functions, {}, &Function::Loc);
  printFacts(
      All,
      [](llvm::StringRef Path) {
        return !Path.empty() && llvm::sys::path::is_relative(Path);
      },
      llvm::outs());
  return Status::Clean;
}

} // namespace vtidy
