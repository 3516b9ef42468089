#include "program/Hierarchy.h"

namespace vtidy {

template <class Edges>
static Families closure(const Family &Start, Edges Family::*Next) {
  Families Found;
  Found.insert(&Start);
  for (size_t I = 0; I < Found.size(); ++I)
    Found.insert((Found[I]->*Next).begin(), (Found[I]->*Next).end());
  return Found;
}

Families ancestorsOf(const Family &Start) {
  return closure(Start, &Family::Bases);
}

Families descendantsOf(const Family &Start) {
  return closure(Start, &Family::Subclasses);
}

Hierarchy::Hierarchy(llvm::ArrayRef<const Facts *> Parts) {
  for (const Facts *Part : Parts)
    for (const Class &Record : Part->Classes)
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
  addFamilies(Records);
  linkFamilies();
}

void Hierarchy::addFamilies(llvm::ArrayRef<const Class *> Records) {
  size_t MethodCount = 0;
  for (const Class *Record : Records)
    MethodCount += Record->Methods.size();
  Methods.reserve(MethodCount);
  Instances.reserve(MethodCount);

  llvm::DenseMap<std::pair<Id, uint32_t>, Family *> ByPlace;
  for (const Class *Record : Records) {
    Family *&Home = ByPattern[Record->Pattern];
    if (!Home) {
      Home = &All.emplace_back(Family{.Self = Record->Pattern});
      Family *&First = ByPlace[{Record->Loc.File, Record->Loc.Offset}];
      if (First)
        First->HasTwin = Home->HasTwin = true;
      else
        First = Home;
    }
    Home->Records.push_back(Record);
    for (const Base &Parent : Record->Bases)
      Subclasses[Parent.Class].push_back(Record->Self);
    for (const Method &M : Record->Methods) {
      Methods[M.Self].push_back({Record, &M});
      Instances[M.Pattern].push_back({Record, &M});
      for (Id Overridden : M.OverriddenPatterns)
        Overriders[Overridden].push_back({Record, &M});
    }
    for (const Candidate &Maybe : Record->Candidates)
      Candidates[Maybe.Name].emplace_back(Home, &Maybe);
  }
}

void Hierarchy::linkFamilies() {
  ListById<Family *> Specializations;
  for (Family &Each : All)
    if (Each.written().Primary != Id::None)
      Specializations[Each.written().Primary].push_back(&Each);

  llvm::DenseSet<std::pair<const Family *, const Family *>> Linked;
  for (Family &Child : All) {
    auto Link = [&](Family *Parent) {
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

const Family *Hierarchy::familyOf(Id Self) const {
  const Class *Record = findClass(Self);
  return ByPattern.lookup(Record ? Record->Pattern : Self);
}

Declared Hierarchy::findMethod(Id Method) const {
  auto Variants = lookUp(Methods, Method);
  return Variants.empty() ? Declared() : Variants.front();
}

std::pair<const Family *, unsigned> Hierarchy::deepest() const {
  // Peels off one level at a time. A recursive template is never reached.
  llvm::DenseMap<const Family *, size_t> Waiting;
  std::vector<const Family *> Level;
  for (const Family &Each : All)
    if (Each.Bases.empty())
      Level.push_back(&Each);
  std::pair<const Family *, unsigned> Deepest;
  while (!Level.empty()) {
    Deepest = {Level.front(), Deepest.second + 1};
    for (const Family *Parent : std::exchange(Level, {}))
      for (const Family *Child : Parent->Subclasses)
        if (++Waiting[Child] == Child->Bases.size())
          Level.push_back(Child);
  }
  return Deepest;
}

static bool hasUnknownBase(const Families &Ancestors) {
  return llvm::any_of(Ancestors, [](const Family *Each) {
    return Each->any(&Class::HasUnknownBase);
  });
}

const Family *Hierarchy::findPossibleOverrider(const Declared &M) const {
  auto Named = Candidates.find(M.Is->Name);
  if (Named == Candidates.end())
    return nullptr;
  const Family *Home = ByPattern.lookup(M.In->Pattern);
  for (const auto &[Template, Maybe] : Named->second) {
    if (Maybe->Arity.value_or(M.Is->Arity) != M.Is->Arity)
      continue;
    if (Template == Home && !llvm::is_contained(Home->Bases, Home))
      continue;
    Families Ancestors = ancestorsOf(*Template);
    if (Ancestors.contains(Home) || (hasUnknownBase(Ancestors) && !M.In->Final))
      return Template;
  }
  return nullptr;
}

bool Hierarchy::mayOverrideSomething(const Declared &M) const {
  auto Each = instancesOf(M.Is->Pattern);
  if (llvm::any_of(Each, [](const Declared &Instance) {
        return !Instance.Is->Overrides.empty() || Instance.Is->SaysOverride;
      }))
    return true;
  const Family &Home = *ByPattern.lookup(M.In->Pattern);
  if (!M.In->Dependent || (Home.Bases.empty() && !M.In->HasDependentBase))
    return false;
  Families Ancestors = ancestorsOf(Home);
  auto HasNamesake = [&](const Family &Other) {
    return &Other != &Home &&
           llvm::any_of(Other.written().Methods, [&](const Method &Theirs) {
             return Theirs.Name == M.Is->Name && Theirs.Arity == M.Is->Arity;
           });
  };
  if (!hasUnknownBase(Ancestors))
    return llvm::any_of(llvm::make_pointee_range(Ancestors), HasNamesake);
  return llvm::all_of(Each, [](auto &I) { return I.In->Dependent; }) ||
         llvm::any_of(All, HasNamesake);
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

bool Hierarchy::isOrDerivesFrom(Id Class, Id Base) const {
  return Class == Base || lineageOf(Class).contains(Base);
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
      for (const Declared &Variant : lookUp(Methods, Other))
        addOverridden(*Variant.Is, Overridden);
}

Declared Hierarchy::finalOverrider(Id Self, Id Called) const {
  auto [Cached, New] = Finals.try_emplace({Self, Called});
  Declared Named = findMethod(Called);
  if (!New || !Named)
    return Cached->second;

  // A base may be listed before a class that derives from it, so first learn
  // which namesakes are overridden at all.
  std::vector<Declared> Namesakes;
  llvm::DenseSet<Id> Overridden;
  for (Id Ancestor : lineageOf(Self))
    for (const Class *Record : lookUp(Classes, Ancestor))
      for (const Method &M : Record->Methods)
        if (Named.Is->Destructor ? M.Destructor : M.Name == Named.Is->Name) {
          Namesakes.push_back({Record, &M});
          addOverridden(M, Overridden);
        }
  for (const Declared &Each : Namesakes) {
    if (Overridden.contains(Each.Is->Self))
      continue;
    llvm::DenseSet<Id> Answers{Each.Is->Self};
    addOverridden(*Each.Is, Answers);
    if (Answers.contains(Called))
      return Cached->second = Each;
  }
  return {};
}

Declared Hierarchy::otherOverrider(Id Self, Id Called) const {
  auto [Cached, New] = Others.try_emplace({Self, Called});
  Declared Own = finalOverrider(Self, Called);
  if (!New || !Own)
    return Cached->second;
  llvm::SmallSetVector<Id, 8> Below;
  Below.insert(Self);
  for (size_t I = 0; I < Below.size(); ++I) {
    // Only a namesake, or one in a further base, can make a difference.
    if (llvm::any_of(lookUp(Classes, Below[I]), [&](const Class *Record) {
          return Record->Bases.size() > 1 ||
                 llvm::any_of(Record->Methods, [&](const Method &M) {
                   return M.Name == Own.Is->Name;
                 });
        }))
      // A sibling's override counts only in a base that the two share.
      if (Declared Theirs = finalOverrider(Below[I], Own.Is->Self);
          Theirs && Theirs.Is->Self != Own.Is->Self &&
          (isOrDerivesFrom(Theirs.In->Self, Self) ||
           (inheritsVirtually(Self, Own.In->Self) &&
            inheritsVirtually(Theirs.In->Self, Own.In->Self))))
        return Cached->second = Theirs;
    auto Children = lookUp(Subclasses, Below[I]);
    Below.insert(Children.begin(), Children.end());
  }
  return {};
}

} // namespace vtidy
