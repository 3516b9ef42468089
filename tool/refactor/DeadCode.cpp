#include "refactor/DeadCode.h"
#include "refactor/Extents.h"
#include "rules/Rules.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

namespace vtidy {
namespace {

/// Something that goes as a whole, or stays.
struct Removable {
  /// A dead method with all that override it. Empty for anything else.
  std::vector<MethodRef> Methods;
  /// What it is, if it is no such method.
  const Declaration *Other = nullptr;
  std::vector<Edit> Edits;
  std::vector<Reference> NamedAt;
  bool Goes = true;
  /// Why it stays even if nothing names it.
  std::string Reason;
};

class RemovalPlanner {
public:
  explicit RemovalPlanner(const ProjectState &Now)
      : Now(Now), P(Now.P), H(P.hierarchy()), Written(P.declarations()),
        Judge(safetyFor(P)) {}

  void addMethods(llvm::ArrayRef<MethodRef> Dead);
  void addDependents();
  void settle();
  std::vector<Finding> steps() const;

private:
  void add(Removable New, llvm::ArrayRef<Id> Entities);
  void addText(Removable &To, const Declaration &D);
  void keep(Removable &Stays, std::string Reason);
  /// The positions of all that go and hold the place.
  llvm::SmallVector<size_t> holdersOf(const Location &Loc) const;
  bool settleNames(Removable &Each);
  bool settleUsing(Removable &Using);
  MaybeGap showNotCalled(const MethodRef &M) const;
  MaybeGap showStaysAbstract(const MethodRef &M) const;
  MaybeGap showNoUncompiledHelper(const Edit &Cut) const;
  std::string findObstacle(const Removable &Each);

