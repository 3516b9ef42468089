// This folder brings the facts up to date. The FactStore keeps each unit's
// facts with its inputs: the files that it read, and those that it looked for
// in vain. A unit whose inputs still hold is taken from there, one whose
// code has only moved gets its places moved, and worker processes parse the
// rest. The text that no unit compiles is only lexed, for its words.
//
// For example, after an edit to shape.h, update() parses the units that include
// it, and lex() reads that header again. `--verbose` prints the reasons:
//
//   vtidy: parsing a.cpp: 'shape.h' changed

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
  /// Whether explainParse() prints.
  bool Verbose = false;
  /// Whether shared preambles are kept on disk.
  bool KeepsPreambles = false;
  /// The reason for parsing a file that the store knows nothing of.
  std::string WhyUnknown = "this run does not use the index";
  /// How many units update() has had to parse.
  size_t Parsed = 0;
  /// How many of those used a shared preamble.
  size_t Shared = 0;

  /// A unit for each command, from the store where that still holds.
  llvm::Expected<std::vector<Unit>>
  update(llvm::ArrayRef<Command> Commands,
         const EditedFiles &Edited = EditedFiles::none());

  /// Parses each command afresh. `Done` is given its position.
  llvm::Error parseAll(llvm::ArrayRef<Command> Commands,
                       const EditedFiles &Edited, const ParseOptions &Options,
                       llvm::StringRef Task,
                       llvm::function_ref<void(size_t, UnitResult)> Done) const;
  Unit unitFor(const Command &C, UnitResult Result);
  /// Says why the command is about to be parsed.
  void explainParse(const Command &C, llvm::StringRef Why) const;

  /// Indexes the words that `Units` leave uncompiled, in their files and in the
  /// checkout.
  llvm::Expected<std::vector<Unit>> lex(llvm::ArrayRef<Unit> Units,
                                        const Checkout &Around,
                                        const EditedFiles &Edited);

private:
  const Unit *recall(const Command &C, FileCache &View);
  std::string whyStale(const Command &C, FileCache &View) const;
  /// Gives the units whose worker died what they rest on, so that they are not
  /// tried again until that changes.
  llvm::Error findInputsOfDead(llvm::ArrayRef<Command> Commands,
                               const EditedFiles &Edited,
                               llvm::MutableArrayRef<Unit> Units);
  llvm::Error
  forEachCommand(llvm::ArrayRef<Command> Commands, llvm::StringRef Task,
                 llvm::function_ref<UnitResult(size_t)> Work,
                 llvm::function_ref<void(size_t, UnitResult)> Done) const;
  /// Units with one sharingKey() must be next to each other.
  llvm::Error parseSharing(llvm::ArrayRef<Command> Batch,
                           const EditedFiles &Edited,
                           llvm::function_ref<void(size_t, Unit)> Keep);
};

/// Equal for the units that could share a preamble.
Id sharingKey(const Command &C, llvm::StringRef Root);

} // namespace vtidy

#endif
