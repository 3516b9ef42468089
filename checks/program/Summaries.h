// What each function can do with the object in each of its slots, through calls
// of any depth. Conditions are ignored, so a summary errs towards "can"; Flow
// uses it to leave alone the calls that cannot matter.

#ifndef VTIDY_PROGRAM_SUMMARIES_H
#define VTIDY_PROGRAM_SUMMARIES_H

#include "program/Hierarchy.h"
#include "llvm/ADT/BitmaskEnum.h"

namespace vtidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Effect : uint8_t {
  None = 0,
  CallsMember = 1,
  /// Calls a virtual method, through the vtable or qualified with its class.
  CallsVirtual = 2,
  /// Calls the object, which is then a closure.
  Invokes = 4,
  PassesBytes = 8,
  /// Stores to more members than are worth listing.
  StoresMany = 16,
  LLVM_MARK_AS_BITMASK_ENUM(StoresMany)
};

struct Summary {
  Effect Effects = Effect::None;
  /// The members that it may set; sorted.
  llvm::SmallVector<Id, 0> Stores;

  bool has(Effect Any) const { return (Effects & Any) != Effect::None; }
  bool mayStore(Id Field) const {
    return has(Effect::StoresMany) || llvm::binary_search(Stores, Field);
  }
};

class Summaries {
public:
  Summaries(llvm::ArrayRef<const Facts *> FactSets, const Hierarchy &Classes);

  /// All variants of a function; none if it does nothing worth following.
  llvm::ArrayRef<const Function *> bodiesOf(Id Self) const {
    return lookUp(Bodies, Self);
  }
  const ListById<const Function *> &bodies() const { return Bodies; }

  /// The function that a step enters, when the object's class is not known.
  Id targetOf(const Step &Call) const;

  /// Solves all that the function leads to, on first demand.
  const Summary &of(Id Function, uint32_t Slot);

private:
  struct Node : Summary {
    Id Function;
    uint32_t Slot;
    llvm::SmallVector<Node *, 1> Callers;
  };

  Node &node(Id Function, uint32_t Slot);
  void expand(Node &N);
  void addCall(Node &N, const Step &Call, const Binding &Passed);

  const Hierarchy &Classes;
  ListById<const Function *> Bodies;
  std::deque<Node> Nodes;
  llvm::DenseMap<std::pair<Id, uint32_t>, Node *> ByKey;
};

} // namespace vtidy

#endif