  const ProjectState &Now;
  Program &P;
  const Hierarchy &H;
  const Declarations &Written;
  Safety Judge;
  std::deque<Removable> All;
  llvm::DenseMap<Id, size_t> ByEntity;
  ListById<std::pair<Range, size_t>> ByFile;
  /// The patterns of the methods that go.
  llvm::DenseSet<Id> Going;
  std::map<Id, LexedFile> Lexed;
};

} // namespace

void RemovalPlanner::addText(Removable &To, const Declaration &D) {
  std::optional<Range> Bytes;
  if (auto Text = Now.Texts.text(P.files().path(D.Loc.File));
      Text && D.Bytes && Now.mayEdit(D.Loc.File)) {
    auto [File, New] = Lexed.try_emplace(D.Loc.File);
    if (New)
      File->second = lexFile(*Text);
    Bytes = findExtent(File->second, *D.Bytes, D.Loc.Offset);
  }
  if (Bytes)
    To.Edits.push_back({D.Loc.File, *Bytes, ""});
  else if (D.What == Declaration::Kind::PrivateField)
    To.Reason = gap(placeOf(P, D.Loc),
                    "the private field '{0}' would be unused", D.Name)
                    .explain();
  else
    To.Reason =
        gap(placeOf(P, D.Loc),
            "'{0}' would have to go, but its text cannot be cut out", D.Name)
            .explain();
}

void RemovalPlanner::add(Removable New, llvm::ArrayRef<Id> Entities) {
  for (Id Entity : Entities) {
    ByEntity.try_emplace(Entity, All.size());
    llvm::append_range(New.NamedAt, Written.referencesTo(Entity));
    for (const Declaration *Each : Written.of(Entity)) {
      addText(New, *Each);
      // A template may mean anything of that name.
      if (Each->What == Declaration::Kind::VirtualMethod ||
          (Each->What == Declaration::Kind::Internal && New.Reason.empty()))
        llvm::append_range(New.NamedAt, Written.referencesTo(idOf(Each->Name)));
    }
  }
  for (const Edit &Each : New.Edits)
    ByFile[Each.File].emplace_back(Each.Bytes, All.size());
  New.Goes = New.Reason.empty();
  for (const MethodRef &M : New.Methods)
    if (New.Goes)
      Going.insert(M.Is->Pattern);
  All.push_back(std::move(New));
}

void RemovalPlanner::addMethods(llvm::ArrayRef<MethodRef> Dead) {
  llvm::DenseSet<Id> Reported;
  for (const MethodRef &M : Dead)
    Reported.insert(M.Is->Pattern);
  for (const MethodRef &Seed : Dead) {
    if (ByEntity.contains(Seed.Is->Pattern))
      continue;
    llvm::SmallSetVector<Id, 8> Patterns;
    Patterns.insert(Seed.Is->Pattern);
    Removable New;
    for (size_t I = 0; I < Patterns.size(); ++I) {
      New.Methods.push_back(H.instancesOf(Patterns[I]).front());
      for (const MethodRef &Below : H.overridersOf(Patterns[I]))
        Patterns.insert(Below.Is->Pattern);
      // Without its overriders, a pure method would make classes abstract.
      for (const MethodRef &Instance : H.instancesOf(Patterns[I]))
        for (Id Each : H.overriddenBy(*Instance.Is))
          if (MethodRef Above = H.findMethod(Each);
              Above && (Above.Is->Pure || Reported.contains(Above.Is->Pattern)))
            Patterns.insert(Above.Is->Pattern);
    }
    llvm::sort(New.Methods, [](const MethodRef &A, const MethodRef &B) {
      return std::tuple(A.Is->Overrides.size(), A.In->Name, A.Is->Loc) <
             std::tuple(B.Is->Overrides.size(), B.In->Name, B.Is->Loc);
    });
    std::vector<Id> Sorted;
    for (const MethodRef &M : New.Methods)
      Sorted.push_back(M.Is->Pattern);
    add(std::move(New), Sorted);
  }
}

void RemovalPlanner::addDependents() {
  auto AddOther = [&](const Declaration &D) {
    if (ByEntity.contains(D.Self))
      return;
    Removable New{.Other = &D};
    if (D.What == Declaration::Kind::Internal)
      for (const Hit &Use : P.openness().uncompiled().words().hitsOf(
               wordOf(identifierOf(D.Name))))
        if (!Use.In->Compiled && Use.file() == D.Loc.File)
          New.Reason = gap(Use.place(),
                           "'{0}' would be unused, but code that was not "
                           "compiled needs it",
                           D.Name)
                           .explain();
    add(std::move(New), D.Self);
  };
  for (size_t I = 0; I < All.size(); ++I) {
    for (const MethodRef &M : All[I].Methods)
      for (const Declaration *Using : Written.usingsOf(M.Is->Pattern))
        AddOther(*Using);
    for (const Edit &Cut : All[I].Edits)
      for (const Reference &Named : Written.referencesIn(Cut.File, Cut.Bytes))
        for (const Declaration *D : Written.of(Named.Target))
          if (D->What == Declaration::Kind::PrivateField ||
              (D->What == Declaration::Kind::Internal &&
               P.files().isSource(D->Loc.File) &&
               !Written.isNamedByLibrary(D->Self)))
            AddOther(*D);
  }
}

void RemovalPlanner::keep(Removable &Stays, std::string Reason) {
  Stays.Goes = false;
  Stays.Reason = std::move(Reason);
  for (const MethodRef &M : Stays.Methods)
    Going.erase(M.Is->Pattern);
}

llvm::SmallVector<size_t> RemovalPlanner::holdersOf(const Location &Loc) const {
  llvm::SmallVector<size_t> Found;
  for (auto [Bytes, Position] : lookUp(ByFile, Loc.File))
    if (All[Position].Goes && Bytes.contains(Loc.Offset))
      Found.push_back(Position);
  return Found;
}

/// Returns whether something that was going stays.
bool RemovalPlanner::settleNames(Removable &Each) {
  llvm::erase_if(Each.NamedAt, [&](const Reference &Use) {
    return llvm::any_of(Each.Edits, [&](const Edit &Cut) {
      return Cut.File == Use.Loc.File && Cut.Bytes.contains(Use.Loc.Offset);
    });
  });
  auto Stays = [&](const Reference &Use) { return holdersOf(Use.Loc).empty(); };
  auto Remaining = llvm::find_if(Each.NamedAt, Stays);
  if (Each.Goes && Remaining != Each.NamedAt.end()) {
    keep(Each,
         (Each.Other
              ? gap(placeOf(P, Each.Other->Loc),
                    "in another configuration '{0}' may be left unused",
                    Each.Other->Name)
              : gap(placeOf(P, Remaining->Loc), "code that stays names it"))
             .explain());
    return true;
  }
  if (Each.Goes || !Each.Other)
    return false;
  // Lest it be left unused, one of its users has to stay too. If it has some
  // that every configuration compiles, then one of those.
  const Location &Own = Each.Other->Loc;
  std::vector<Reference> Users;
  llvm::copy_if(
      Each.NamedAt, std::back_inserter(Users), [&](const Reference &Use) {
        return !Use.InMacro &&
               !isConditional(P, Use.Loc,
                              Use.Loc.File == Own.File ? Own.Offset : 0);
      });
  if (Users.empty())
    Users = Each.NamedAt;
  if (Users.empty() || llvm::any_of(Users, Stays))
    return false;
  for (size_t User : holdersOf(Users.back().Loc))
    keep(All[User], Each.Reason);
  return true;
}

bool RemovalPlanner::settleUsing(Removable &Using) {
  bool Dangles = llvm::all_of(Using.Other->Targets,
                              [&](Id Each) { return Going.contains(Each); });
  if (Dangles && !Using.Goes)
    keep(All[ByEntity.at(Using.Other->Targets.front())], Using.Reason);
  return Dangles != std::exchange(Using.Goes, Using.Goes && Dangles);
}

/// A call of a method that stays may run one that overrides it.
MaybeGap RemovalPlanner::showNotCalled(const MethodRef &M) const {
  if (isCalledImplicitly(*M.Is))
    return gap(placeOf(P, M.Is->Loc),
               "the language or its library may call '{0}'", M.name());
  for (const MethodRef &Instance : H.instancesOf(M.Is->Pattern))
    for (Id Each : H.overriddenBy(*Instance.Is)) {
      MethodRef Above = H.findMethod(Each);
      if (!Above || P.openness().ofMethods(*H.sourceClassOf(Above.In->Self)))
        return gap(placeOf(P, M.Is->Loc),
                   "'{0}' overrides a method that outside code may call",
                   M.name());
      for (Use::Kind How : {Use::Kind::VirtualCall, Use::Kind::AddressTaken})
        for (const Use *Call : P.usage().of(Each, How))
          if (!Going.contains(Above.Is->Pattern) &&
              holdersOf(Call->Loc).empty())
            return gap(placeOf(P, Call->Loc), "a call that stays may run '{0}'",
                       M.name());
    }
  if (OpenReason Open = P.openness().aboutOverrides(M))
    return gap(placeOf(P, M.Is->Loc), "'{0}' may have other overrides: {1}",
               M.name(), Open.explain());
  if (Place At = P.openness().uncompiled().mayName(*M.Is))
    return gap(At, "code that was not compiled names it");
  return std::nullopt;
}

MaybeGap RemovalPlanner::showStaysAbstract(const MethodRef &M) const {
  if (!M.Is->Pure)
    return std::nullopt;
  for (const SourceClass *Each : descendantsOf(*H.sourceClassOf(M.In->Self)))
    for (const Class *Record : Each->Records) {
      auto StaysPure = [&](Id Ancestor) {
        const Class *Above = H.findClass(Ancestor);
        return Above && llvm::any_of(Above->Methods, [&](const Method &Other) {
                 MethodRef Runs = H.finalOverrider(Record->Self, Other.Self);
                 return Runs && Runs.Is->Pure &&
                        !Going.contains(Runs.Is->Pattern);
               });
      };
      if (Record->Abstract &&
          llvm::none_of(H.lineageOf(Record->Self), StaysPure))
        return gap(placeOf(P, Record->Loc), "'{0}' would no longer be abstract",
                   Record->Name);
    }
  return std::nullopt;
}

/// An inactive branch in the text may be the one user of a function that
/// another such branch defines.
MaybeGap RemovalPlanner::showNoUncompiledHelper(const Edit &Cut) const {
  const FileWords &File = P.openness().uncompiled().words().of(Cut.File);
  llvm::SmallDenseSet<Word> Called;
  for (const Passage &Inside : File.Passages)
    if (!Inside.Compiled && Cut.Bytes.contains(Inside.Bytes.Begin))
      for (const Occurrence &Each :
           llvm::make_filter_range(Inside.Words, isCall))
        Called.insert(Each.Name);
  for (const Passage &Outside : File.Passages)
    if (!Called.empty() && !Outside.Compiled &&
        !Cut.Bytes.contains(Outside.Bytes.Begin))
      for (const Occurrence &Each : Outside.Words)
        if (Each.How == Form::Plain && Called.contains(Each.Name))
          return gap({File.Path, Each.Line},
                     "in another configuration a function may be left unused");
  return std::nullopt;
}

std::string RemovalPlanner::findObstacle(const Removable &Each) {
  if (Each.Methods.size() == 1)
    if (const MethodRef &M = Each.Methods.front(); M.Is->mayCatchTypo())
      return gap(placeOf(P, M.Is->Loc),
                 "'{0}' may be there to make a misspelt override an error",
                 M.name())
          .explain();
  for (const MethodRef &M : Each.Methods) {
    for (const MaybeGap &Found : {showNotCalled(M), showStaysAbstract(M)})
      if (Found)
        return Found->explain();
    if (Fix Removal = Judge.assess(RemoveMethod{M, &Going}); !Removal.isSafe())
      return Removal.Caveat;
  }
  for (const Edit &Cut : Each.Edits)
    if (MaybeGap Found = showNoUncompiledHelper(Cut))
      return Found->explain();
  return "";
}

void RemovalPlanner::settle() {
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (Removable &Each : All)
      Changed |= Each.Other && Each.Other->What == Declaration::Kind::Using
                     ? settleUsing(Each)
                     : settleNames(Each);
    // These cost more, and may pass once fewer methods go.
    if (!Changed)
      for (Removable &Each : All)
        if (std::string Why = Each.Goes ? findObstacle(Each) : "";
            !Why.empty()) {
          keep(Each, std::move(Why));
          Changed = true;
        }
  }
}

