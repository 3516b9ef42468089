#include "edit/MakeVirtual.h"
#include "edit/AddOverride.h"
#include "edit/TokenEdits.h"
#include "llvm/ADT/MapVector.h"

namespace vtidy {

/// Each method that hides `M`, with the classes in which it does.
using Hiders =
    llvm::MapVector<const MethodSignature *, llvm::SmallDenseSet<Id>>;

static Hiders findHiders(Program &P, const MethodSignature &M) {
  std::vector<std::pair<const MethodSignature *, Id>> Found;
  for (const Facts *Set : P.factSets())
    for (const SharedName &Names : Set->SharedNames)
      for (const Inherited &From : Names.Bases)
        for (const InheritedMember &Base : From.Members)
          for (const OwnMember &Own : Names.Own)
            if (Base.Decl.Pattern == M.Self && Own.Decl.Pattern != M.Self &&
                hasSameSignature(Own.Decl, Base.Decl))
              if (const MethodSignature *Hider =
                      P.declarations().findSignature(Own.Decl.Pattern))
                Found.emplace_back(Hider, Names.Lineage.front());
  llvm::sort(Found, [](const auto &A, const auto &B) {
    return A.first->Loc < B.first->Loc;
  });
  Hiders Result;
  for (auto [Hider, Class] : Found)
    Result[Hider].insert(Class);
  return Result;
}

std::string fullName(const Program &P, const MethodSignature &M) {
  return P.hierarchy().findClass(M.Class)->Name + "::" + M.Name;
}

static MaybeGap showCanBeVirtual(Program &P, const MethodSignature &M) {
  static constexpr const char *Reasons[] = {
      nullptr,        "is static",          "is a template",
      "is constexpr", "deduces its result", "is deleted"};
  static_assert(std::size(Reasons) == size_t(MethodSignature::Kind::Last));
  if (M.Is == MethodSignature::Kind::Ordinary)
    return std::nullopt;
  return gap(placeOf(P, M.Loc), "'{0}' {1}", fullName(P, M),
             Reasons[size_t(M.Is)]);
}

static MaybeGap showFits(Program &P, const MethodSignature &M,
                         const MethodSignature &Hider) {
  if (MaybeGap Found = showCanBeVirtual(P, Hider))
    return Found;
  Place At = placeOf(P, Hider.Loc);
  if (M.Result != Hider.Result && M.Result != Id::None &&
      Hider.Result != Id::None &&
      (M.ResultClass == Id::None ||
       !P.hierarchy().isOrDerivesFrom(Hider.ResultClass, M.ResultClass)))
    return gap(At, "the return type of '{0}' does not fit", fullName(P, Hider));
  if (M.NoThrow && !Hider.NoThrow)
    return gap(At, "the exception specification of '{0}' does not fit",
               fullName(P, Hider));
  for (auto [Base, Own] : llvm::zip(M.Defaults, Hider.Defaults))
    if (Base != Own && Base != Id::None && Own != Id::None)
      return gap(At, "'{0}' has another default argument", fullName(P, Hider));
  return std::nullopt;
}

static MaybeGap showNoUnseenHider(Program &P, const SourceClass &Owner,
                                  const MethodSignature &M) {
  Uncompiled &Text = P.openness().uncompiled();
  if (Place At = M.isDestructor() ? Place()
                                  : Text.mayOverride(Owner, {.Name = M.Name}))
    return gap(At, "code that was not compiled may hide '{0}'", fullName(P, M));
  return std::nullopt;
}

/// The first virtual method moves each field of the class and its subclasses.
static MaybeGap showFreeLayout(Program &P, const SourceClass &Owner) {
  const std::string &Name = Owner.written().Name;
  if (OpenReason Open = P.openness().ofMethods(Owner))
    return gap(placeOf(P, Owner.written().Loc),
               "'{0}' has no vtable yet, and outside code may rely on its "
               "layout, as it is {1}",
               Name, Open.explain());
  for (const SourceClass *Each : descendantsOf(Owner))
    if (MaybeGap Found = showVtablePointerUnseen(P, *Each))
      return Found;
  ClassSet Ancestors = ancestorsOf(Owner);
  for (const SourceClass *Above : llvm::drop_begin(Ancestors))
    if (Place At = findClassUse(P, *Above, Use::Kind::Deleted))
      return gap(At,
                 "an object is deleted as a '{0}', which would no longer "
                 "start where a '{1}' does",
                 Above->written().Name, Name);
  return std::nullopt;
}

static MaybeGap showNoDelete(Program &P, const SourceClass &Owner) {
  for (const SourceClass *Each : descendantsOf(Owner))
    if (!Each->any(&Class::Polymorphic) && !Each->written().Final)
      if (Place At = findClassUse(P, *Each, Use::Kind::Deleted))
        return gap(At,
                   "compilers would warn that a '{0}' is deleted without a "
                   "virtual destructor",
                   Each->written().Name);
  return std::nullopt;
}

/// `override` goes on the hiders in one class, and then has to go on its other
/// overriders too. Where that cannot be done, none gets it.
static std::vector<Edit> markClass(Program &P, Safety &Judge, Speller &Spell,
                                   const SourceClass &Owner,
                                   const Hiders &All) {
  const Hierarchy &H = P.hierarchy();
  bool FirstMark = llvm::none_of(Owner.written().Methods,
                                 std::mem_fn(&Method::SaysOverride));
  std::vector<Edit> Edits;
  llvm::SmallDenseSet<Id> Marked;
  bool AnyHider = false;
  for (const MethodSignature *M : P.declarations().methodsOf(Owner.Self)) {
    Fix Mark;
    if (const auto *Hider = All.find(M); Hider != All.end()) {
      if (!Hider->second.contains(Owner.Self) &&
          llvm::any_of(Owner.Records, [&](const Class *Record) {
            return !Record->isDependent() &&
                   !Hider->second.contains(Record->Self);
          }))
        return {};
      Mark = Spell.spellOverride(Owner, *M, isMarked(H, *M));
      if (!Mark.Caveat.empty())
        return {};
      AnyHider = true;
    } else if (FirstMark && overrides(H, *M) && !isMarked(H, *M)) {
      Mark = Judge.assess(AddOverride{M});
    }
    if (Mark.isSafe()) {
      Marked.insert(M->Self);
      llvm::append_range(Edits, Mark.Edits);
    }
  }
  return !AnyHider || findLeftUnmarked(P, Owner, Marked) ? std::vector<Edit>()
                                                         : Edits;
}

Fix Safety::assess(const MakeVirtual &Proposed) {
  const MethodSignature &M = *Proposed.Method;
  const Hierarchy &H = P.hierarchy();
  const SourceClass &Owner = *H.sourceClassOf(M.Class);
  Hiders All = findHiders(P, M);
  MaybeGap Misfit = showCanBeVirtual(P, M);
  for (const MethodSignature *Hider : llvm::make_first_range(All))
    if (!Misfit)
      Misfit = showFits(P, M, *Hider);
  if (Misfit)
    return {.Caveat = Misfit->explain()};
  if (!M.Start || Owner.HasTwin || !P.declarations().isSpelledAlike(M.Self))
    return {.Caveat = "its declaration comes from a macro, or serves other "
                      "code too"};

  Fix Result{.Edits = {addVirtual({M.Loc.File, *M.Start})},
             .Redispatches = {M.Name}};
  withhold(Result, Condition::Read, showAllRead(P, {.Owner = &Owner}));
  withhold(Result, Condition::Mentions, showNoUnseenHider(P, Owner, M));
  for (const SourceClass *Each : descendantsOf(Owner)) {
    withhold(Result, Condition::OneText, showOneText(P, {.Owner = Each}));
    // Its `override` would not compile where the base's method is missing.
    if (Each != &Owner && P.files().isProject(Each->written().Loc.File) &&
        !isConditional(P, M.Loc, Owner.written().Loc.Offset) &&
        findFixedAncestors(P, *Each).contains(&Owner))
      llvm::append_range(Result.Edits, markClass(P, *this, Spell, *Each, All));
  }
  withhold(Result, Condition::Observers,
           Owner.any(&Class::Polymorphic) ? showSlotsUnseen(P, Owner, true)
                                          : showFreeLayout(P, Owner));
  if (!M.isDestructor())
    withhold(Result, Condition::Warnings, showNoDelete(P, Owner));
  return Result;
}

/// The first call in a function that leads to a virtual call of a wanted
/// method, on its own object.
static const ObjectCall *findCallOf(Program &P, CallSearch &Search,
                                    const Function &From,
                                    llvm::function_ref<bool(Id)> IsWanted) {
  for (const ObjectCall &First : P.objectFlow().followThis(From).Calls) {
    bool Found = false;
    Search.follow(First, From.Class, [&](CallChain Chain) {
      Found |=
          Chain.back()->isVirtualOnObject() && IsWanted(Chain.back()->Callee);
      return Found ? Next::Stop : Next::Enter;
    });
    if (Found)
      return &First;
  }
  return nullptr;
}

static MaybeGap showSoundCalls(Program &P, const MethodSignature &Made) {
  const Hierarchy &H = P.hierarchy();
  CallSearch Search(P.objectFlow());
  auto IsMade = [&](Id Callee) {
    MethodRef M = H.findMethod(Callee);
    return M && M.Is->Pattern == Made.Self;
  };
  auto OverridesMade = [&](Id Callee) {
    MethodRef M = H.findMethod(Callee);
    return M && llvm::any_of(H.overriddenBy(*M.Is), IsMade);
  };
  for (const SourceClass *Each : descendantsOf(*H.sourceClassOf(Made.Class)))
    for (const Class *Record : Each->Records) {
      for (const Function *Structor : P.bodies().structorsOf(Record->Self))
        if (const ObjectCall *Call =
                findCallOf(P, Search, *Structor, [&](Id Callee) {
                  return IsMade(Callee) ||
                         (OverridesMade(Callee) &&
                          H.otherOverrider(Record->Self, Callee));
                }))
          return gap(placeOf(P, Call->Loc),
                     "a {0} of '{1}' reaches the method, where no override "
                     "would run",
                     Structor->isConstructor() ? "constructor" : "destructor",
                     Record->Name);
      for (const Method &M : Record->Methods)
        if (!M.Destructor && OverridesMade(M.Self))
          for (const Function *Body : P.bodies().of(M.Self))
            if (const ObjectCall *Call = findCallOf(P, Search, *Body, IsMade))
              return gap(placeOf(P, Call->Loc),
                         "'{0}::{1}' reaches the base's version, and would "
                         "then call itself",
                         Record->Name, M.Name);
    }
  return std::nullopt;
}

/// A vtable names each of its methods, and may get a key function.
static MaybeGap showNewImports(Program &Before, Program &After,
                               const MethodSignature &Made) {
  Binaries &Built = After.binaries();
  for (uint32_t Unit : Built.readersOf(Made.Loc.File))
    for (Id Symbol : Built.importsOf(Unit))
      if (std::string Lack = Before.binaries().imports(Unit, Symbol)
                                 ? ""
                                 : Built.findGapInLink(Unit, Symbol);
          !Lack.empty())
        return gap({Built.unit(Unit).File},
                   "a vtable would need a symbol that {0}", Lack);
  return std::nullopt;
}

MaybeGap reviewMadeVirtual(Program &Before, Program &After,
                           const MethodSignature &Made) {
  MaybeGap Found = showSoundCalls(After, Made);
  return Found ? Found : showNewImports(Before, After, Made);
}

} // namespace vtidy
