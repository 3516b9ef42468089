// vtidy-hidden-member; see docs/checks/hidden-member.md.

#include "edit/TokenEdits.h"
#include "program/Copies.h"
#include "program/Habits.h"
#include "program/HiddenFields.h"
#include "program/HiddenMethods.h"
#include "rules/Context.h"

namespace vtidy {

using llvm::StringRef;

constexpr Option IgnoredNames{
    "vtidy-hidden-member.IgnoredNames",
    "classof;ID;create;Create;New;instance;SetUpTestSuite;TearDownTestSuite;"
    "SetUpTestCase;TearDownTestCase"};

namespace {

/// In rising order of concern.
enum class Hiding : uint8_t {
  None,
  Overload,
  OtherKind,
  Static,
  Field,
  Signature,
};

struct Hidden {
  Hiding How = Hiding::None;
  const Inherited *From = nullptr;
  const Member *Is = nullptr;
  /// See InheritedMember.
  bool Narrowed = false;
};

} // namespace

/// Every class is expected to have its own of these.
static bool isPerClassOperator(StringRef Name) {
  if (!Name.consume_front("operator"))
    return false;
  return Name.ends_with("=") ||
         llvm::is_contained(
             {"<", ">", "<=>", " new", " new[]", " delete", " delete[]"}, Name);
}

static bool counts(const Inherited &From) {
  return From.Is == Inherited::Relation::Ordinary;
}

/// Whether a caller with the subclass in hand can no longer name the overload.
static bool isUnreachable(const SharedName &Names,
                          const InheritedMember &Base) {
  return Base.Decl.Function && Base.Visible && !Base.Restored &&
         !Base.Overridden && !Base.Private && !Base.Decl.isDeleted() &&
         llvm::none_of(Names.Own, [&](const OwnMember &Own) {
           return hasSameSignature(Own.Decl, Base.Decl);
         });
}

static Hiding classify(const SharedName &Names, const Member &Own,
                       const InheritedMember &Other) {
  const Member &Base = Other.Decl;
  if ((Other.Private && !Base.isVirtual()) || Base.isDeleted())
    return Hiding::None;
  bool Static = Own.Static || Base.Static;
  if (!Own.Function || !Base.Function) {
    if (Static)
      return Hiding::Static;
    return Own.Function || Base.Function ? Hiding::OtherKind : Hiding::Field;
  }
  if (hasSameSignature(Own, Base) && !Base.isVirtual())
    return Static ? Hiding::Static : Hiding::Signature;

  return isUnreachable(Names, Other) ? Hiding::Overload : Hiding::None;
}

/// It makes no difference which of two equal bodies runs.
static bool behavesAlike(const Member &A, const Member &B) {
  return hasSameSignature(A, B) && A.Function->Behaviour != Id::None &&
         A.Function->Behaviour == B.Function->Behaviour;
}

/// The worst thing that the member hides.
static Hidden findHidden(Program &P, const SharedName &Names,
                         const OwnMember &Declared) {
  const Member &Own = Declared.Decl;
  if (isPerClassOperator(Names.Name) || Declared.Overrides || Own.isDeleted() ||
      Declared.FromMacro || P.usage().has(Own.Pattern, Use::Kind::Forwards))
    return {};
  Hidden Worst;
  for (const Inherited &From : llvm::make_filter_range(Names.Bases, counts))
    for (const InheritedMember &Base : From.Members) {
      // As `std::ifstream` does for the `rdbuf()` of its base.
      if (Base.Narrowed && P.files().isSystem(Base.Decl.Loc.File))
        return {};
      Hiding How = classify(Names, Own, Base);
      if (How <= Worst.How)
        continue;
      if (behavesAlike(Own, Base.Decl))
        return {};
      Worst = {How, &From, &Base.Decl, Base.Narrowed};
    }
  return Worst;
}

static Fix restoreOverloads(const SharedName &Names) {
  if (!Names.Start || llvm::any_of(Names.Own, [](const OwnMember &Own) {
        return !Own.Decl.Function;
      }))
    return {};
  std::vector<const Inherited *> Bases;
  for (const Inherited &From : llvm::make_filter_range(Names.Bases, counts)) {
    if (llvm::none_of(From.Members,
                      [&](auto &Base) { return isUnreachable(Names, Base); }))
      continue;
    if (From.Qualifier.empty())
      return {};
    if (llvm::any_of(From.Members, std::mem_fn(&InheritedMember::Private)))
      return {.Caveat = "a using-declaration cannot name a private overload"};
    Bases.push_back(&From);
  }
  std::optional<Edit> Using = addUsing(Names, Bases);
  return Using ? Fix{{*Using}, "it can change overload resolution"} : Fix();
}

static const char *formatOf(Hiding How) {
  switch (How) {
  case Hiding::Signature:
    return "'{0}' hides non-virtual '{1}'; which one runs depends on the "
           "pointer's type";
  case Hiding::Field:
    return "'{0}' hides '{1}'; the object holds both, and the base's code uses "
           "its own";

  case Hiding::Static:
    return "'{0}' hides '{1}'; a static member is chosen by the class that is "
           "named, not by the object";
  case Hiding::Overload:
    return "'{0}' hides an overload, '{1}', from the subclass's callers";
  default:
    return "'{0}' hides '{1}', which is another kind of member";
  }
}

/// The root of the hierarchy that a hidden member comes from.
static Id rootOf(Program &P, const Hidden &Found) {
  return P.types().lineageOf(Found.From->Class).back();
}

namespace {

/// Hiding that is repeated so often that it is a design.
class Habits {
public:
  explicit Habits(Program &P) : P(P) {
    for (const Facts *Set : P.factSets())
      for (const SharedName &Names : Set->SharedNames)
        for (const OwnMember &Own : Names.Own)
          add(Names, Own.Decl, findHidden(P, Names, Own));
  }

