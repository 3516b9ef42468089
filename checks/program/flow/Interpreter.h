// Runs the instructions of one function on what is known, taking both arms of
// each branch that this does not decide.

#ifndef VTIDY_PROGRAM_FLOW_INTERPRETER_H
#define VTIDY_PROGRAM_FLOW_INTERPRETER_H

#include "program/flow/ObjectFlow.h"

namespace vtidy {

/// Use one for a single question.
class Interpreter {
public:
  /// The effects of calls are worked out to `Depth` levels. `Source`, if given,
  /// is the instruction whose result is followed.
  Interpreter(ObjectFlow &Flow, const Function &F, const EntryState &Entry,
              unsigned Depth, ir::Value Source = ir::Value::None)
      : Flow(Flow), Paths(Flow.Paths), F(F), Entry(Entry), Depth(Depth),
        Source(Source), Values(F.Body.size()) {}

  Activation findCalls();
  /// Unset if the function never returns.
  std::optional<ExitState> findExit();

private:
  void run();
  void runOnce();
  void goTo(size_t Target);

  Known valueOf(ir::Value V) const {
    return V == ir::Value::None ? Known() : Values[ir::indexOf(V)];
  }
  std::vector<Known> valuesOf(llvm::ArrayRef<ir::Value> List) const;
  std::optional<bool> truthOf(const Known &Condition) const;
  /// The unknown member of the followed object that was just read for a test
  /// against 0, and whether it is set if the test holds.
  std::pair<Path, bool> findTestedMember(ir::Value Condition) const;
  /// Whether a store that is not followed could change what is known of the
  /// cell.
  bool isFragile(Path Cell, const Known &Value) {
    return Value.Number ||
           (Value.NonNull && Value.To == Paths.target(Cell) && !Value.Callable);
  }
  Known freshObject(bool NonNull = false);
  Known memberOf(ir::Value Object, Id Member);
  Known load(const Known &Cell);
  void forget(Path Within, llvm::function_ref<bool(Path, const Known &)> Which);
  void forgetNumbers(Path Within);

  Known execute(const ir::Parameter &I);
  Known execute(const ir::Constant &I) { return {.Number = I.Number}; }
  Known execute(const ir::New &) { return freshObject(/*NonNull=*/true); }
  Known execute(const ir::Local &) { return freshObject(/*NonNull=*/true); }
  Known execute(const ir::Field &I) { return memberOf(I.Object, I.Member); }
  Known execute(const ir::MemberObject &I) {
    return memberOf(I.Object, I.Member);
  }
  Known execute(const ir::Offset &I);
  Known execute(const ir::Cast &I);
  Known execute(const ir::Load &I) { return load(valueOf(I.Cell)); }
  Known execute(const ir::Store &I);
  Known execute(const ir::Modify &I);
  Known execute(const ir::Copy &I);
  Known execute(const ir::AccessBytes &I);
  Known execute(const ir::Call &I);
  Known execute(const ir::Closure &I);
  Known execute(const ir::Invoke &I);
  Known execute(const ir::Spawn &I);
  Known execute(const ir::Compare &I);
  Known execute(const ir::Branch &I);
  Known execute(const ir::Jump &I);
  Known execute(const ir::Return &I);
  Known execute(const ir::Throw &) { return execute(ir::Stop()); }
  Known execute(const ir::Stop &);
  Known execute(const ir::Suspend &) { return execute(ir::Return()); }
  /// Any other result is an object of which nothing is known yet.
  Known execute(const auto &) { return freshObject(); }

  Known invoke(ir::Value Callable, llvm::ArrayRef<ir::Value> Arguments,
               const Location &Loc, bool OnOtherThread);
  Known call(ObjectCall Call, llvm::ArrayRef<Known> Arguments,
             bool OnOtherThread = false);
  Handover handOver(Id Callee, llvm::ArrayRef<Known> Arguments);
  void record(ObjectCall Call, llvm::ArrayRef<Known> Arguments,
              const Handover &Given, bool OnOtherThread);
  Known applyEffects(const ObjectCall &Call, llvm::ArrayRef<Known> Arguments,
                     Handover &Given);

  ObjectFlow &Flow;
  PathTable &Paths;
  const Function &F;
  const EntryState &Entry;
  unsigned Depth;
  ir::Value Source;

  std::vector<Known> Values;
  size_t Index = 0;
  /// Unset where the current instruction cannot be reached.
  std::optional<Memory> Now;
  /// What is known at the targets of jumps forwards, and of jumps back.
  std::map<size_t, std::optional<Memory>> Ahead, Behind;
  bool LoopChanged = false;
  /// An earlier path has stopped, so that this one depends on a test.
  bool Tested = false;
  std::optional<Known> Result;
  std::optional<Activation> Found;
};

} // namespace vtidy

#endif
