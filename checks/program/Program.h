// The facts of many units, read as one program. Each analysis is built when a
// rule first asks for it.
//
// One unit says that `Circle` derives from `Shape`, and another that `draw`
// calls `Shape::area`. Only the program can tell that the call may run
// `Circle::area` (hierarchy), that no unseen code can add an override
// (openness), and that every object that gets there is a Circle (classFlow).

#ifndef VTIDY_PROGRAM_PROGRAM_H
#define VTIDY_PROGRAM_PROGRAM_H

#include "program/Binaries.h"
#include "program/Declarations.h"
#include "program/Liveness.h"
#include "program/MissedOverrides.h"
#include "program/Usage.h"
#include "program/flow/CallSearch.h"
#include "program/flow/ClassFlow.h"

namespace vtidy {

class Program {
public:
  /// The facts must outlive the program. Their order does not matter, and
  /// neither do repeats.
  Program(std::vector<const Facts *> All, Scope Given);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  /// Sets Scope::ClosedWorld, and keeps the analyses that do not depend on it.
  void closeWorld();

  llvm::ArrayRef<const Facts *> factSets() const { return FactSets; }
  const Scope &scope() const { return Limits; }
  const Files &files() const { return Known; }
  const Hierarchy &hierarchy() const { return Classes; }
  Openness &openness() { return *Open; }
  const Usage &usage() { return Uses ? *Uses : Uses.emplace(FactSets); }
  const Bodies &bodies() { return Code ? *Code : Code.emplace(FactSets); }
  const ObjectTypes &types() {
    return Types ? *Types : Types.emplace(FactSets);
  }
  const Declarations &declarations() {
    return Written ? *Written : Written.emplace(FactSets);
  }
  ObjectFlow &objectFlow();
  const ClassFlow &classFlow();
  const MissedOverrides &missedOverrides() {
    return Missed ? *Missed : Missed.emplace(findMissedOverrides(*this));
  }

  Binaries &binaries() {
    return Built ? *Built
                 : Built.emplace(Limits, Open->uncompiled().words().files());
  }

  /// Whether some code makes an object of the class, or of a subclass.
  bool isConstructed(Id Class);
  /// Whether the facts were collected at Detail::Linking.
  bool knowsLinking() const { return HasSymbols; }
  /// The variants of a class's layout.
  llvm::ArrayRef<const Layout *> layoutsOf(Id Class);
  /// By default all parts are linked together.
  Liveness &liveness() { return Live ? *Live : link(FactSets); }
  Liveness &link(llvm::ArrayRef<const Facts *> Linked) {
    return Live.emplace(Linked, Limits, Known, Classes, *Open);
  }

  /// Fails if the program is past one of the limits in facts/Limits.h.
  llvm::Error checkLimits() const;
  /// The functions in which an analysis has so far had to approximate.
  std::vector<std::string> givenUpOn() const;

private:
  std::vector<const Facts *> FactSets;
  Scope Limits;
  Files Known;
  Hierarchy Classes;
  std::optional<Openness> Open;
  bool HasSymbols;
  std::optional<Usage> Uses;
  std::optional<Bodies> Code;
  std::optional<ObjectTypes> Types;
  std::optional<Declarations> Written;
  std::optional<ObjectFlow> Forwards;
  std::optional<ClassFlow> Backwards;
  std::optional<MissedOverrides> Missed;
  std::optional<Binaries> Built;
  std::optional<Liveness> Live;
  ListById<const Layout *> Layouts;
};

} // namespace vtidy

#endif
