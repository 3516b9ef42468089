// The words that all facts are written in: identities, places and edits.
//
// None of them depends on the translation unit or the checkout that it came
// from. Two units that see the same code therefore produce the same bytes, and
// the index stores those once.

#ifndef VTIDY_FACTS_BASICS_H
#define VTIDY_FACTS_BASICS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

/// Lists the members that make up a type's stored form (see Encoding.h) and its
/// printed form (see Print.h).
#define VTIDY_FIELDS(...)                                                      \
  static llvm::StringRef fieldNames() { return #__VA_ARGS__; }                 \
  auto fields() { return std::tie(__VA_ARGS__); }                              \
  auto fields() const { return std::tie(__VA_ARGS__); }

namespace vtidy {

/// A hash that names an entity (by USR), a file (by path) or some content.
enum class Id : uint64_t { None = 0 };

Id idOf(llvm::StringRef Text);
Id combine(Id First, Id Second);

/// An identifier in lexed code. A collision can only silence a finding.
enum class Word : uint32_t { None = 0 };

Word wordOf(llvm::StringRef Identifier);

struct Location {
  Id File = Id::None;
  uint32_t Offset = 0;
  uint32_t Line = 0;
  uint32_t Column = 0;

  auto operator<=>(const Location &) const = default;
  VTIDY_FIELDS(File, Offset, Line, Column)
};

/// The bytes [Begin, End) of a file.
struct Range {
  uint32_t Begin = 0;
  uint32_t End = 0;

  bool contains(uint32_t Offset) const {
    return Begin <= Offset && Offset < End;
  }
  auto operator<=>(const Range &) const = default;
  VTIDY_FIELDS(Begin, End)
};

/// The bytes in both lists, which must be sorted and free of overlap.
std::vector<Range> intersect(llvm::ArrayRef<Range> A, llvm::ArrayRef<Range> B);

/// The same bytes, sorted and free of overlap.
std::vector<Range> normalize(std::vector<Range> Ranges);

struct Edit {
  Id File = Id::None;
  Range Bytes;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
  VTIDY_FIELDS(File, Bytes, Text)
};

/// Makes one visitor for std::visit from a lambda for each alternative.
template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases> Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace vtidy

#endif
