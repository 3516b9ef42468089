// What a worker sends back.

#ifndef VTIDY_SCAN_OUTCOME_H
#define VTIDY_SCAN_OUTCOME_H

#include "facts/Encoding.h"
#include "facts/Facts.h"
#include "facts/Inputs.h"

namespace vtidy {

struct Outcome {
  struct Piece {
    Id Home = Id::None;
    bool ForLinking = false;
    std::string Bytes;

    VTIDY_FIELDS(Home, ForLinking, Bytes)
  };

  std::string Failure;
  std::vector<Input> Inputs;
  std::vector<Piece> Pieces;
  std::vector<std::string> Warnings;
  /// The number of the preamble whose facts must be added.
  std::optional<uint32_t> Preamble;
  /// The worker died, so nothing says when to try again.
  bool Died = false;

  void add(const Facts &Part) {
    Pieces.push_back({Part.Home, Part.isForLinking(), encode(Part)});
  }
  VTIDY_FIELDS(Failure, Inputs, Pieces, Warnings, Preamble)
};

/// Decodes a job's result, or says how the job died.
inline Outcome outcomeOf(llvm::Expected<std::string> Reply) {
  llvm::Expected<Outcome> Result =
      Reply ? decode<Outcome>(*Reply, "a worker's reply") : Reply.takeError();
  if (!Result)
    return {.Failure = toString(Result.takeError()), .Died = true};
  return std::move(*Result);
}

} // namespace vtidy

#endif
