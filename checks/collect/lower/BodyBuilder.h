// Gathers the instructions of one body, and then drops all that cannot matter.
// The lowering can therefore translate each expression without asking what its
// value is used for.

#ifndef VTIDY_COLLECT_LOWER_BODYBUILDER_H
#define VTIDY_COLLECT_LOWER_BODYBUILDER_H

#include "facts/IR.h"

namespace vtidy {

/// When an instruction stays although nothing uses its result.
enum class Keep : uint8_t {
  IfUsed,
  /// If one of its operands may lead to an object.
  IfGivenObject,
  Always
};

class BodyBuilder {
public:
  /// `IsObject` says that the result may be, or lead to, an object.
  ir::Value add(ir::Instruction I, bool IsObject = false,
                Keep When = Keep::IfUsed);
  ir::Value constant(int64_t Number) { return add(ir::Constant{Number}); }
  void effect(ir::Instruction I, Keep When = Keep::Always) {
    add(std::move(I), /*IsObject=*/false, When);
  }

  ir::Label newLabel();
  /// Makes the label stand for the next instruction.
  void place(ir::Label L);
  void jump(ir::Label To) { add(ir::Jump{To}); }

  /// Labels are not resolved yet.
  ir::Code code() const { return Body; }
  bool isObject(ir::Value V) const {
    return V != ir::Value::None && Notes[ir::indexOf(V)].IsObject;
  }

  /// The simplified body, which is empty if nothing in it matters.
  /// `Unreachable` hears of each instruction that can never run.
  std::vector<ir::Instruction>
  finish(llvm::function_ref<void(const ir::Instruction &)> Unreachable);

private:
  struct Note {
    bool IsObject;
    Keep When;
    bool Reachable = false;
    bool Live = false;
  };

  void resolveLabels();
  void promoteLocals();
  void findReachable();
  bool isNeeded(size_t Index) const;
  /// For each instruction, the first live one that running it leads to.
  std::vector<size_t> findLive();
  std::vector<ir::Instruction> compact(llvm::ArrayRef<size_t> LeadsTo);

  std::vector<ir::Instruction> Body;
  std::vector<Note> Notes;
  std::vector<size_t> LabelPlaces;
};

} // namespace vtidy

#endif
