#include "rules/StoredFindings.h"
#include "facts/Encoding.h"

namespace vtidy {

void storeFindings(llvm::ArrayRef<Finding> Findings, FileFindings &Entry,
                   std::string &Into) {
  std::string Bytes = encode(Findings.vec());
  Entry.Start = Into.size();
  Entry.Size = Bytes.size();
  Entry.Sum = idOf(Bytes);
  Into += Bytes;
}

std::optional<std::vector<Finding>> loadFindings(const Index &From,
                                                 const FileFindings &Entry) {
  llvm::StringRef Bytes = From.Findings.substr(Entry.Start, Entry.Size);
  if (idOf(Bytes) != Entry.Sum)
    return std::nullopt;
  return llvm::expectedToOptional(decode<std::vector<Finding>>(Bytes, ""));
}

} // namespace vtidy
