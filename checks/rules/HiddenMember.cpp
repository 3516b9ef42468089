// vtidy-hidden-member; see docs/checks/hidden-member.md.

#include "edit/TokenEdits.h"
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
  NearMiss,
  Field,
  Signature,
};

struct Hidden {
  Hiding How = Hiding::None;
  const Inherited *From = nullptr;
  const Member *Is = nullptr;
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
  return !From.PrivateInheritance && !From.Crtp && !From.Allocator;
}

static bool hasSameSignature(const Member &A, const Member &B) {
  return A.Function && B.Function &&
         A.Function->Template == B.Function->Template &&
         A.Function->Parameters == B.Function->Parameters &&
         (A.Function->Qualifiers == B.Function->Qualifiers || A.Static ||
          B.Static);
}

static bool isNearMiss(const MemberFunction &Own, const MemberFunction &Base) {
  if (Own.Parameters.size() != Base.Parameters.size())
    return false;
  auto Differences =
      llvm::count_if(llvm::zip(Own.Parameters, Base.Parameters), [](auto Pair) {
        return std::get<0>(Pair) != std::get<1>(Pair);
      });
  return Differences == 0 ||
         (Differences == 1 && Own.Qualifiers == Base.Qualifiers &&
          !Own.Template);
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
  if (Base.isVirtual() && !Other.Overridden && !Own.Static &&
      isNearMiss(*Own.Function, *Base.Function))
    return Hiding::NearMiss;
  return isUnreachable(Names, Other) ? Hiding::Overload : Hiding::None;
}

/// It makes no difference which of two equal bodies runs.
static bool behavesAlike(const Member &A, const Member &B) {
  return hasSameSignature(A, B) && A.Function->Behaviour != Id::None &&
         A.Function->Behaviour == B.Function->Behaviour;
}

static Hidden findWorst(const SharedName &Names, const Member &Own,
                        bool Ignored) {
  Hidden Worst;
  for (const Inherited &From : llvm::make_filter_range(Names.Bases, counts))
    for (const InheritedMember &Base : From.Members) {
      if (Ignored && (Own.Static || Base.Decl.Static))
        continue;
      Hiding How = classify(Names, Own, Base);
      if (How <= Worst.How)
        continue;
      if (behavesAlike(Own, Base.Decl))
        return {};
      Worst = {How, &From, &Base.Decl};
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
  case Hiding::NearMiss:
    return "'{0}' almost overrides virtual '{1}', but its signature differs; "
           "virtual calls will not reach it";
  case Hiding::Static:
    return "'{0}' hides '{1}'; a static member is chosen by the class that is "
           "named, not by the object";
  case Hiding::Overload:
    return "'{0}' hides an overload, '{1}', from the subclass's callers";
  default:
    return "'{0}' hides '{1}', which is another kind of member";
  }
}

static Finding describe(Program &P, const SharedName &Names, const Member &Own,
                        const Hidden &Found) {
  std::string Subject = Names.ClassName + "::" + Names.Name;
  std::string Base = Found.From->ClassName + "::" + Names.Name;
  Finding F{.Level = Found.How >= Hiding::NearMiss ? Severity::Warning
                                                   : Severity::Remark,
            .Loc = Own.Loc,
            .Subject = Subject,
            .Message = llvm::formatv(formatOf(Found.How), Subject, Base),
            .Notes = {{Found.Is->Loc, "'" + Base + "' is declared here"}},
            .Repair = restoreOverloads(Names)};
  if (F.Level == Severity::Remark)
    return F;
  std::vector<const Use *> Calls = P.usage().of(
      Found.Is->Self, Found.Is->isVirtual() ? Use::Kind::VirtualCall
                                            : Use::Kind::StaticallyBoundCall);
  // Only an object that is known by one of the bases can be the subclass.
  llvm::erase_if(Calls, [&](const Use *Call) {
    return !llvm::is_contained(llvm::drop_begin(Names.Lineage), Call->Other);
  });
  keepOnePerPlace(Calls);
  addExamples(
      Calls,
      "this call runs '" + Base + "', even on a '" + Names.ClassName + "'", F);
  return F;
}

static void checkName(Context &C, const SharedName &Names,
                      const Settings &Here) {
  bool Ignored = llvm::is_contained(Here.list(IgnoredNames), Names.Name);
  std::vector<std::pair<const Member *, Hidden>> Found;
  for (const OwnMember &Each : Names.Own) {
    const Member &Own = Each.Decl;
    if (Each.Overrides || Own.isDeleted() || Each.FromMacro ||
        C.P.usage().has(Own.Pattern, Use::Kind::Forwards))
      continue;
    Hidden Worst = findWorst(Names, Own, Ignored);
    if (Worst.How == Hiding::None)
      continue;
    // A const and non-const pair is one finding.
    auto Pair = llvm::find_if(Found, [&](const auto &Other) {
      return Own.Function && Other.first->Function &&
             Other.first->Function->Parameters == Own.Function->Parameters;
    });
    if (Pair == Found.end())
      Found.emplace_back(&Own, Worst);
    else if (Worst.How > Pair->second.How)
      *Pair = {&Own, Worst};
  }
  for (const auto &[Own, Worst] : Found)
    C.report(describe(C.P, Names, *Own, Worst));
}

static void runHiddenMember(Context &C) {
  for (const Facts *Set : C.P.factSets())
    for (const SharedName &Names : Set->SharedNames)
      if (!Names.Own.empty() && !Names.Lineage.empty() &&
          !isPerClassOperator(Names.Name))
        if (const Settings *Here = C.at(Names.Own.front().Decl.Loc))
          checkName(C, Names, *Here);
}

const Rule check::HiddenMember{
    .Name = "vtidy-hidden-member",
    .Summary = "a member that hides a base's, and does not override it",
    .Run = runHiddenMember,
    .Worst = Severity::Warning,
    .Options = IgnoredNames};

} // namespace vtidy
