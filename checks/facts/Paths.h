// How files are named in facts, and what a name says about its file.

#ifndef VTIDY_FACTS_PATHS_H
#define VTIDY_FACTS_PATHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace vtidy {

/// Whether `Path` is `Folder` or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The same for any of several paths, which are sorted.
bool isWithinAny(llvm::StringRef Path, llvm::ArrayRef<std::string> Sorted);

/// The stored form of an absolute path: relative if it lies below `Root`.
std::string storedPath(llvm::StringRef Path, llvm::StringRef Root);

/// `Path` as seen from `Base`. The inverse of storedPath().
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base);

/// The way from the folder `Base` to `Path`; both are absolute.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Base);

/// Absolute, with links resolved as far as the path exists.
std::string realPath(llvm::StringRef Path);

/// The nearest folder at or above `Folder` that holds `Name`, or "".
std::string findUpwards(llvm::StringRef Folder, llvm::StringRef Name);

/// The deepest folder that holds both.
llvm::StringRef commonFolder(llvm::StringRef Folder, llvm::StringRef Path);

/// A relative path stays relative.
std::string uriOf(llvm::StringRef Path);
/// "" unless it is a `file://` URI.
std::string pathOf(llvm::StringRef Uri);
/// A path that starts at the folder of the running program.
std::string besideProgram(llvm::StringRef Path);

/// By extension, since an editor may open a header as the main file.
bool isSourceFile(llvm::StringRef Path);
bool isHeaderFile(llvm::StringRef Path);
/// The interface of a C++20 module, which counts as a header too.
bool isModuleFile(llvm::StringRef Path);

} // namespace vtidy

#endif
