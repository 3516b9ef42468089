// The uses and definitions of methods and classes, by what they are about.

#ifndef VTIDY_PROGRAM_USAGE_H
#define VTIDY_PROGRAM_USAGE_H

#include "facts/Facts.h"
#include "program/Variants.h"

namespace vtidy {

class Usage {
public:
  explicit Usage(llvm::ArrayRef<const Facts *> FactSets);

  /// Sorted by place, each once.
  std::vector<const Use *> of(Id Target, Use::Kind Kind) const;
  bool has(Id Target, Use::Kind Kind) const;
  /// The virtual calls on objects of that static class.
  llvm::ArrayRef<const Use *> callsOn(Id Class) const {
    return lookUp(ByClass, Class);
  }
  llvm::ArrayRef<const Definition *> definitionsOf(Id Method) const {
    return lookUp(Definitions, Method);
  }

private:
  ListById<const Use *> ByTarget, ByClass;
  ListById<const Definition *> Definitions;
};

} // namespace vtidy

#endif
