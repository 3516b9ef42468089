// What a linker with --gc-sections keeps, and how much of that can never run.
//
// A linker keeps every method in the vtable of a class that kept code
// constructs. Rapid type analysis narrows that to the methods that live code
// also calls. The difference is the dead virtual methods.

#ifndef VTIDY_PROGRAM_LIVENESS_H
#define VTIDY_PROGRAM_LIVENESS_H

#include "program/Openness.h"

namespace vtidy {

/// A method, and the functions that stay in the program only for its sake.
struct KeptMethod {
  const Symbol *Method;
  std::vector<const Symbol *> Dragged;
};

class Liveness {
public:
  /// `FactSets` are those of the units that are linked together.
  Liveness(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits,
           const Files &Known, const Hierarchy &Classes, Openness &Open);

  /// The functions that the project's source defines, sorted by name.
  std::vector<const Symbol *>
  functionsIn(llvm::ArrayRef<const Facts *> FactSets) const;
  /// The project's instantiations that a function names, directly or through
  /// others of them.
  std::vector<const Symbol *> instantiatedBy(Id Function) const;
  bool isKept(const Symbol &S) const;
  bool isKept(Id Self) const { return Kept.contains(Self); }
  /// Whether kept code makes a virtual call that names the method.
  bool isDispatched(Id Method) const { return KeptCalls.contains(Method); }
  /// The shortest way from a root to a kept symbol; else empty.
  std::vector<const Symbol *> chainTo(const Symbol &S) const;

  /// Virtual methods that only a vtable keeps; the heaviest first.
  std::vector<KeptMethod> deadVirtuals();
  /// Non-virtual methods, of classes that are never constructed, which would go
  /// if they were virtual; the heaviest first.
  std::vector<KeptMethod> keptNonVirtuals() const;

private:
  /// From each reached symbol to the one that first led to it.
  using Reached = llvm::DenseMap<Id, Id>;

  bool isRoot(const Symbol &S) const;
  bool isProjectFunction(const Symbol &S) const;
  bool isCalledUnseen(const Overrider &Slot);
  template <class Visitor> void forEachKeptBy(Id Self, Visitor Visit) const;
  Reached reach(const llvm::DenseSet<Id> &Barred) const;
  Reached reachByCalls();
  std::vector<KeptMethod> weigh(const llvm::DenseSet<Id> &Methods,
                                const Reached &Needed) const;

  const Scope &Limits;
  const Files &Known;
  const Hierarchy &Classes;
  Openness &Open;
  ListById<const Symbol *> Symbols;
  std::vector<Id> Roots;
  Reached Kept;
  llvm::DenseSet<Id> KeptCalls;
};

} // namespace vtidy

#endif
