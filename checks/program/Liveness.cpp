#include "program/Liveness.h"

namespace vtidy {

static bool byName(const Symbol *A, const Symbol *B) {
  return std::tie(A->Name, A->Loc, A->Self) <
         std::tie(B->Name, B->Loc, B->Self);
}

bool Liveness::isRoot(const Symbol &S) const {
  if (S.What == Symbol::Kind::Main || S.What == Symbol::Kind::Initializer)
    return true;
  if (S.Internal || S.Implicit || S.What == Symbol::Kind::Vtable ||
      !Known.isProject(S.Loc.File))
    return false;
  // Without the other units, any of them may call what a header declares.
  if (!Limits.WholeProgram && !Known.isSource(S.DeclaredIn))
    return true;
  return !Limits.ClosedWorld && (S.Exported || Known.isPublic(S.DeclaredIn));
}

Liveness::Liveness(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits,
                   const Files &Known, const Hierarchy &Classes, Openness &Open)
    : Limits(Limits), Known(Known), Classes(Classes), Open(Open) {
  std::vector<const Symbol *> Starts;
  for (const Facts *Set : FactSets)
    for (const Symbol &S : Set->Symbols)
      if (addVariant(Symbols[S.Self], S) && isRoot(S))
        Starts.push_back(&S);
  // Of two chains of one length, that from `main` says more.
  llvm::sort(Starts, [](const Symbol *A, const Symbol *B) {
    bool MainA = A->What == Symbol::Kind::Main;
    return MainA != (B->What == Symbol::Kind::Main) ? MainA : byName(A, B);
  });
  for (const Symbol *S : Starts)
    Roots.push_back(S->Self);

  Kept = reach({});
  for (const auto &[Self, From] : Kept)
    for (const Symbol *S : lookUp(Symbols, Self))
      KeptCalls.insert(S->Dispatches.begin(), S->Dispatches.end());
}

template <class Visitor>
void Liveness::forEachKeptBy(Id Self, Visitor Visit) const {
  for (const Symbol *S : lookUp(Symbols, Self)) {
    llvm::for_each(S->References, Visit);
    for (const Overrider &Slot : S->Overriders)
      Visit(Slot.Method);
  }
}

Liveness::Reached Liveness::reach(const llvm::DenseSet<Id> &Barred) const {
  Reached Found;
  std::vector<Id> Queue;
  auto Add = [&](Id Self, Id From) {
    if (!Barred.contains(Self) && Found.try_emplace(Self, From).second)
      Queue.push_back(Self);
  };
  for (Id Root : Roots)
    Add(Root, Id::None);
  for (size_t I = 0; I < Queue.size(); ++I)
    forEachKeptBy(Queue[I], [&, From = Queue[I]](Id Next) { Add(Next, From); });
  return Found;
}

bool Liveness::isCalledUnseen(const Overrider &Slot) {
  MethodRef Own = Classes.findMethod(Slot.Method);
  return Slot.AlwaysCalled || !Own ||
         llvm::any_of(Slot.Answers,
                      [&](Id Answered) {
                        MethodRef M = Classes.findMethod(Answered);
                        return !M || Open.ofMethods(
                                         *Classes.sourceClassOf(M.In->Self));
                      }) ||
         bool(Open.uncompiled().mayName(*Own.Is));
}

Liveness::Reached Liveness::reachByCalls() {
  Reached Found;
  std::vector<Id> Queue;
  llvm::DenseSet<Id> Dispatched;
  /// From a method to the overriders, in live vtables, that await its call.
  ListById<Id> Waiting;
  auto Add = [&](Id Self) {
    if (Found.try_emplace(Self, Id::None).second)
      Queue.push_back(Self);
  };
  llvm::for_each(Roots, Add);
  for (size_t I = 0; I < Queue.size(); ++I)
    for (const Symbol *S : lookUp(Symbols, Queue[I])) {
      llvm::for_each(S->References, Add);
      for (Id Called : S->Dispatches)
        if (Dispatched.insert(Called).second)
          llvm::for_each(lookUp(Waiting, Called), Add);
      for (const Overrider &Slot : S->Overriders) {
        if (Found.contains(Slot.Method))
          continue;
        for (Id Answered : Slot.Answers)
          Waiting[Answered].push_back(Slot.Method);
        if (llvm::any_of(Slot.Answers,
                         [&](Id Each) { return Dispatched.contains(Each); }) ||
            isCalledUnseen(Slot))
          Add(Slot.Method);
      }
    }
  return Found;
}

bool Liveness::isProjectFunction(const Symbol &S) const {
  return !S.LinkerNames.empty() && !S.Implicit && Known.isProject(S.Loc.File);
}

/// Finds what each of `Methods` alone keeps, of all that is not `Needed`.
std::vector<KeptMethod> Liveness::weigh(const llvm::DenseSet<Id> &Methods,
                                        const Reached &Needed) const {
  // A symbol's owner is the one method that leads to it, or None for several.
  llvm::DenseMap<Id, Id> Owners;
  std::vector<Id> Changed(Methods.begin(), Methods.end());
  while (!Changed.empty()) {
    Id Self = Changed.back();
    Changed.pop_back();
    Id Owner = Methods.contains(Self) ? Self : Owners[Self];
    forEachKeptBy(Self, [&](Id Next) {
      if (Needed.contains(Next) || Methods.contains(Next))
        return;
      auto [Old, New] = Owners.try_emplace(Next, Owner);
      if (!New && (Old->second == Owner || Old->second == Id::None))
        return;
      Old->second = New ? Owner : Id::None;
      Changed.push_back(Next);
    });
  }

  ListById<const Symbol *> Dragged;
  for (const auto &[Self, Owner] : Owners)
    if (auto Found = lookUp(Symbols, Self);
        !Found.empty() && isProjectFunction(*Found.front()))
      Dragged[Owner].push_back(Found.front());
  std::vector<KeptMethod> Result;
  for (Id Self : Methods)
    if (auto Found = lookUp(Symbols, Self);
        !Found.empty() && isProjectFunction(*Found.front())) {
      Result.push_back({Found.front(), lookUp(Dragged, Self).vec()});
      llvm::sort(Result.back().Dragged, byName);
    }
  llvm::sort(Result, [](const KeptMethod &A, const KeptMethod &B) {
    return A.Dragged.size() != B.Dragged.size()
               ? A.Dragged.size() > B.Dragged.size()
               : byName(A.Method, B.Method);
  });
  return Result;
}

std::vector<KeptMethod> Liveness::deadVirtuals() {
  Reached Live = reachByCalls();
  llvm::DenseSet<Id> Dead;
  for (const auto &[Self, From] : Live)
    for (const Symbol *S : lookUp(Symbols, Self))
      for (const Overrider &Slot : S->Overriders)
        if (!Live.contains(Slot.Method))
          Dead.insert(Slot.Method);
  return weigh(Dead, Live);
}

std::vector<KeptMethod> Liveness::keptNonVirtuals() const {
  llvm::DenseSet<Id> Methods;
  for (const auto &[Self, From] : Kept)
    for (const Symbol *S : lookUp(Symbols, Self))
      if (const Class *Owner = Classes.findClass(S->Class);
          S->StaticallyBound && From != Id::None && Owner &&
          Owner->Polymorphic && !Kept.contains(S->Class))
        Methods.insert(Self);
  // One that only another of them calls would go with that one.
  Reached Needed = reach(Methods);
  llvm::DenseSet<Id> Named;
  for (const auto &[Self, From] : Needed)
    forEachKeptBy(Self, [&](Id Next) {
      if (Methods.contains(Next))
        Named.insert(Next);
    });
  return weigh(Named, Needed);
}

std::vector<const Symbol *> Liveness::instantiatedBy(Id Function) const {
  std::vector<const Symbol *> Found;
  llvm::SmallSetVector<Id, 8> Seen;
  Seen.insert(Function);
  for (size_t I = 0; I < Seen.size(); ++I)
    forEachKeptBy(Seen[I], [&](Id Next) {
      for (const Symbol *S : lookUp(Symbols, Next))
        if (S->Instantiation && Seen.insert(Next))
          Found.push_back(S);
    });
  llvm::sort(Found, byName);
  return Found;
}

bool Liveness::isKept(const Symbol &S) const {
  return Kept.contains(S.Self) &&
         llvm::any_of(lookUp(Symbols, S.Self),
                      [&](const Symbol *Own) { return Own->Loc == S.Loc; });
}

std::vector<const Symbol *>
Liveness::functionsIn(llvm::ArrayRef<const Facts *> FactSets) const {
  std::vector<const Symbol *> Found;
  for (const Facts *Set : FactSets)
    llvm::append_range(Found, llvm::make_pointer_range(Set->Symbols));
  llvm::erase_if(Found, [&](auto *S) { return !isProjectFunction(*S); });
  llvm::sort(Found, byName);
  Found.erase(llvm::unique(Found, std::not_fn(byName)), Found.end());
  return Found;
}

std::vector<const Symbol *> Liveness::chainTo(const Symbol &S) const {
  std::vector<const Symbol *> Chain;
  for (Id Self = isKept(S) ? S.Self : Id::None; Self != Id::None;
       Self = Kept.lookup(Self))
    Chain.push_back(lookUp(Symbols, Self).front());
  std::reverse(Chain.begin(), Chain.end());
  return Chain;
}

} // namespace vtidy
