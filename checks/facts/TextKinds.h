// Which files can hold C++, by their name and by a quick look at their text.

#ifndef VTIDY_FACTS_TEXTKINDS_H
#define VTIDY_FACTS_TEXTKINDS_H

#include "facts/Basics.h"

namespace vtidy {

enum class TextKind : uint8_t {
  /// Nothing in it can derive from a class.
  Inert,
  /// Prose, data or another language. Only its class definitions count.
  Prose,
  Code,
};

/// Whether the name alone says that the file is C++, or is made into C++.
bool hasCodeExtension(llvm::StringRef Path);

/// `Text` as UTF-8 if it is UTF-16, in `Storage`; else as it is.
llvm::StringRef decodeText(llvm::StringRef Text, std::string &Storage);

/// `Text` is decoded.
TextKind classifyText(llvm::StringRef Path, llvm::StringRef Text);

/// The class definitions with a base clause in prose, from `class` or `struct`
/// to the closing brace.
std::vector<Range> findSubclassesInProse(llvm::StringRef Text);

/// Whether the first lines say that a tool wrote the file.
bool looksGenerated(llvm::StringRef Text);

} // namespace vtidy

#endif
