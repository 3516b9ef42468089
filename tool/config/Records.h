// The files that users keep: JSON with sorted keys, one entry a line, and a
// format version. Every later release must still read every earlier version.

#ifndef VTIDY_CONFIG_RECORDS_H
#define VTIDY_CONFIG_RECORDS_H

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

/// The whole document, once its version is known to be readable.
llvm::Expected<llvm::json::Value> readDocument(llvm::StringRef Path,
                                               const RecordFormat &Format);

template <class T>
llvm::Expected<T> readRecords(llvm::StringRef Path,
                              const RecordFormat &Format) {
  llvm::Expected<llvm::json::Value> Document = readDocument(Path, Format);
  if (!Document)
    return Document.takeError();
  T Entries;
  llvm::json::Path::Root Where(Format.Kind);
  if (!llvm::json::ObjectMapper(*Document, Where).map(Format.Key, Entries))
    return llvm::createFileError(Path, Where.getError());
  return Entries;
}

} // namespace vtidy

#endif