  bool cover(const SharedName &Names, const Hidden &Found) {
    if (Found.How == Hiding::Field)
      return isHabit(HidersOfField[Found.Is->Pattern].size());
    return Found.How == Hiding::Signature &&
           (HidersBelow[rootOf(P, Found)].size() > Many ||
            isView(Names.Lineage.front(), Found.From->Class));
  }

  /// Whether hiding a method is common enough to explain this much evidence.
  bool explain(const Hidden &Found, HidingEffect::Kind Effect) {
    using enum HidingEffect::Kind;
    if (Effect == InUse && AllHidings.size() > Many)
      return true;
    return Effect != Bypassed &&
           !P.hierarchy().isPolymorphic(Found.From->Class) &&
           isHabit(PlainHidingsBelow[rootOf(P, Found)].size());
  }

private:
  static constexpr size_t Many = 12;

  void add(const SharedName &Names, const Member &Own, const Hidden &Found) {
    bool Instantiated = Own.Self != Own.Pattern;
    if (Found.How == Hiding::Field && !Instantiated)
      HidersOfField[Found.Is->Pattern].insert(Names.Lineage.front());
    if (Found.How != Hiding::Signature)
      return;
    Id Root = rootOf(P, Found);
    if (!P.hierarchy().isPolymorphic(Found.From->Class))
      PlainHidingsBelow[Root].insert(Own.Loc);
    if (P.files().isProject(Own.Loc.File))
      AllHidings.insert(Own.Loc);
    if (Instantiated)
      return;
    HidersBelow[Root].insert(Names.Lineage.front());
    MethodsHiddenBy[Names.Lineage.front()].insert(idOf(Names.Name));
  }

  /// Whether the subclass gives the base's objects another interface, and is no
  /// new kind of object to be used through the base.
  bool isView(Id Subclass, Id Base) {
    constexpr size_t FewMethods = 2;
    size_t Methods = MethodsHiddenBy[Subclass].size();
    return Methods > FewMethods &&
           (P.hierarchy().isPolymorphic(Base)
                ? Methods > Many || !findAddedPart(P, Subclass, Base)
                : isHabit(Methods) || P.isConstructed(Subclass));
  }

