#include "facts/Records.h"
#include "facts/Writer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

namespace vtidy {

namespace json = llvm::json;

llvm::Error writeRecords(llvm::StringRef Path, const RecordFormat &Format,
                         json::Object Entries) {
  json::Value Document = json::Object{{"version", Format.Version},
                                      {Format.Key, std::move(Entries)}};
  return writeFile(Path, llvm::formatv("{0:2}\n", Document).str());
}

/// LLVM's parser recurses for each bracket, and so can run out of stack.
static bool nestsTooDeeply(llvm::StringRef Text) {
  constexpr int DeepestNesting = 100;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= DeepestNesting; ++I) {
    char C = Text[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += size_t(C == '\\');
    else
      Depth += int(C == '[' || C == '{') - int(C == ']' || C == '}');
  }
  return Depth > DeepestNesting;
}

llvm::Expected<Records> readRecords(llvm::StringRef Path,
                                    const RecordFormat &Format) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createFileError(Path, File.getError());
  llvm::StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return llvm::createStringError("'" + Path + "' is not a vtidy " +
                                   Format.Kind +
                                   ": its brackets nest too deeply");
  llvm::Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return llvm::createFileError(Path, Document.takeError());
  const json::Object *Top = Document->getAsObject();
  std::optional<int64_t> Version =
      Top ? Top->getInteger("version") : std::nullopt;
  if (!Version || *Version < 1)
    return llvm::createStringError("'" + Path + "' is not a vtidy " +
                                   Format.Kind);
  if (*Version > Format.Version)
    return llvm::createStringError(
        llvm::formatv("'{0}' is a {1} of version {2}, and this vtidy reads up "
                      "to {3}; upgrade "
                      "vtidy",
                      Path, Format.Kind, *Version, Format.Version));
  return Records{Path.str(), Format, *Version, std::move(*Document)};
}

} // namespace vtidy
