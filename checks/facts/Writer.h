// The one way in which vtidy writes a file.
//
// The text goes to a temporary file in the same folder, which then takes the
// old file's place. A reader therefore sees the old text or the new, and after
// any failure the old text stays. Symbolic links are written through. Mode,
// group, ACL and extended attributes stay, and so does the owner where the
// system allows it.

#ifndef VTIDY_FACTS_WRITER_H
#define VTIDY_FACTS_WRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// Creates or replaces a file, unless it is read-only or would lose its group.
/// `-` is standard output, and a device or a pipe is simply written to.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

/// The same for a file that must still hold `Old`. The error gives only the
/// reason, and leaves it to the caller to name the file.
llvm::Error replaceText(llvm::StringRef Path, llvm::StringRef Old,
                        llvm::StringRef New);

/// For a file that vtidy can make again. It does not wait for the disk, and it
/// replaces another user's file even if the group cannot stay.
llvm::Error writeCacheFile(llvm::StringRef Path,
                           llvm::ArrayRef<llvm::StringRef> Pieces);

/// Creates a folder that git ignores, and any folders above it.
llvm::Error createCacheFolder(llvm::StringRef Folder);

/// Removes the temporary files that a killed vtidy left in a folder.
void removeTemporaryFiles(llvm::StringRef Folder);

} // namespace vtidy

#endif
