// A refactoring proposes steps, each of which may span files. A step has the
// form of a Finding: its fix is safe, or its caveat says why it is declined.
// The Fixer then verifies and writes the steps as it does the fixes of checks.
//
// For `vtidy refactor drop-vtable Point`, the one step has the subject `Point`,
// and removes `virtual` in the headers of Point and all its subclasses.

#ifndef VTIDY_REFACTOR_REFACTORING_H
#define VTIDY_REFACTOR_REFACTORING_H

#include "change/Plan.h"
#include "edit/Conditions.h"
#include "session/Workspace.h"

namespace vtidy {

/// The project before a refactoring, or with some of its steps applied.
struct ProjectState {
  Program &P;
  Sources &Texts;
  const Workspace &W;
  /// The classes or methods that the user named.
  llvm::ArrayRef<std::string> Names;

  /// Whether the file is the project's, and no `.clang-tidy` exempts it.
  bool mayEdit(Id File) const;
  /// Whether it also lies in one of the named paths, if there are any.
  bool isWanted(Id File) const;
  /// `file:line`, as the user sees it.
  std::string shown(const Location &Loc) const;
};

struct Refactoring {
  enum class Takes : uint8_t { Paths, OneMethod, Classes };

  llvm::StringLiteral Name;
  Takes Operands;
  llvm::StringLiteral Summary;
  /// A step that nobody asked for is a remark, and declining it is no failure.
  llvm::Expected<std::vector<Finding>> (*Propose)(const ProjectState &);
  /// Says what the steps gained, and returns the words for the summary.
  std::string (*Report)(const ProjectState &Before, const ProjectState &After,
                        const Plan &Done, llvm::raw_ostream &Out);
  /// Finds what is wrong with the one step, once its facts are known.
  MaybeGap (*Review)(const ProjectState &Before,
                     const ProjectState &After) = nullptr;
};

namespace refactoring {
extern const Refactoring AddOverride, MakeVirtual, RemoveDead, DropVtable;
} // namespace refactoring

/// A step that the user asked for.
inline Finding stepAt(const Location &Loc, std::string Subject, Fix Edits) {
  return {.Level = Severity::Warning,
          .Loc = Loc,
          .Subject = std::move(Subject),
          .Repair = std::move(Edits)};
}

/// The project's classes that have the name. It need not be fully qualified.
std::vector<const SourceClass *> findClassesNamed(const Program &P,
                                                  llvm::StringRef Name);
/// The error for a name that no class has.
llvm::Error unknownClass(const Program &P, llvm::StringRef Name);
/// The error for a name that needs more words, with one candidate a line.
llvm::Error ambiguous(llvm::StringRef Name,
                      llvm::ArrayRef<std::string> Candidates);

} // namespace vtidy

#endif
