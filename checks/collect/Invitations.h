// Finds the comments that invite a reader to override or derive, such as
// "Subclasses can override this", and the declarations that they are about.

#ifndef VTIDY_COLLECT_INVITATIONS_H
#define VTIDY_COLLECT_INVITATIONS_H

#include "collect/Tokens.h"

namespace vtidy {

/// The bytes of each such declaration, up to its body.
std::vector<Range> findInvitations(const LexedFile &File, llvm::StringRef Text);

} // namespace vtidy

#endif
