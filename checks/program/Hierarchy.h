// Who derives from whom, and who overrides what.
//
// It has two levels. Calls resolve among *classes*, as the compiler sees them.
// Claims are about *source classes*: a class as written, with all its
// instantiations.

#ifndef VTIDY_PROGRAM_HIERARCHY_H
#define VTIDY_PROGRAM_HIERARCHY_H

#include "program/Files.h"
#include "program/Variants.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace vtidy {

/// A method, with the record of the class that declares it.
struct MethodRef {
  const Class *In = nullptr;
  const Method *Is = nullptr;

  explicit operator bool() const { return Is != nullptr; }
  /// `Class::method`
  std::string name() const { return In->Name + "::" + Is->Name; }
};

struct SourceClass {
  Id Self = Id::None;
  /// Each variant of the written class, then those of its instantiations.
  llvm::SmallVector<const Class *, 1> Records;
  llvm::SmallVector<const SourceClass *, 1> Bases;
  llvm::SmallVector<const SourceClass *, 1> Subclasses;
  /// Another class is written at the same place, as when a macro names the
  /// namespace. An edit would change both.
  bool HasTwin = false;
  /// One of its records is.
  bool Exported = false;

  const Class &written() const { return *Records.front(); }
  bool any(bool Class::*Flag) const {
    return llvm::any_of(Records, [&](const Class *C) { return C->*Flag; });
  }
};

using ClassSet = llvm::SmallSetVector<const SourceClass *, 8>;

/// Both start with the class itself, and go on with the nearest.
ClassSet ancestorsOf(const SourceClass &Start);
ClassSet descendantsOf(const SourceClass &Start);

class Hierarchy {
public:
  Hierarchy(llvm::ArrayRef<const Facts *> FactSets, const Files &Known);

  const std::deque<SourceClass> &sourceClasses() const { return All; }
  /// The source class of a class or instantiation; null if it has no record.
  const SourceClass *sourceClassOf(Id Class) const;
  /// Null if the class is no part of a polymorphic hierarchy.
  const Class *findClass(Id Class) const;
  MethodRef findMethod(Id Method) const;
  /// The class with the longest line of bases, and that length.
  std::pair<const SourceClass *, unsigned> deepest() const;

  /// A written method in each of its source class's records.
  llvm::ArrayRef<MethodRef> instancesOf(Id Pattern) const {
    return lookUp(Instances, Pattern);
  }
  /// The methods that directly override any of those.
  llvm::ArrayRef<MethodRef> overridersOf(Id Pattern) const {
    return lookUp(Overriders, Pattern);
  }
  /// A template that overrides the method, or would if it were instantiated.
  const SourceClass *findPossibleOverrider(const MethodRef &M) const;
  /// Whether some instantiation overrides, or one could.
  bool mayOverrideSomething(const MethodRef &M) const;

  /// The classes that differ from this one only in the header that they were
  /// read from, as when the build copies it.
  llvm::SmallVector<const SourceClass *, 0>
  copiesOf(const SourceClass &Owner) const;
  /// A subclass that overrides the method by way of such a copy, or null.
  const SourceClass *findOverriderThroughCopy(const SourceClass &Owner,
                                              const Method &M) const;

  /// The class and all its bases, nearest first.
  llvm::SmallSetVector<Id, 8> lineageOf(Id Class) const;
  /// Those that derive from it directly.
  llvm::ArrayRef<Id> subclassesOf(Id Class) const {
    return lookUp(Subclasses, Class);
  }
  /// The class and all that derive from it, nearest first.
  llvm::SmallSetVector<Id, 8> withSubclasses(Id Class) const;
  /// The methods that a method overrides, directly or not.
  llvm::DenseSet<Id> overriddenBy(const Method &M) const;
  /// Whether `Class` is `Base`, or derives from it.
  bool isOrDerivesFrom(Id Class, Id Base) const;
  /// Whether the class gets `Base` from another than the first of its bases.
  bool isMixedIn(Id Self, Id Base) const;
  bool isPolymorphic(Id Self) const;
  /// What a virtual call of `Method` runs on an object of exactly `Class`.
  MethodRef finalOverrider(Id Class, Id Method) const;
  /// Each method that a virtual call on such an object can run.
  std::vector<MethodRef> vtableOf(Id Class) const;
  /// What a call of `Method` runs in some subclass of `Class`, where that
  /// differs.
  MethodRef otherOverrider(Id Class, Id Method) const;
  /// Tests each such subclass with what runs there, nearest first, until one
  /// passes.
  bool
  anyOtherOverrider(Id Class, Id Method,
                    llvm::function_ref<bool(Id, const MethodRef &)> Test) const;

private:
  void addSourceClasses(llvm::ArrayRef<const Class *> Records);
  void linkSourceClasses();
  bool inheritsVirtually(Id Class, Id Ancestor) const;
  void addOverridden(const Method &M, llvm::DenseSet<Id> &Overridden) const;

  const Files &Known;
  std::deque<SourceClass> All;
  /// The classes in headers, by a hash of their name.
  ListById<const SourceClass *> ByName;
  llvm::DenseMap<Id, SourceClass *> ByPattern;
  ListById<const Class *> Classes;
  ListById<Id> Subclasses;
  ListById<MethodRef> Methods;
  ListById<MethodRef> Instances;
  ListById<MethodRef> Overriders;
  llvm::StringMap<
      std::vector<std::pair<const SourceClass *, const Candidate *>>>
      Candidates;
  mutable llvm::DenseMap<std::pair<Id, Id>, MethodRef> Finals, Others;
};

/// The pattern of the method at the top of those that `M` overrides.
Id firstDeclarationOf(const Hierarchy &H, MethodRef M);

} // namespace vtidy

#endif
