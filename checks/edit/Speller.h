// Spells a change as edits, in the way that the project writes.

#ifndef VTIDY_EDIT_SPELLER_H
#define VTIDY_EDIT_SPELLER_H

#include "edit/Change.h"
#include "edit/Fix.h"

namespace vtidy {

class Speller {
public:
  explicit Speller(Program &P) : P(P) {}

  /// The edits, or a caveat that says why there are none.
  Fix spell(const Change &Proposed, const Effects &Does);
  /// Adds `override` unless the method is `Marked`, and drops its `virtual`.
  /// There may be nothing to do.
  Fix spellOverride(const SourceClass &Owner, const MethodSignature &M,
                    bool Marked);

private:
  Fix spellRemoval(const MethodRef &M) const;
  bool isIncludedBy(Id File, llvm::StringRef Macro);
  llvm::StringRef findOverrideMacro(const Class &In);
  Fix spellDrops(const Effects &Does) const;
  /// Makes a fix of an edit that adds `final` to `M`, or to `In` if `M` is
  /// null. Where the project writes the keyword through a macro, so does the
  /// fix.
  Fix useFinalMacro(Edit AddFinal, const Class &In, const Method *M);
  llvm::StringRef findFinalMacro();

  Program &P;
  /// Empty where the project mostly writes the keyword itself.
  std::optional<llvm::StringRef> FinalMacro, OverrideMacro;
};

} // namespace vtidy

#endif
