// The index: the facts of every unit, with what they rest on. It is one file
// that is replaced atomically, so readers need no lock. It is a cache: one that
// is damaged, or from another build of vtidy, is a miss.

#ifndef VTIDY_FACTS_INDEX_H
#define VTIDY_FACTS_INDEX_H

#include "facts/Facts.h"
#include "facts/Inputs.h"
#include "llvm/Support/Error.h"

namespace vtidy {

/// Relative to the project root.
constexpr llvm::StringLiteral IndexPath = ".cache/vtidy/index";

/// One encoded Facts. The index does not own the bytes.
struct EncodedFacts {
  Id InFile = Id::None;
  Detail Level = Detail::Checks;
  /// It holds a File record, and so little else.
  bool OfFile = false;
  /// A hash of the bytes.
  Id Self = Id::None;
  llvm::StringRef Bytes;

  VTIDY_FIELDS(InFile, Level, OfFile, Self, Bytes)
};

/// What a scan needs of a lexed file, without its word index.
struct TextSummary {
  /// See FileWords::Includes.
  std::vector<std::string> Includes;
  /// The encoded CodeLines, if a unit reads the file.
  std::string Lines;

  VTIDY_FIELDS(Includes, Lines)
};

/// A compile command's result, or the word index of one file.
struct Unit {
  /// A hash of all that decides the result, apart from the inputs.
  Id Key = Id::None;
  std::string File;
  Detail Level = Detail::Checks;
  /// Why it has no facts.
  std::string Failure;
  /// Positions in the index's lists.
  std::vector<uint32_t> Inputs;
  std::vector<uint32_t> FactSets;

  /// The name of the preamble that it was parsed with, if any.
  Id Preamble = Id::None;
  /// Set for a file that has a word index.
  std::optional<TextSummary> Text;

  VTIDY_FIELDS(Key, File, Level, Failure, Inputs, FactSets, Preamble, Text)
};

/// The findings in one compiled file. While nothing changed, they spare the
/// clang-tidy module from checking the whole program once per unit.
struct FileFindings {
  std::string Path;
  Id Content = Id::None;
  /// What no unit compiled.
  std::vector<Range> Skipped;
  /// A hash of the options that they were found with.
  Id Options = Id::None;
  /// A bit for each rule that ran, in the order of the registry.
  uint64_t Checks = 0;
  /// Where they lie in Index::Findings, and a hash of those bytes.
  uint64_t Start = 0, Size = 0;
  Id Sum = Id::None;

  VTIDY_FIELDS(Path, Content, Skipped, Options, Checks, Start, Size, Sum)
};

struct Index {
  Build Layout;
  /// The real paths of the compile databases, in stored form.
  std::vector<std::string> Databases;
  /// Nonzero in a file that holds shard `Shard` of `Shards`.
  uint32_t Shard = 0;
  uint32_t Shards = 0;
  /// A hash of which units there are, and in what build.
  Id UnitsKey = Id::None;
  Detail Level = Detail::Checks;
  /// Sorted by path.
  std::vector<FileFindings> ByFile;
  /// What else the rules said, for a reader that runs none.
  std::string Totals;
  /// A reader looks only at the parts that it asks for.
  llvm::StringRef Findings;
  /// Set on reading: the encoded Store, which a user of `ByFile` leaves alone.
  llvm::StringRef Rest;
  Id RestSum = Id::None;

  VTIDY_FIELDS(Layout, Databases, Shard, Shards, UnitsKey, Level, ByFile,
               Totals)
};

/// Inputs and fact sets are stored once, however many units share them.
struct Store {
  std::vector<Input> Inputs;
  std::vector<EncodedFacts> FactSets;
  std::vector<Unit> Units;
  /// The word index of each file, and the listing of each folder.
  std::vector<Unit> Lexed;

  /// Results for other flags or other texts, the latest first. A run with
  /// `--extra-arg` or `--since`, or on another branch, may want them again.
  std::vector<Unit> Spare;
  /// How many of the first inputs and fact sets are not only for those.
  uint32_t CurrentInputs = 0;
  uint32_t CurrentFactSets = 0;

  VTIDY_FIELDS(Inputs, FactSets, Units, Lexed, Spare, CurrentInputs,
               CurrentFactSets)
};

/// The results point into the bytes that they were read from.
llvm::Expected<Index> readIndex(llvm::StringRef Bytes);
llvm::Expected<Store> readStore(const Index &From);

llvm::Error writeIndex(llvm::StringRef Path, const Index &Head,
                       const Store &Rest);

} // namespace vtidy

#endif