  Program &P;
  /// By a field, by the root of a hierarchy, and by a subclass.
  std::map<Id, std::set<Id>> HidersOfField, HidersBelow, MethodsHiddenBy;
  /// The methods that hide one of a base with no virtual method, by the root.
  std::map<Id, std::set<Location>> PlainHidingsBelow;
  std::set<Location> AllHidings;
};

} // namespace

static Finding describeHiding(Program &P, const SharedName &Names,
                              const Member &Own, const Hidden &Found,
                              Habits &Usual) {
  std::string Subject = Names.ClassName + "::" + Names.Name;
  std::string Base = Found.From->ClassName + "::" + Names.Name;
  Finding F{.Level = Found.How >= Hiding::Field && !Usual.cover(Names, Found)
                         ? Severity::Warning
                         : Severity::Remark,
            .Loc = Own.Loc,
            .Subject = Subject,
            .Message = llvm::formatv(formatOf(Found.How), Subject, Base),
            .Notes = {{Found.Is->Loc, "'" + Base + "' is declared here"}},
            .Repair = restoreOverloads(Names)};
  if (Found.How == Hiding::Field &&
      isSecondField(P,
                    {Own, *Found.Is, Names.Lineage.front(), Found.From->Class}))
    F.Level = Severity::Remark;
  if (Found.How != Hiding::Signature)
    return F;
  if (P.files().isProject(Found.Is->Loc.File) && !Own.Function->Template)
    F.Notes.back().Text += "; `vtidy refactor make-virtual` makes it virtual";
  HidingEffect Effect =
      findEffect(P, {Names, Own, *Found.Is, Found.From->Class, Found.Narrowed});
  if (Effect.Is <= HidingEffect::Kind::Meant || Usual.explain(Found, Effect.Is))
    F.Level = Severity::Remark;
  if (Effect.Is == HidingEffect::Kind::Harmless) {
    F.Message += ", though no such object is seen to get to the base's version";
    return F;
  }
  for (const Location &Each :
       llvm::ArrayRef(Effect.Calls).take_front(MostExamples))
    F.Notes.push_back({Each, "this call runs '" + Base + "', even on a '" +
                                 Names.ClassName + "'"});
  if (Effect.Calls.size() > MostExamples)
    F.Notes.back().Text +=
        "; so may " + count(Effect.Calls.size() - MostExamples, "other call");
  return F;
}

static std::string describeDifference(const MissedOverride &Miss) {
  using enum MissedOverride::Difference;
  switch (Miss.How) {
  case Qualifiers:
    return "its qualifiers differ";
  case OneParameter:
    return llvm::formatv("parameter {0} has another type", Miss.Parameter);
  case Parameters:
    return "its parameters differ";
  case Arity:
    return "it has another number of parameters";
  case Name:
    break;
  }
  return "its name is spelled differently";
}

static Finding describeMiss(Program &P, const MissedOverride &Miss) {
  std::string Subject = Miss.Own.ClassName + "::" + Miss.Own.Name,
              Base = Miss.Base.ClassName + "::" + Miss.Base.Name;
  Finding F{.Level = Severity::Warning,
            .Loc = Miss.Own.Loc,
            .Subject = Subject,
            .Message = llvm::formatv("'{0}' almost overrides virtual '{1}', "
                                     "but {2}; virtual calls will not reach it",
                                     Subject, Base, describeDifference(Miss)),
            .Notes = {{Miss.Base.Loc, "'" + Base + "' is declared here"}}};
  if (Miss.SeemsMeant) {
    F.Level = Severity::Remark;
    F.Message += ", though it may be meant as an overload";
    return F;
  }
  std::vector<const Use *> Calls =
      findCallsThroughBases(P, Miss.Base.Self, Miss.Own.Class);
  keepOnePerPlace(Calls);
  addExamples(Calls,
              "this call runs '" + Base + "', even on a '" +
                  Miss.Own.ClassName + "'",
              F);
  return F;
}

static void checkName(Context &C, const SharedName &Names, Habits &Usual) {
  std::vector<std::pair<const Member *, Hidden>> Found;
  auto IsTwin = [](const Member &A, const Member &B) {
    return A.Function && B.Function &&
           A.Function->Parameters == B.Function->Parameters;
  };
  const MissedOverrides &Missed = C.P.missedOverrides();
  for (const OwnMember &Each : Names.Own) {
    const Member &Own = Each.Decl;
    // A const and non-const pair is one finding.
    const auto *FirstMiss =
        llvm::find_if(llvm::ArrayRef(Names.Own), [&](const OwnMember &Other) {
          return IsTwin(Own, Other.Decl) && Missed.contains(Other.Decl.Loc);
        });
    if (FirstMiss == &Each) {
      Finding F = describeMiss(C.P, Missed.at(Own.Loc));
      F.Repair = restoreOverloads(Names);
      C.report(std::move(F));
    }
    if (FirstMiss != llvm::ArrayRef(Names.Own).end())
      continue;
    Hidden Worst = findHidden(C.P, Names, Each);
    if (Worst.How == Hiding::None)
      continue;
    auto Pair = llvm::find_if(
        Found, [&](const auto &Other) { return IsTwin(Own, *Other.first); });
    if (Pair == Found.end())
      Found.emplace_back(&Own, Worst);
    else if (Worst.How > Pair->second.How)
      *Pair = {&Own, Worst};
  }
  for (const auto &[Own, Worst] : Found)
    C.report(describeHiding(C.P, Names, *Own, Worst, Usual));
}

static void runHiddenMember(Context &C) {
  auto IsWanted = [&](const Location &Loc, StringRef Name) {
    const Settings *Here = C.at(Loc);
    return Here && !llvm::is_contained(Here->list(IgnoredNames), Name);
  };
  Habits Usual(C.P);
  for (const Facts *Set : C.P.factSets())
    for (const SharedName &Names : Set->SharedNames)
      if (!Names.Own.empty() && !Names.Lineage.empty() &&
          IsWanted(Names.Own.front().Decl.Loc, Names.Name))
        checkName(C, Names, Usual);
  for (const auto &[Loc, Miss] : C.P.missedOverrides())
    if (Miss.How == MissedOverride::Difference::Name &&
        IsWanted(Loc, Miss.Own.Name))
      C.report(describeMiss(C.P, Miss));
}

const Rule check::HiddenMember{
    .Name = "vtidy-hidden-member",
    .Summary = "a member that hides a base's, and does not override it",
    .Run = runHiddenMember,
    .Worst = Severity::Warning,
    .Options = IgnoredNames};

} // namespace vtidy
