// The facts of many units, read as one program. Each analysis is built when a
// rule first asks for it.

#ifndef VTIDY_PROGRAM_PROGRAM_H
#define VTIDY_PROGRAM_PROGRAM_H

#include "program/Binaries.h"
#include "program/Flow.h"
#include "program/Liveness.h"
#include "program/Usage.h"

namespace vtidy {

class Program {
public:
  /// The facts must outlive the program. Their order does not matter, and
  /// neither do repeats.
  Program(std::vector<const Facts *> All, Scope Given);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  llvm::ArrayRef<const Facts *> factSets() const { return FactSets; }
  const Scope &scope() const { return Limits; }
  const Files &files() const { return Known; }
  const Hierarchy &hierarchy() const { return Classes; }
  Openness &openness() { return Open; }
  const Usage &usage() { return Uses ? *Uses : Uses.emplace(FactSets); }
  Flow &flow() { return Calls ? *Calls : Calls.emplace(FactSets, Classes); }

  Binaries &binaries() {
    return Built ? *Built
                 : Built.emplace(Limits, Open.uncompiled().words().files());
  }

  /// Whether the facts were collected at Detail::Linking.
  bool knowsLinking() const { return HasSymbols; }
  /// The variants of a class's layout.
  llvm::ArrayRef<const Layout *> layoutsOf(Id Class);
  /// By default all parts are linked together.
  Liveness &liveness() { return Live ? *Live : link(FactSets); }
  Liveness &link(llvm::ArrayRef<const Facts *> Linked) {
    return Live.emplace(Linked, Limits, Known, Classes, Open);
  }

  /// Fails if the program is past one of the limits in facts/Limits.h, as far
  /// as it has been analysed.
  llvm::Error checkLimits() const;

private:
  std::vector<const Facts *> FactSets;
  Scope Limits;
  Files Known;
  Hierarchy Classes;
  Openness Open;
  bool HasSymbols;
  std::optional<Usage> Uses;
  std::optional<Flow> Calls;
  std::optional<Binaries> Built;
  std::optional<Liveness> Live;
  ListById<const Layout *> Layouts;
};

} // namespace vtidy

#endif
