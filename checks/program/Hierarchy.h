// Who derives from whom, and who overrides what.
//
// It has two levels. Calls resolve among *classes*, as the compiler sees them.
// Claims are about *families*: a class as written, with all its instantiations.

#ifndef VTIDY_PROGRAM_HIERARCHY_H
#define VTIDY_PROGRAM_HIERARCHY_H

#include "facts/Facts.h"
#include "program/Variants.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace vtidy {

/// A method, with the record of the class that declares it.
struct Declared {
  const Class *In = nullptr;
  const Method *Is = nullptr;

  explicit operator bool() const { return Is != nullptr; }
  /// `Class::method`
  std::string name() const { return In->Name + "::" + Is->Name; }
};

struct Family {
  Id Self = Id::None;
  /// Each variant of the written class, then those of its instantiations.
  llvm::SmallVector<const Class *, 1> Records;
  llvm::SmallVector<const Family *, 1> Bases;
  llvm::SmallVector<const Family *, 1> Subclasses;
  /// Another class is written at the same place, as when a macro names the
  /// namespace. An edit would change both.
  bool HasTwin = false;

  const Class &written() const { return *Records.front(); }
  bool any(bool Class::*Flag) const {
    return llvm::any_of(Records, [&](const Class *C) { return C->*Flag; });
  }
};

using Families = llvm::SmallSetVector<const Family *, 8>;

/// Both start with the family itself, and go on with the nearest.
Families ancestorsOf(const Family &Start);
Families descendantsOf(const Family &Start);

class Hierarchy {
public:
  explicit Hierarchy(llvm::ArrayRef<const Facts *> Parts);

  const std::deque<Family> &families() const { return All; }
  /// The family of a class or instantiation; null if it has no record.
  const Family *familyOf(Id Class) const;
  /// Null if the class is no part of a polymorphic hierarchy.
  const Class *findClass(Id Class) const;
  Declared findMethod(Id Method) const;
  /// The class with the longest line of bases, and that length.
  std::pair<const Family *, unsigned> deepest() const;

  /// A written method in each of its family's records.
  llvm::ArrayRef<Declared> instancesOf(Id Pattern) const {
    return lookUp(Instances, Pattern);
  }
  /// The methods that directly override any of those.
  llvm::ArrayRef<Declared> overridersOf(Id Pattern) const {
    return lookUp(Overriders, Pattern);
  }
  /// A template that overrides the method, or would if it were instantiated.
  const Family *findPossibleOverrider(const Declared &M) const;
  /// Whether some instantiation overrides, or one could.
  bool mayOverrideSomething(const Declared &M) const;

  /// Whether `Class` is `Base`, or derives from it.
  bool isOrDerivesFrom(Id Class, Id Base) const;
  /// What a virtual call of `Method` runs on an object of exactly `Class`.
  Declared finalOverrider(Id Class, Id Method) const;
  /// What it runs in some subclass of `Class`, where that differs.
  Declared otherOverrider(Id Class, Id Method) const;

private:
  void addFamilies(llvm::ArrayRef<const Class *> Records);
  void linkFamilies();
  llvm::SmallSetVector<Id, 8> lineageOf(Id Class) const;
  bool inheritsVirtually(Id Class, Id Ancestor) const;
  void addOverridden(const Method &M, llvm::DenseSet<Id> &Overridden) const;

  std::deque<Family> All;
  llvm::DenseMap<Id, Family *> ByPattern;
  ListById<const Class *> Classes;
  ListById<Id> Subclasses;
  ListById<Declared> Methods;
  ListById<Declared> Instances;
  ListById<Declared> Overriders;
  llvm::StringMap<std::vector<std::pair<const Family *, const Candidate *>>>
      Candidates;
  mutable llvm::DenseMap<std::pair<Id, Id>, Declared> Finals, Others;
};

} // namespace vtidy

#endif
