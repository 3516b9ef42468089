// The changes that a rule can propose, and what each does to the program.

#ifndef VTIDY_EDIT_CHANGE_H
#define VTIDY_EDIT_CHANGE_H

#include "program/Program.h"
#include <variant>

namespace vtidy {

struct DropVirtual {
  MethodRef Method;
  /// The methods of the class that may lose `virtual` along with it.
  llvm::ArrayRef<MethodRef> Alongside;
};

struct MakeMethodFinal {
  MethodRef Method;
};

/// Also drops each `virtual` that Clang would then call unnecessary.
struct MakeClassFinal {
  const SourceClass *Class;
};

/// Turns `f()` into `C::f()`, in a constructor or destructor of C.
struct QualifyCall {
  const UnqualifiedCall *Call;
  const SourceClass *Class;
  MethodRef Runs;
  /// Some subclass loses its override through the call.
  bool SkipsOverride;
};

/// Makes every method of the class non-virtual. The same must be done to all
/// that share its hierarchy.
struct DropVtable {
  const SourceClass *Class;
};

/// Deletes a virtual method. Its overriders must go too.
struct RemoveMethod {
  MethodRef Method;
  /// The patterns of all methods that may go along with it, and its own.
  const llvm::DenseSet<Id> *Alongside;
};

/// These take dispatch away.
using Change = std::variant<DropVirtual, MakeMethodFinal, MakeClassFinal,
                            QualifyCall, DropVtable, RemoveMethod>;

/// Also drops the method's `virtual`.
struct AddOverride {
  const MethodSignature *Method;
};

/// Also marks the methods that hide it as its overriders.
struct MakeVirtual {
  const MethodSignature *Method;
};

/// A method, in one instantiation, that code will call by its symbol.
struct DirectCalls {
  MethodRef Runs;
  /// The compiled calls that go through the vtable today.
  std::vector<Location> Sites;
};

/// All changes come down to these terms, in which the conditions are written.
struct Effects {
  const SourceClass *Owner = nullptr;
  /// The written methods that are edited, and those that stop being virtual.
  std::vector<MethodRef> Edited, Dropped;
  /// The patterns of `Dropped`, and of those that other fixes may drop.
  llvm::SmallDenseSet<Id> MayBeDropped;
  std::vector<DirectCalls> Direct;
  /// Nothing can derive from `Owner` afterwards.
  bool SealsClass = false;
  /// `Owner` is meant to stop being polymorphic.
  bool DropsVtable = false;
  /// The methods in `Dropped` cease to exist.
  bool Removes = false;
  /// It changes one call, and no declaration.
  bool OneCallOnly = false;
  /// That call is a likely bug, which would no longer be reported.
  bool HidesWarning = false;
};

Effects effectsOf(Program &P, const Change &Proposed);

} // namespace vtidy

#endif
