#include "program/Hierarchy.h"
#include "llvm/Support/Path.h"

namespace vtidy {

template <class Edges>
static ClassSet closure(const SourceClass &Start, Edges SourceClass::*Next) {
  ClassSet Found;
  Found.insert(&Start);
  for (size_t I = 0; I < Found.size(); ++I)
    Found.insert((Found[I]->*Next).begin(), (Found[I]->*Next).end());
  return Found;
}

ClassSet ancestorsOf(const SourceClass &Start) {
  return closure(Start, &SourceClass::Bases);
}

ClassSet descendantsOf(const SourceClass &Start) {
  return closure(Start, &SourceClass::Subclasses);
}

Hierarchy::Hierarchy(llvm::ArrayRef<const Facts *> FactSets, const Files &Known)
    : Known(Known) {
  for (const Facts *Set : FactSets)
    for (const Class &Record : Set->Classes)
      addVariant(Classes[Record.Self], Record);

  // Every list below inherits this order, so no answer depends on the parts'.
  std::vector<const Class *> Firsts, Records;
  for (const auto &[Self, Variants] : Classes)
    Firsts.push_back(Variants.front());
  llvm::sort(Firsts, [](const Class *A, const Class *B) {
    return std::tuple(A->Loc, A->Self != A->Pattern, A->Self) <
           std::tuple(B->Loc, B->Self != B->Pattern, B->Self);
  });
  for (const Class *First : Firsts)
    llvm::append_range(Records, Classes[First->Self]);
  addSourceClasses(Records);
  linkSourceClasses();
  for (const SourceClass &Each : All)
    if (!Known.isSource(Each.written().Loc.File))
      ByName[idOf(Each.written().Name)].push_back(&Each);
}

void Hierarchy::addSourceClasses(llvm::ArrayRef<const Class *> Records) {
  size_t MethodCount = 0;
  for (const Class *Record : Records)
    MethodCount += Record->Methods.size();
  Methods.reserve(MethodCount);
  Instances.reserve(MethodCount);

  llvm::DenseMap<std::pair<Id, uint32_t>, SourceClass *> ByPlace;
  for (const Class *Record : Records) {
    SourceClass *&Owner = ByPattern[Record->Pattern];
    if (!Owner) {
      Owner = &All.emplace_back(SourceClass{.Self = Record->Pattern});
      SourceClass *&First = ByPlace[{Record->Loc.File, Record->Loc.Offset}];
      if (First)
        First->HasTwin = Owner->HasTwin = true;
      else
        First = Owner;
    }
    Owner->Records.push_back(Record);
    Owner->Exported |= Record->Exported;
    for (const Base &Parent : Record->Bases)
      Subclasses[Parent.Class].push_back(Record->Self);
    for (const Method &M : Record->Methods) {
      Methods[M.Self].push_back({Record, &M});
      Instances[M.Pattern].push_back({Record, &M});
      for (Id Overridden : M.OverriddenPatterns)
        Overriders[Overridden].push_back({Record, &M});
    }
    for (const Candidate &Maybe : Record->candidates())
      Candidates[Maybe.Name].emplace_back(Owner, &Maybe);
  }
}

void Hierarchy::linkSourceClasses() {
  ListById<SourceClass *> Specializations;
  for (SourceClass &Each : All)
    if (Each.written().primary() != Id::None)
      Specializations[Each.written().primary()].push_back(&Each);

  llvm::DenseSet<std::pair<const SourceClass *, const SourceClass *>> Linked;
  for (SourceClass &Child : All) {
    auto Link = [&](SourceClass *Parent) {
      if (!Parent || !Linked.insert({Parent, &Child}).second)
        return;
      Parent->Subclasses.push_back(&Child);
      Child.Bases.push_back(Parent);
    };
    for (const Class *Record : Child.Records)
      for (const Base &Parent : Record->Bases) {
        Link(ByPattern.lookup(Parent.Pattern));
        // `Base<T>` may turn out to be any of its specializations.
        if (Parent.Dependent)
          llvm::for_each(lookUp(Specializations, Parent.Pattern), Link);
      }
  }
}

const Class *Hierarchy::findClass(Id Class) const {
  auto Variants = lookUp(Classes, Class);
  return Variants.empty() ? nullptr : Variants.front();
}

const SourceClass *Hierarchy::sourceClassOf(Id Self) const {
  const Class *Record = findClass(Self);
  return ByPattern.lookup(Record ? Record->Pattern : Self);
}

MethodRef Hierarchy::findMethod(Id Method) const {
  auto Variants = lookUp(Methods, Method);
  return Variants.empty() ? MethodRef() : Variants.front();
}

std::pair<const SourceClass *, unsigned> Hierarchy::deepest() const {
  // Peels off one level at a time. A recursive template is never reached.
  llvm::DenseMap<const SourceClass *, size_t> Waiting;
  std::vector<const SourceClass *> Level;
  for (const SourceClass &Each : All)
    if (Each.Bases.empty())
      Level.push_back(&Each);
  std::pair<const SourceClass *, unsigned> Deepest;
  while (!Level.empty()) {
    Deepest = {Level.front(), Deepest.second + 1};
    for (const SourceClass *Parent : std::exchange(Level, {}))
      for (const SourceClass *Child : Parent->Subclasses)
        if (++Waiting[Child] == Child->Bases.size())
          Level.push_back(Child);
  }
  return Deepest;
}

static bool hasUnknownBase(const ClassSet &Ancestors) {
  return llvm::any_of(Ancestors, [](const SourceClass *Each) {
    return llvm::any_of(Each->Records, std::mem_fn(&Class::hasUnknownBase));
  });
}

const SourceClass *Hierarchy::findPossibleOverrider(const MethodRef &M) const {
  auto Named = Candidates.find(M.Is->Name);
  if (Named == Candidates.end())
    return nullptr;
  const SourceClass *Owner = ByPattern.lookup(M.In->Pattern);
  for (const auto &[Template, Maybe] : Named->second) {
    if (Maybe->Arity.value_or(M.Is->Arity) != M.Is->Arity)
      continue;
    if (Template == Owner && !llvm::is_contained(Owner->Bases, Owner))
      continue;
    ClassSet Ancestors = ancestorsOf(*Template);
    if (Ancestors.contains(Owner) ||
        (hasUnknownBase(Ancestors) && !M.In->Final))
      return Template;
  }
  return nullptr;
}

bool Hierarchy::mayOverrideSomething(const MethodRef &M) const {
  auto Each = instancesOf(M.Is->Pattern);
  if (llvm::any_of(Each, [](const MethodRef &Instance) {
        return !Instance.Is->Overrides.empty() || Instance.Is->SaysOverride;
      }))
    return true;
  const SourceClass &Owner = *ByPattern.lookup(M.In->Pattern);
  if (!M.In->isDependent() ||
      (Owner.Bases.empty() && !M.In->hasDependentBase()))
    return false;
  ClassSet Ancestors = ancestorsOf(Owner);
  auto HasNamesake = [&](const SourceClass &Other) {
    return &Other != &Owner &&
           llvm::any_of(Other.written().Methods, [&](const Method &Theirs) {
             return Theirs.Name == M.Is->Name && Theirs.Arity == M.Is->Arity;
           });
  };
  if (!hasUnknownBase(Ancestors))
    return llvm::any_of(llvm::make_pointee_range(Ancestors), HasNamesake);
  return llvm::all_of(Each, [](auto &I) { return I.In->isDependent(); }) ||
         llvm::any_of(All, HasNamesake);
}

llvm::SmallVector<const SourceClass *, 0>
Hierarchy::copiesOf(const SourceClass &Owner) const {
  const Class &Ours = Owner.written();
  llvm::SmallVector<const SourceClass *, 0> Copies;
  if (Known.isSource(Ours.Loc.File))
    return Copies;
  // Two programs may each have an `App` of their own. A stale copy keeps its
  // file's name, and an amalgamated one its methods.
  for (const SourceClass *Other : lookUp(ByName, idOf(Ours.Name)))
    if (const Class &Theirs = Other->written();
        Theirs.Loc.File != Ours.Loc.File &&
        (llvm::sys::path::filename(Known.path(Theirs.Loc.File)) ==
             llvm::sys::path::filename(Known.path(Ours.Loc.File)) ||
         std::ranges::equal(Ours.Methods, Theirs.Methods, {}, &Method::Name,
                            &Method::Name)))
      Copies.push_back(Other);
  return Copies;
}

const SourceClass *Hierarchy::findOverriderThroughCopy(const SourceClass &Owner,
                                                       const Method &M) const {
  for (const SourceClass *Copy : copiesOf(Owner))
    for (const Method &Theirs : Copy->written().Methods)
      if (Theirs.Name == M.Name && Theirs.Arity == M.Arity &&
          !overridersOf(Theirs.Pattern).empty())
        return sourceClassOf(overridersOf(Theirs.Pattern).front().In->Self);
  return nullptr;
}

llvm::SmallSetVector<Id, 8> Hierarchy::lineageOf(Id Self) const {
  llvm::SmallSetVector<Id, 8> Lineage;
  Lineage.insert(Self);
  for (size_t I = 0; I < Lineage.size(); ++I)
    for (const Class *Record : lookUp(Classes, Lineage[I]))
      for (const Base &Parent : Record->Bases)
        Lineage.insert(Parent.Class);
  return Lineage;
}

llvm::SmallSetVector<Id, 8> Hierarchy::withSubclasses(Id Self) const {
  llvm::SmallSetVector<Id, 8> Below;
  Below.insert(Self);
  for (size_t I = 0; I < Below.size(); ++I) {
    auto Children = subclassesOf(Below[I]);
    Below.insert(Children.begin(), Children.end());
  }
  return Below;
}

llvm::DenseSet<Id> Hierarchy::overriddenBy(const Method &M) const {
  llvm::DenseSet<Id> Overridden;
  addOverridden(M, Overridden);
  return Overridden;
}

bool Hierarchy::isOrDerivesFrom(Id Class, Id Base) const {
  return Class == Base || lineageOf(Class).contains(Base);
}

bool Hierarchy::isMixedIn(Id Self, Id Base) const {
  const Class *Record = findClass(Self);
  return Record && Record->Bases.size() > 1 &&
         !isOrDerivesFrom(Record->Bases.front().Class, Base);
}

bool Hierarchy::isPolymorphic(Id Self) const {
  const Class *Record = findClass(Self);
  return Record && Record->Polymorphic;
}

bool Hierarchy::inheritsVirtually(Id Self, Id Ancestor) const {
  for (Id Each : lineageOf(Self))
    for (const Class *Record : lookUp(Classes, Each))
      for (const Base &Parent : Record->Bases)
        if (Parent.Virtual && isOrDerivesFrom(Parent.Class, Ancestor))
          return true;
  return false;
}

void Hierarchy::addOverridden(const Method &M,
                              llvm::DenseSet<Id> &Overridden) const {
  for (Id Other : M.Overrides)
    if (Overridden.insert(Other).second)
      for (const MethodRef &Variant : lookUp(Methods, Other))
        addOverridden(*Variant.Is, Overridden);
}

MethodRef Hierarchy::finalOverrider(Id Self, Id Called) const {
  auto [Cached, New] = Finals.try_emplace({Self, Called});
  MethodRef Named = findMethod(Called);
  if (!New || !Named)
    return Cached->second;

  // A base may be listed before a class that derives from it, so first learn
  // which namesakes are overridden at all.
  std::vector<MethodRef> Namesakes;
  llvm::DenseSet<Id> Overridden;
  for (Id Ancestor : lineageOf(Self))
    for (const Class *Record : lookUp(Classes, Ancestor))
      for (const Method &M : Record->Methods)
        if (Named.Is->Destructor ? M.Destructor : M.Name == Named.Is->Name) {
          Namesakes.push_back({Record, &M});
          addOverridden(M, Overridden);
        }
  for (const MethodRef &Each : Namesakes) {
    if (Overridden.contains(Each.Is->Self))
      continue;
    llvm::DenseSet<Id> Answers{Each.Is->Self};
    addOverridden(*Each.Is, Answers);
    if (Answers.contains(Called))
      return Cached->second = Each;
  }
  return {};
}

std::vector<MethodRef> Hierarchy::vtableOf(Id Self) const {
  std::vector<MethodRef> Found;
  llvm::DenseSet<Id> Overridden;
  for (Id Ancestor : lineageOf(Self))
    for (const Class *Record : lookUp(Classes, Ancestor))
      for (const Method &M : Record->Methods)
        if (!M.Destructor || Ancestor == Self) {
          Found.push_back({Record, &M});
          Overridden.insert(M.Overrides.begin(), M.Overrides.end());
        }
  llvm::erase_if(Found, [&](const MethodRef &M) {
    return M.Is->Pure || Overridden.contains(M.Is->Self);
  });
  return Found;
}

bool Hierarchy::anyOtherOverrider(
    Id Self, Id Called,
    llvm::function_ref<bool(Id, const MethodRef &)> Test) const {
  MethodRef Own = finalOverrider(Self, Called);
  if (!Own)
    return false;
  llvm::SmallSetVector<Id, 8> Below;
  llvm::SmallDenseSet<Id> InheritOverride;
  Below.insert(Self);
  for (size_t I = 0; I < Below.size(); ++I) {
    auto Children = subclassesOf(Below[I]);
    Below.insert(Children.begin(), Children.end());
    // Only a namesake, or one in a further base, can make a difference.
    if (!InheritOverride.contains(Below[I]) &&
        llvm::none_of(lookUp(Classes, Below[I]), [&](const Class *Record) {
          return Record->Bases.size() > 1 ||
                 llvm::any_of(Record->Methods, [&](const Method &M) {
                   return M.Name == Own.Is->Name;
                 });
        }))
      continue;
    // A sibling's override counts only in a base that the two share.
    MethodRef Theirs = finalOverrider(Below[I], Own.Is->Self);
    if (!Theirs || Theirs.Is->Self == Own.Is->Self ||
        !(isOrDerivesFrom(Theirs.In->Self, Self) ||
          (inheritsVirtually(Self, Own.In->Self) &&
           inheritsVirtually(Theirs.In->Self, Own.In->Self))))
      continue;
    if (Test(Below[I], Theirs))
      return true;
    InheritOverride.insert(Children.begin(), Children.end());
  }
  return false;
}

MethodRef Hierarchy::otherOverrider(Id Self, Id Called) const {
  auto [Cached, New] = Others.try_emplace({Self, Called});
  if (New)
    anyOtherOverrider(Self, Called,
                      [&Found = Cached->second](Id, const MethodRef &Theirs) {
                        Found = Theirs;
                        return true;
                      });
  return Cached->second;
}

Id firstDeclarationOf(const Hierarchy &H, MethodRef M) {
  while (MethodRef Above = M.Is->Overrides.empty()
                               ? MethodRef()
                               : H.findMethod(M.Is->Overrides.front()))
    M = Above;
  return M.Is->Pattern;
}

} // namespace vtidy
