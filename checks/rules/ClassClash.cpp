// vtidy-class-clash; see docs/checks/class-clash.md.

#include "rules/Context.h"

namespace vtidy {

namespace {

/// One definition of a name, and the units that see it.
struct SeenDefinition {
  const ClassDefinition *Is;
  std::vector<uint32_t> Units;
};

} // namespace

/// One text may well differ in its bodies, as `assert` makes it; then only its
/// virtual methods count.
static bool differ(const ClassDefinition &A, const ClassDefinition &B) {
  return A.Loc == B.Loc ? A.Virtuals != B.Virtuals : A.Text != B.Text;
}

/// The definitions of each name that has several.
static std::map<Id, std::vector<SeenDefinition>>
findNamesakes(const Program &P) {
  llvm::DenseMap<Id, const ClassDefinition *> First;
  std::map<Id, std::vector<SeenDefinition>> Found;
  for (const Facts *Set : P.factSets())
    for (const ClassDefinition &Each : Set->ClassDefinitions)
      if (differ(*First.try_emplace(Each.LinkName, &Each).first->second, Each))
        Found[Each.LinkName];
  if (Found.empty())
    return Found;
  for (auto [Unit, Sets] : llvm::enumerate(P.scope().UnitFacts))
    for (const Facts *Set : Sets)
      for (const ClassDefinition &Each : Set->ClassDefinitions)
        if (auto Name = Found.find(Each.LinkName); Name != Found.end()) {
          auto Same =
              llvm::find_if(Name->second, [&](const SeenDefinition &Old) {
                return Old.Is->Loc == Each.Loc && !differ(*Old.Is, Each);
              });
          (Same == Name->second.end()
               ? Name->second.emplace_back(SeenDefinition{&Each})
               : *Same)
              .Units.push_back(Unit);
        }
  return Found;
}

static std::optional<std::pair<uint32_t, uint32_t>>
findLinkedPair(Binaries &Built, const SeenDefinition &A,
               const SeenDefinition &B) {
  for (uint32_t Ours : A.Units)
    for (uint32_t Theirs : B.Units)
      if (Built.unit(Ours).File != Built.unit(Theirs).File &&
          Built.areLinkedTogether(Ours, Theirs))
        return {{Ours, Theirs}};
  return std::nullopt;
}

static void checkPair(Context &C, const SeenDefinition &Earlier,
                      const SeenDefinition &Later) {
  // Only a project's own definition can be reported.
  const SeenDefinition &Shown = C.P.files().isProject(Later.Is->Loc.File)
                                    ? Later
                                    : Earlier,
                       &Other = &Shown == &Later ? Earlier : Later;
  if (!differ(*Shown.Is, *Other.Is) || !C.at(Shown.Is->Loc))
    return;
  Binaries &Built = C.P.binaries();
  auto Units = findLinkedPair(Built, Shown, Other);
  if (!Units) {
    if (C.P.scope().Layout.Graph.Inferred)
      C.leaveOut(
          "of one name, in binaries that link commands would tell apart");
    return;
  }
  std::string Name = C.P.types().nameOf(Shown.Is->Class);
  bool OneText = Shown.Is->Loc == Other.Is->Loc;
  C.report(
      {.Level = Severity::Error,
       .Loc = Shown.Is->Loc,
       .Subject = Name,
       .Message = llvm::formatv(
           OneText
               ? "'{0}' has other virtual methods in {1} than in {2}, which "
                 "are linked together; compile both with the same macros"
               : "'{0}' is a different class in {1} than in {2}, which are "
                 "linked together; rename one, or put it in an unnamed "
                 "namespace",
           Name, Built.unit(Units->first).File, Built.unit(Units->second).File),
       .Notes = {{Other.Is->Loc,
                  OneText ? "the linker keeps only one of the vtables"
                          : "this is the other class; the linker keeps the "
                            "vtable and inline methods of only one"}}});
}

static void runClassClash(Context &C) {
  for (auto &[Name, Definitions] : findNamesakes(C.P)) {
    std::ranges::sort(Definitions, {}, [&](const SeenDefinition &Each) {
      return std::tuple(C.P.files().path(Each.Is->Loc.File), Each.Is->Loc,
                        Each.Units.front());
    });
    for (auto [Position, Later] : llvm::enumerate(Definitions))
      for (const SeenDefinition &Earlier :
           llvm::ArrayRef(Definitions).take_front(Position))
        checkPair(C, Earlier, Later);
  }
}

const Rule check::ClassClash{
    .Name = "vtidy-class-clash",
    .Summary = "two different classes of one name in one binary",
    .Run = runClassClash,
    .Worst = Severity::Error};

} // namespace vtidy
