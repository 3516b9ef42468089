// When a declaration is deleted, so is the text that was there only for it:
//
//   int print() const;                 int print() const;
//                                      };
//   private:                   -->
//   /// Sends a fax.
//   int fax() const;
//   };

#ifndef VTIDY_CHANGE_LEFTOVERS_H
#define VTIDY_CHANGE_LEFTOVERS_H

#include "change/Patch.h"

namespace vtidy {

/// Widens each edit that deletes all the words of a line to the whole line.
Patch removeEmptiedLines(llvm::StringRef Text, const Patch &Edits);

/// Whether each edit deletes a whole declaration.
bool removesDeclarations(llvm::StringRef Text, const Patch &Edits);

/// Widens such a patch to the declarations' lines and comments, to the access
/// sections, unnamed namespaces and `#if` blocks that end up empty, and to the
/// blank lines that end up doubled.
Patch removeLeftovers(llvm::StringRef Text, const Patch &Edits);

} // namespace vtidy

#endif
