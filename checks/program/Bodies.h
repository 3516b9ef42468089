// The program's function bodies, by what they are the body of.

#ifndef VTIDY_PROGRAM_BODIES_H
#define VTIDY_PROGRAM_BODIES_H

#include "facts/Facts.h"
#include "program/Variants.h"
#include "llvm/ADT/DenseSet.h"

namespace vtidy {

class Bodies {
public:
  explicit Bodies(llvm::ArrayRef<const Facts *> FactSets);

  /// Each variant of each function, in order of place.
  llvm::ArrayRef<const Function *> all() const { return All; }
  /// The variants of a function; none if it does nothing with objects.
  llvm::ArrayRef<const Function *> of(Id Self) const {
    return lookUp(BySelf, Self);
  }
  /// Those that a call in `Caller` may run. Two programs can each define the
  /// function, and then the caller's own file wins.
  llvm::SmallVector<const Function *, 1> calledBy(const Function &Caller,
                                                  Id Callee) const;
  /// The constructors and the destructor of a class.
  llvm::ArrayRef<const Function *> structorsOf(Id Class) const {
    return lookUp(Structors, Class);
  }
  /// See EntityName; "" for any other function.
  llvm::StringRef nameOf(Id Function) const { return Names.lookup(Function); }

  struct CallSite {
    const Function *In;
    /// Null for a call that can never run.
    const ir::Call *Call;
  };
  llvm::ArrayRef<CallSite> callsOf(Id Callee) const;
  bool calls(Id Caller, Id Callee) const {
    return llvm::any_of(callsOf(Callee), [&](const CallSite &Each) {
      return Each.In->Self == Caller;
    });
  }
  /// Whether some code calls the function, or makes a callable of it.
  bool isNamed(Id Function) const;
  /// Whether some code makes a callable of it, as by taking its address.
  bool isMadeCallable(Id Function) const {
    return references().Closures.contains(Function);
  }

  struct Creation {
    const Function *In;
    /// An ir::New, ir::Construct or ir::MemberObject.
    ir::Value Object;
  };
  /// Where objects of exactly that class come from.
  llvm::ArrayRef<Creation> creationsOf(Id Class) const;

private:
  std::vector<const Function *> All;
  ListById<const Function *> BySelf, Structors;
  llvm::DenseMap<Id, llvm::StringRef> Names;
  struct References {
    ListById<CallSite> Calls;
    ListById<Creation> Creations;
    llvm::DenseSet<Id> Closures;
  };
  const References &references() const;
  mutable std::optional<References> Found;
};

} // namespace vtidy

#endif