std::vector<Finding> RemovalPlanner::steps() const {
  llvm::IntEqClasses Together(All.size());
  for (auto [Position, Each] : llvm::enumerate(All)) {
    if (!Each.Goes)
      continue;
    std::vector<Location> Ties;
    for (const Reference &Use : Each.NamedAt)
      Ties.push_back(Use.Loc);
    for (const Edit &Cut : Each.Edits)
      Ties.push_back({Cut.File, Cut.Bytes.Begin});
    for (const Location &Loc : Ties)
      for (size_t Other : holdersOf(Loc))
        Together.join(Position, Other);
    if (Each.Other)
      for (Id Target : Each.Other->Targets)
        Together.join(Position, ByEntity.at(Target));
  }

  // Methods come first, so one of them leads each group.
  llvm::MapVector<size_t, Finding> Steps;
  for (auto [Position, Each] : llvm::enumerate(All)) {
    size_t Leader = Together.findLeader(Position);
    if (All[Leader].Other)
      continue;
    if (const MethodRef &First = All[Leader].Methods.front();
        Position == Leader)
      Steps[Leader] =
          stepAt(First.Is->Loc, First.name(), {.Caveat = Each.Reason});
    if (!Each.Goes)
      continue;
    Finding &Step = Steps[Leader];
    llvm::append_range(Step.Repair.Edits, Each.Edits);
    for (const MethodRef &M : Each.Methods) {
      Step.Notes.push_back({M.Is->Loc, M.name()});
      Step.Repair.Redispatches.push_back(M.Is->Name);
    }
  }
  std::vector<Finding> Result;
  for (auto &[Leader, Step] : Steps) {
    // A local class's method lies inside another's text.
    std::vector<Edit> &Edits = Step.Repair.Edits;
    llvm::sort(Edits);
    Edits.erase(std::unique(Edits.begin(), Edits.end(),
                            [](const Edit &Outer, const Edit &Inner) {
                              return Outer.File == Inner.File &&
                                     Outer.Bytes.contains(Inner.Bytes.Begin);
                            }),
                Edits.end());
    Result.push_back(std::move(Step));
  }
  return Result;
}

std::vector<Finding> planRemovals(const ProjectState &Now,
                                  llvm::ArrayRef<MethodRef> Dead) {
  RemovalPlanner Planner(Now);
  Planner.addMethods(Dead);
  Planner.addDependents();
  Planner.settle();
  return Planner.steps();
}

} // namespace vtidy
