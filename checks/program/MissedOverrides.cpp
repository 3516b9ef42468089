#include "program/MissedOverrides.h"
#include "program/Habits.h"
#include "program/Program.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;
using Difference = MissedOverride::Difference;

static bool isCalled(Program &P, Id Method) {
  return P.usage().isUsed(Method) || P.bodies().isNamed(Method);
}

/// The positions at which two lists of one length differ.
static llvm::SmallVector<size_t> differences(llvm::ArrayRef<Id> A,
                                             llvm::ArrayRef<Id> B) {
  llvm::SmallVector<size_t> Positions;
  for (auto [Position, Left, Right] : llvm::enumerate(A, B))
    if (Left != Right)
      Positions.push_back(Position);
  return Positions;
}

static std::optional<MissedOverride>
compareNamesakes(Program &P, const Member &Own, const InheritedMember &Base) {
  const MemberFunction &Ours = *Own.Function, &Theirs = *Base.Decl.Function;
  bool StandsAlone =
      Ours.Virtual && P.hierarchy().overridersOf(Own.Pattern).empty();
  if (Ours.Parameters.size() != Theirs.Parameters.size())
    return StandsAlone ? std::optional(MissedOverride{Difference::Arity})
                       : std::nullopt;
  auto Positions = differences(Ours.Parameters, Theirs.Parameters);
  if (Positions.empty())
    return MissedOverride{Difference::Qualifiers};
  if (Positions.size() > 1 || Ours.Qualifiers != Theirs.Qualifiers ||
      Ours.Template)
    return StandsAlone ? std::optional(MissedOverride{Difference::Parameters})
                       : std::nullopt;
  size_t At = Positions.front();
  bool IsAddedOverload = Base.Restored && !Ours.Virtual &&
                         At < Ours.ParameterKinds.size() &&
                         At < Theirs.ParameterKinds.size() &&
                         Ours.ParameterKinds[At] != Theirs.ParameterKinds[At] &&
                         isCalled(P, Own.Self);
  if (IsAddedOverload)
    return std::nullopt;
  return MissedOverride{.How = Difference::OneParameter, .Parameter = At + 1};
}

/// The uses of a method, and of each that it overrides.
static std::vector<const Use *> findUsesAbove(Program &P, Id Method,
                                              Use::Kind How) {
  std::vector<const Use *> Uses = P.usage().of(Method, How);
  if (MethodRef M = P.hierarchy().findMethod(Method))
    for (Id Above : P.hierarchy().overriddenBy(*M.Is))
      llvm::append_range(Uses, P.usage().of(Above, How));
  return Uses;
}

std::vector<const Use *> findCallsThroughBases(Program &P, Id Method,
                                               Id Subclass) {
  std::vector<const Use *> Calls =
      findUsesAbove(P, Method, Use::Kind::VirtualCall);
  llvm::erase_if(Calls, [&](const Use *Call) {
    return Call->Other == Subclass ||
           !P.hierarchy().isOrDerivesFrom(Subclass, Call->Other);
  });
  return Calls;
}

/// Whether a method with other parameters is likely an overload.
static bool seemsMeant(Program &P, const SharedName &Names, const Member &Own,
                       const Member &Base) {
  const MemberFunction &Ours = *Own.Function, &Theirs = *Base.Function;
  if (Ours.Parameters == Theirs.Parameters)
    return false;
  bool TakesMore = Ours.Parameters.size() > Theirs.Parameters.size(),
       TakesFewer =
           Ours.Parameters.size() + Theirs.Defaults < Theirs.Parameters.size(),
       BuildsOn = P.bodies().calls(Own.Self, Base.Self);
  MethodRef Virtual = P.hierarchy().findMethod(Own.Self);
  if (Virtual && Virtual.Is->Pure && (TakesMore || TakesFewer))
    return true;
  if (BuildsOn && TakesMore)
    return true;
  // It supplies or converts an argument, and no virtual call goes past it.
  if (BuildsOn && Ours.ParameterKinds != Theirs.ParameterKinds &&
      P.scope().WholeProgram &&
      findUsesAbove(P, Base.Self, Use::Kind::AddressTaken).empty() &&
      findCallsThroughBases(P, Base.Self, Names.Lineage.front()).empty())
    return true;
  // An override that has drifted loses its callers.
  return isCalled(P, Own.Self) &&
         (llvm::any_of(Names.Own, std::mem_fn(&OwnMember::Overrides)) ||
          TakesMore || TakesFewer || BuildsOn);
}

/// Of a base's overloads, the nearest is the one that the method was meant for.
static auto distanceOf(const MissedOverride &Miss) {
  return std::tuple(Miss.How, !Miss.SeemsMeant,
                    -static_cast<int64_t>(Miss.Agreeing));
}

/// Of a template's instantiations, the one that shows a fault is reported.
static auto rankOf(const MissedOverride &Miss) {
  return std::tuple(Miss.SeemsMeant, Miss.How, Miss.Own.ClassName);
}

/// The methods that stand beside `using Base::name`, by the root of their
/// hierarchy and that name.
using BesideUsing = std::map<std::pair<Id, StringRef>, std::set<Location>>;

