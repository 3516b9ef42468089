// The uses and definitions of methods and classes, by what they are about.

#ifndef VTIDY_PROGRAM_USAGE_H
#define VTIDY_PROGRAM_USAGE_H

#include "program/Hierarchy.h"

namespace vtidy {

class Usage {
public:
  explicit Usage(llvm::ArrayRef<const Facts *> FactSets);

  /// Sorted by place, each once.
  std::vector<const Use *> of(Id Target, Use::Kind Kind) const;
  bool has(Id Target, Use::Kind Kind) const;
  /// Of a written method, in all instantiations.
  std::vector<const Use *> of(const Hierarchy &H, const Method &M,
                              Use::Kind Kind) const;
  /// Whether code calls this very instantiation, or takes its address.
  bool isUsed(Id Method) const;
  /// The virtual calls on objects of that static class.
  llvm::ArrayRef<const Use *> callsOn(Id Class) const {
    return lookUp(ByClass, Class);
  }
  llvm::ArrayRef<const Definition *> definitionsOf(Id Method) const {
    return lookUp(Definitions, Method);
  }

  /// Of a written method, in all instantiations.
  llvm::ArrayRef<const Definition *> definitionsOf(const Hierarchy &H,
                                                   const Method &M) const;

private:
  ListById<const Use *> ByTarget, ByClass;
  ListById<const Definition *> Definitions;
  mutable llvm::DenseMap<Id, std::vector<const Definition *>> ByPattern;
};

/// Sorts by place, and keeps one of the uses at each.
void keepOnePerPlace(std::vector<const Use *> &Uses);

} // namespace vtidy

#endif
