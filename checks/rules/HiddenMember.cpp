// vtidy-hidden-member; see docs/checks/hidden-member.md.

#include "rules/Context.h"

namespace vtidy {

using llvm::StringRef;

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
  return A.Function && B.Function && A.Template == B.Template &&
         A.Parameters == B.Parameters &&
         (A.Qualifiers == B.Qualifiers || A.Static || B.Static);
}

static bool isNearMiss(const Member &Own, const Member &Base) {
  if (!Base.Virtual || Base.Override || Own.Static ||
      Own.Parameters.size() != Base.Parameters.size())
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
static bool isUnreachable(const SharedName &Names, const Member &Base) {
  return Base.Function && Base.Visible && !Base.Restored && !Base.Override &&
         !Base.Private && !Base.Deleted &&
         llvm::none_of(Names.Own, [&](const Member &Own) {
           return hasSameSignature(Own, Base);
         });
}

static Hiding classify(const SharedName &Names, const Member &Own,
                       const Member &Base) {
  if ((Base.Private && !Base.Virtual) || Base.Deleted)
    return Hiding::None;
  bool Static = Own.Static || Base.Static;
  if (!Own.Function || !Base.Function) {
    if (Static)
      return Hiding::Static;
    return Own.Function == Base.Function ? Hiding::Field : Hiding::OtherKind;
  }
  if (hasSameSignature(Own, Base) && !Base.Virtual)
    return Static ? Hiding::Static : Hiding::Signature;
  if (isNearMiss(Own, Base))
    return Hiding::NearMiss;
  return isUnreachable(Names, Base) ? Hiding::Overload : Hiding::None;
}

static Hidden findWorst(const SharedName &Names, const Member &Own,
                        bool Ignored) {
  Hidden Worst;
  for (const Inherited &From : llvm::make_filter_range(Names.Bases, counts))
    for (const Member &Base : From.Members) {
      if (Ignored && (Own.Static || Base.Static))
        continue;
      Hiding How = classify(Names, Own, Base);
      // It makes no difference which of two equal bodies runs.
      if (How > Worst.How && hasSameSignature(Own, Base) &&
          Own.Behaviour != Id::None && Own.Behaviour == Base.Behaviour)
        return {};
      if (How > Worst.How)
        Worst = {How, &From, &Base};
    }
  return Worst;
}

static Fix addUsing(const SharedName &Names) {
  std::optional<Edit> All;
  for (const Inherited &From : llvm::make_filter_range(Names.Bases, counts)) {
    if (llvm::none_of(From.Members,
                      [&](auto &Base) { return isUnreachable(Names, Base); }))
      continue;
    if (!From.AddUsing ||
        !llvm::all_of(Names.Own, std::mem_fn(&Member::Function)))
      return {};
    if (llvm::any_of(From.Members, std::mem_fn(&Member::Private)))
      return {.Caveat = "a using-declaration cannot name a private overload"};
    if (All)
      All->Text += From.AddUsing->Text;
    else
      All = From.AddUsing;
  }
  return All ? Fix{{*All}, "it can change overload resolution"} : Fix();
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
            .Repair = addUsing(Names)};
  if (F.Level == Severity::Remark)
    return F;
  std::vector<const Use *> Calls = P.usage().of(
      Found.Is->Self, Found.Is->Virtual ? Use::Kind::VirtualCall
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
  bool Ignored =
      llvm::is_contained(Here.list(option::IgnoredNames), Names.Name);
  std::vector<std::pair<const Member *, Hidden>> Found;
  for (const Member &Own : Names.Own) {
    if (Own.Override || Own.Deleted || Own.FromMacro ||
        C.P.usage().has(Own.Pattern, Use::Kind::Forwards))
      continue;
    Hidden Worst = findWorst(Names, Own, Ignored);
    if (Worst.How == Hiding::None)
      continue;
    // A const and non-const pair is one finding.
    auto Pair = llvm::find_if(Found, [&](const auto &Other) {
      return Other.first->Parameters == Own.Parameters;
    });
    if (Pair == Found.end())
      Found.emplace_back(&Own, Worst);
    else if (Worst.How > Pair->second.How)
      *Pair = {&Own, Worst};
  }
  for (const auto &[Own, Worst] : Found)
    C.report(describe(C.P, Names, *Own, Worst));
}

void checkHiddenMember(Context &C) {
  for (const Facts *Set : C.P.factSets())
    for (const SharedName &Names : Set->SharedNames)
      if (!Names.Own.empty() && !Names.Lineage.empty() &&
          !isPerClassOperator(Names.Name))
        if (const Settings *Here = C.at(Names.Own.front().Loc))
          checkName(C, Names, *Here);
}

} // namespace vtidy
