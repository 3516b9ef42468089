// Brings the facts up to date: parses the units and lexes the files that the
// store has no valid result for.

#ifndef VTIDY_SCAN_SCANNER_H
#define VTIDY_SCAN_SCANNER_H

#include "build/Project.h"
#include "scan/FactStore.h"
#include "scan/Parse.h"
#include "scan/Workers.h"

namespace vtidy {

struct Scanner {
  const Project &Tree;
  FactStore &Known;
  WorkerPool Pool;
  ParseOptions How;
  /// How many units update() has had to parse.
  size_t Parsed = 0;
  /// How many of those used a shared preamble.
  size_t Shared = 0;

  /// A unit for each command, from the store where that still holds.
  llvm::Expected<std::vector<Unit>> update(llvm::ArrayRef<Command> Commands);

  /// Parses each command afresh. `Done` is given its position.
  llvm::Error parseAll(llvm::ArrayRef<Command> Commands,
                       const EditedTexts &Edited, const ParseOptions &Options,
                       llvm::StringRef Task,
                       llvm::function_ref<void(size_t, UnitResult)> Done) const;
  Unit unitFor(const Command &C, UnitResult Result);

  /// Indexes the words that `Units` leave uncompiled, in their files and in the
  /// tree.
  llvm::Expected<std::vector<Unit>> lex(llvm::ArrayRef<Unit> Units,
                                        const EditedTexts &Edited);

private:
  llvm::Error
  forEachCommand(llvm::ArrayRef<Command> Commands, llvm::StringRef Task,
                 llvm::function_ref<UnitResult(size_t)> Work,
                 llvm::function_ref<void(size_t, UnitResult)> Done) const;
  /// Units with one sharingKey() must be next to each other.
  llvm::Error parseSharing(llvm::ArrayRef<Command> Batch,
                           llvm::function_ref<void(size_t, Unit)> Keep);
};

/// Equal for the units that could share a preamble.
Id sharingKey(const Command &C, llvm::StringRef Root);

} // namespace vtidy

#endif
