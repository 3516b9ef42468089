// What a worker sends back.

#ifndef VTIDY_SCAN_UNITRESULT_H
#define VTIDY_SCAN_UNITRESULT_H

#include "facts/Encoding.h"
#include "facts/Index.h"

namespace vtidy {

struct UnitResult {
  struct Piece {
    Id InFile = Id::None;
    Detail Level = Detail::Checks;
    bool OfFile = false;
    std::string Bytes;

    VTIDY_FIELDS(InFile, Level, OfFile, Bytes)
  };

  std::string Failure;
  std::vector<Input> Inputs;
  std::vector<Piece> Pieces;
  std::optional<TextSummary> Text;
  std::vector<std::string> Warnings;
  /// The number of the preamble whose facts must be added.
  std::optional<uint32_t> Preamble;
  /// Why no preamble suited it, though one was there.
  std::string WhyPlain;
  /// The worker died, so nothing says when to try again.
  bool Died = false;

  void add(const Facts &Set) {
    Pieces.push_back({Set.InFile, Set.Level, !Set.Files.empty(), encode(Set)});
  }
  VTIDY_FIELDS(Failure, Inputs, Pieces, Text, Warnings, Preamble, WhyPlain)
};

/// Decodes a job's result, or says how the job died.
inline UnitResult resultOf(llvm::Expected<std::string> Reply) {
  llvm::Expected<UnitResult> Result =
      Reply ? decode<UnitResult>(*Reply, "a worker's reply")
            : Reply.takeError();
  if (!Result)
    return {.Failure = toString(Result.takeError()), .Died = true};
  return std::move(*Result);
}

} // namespace vtidy

#endif
