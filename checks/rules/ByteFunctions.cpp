#include "rules/ByteFunctions.h"

namespace vtidy {

using llvm::StringRef;

namespace {

struct ByteFunction {
  llvm::StringLiteral Name;
  /// A letter for each parameter: it is (r)ead, (w)ritten or (m)oved, or is a
  /// factor of the size (n).
  llvm::StringLiteral Parameters;
};

} // namespace

static constexpr ByteFunction Functions[] = {
    {"basic_istream::read", "wn"},
    {"basic_istream::readsome", "wn"},
    {"basic_ostream::write", "rn"},
    {"bcmp", "rrn"},
    {"bcopy", "rwn"},
    {"bzero", "wn"},
    {"copy", "r-w"},
    {"copy_backward", "r-w"},
    {"copy_n", "rnw"},
    {"explicit_bzero", "wn"},
    {"fill", "w"},
    {"fill_n", "wn"},
    {"fread", "wnn"},
    {"fread_chk", "w-nn"},
    {"fread_s", "w-nn"},
    {"fwrite", "rnn"},
    {"fwrite_s", "r"},
    {"memcmp", "rrn"},
    {"memcmp_s", "r-rn"},
    {"memcpy", "wrn"},
    {"memcpy_inline", "wrn"},
    {"memcpy_s", "w-rn"},
    {"memmove", "wrn"},
    {"memmove_s", "w-rn"},
    {"mempcpy", "wrn"},
    {"memset", "w-n"},
    {"memset_explicit", "w-n"},
    {"memset_inline", "w-n"},
    {"memset_s", "w--n"},
    {"pread", "-wn"},
    {"pwrite", "-rn"},
    {"qsort", "m"},
    {"qsort_r", "m"},
    {"qsort_s", "m"},
    {"read", "-wn"},
    {"realloc", "m"},
    {"reallocarray", "m"},
    {"write", "-rn"},
};

StringRef plainName(StringRef Function) {
  Function.consume_front("std::");
  Function.consume_front("__builtin_");
  Function = Function.ltrim('_');
  // The only one whose extra parameter does not come last.
  if (Function != "fread_chk")
    Function.consume_back("_chk");
  return Function;
}

/// Either name may have qualifiers that the other lacks.
static bool isSameName(StringRef A, StringRef B) {
  if (A.size() < B.size())
    std::swap(A, B);
  return A.consume_back(B) && (A.empty() || A.ends_with("::"));
}

std::optional<ByteAccess> accessOf(const Arrival &Call,
                                   llvm::ArrayRef<std::string> Extra) {
  using Kind = ByteAccess::Kind;
  StringRef Name = Call.At->Name;
  if (!Call.Bytes || Name.empty() || !Call.Wrappers.empty())
    return std::nullopt;
  if (Call.To == 1 && llvm::any_of(Extra, [&](StringRef Each) {
        return isSameName(Each, Name);
      }))
    return ByteAccess{Kind::Writes};

  const ByteFunction *Known = llvm::find_if(
      Functions, [&](auto &Each) { return Each.Name == plainName(Name); });
  if (!Call.At->Library || Known == std::end(Functions))
    return std::nullopt;
  ByteAccess Access;
  bool SizeKnown = Known->Parameters.contains('n');
  uint64_t Size = 1;
  for (auto [Index, Role] : llvm::enumerate(Known->Parameters)) {
    if (auto Factor = Call.Arguments.find(Index + 1); Role == 'n') {
      SizeKnown &= Factor != Call.Arguments.end();
      Size = SizeKnown
                 ? llvm::SaturatingMultiply<uint64_t>(Size, Factor->second)
                 : 0;
    } else if (Index + 1 == Call.To && Role != '-') {
      Access.What = Role == 'r' ? Kind::Reads
                                : (Role == 'm' ? Kind::Moves : Kind::Writes);
    }
  }
  if (SizeKnown)
    Access.Size = Size;
  return Access;
}

} // namespace vtidy
