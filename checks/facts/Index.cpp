#include "facts/Index.h"
#include "facts/Encoding.h"
#include "facts/Version.h"
#include "facts/Writer.h"

namespace vtidy {

using llvm::StringRef;

namespace {

/// Follows the line that names the version.
struct Envelope {
  StringRef Head;
  StringRef Rest;
  Id HeadSum = Id::None;
  Id RestSum = Id::None;

  VTIDY_FIELDS(Head, Rest, HeadSum, RestSum)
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
  auto Sealed = decode<Envelope>(Bytes, "its table of contents");
  if (!Sealed)
    return Sealed.takeError();
  if (idOf(Sealed->Head) != Sealed->HeadSum)
    return llvm::createStringError("its head is damaged");
  auto Result = decode<Index>(Sealed->Head, "its head");
  if (Result) {
    Result->Rest = Sealed->Rest;
    Result->RestSum = Sealed->RestSum;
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
  return writeCacheFile(
      Path, firstLine() + encode(Envelope{HeadBytes, RestBytes, idOf(HeadBytes),
                                          idOf(RestBytes)}));
}

} // namespace vtidy
