// The files that users keep: JSON with sorted keys, one entry a line, and a
// format version. Every later release must still read every earlier version.

#ifndef VTIDY_FACTS_RECORDS_H
#define VTIDY_FACTS_RECORDS_H

#include "llvm/Support/JSON.h"

namespace vtidy {

/// Source text need not be UTF-8, but JSON and HTML must.
inline std::string asUnicode(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

struct RecordFormat {
  llvm::StringRef Kind;
  int64_t Version;
  /// The member that holds the entries.
  llvm::StringLiteral Key;
};

llvm::Error writeRecords(llvm::StringRef Path, const RecordFormat &Format,
                         llvm::json::Object Entries);

/// A whole document, of a version that this release can read.
struct Records {
  std::string Path;
  RecordFormat Format;
  int64_t Version;
  llvm::json::Value Document;

  template <class T> llvm::Expected<T> entries() const {
    T Entries;
    llvm::json::Path::Root Where(Format.Kind);
    if (!llvm::json::ObjectMapper(Document, Where).map(Format.Key, Entries))
      return llvm::createFileError(Path, Where.getError());
    return Entries;
  }
};

llvm::Expected<Records> readRecords(llvm::StringRef Path,
                                    const RecordFormat &Format);

} // namespace vtidy

#endif
