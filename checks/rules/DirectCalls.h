// When it is unsafe to make a virtual call direct. Dropping `virtual` and
// adding `final` both do that. Each answer is a caveat, or empty for none.

#ifndef VTIDY_RULES_DIRECTCALLS_H
#define VTIDY_RULES_DIRECTCALLS_H

#include "program/Program.h"

namespace vtidy {

constexpr llvm::StringRef LastVirtual =
    "the class would stop being polymorphic";

/// Sorts by place, and keeps one of the uses at each.
void keepOnePerPlace(std::vector<const Use *> &Uses);

/// The uses of one kind of a written method, in all instantiations.
std::vector<const Use *> usesOf(Program &P, const Method &M, Use::Kind Kind);
bool isUsed(Program &P, const Method &M);
/// Its definitions, likewise.
std::vector<const Definition *> definitionsOf(Program &P, const Method &M);

/// The edit that all units agree on; empty if they do not, or it would change
/// another class too.
std::vector<Edit> agreedEdits(Program &P, const MethodRef &M,
                              std::vector<Edit> Method::*Edits);

/// Against turning `Calls` into direct calls of `M`.
llvm::StringRef caveatOfCalling(Program &P, const MethodRef &M,
                                llvm::ArrayRef<const Use *> Calls);

/// Against making `M` non-virtual, whatever happens to the class's others.
llvm::StringRef caveatOfDropping(Program &P, const MethodRef &M);

} // namespace vtidy

#endif
