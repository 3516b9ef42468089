// Tells new findings from those of a baseline or an earlier commit. Code moves,
// so a finding is known by its check, its subject and its text, and never by
// its line number.
#ifndef VTIDY_RULES_KNOWNFINDINGS_H
#define VTIDY_RULES_KNOWNFINDINGS_H

#include "rules/Finding.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace vtidy {

/// Any member but the first two may be unknown, and is then empty.
struct KnownFinding {
  std::string Check;
  /// See stableName().
  std::string Name;
  /// It covers findings up to this severity.
  std::optional<Severity> Level;
  /// Its line of source, with each run of blanks as one space.
  std::string Code;
  /// Without its numbers.
  std::string Message;
  std::string Path;
};

/// The subject without template arguments, which vary with a template's users.
std::string stableName(const Finding &F);

/// Gives the line that a finding lies on.
using LineOf = llvm::function_ref<llvm::StringRef(const Finding &)>;
std::vector<KnownFinding> describe(llvm::ArrayRef<Finding> Findings,
                                   LineOf Line);

/// For each new finding, the position of the old one that covers it, if any.
using Partners = std::vector<std::optional<size_t>>;

/// The closest pairs are made first, so that of two findings in one function,
/// the one on a new line is left over.
Partners pairUp(llvm::ArrayRef<KnownFinding> Old,
                llvm::ArrayRef<KnownFinding> Now);
std::vector<KnownFinding> withoutPartner(llvm::ArrayRef<KnownFinding> Old,
                                         const Partners &Paired);

} // namespace vtidy

#endif
