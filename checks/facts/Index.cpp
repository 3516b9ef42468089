#include "facts/Index.h"
#include "facts/Encoding.h"
#include "facts/Version.h"
#include "facts/Writer.h"

namespace vtidy {

using llvm::StringRef;

namespace {

/// Follows the line that names the version, and a byte with its own size. Then
/// come the head, the Store and the findings.
struct Contents {
  uint64_t HeadSize = 0, RestSize = 0, FindingsSize = 0;
  Id HeadSum = Id::None, RestSum = Id::None;

  VTIDY_FIELDS(HeadSize, RestSize, FindingsSize, HeadSum, RestSum)
};

} // namespace

static std::string firstLine() {
  return ("vtidy index " + version() + " " + factsDigest() + "\n").str();
}

llvm::Expected<Index> readIndex(StringRef Bytes) {
  if (!Bytes.consume_front(firstLine()))
    return llvm::createStringError(
        Bytes.starts_with("vtidy index ")
            ? "it was written by another version of vtidy or LLVM"
            : "it is not a vtidy index");
  auto Take = [&](size_t Size) {
    return std::exchange(Bytes, Bytes.substr(Size)).take_front(Size);
  };
  size_t Size = Bytes.empty() ? 0 : uint8_t(Take(1).front());
  auto Parts = decode<Contents>(Take(Size), "its table of contents");
  if (!Parts)
    return Parts.takeError();
  StringRef Head = Take(Parts->HeadSize), Rest = Take(Parts->RestSize);
  if (idOf(Head) != Parts->HeadSum || Rest.size() != Parts->RestSize ||
      Bytes.size() != Parts->FindingsSize)
    return llvm::createStringError("its head is damaged");
  auto Result = decode<Index>(Head, "its head");
  if (Result) {
    Result->Findings = Bytes;
    Result->Rest = Rest;
    Result->RestSum = Parts->RestSum;
  }
  return Result;
}

llvm::Expected<Store> readStore(const Index &From) {
  if (idOf(From.Rest) != From.RestSum)
    return llvm::createStringError("its facts are damaged");
  auto Result = decode<Store>(From.Rest, "its list of units");
  if (!Result)
    return Result;
  if (Result->CurrentInputs > Result->Inputs.size() ||
      Result->CurrentFactSets > Result->FactSets.size())
    return llvm::createStringError("its list of units is damaged");
  for (const std::vector<Unit> *List :
       {&Result->Units, &Result->Lexed, &Result->Spare}) {
    bool IsSpare = List == &Result->Spare;
    size_t Inputs = IsSpare ? Result->Inputs.size() : Result->CurrentInputs,
           Sets = IsSpare ? Result->FactSets.size() : Result->CurrentFactSets;
    for (const Unit &Each : *List)
      if (llvm::any_of(Each.Inputs,
                       [&](uint32_t At) { return At >= Inputs; }) ||
          llvm::any_of(Each.FactSets, [&](uint32_t At) { return At >= Sets; }))
        return llvm::createStringError("its entry for " + Each.File +
                                       " is damaged");
  }
  return Result;
}

llvm::Error writeIndex(StringRef Path, const Index &Head, const Store &Rest) {
  std::string HeadBytes = encode(Head), RestBytes = encode(Rest);
  std::string Parts =
      encode(Contents{HeadBytes.size(), RestBytes.size(), Head.Findings.size(),
                      idOf(HeadBytes), idOf(RestBytes)});
  std::string Start = firstLine() + char(Parts.size()) + Parts;
  return writeCacheFile(Path, {Start, HeadBytes, RestBytes, Head.Findings});
}

} // namespace vtidy