static void addNamesakes(Program &P, const SharedName &Names,
                         MissedOverrides &Found, BesideUsing &Restoring) {
  for (const OwnMember &Each : Names.Own) {
    const Member &Own = Each.Decl;
    if (!Own.Function || Own.Static || Own.isDeleted() || Each.Overrides ||
        Each.FromMacro || Names.Name == "operator=" ||
        P.usage().has(Own.Pattern, Use::Kind::Forwards))
      continue;
    std::optional<MissedOverride> Nearest;
    for (const Inherited &From : Names.Bases)
      for (const InheritedMember &Base : From.Members) {
        if (From.Is != Inherited::Relation::Ordinary ||
            !Base.Decl.isVirtual() || Base.Overridden || Base.Decl.isDeleted())
          continue;
        std::optional<MissedOverride> Miss = compareNamesakes(P, Own, Base);
        if (!Miss)
          continue;
        Miss->Own = {Own.Self,        Own.Pattern, Names.Lineage.front(),
                     Names.ClassName, Names.Name,  Own.Loc};
        Miss->Base = {Base.Decl.Self, Base.Decl.Pattern, From.Class,
                      From.ClassName, Names.Name,        Base.Decl.Loc};
        Miss->SeemsMeant = seemsMeant(P, Names, Own, Base.Decl);
        const auto &Ours = Own.Function->Parameters;
        Miss->Agreeing =
            std::ranges::mismatch(Ours, Base.Decl.Function->Parameters).in1 -
            Ours.begin();
        if (Base.Restored)
          Restoring[{P.types().lineageOf(From.Class).back(), Names.Name}]
              .insert(Own.Loc);
        if (!Nearest || distanceOf(*Miss) < distanceOf(*Nearest))
          Nearest = std::move(Miss);
      }
    if (!Nearest)
      continue;
    if (auto [Old, New] = Found.try_emplace(Own.Loc, *Nearest);
        rankOf(*Nearest) < rankOf(Old->second))
      Old->second = *Nearest;
  }
}

/// `getX` and `getY`, `getName` and `setName`, or `read8` and `read16` are
/// different things.
static bool isDeliberatePair(StringRef Whole, size_t At, StringRef Ours,
                             StringRef Theirs) {
  if (llvm::any_of(Ours, llvm::isDigit) || llvm::any_of(Theirs, llvm::isDigit))
    return true;
  auto StartsWord = [&](size_t Index) {
    return Index == 0 || Index >= Whole.size() || llvm::isUpper(Whole[Index]) ||
           !llvm::isLower(Whole[Index - 1]) || Whole[Index] == '_';
  };
  bool IsWholeWord = StartsWord(At) &&
                     (At + 1 >= Whole.size() || !llvm::isLower(Whole[At + 1]));
  StringRef Rest = Whole.substr(At + 1);
  return IsWholeWord ||
         (Rest.starts_with("et") &&
          llvm::is_contained({"gs", "sg"}, (Ours + Theirs).str()));
}

static bool isMisspelling(StringRef OwnName, StringRef BaseName) {
  std::string Own = OwnName.lower(), Base = BaseName.lower();
  if (Own == Base)
    return true;
  // Leaves the part in which they differ.
  size_t Common = std::ranges::mismatch(Own, Base).in1 - Own.begin();
  StringRef Ours = StringRef(Own).drop_front(Common),
            Theirs = StringRef(Base).drop_front(Common);
  while (!Ours.empty() && !Theirs.empty() && Ours.back() == Theirs.back())
    std::tie(Ours, Theirs) = std::pair(Ours.drop_back(), Theirs.drop_back());
  bool Swapped = Ours.size() == 2 && Theirs.size() == 2 &&
                 Ours[0] == Theirs[1] && Ours[1] == Theirs[0];
  return (Swapped || (Ours.size() <= 1 && Theirs.size() <= 1)) &&
         !isDeliberatePair(Own.size() >= Base.size() ? OwnName : BaseName,
                           Common, Ours, Theirs);
}

MissedOverrides findMissedOverrides(Program &P) {
  MissedOverrides Found;
  BesideUsing Restoring;
  llvm::DenseSet<Id> Called;
  std::vector<const SimilarName *> Misspelt;
  for (const Facts *Set : P.factSets()) {
    for (const SharedName &Names : Set->SharedNames)
      addNamesakes(P, Names, Found, Restoring);
    for (const SimilarName &Each : Set->SimilarNames)
      if (!isMisspelling(Each.Own.Name, Each.Base.Name))
        continue;
      else if (isCalled(P, Each.Own.Self) ||
               P.openness().uncompiled().mayName(wordOf(Each.Own.Name)))
        Called.insert(Each.Own.Pattern);
      else
        Misspelt.push_back(&Each);
  }
  for (const std::set<Location> &Places : llvm::make_second_range(Restoring))
    for (const Location &Each : Places)
      Found.at(Each).SeemsMeant |= isHabit(Places.size());
  llvm::sort(Misspelt, [](const SimilarName *A, const SimilarName *B) {
    return std::tie(A->Own.ClassName, A->Base.Loc) <
           std::tie(B->Own.ClassName, B->Base.Loc);
  });
  for (const SimilarName *Each : Misspelt)
    if (!Called.contains(Each->Own.Pattern) &&
        (P.scope().WholeProgram || P.files().isSource(Each->Own.Loc.File)) &&
        P.hierarchy().overridersOf(Each->Own.Pattern).empty())
      Found.try_emplace(Each->Own.Loc, MissedOverride{Difference::Name,
                                                      Each->Own, Each->Base});
  return Found;
}

} // namespace vtidy
