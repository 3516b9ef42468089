// vtidy-inherited-clone; see docs/checks/inherited-clone.md.

#include "program/Copies.h"
#include "rules/Context.h"

namespace vtidy {

/// Whether the method is there to be overridden: it is named like a clone, and
/// only fails.
static bool refusesToClone(Program &P, const MethodRef &M) {
  auto Bodies = P.usage().definitionsOf(M.Is->Self);
  return M.Is->Returns == Method::ResultKind::OwnKind &&
         isNamedLikeClone(M.Is->Name) && M.Is->Overrides.empty() &&
         !Bodies.empty() && Bodies.front()->Is == Definition::Shape::Fails;
}

static Finding describeInheritor(Program &P, const Class &Inheritor,
                                 const MethodRef &M, Id Made) {
  std::string Message = llvm::formatv("'{0}' inherits '{1}', which only fails, "
                                      "so it cannot be copied; override it",
                                      Inheritor.Name, M.name());
  if (Made != Id::None)
    Message = llvm::formatv(
        &Inheritor == M.In
            ? "'{1}' makes an object of the base '{2}'; make it a '{0}'"
            : "'{0}' inherits '{1}', so a copy of "
              "it is only a '{2}'; override it",
        Inheritor.Name, M.name(), P.types().nameOf(Made));
  return {.Level = Severity::Warning,
          .Loc = Inheritor.Loc,
          .Subject = Inheritor.Name,
          .Message = std::move(Message),
          .Notes = {{M.Is->Loc, "'" + M.name() + "' is declared here"}}};
}

/// Whether the class adds nothing to a concrete base, whose clone would then
/// serve for both.
static bool onlyRenames(Program &P, const Class &Inheritor, Id Made) {
  return llvm::any_of(Inheritor.Bases, [&](const Base &Parent) {
    const Class *Record = P.hierarchy().findClass(Parent.Class);
    return Record && !Record->Abstract &&
           P.hierarchy().isOrDerivesFrom(Parent.Class, Made) &&
           !findAddedPart(P, Inheritor.Self, Parent.Class);
  });
}

/// Whether only the base's methods make such objects, to hand their work to.
static bool isDelegateOf(Program &P, const Class &Inheritor, Id Base) {
  auto Made = P.bodies().creationsOf(Inheritor.Self);
  return !Made.empty() && llvm::all_of(Made, [&](const Bodies::Creation &Each) {
    return Each.In->Class == Base;
  });
}

constexpr size_t FewClasses = 4;

/// The classes that cannot be copied whole, each with its finding.
using Uncopyable = std::vector<std::pair<const Class *, Finding>>;

static void checkClone(Context &C, const MethodRef &M, Id Made,
                       Uncopyable &Found) {
  const Hierarchy &H = C.P.hierarchy();
  std::vector<std::pair<const Class *, AddedPart>> Inheritors;
  llvm::SmallDenseSet<Id> Inheriting, Overriding;
  Id Base = Made == Id::None ? M.In->Self : Made;
  for (Id Self : H.withSubclasses(M.In->Self)) {
    const Class *Each = H.findClass(Self);
    MethodRef Runs = H.finalOverrider(Self, M.Is->Self);
    if (!Runs || Each->isDependent())
      continue;
    if (Runs.Is->Self != M.Is->Self)
      Overriding.insert(Runs.In->Pattern);
    else if (!Each->Abstract && Self != Base && H.isOrDerivesFrom(Self, Base)) {
      std::optional<AddedPart> Lost = findAddedPart(C.P, Self, Base);
      if (!Lost || onlyRenames(C.P, *Each, Base))
        continue;
      Inheriting.insert(Each->Pattern);
      Inheritors.emplace_back(Each, std::move(*Lost));
    }
  }
  // Where most classes do without, that is the design.
  if (Inheriting.size() > Overriding.size() &&
      (Inheriting.size() > FewClasses || Made == Id::None))
    return;
  for (const auto &[Inheritor, Lost] : Inheritors) {
    if (C.P.scope().ClosedWorld &&
        C.P.bodies().creationsOf(Inheritor->Self).empty())
      continue;
    Finding F = describeInheritor(C.P, *Inheritor, M, Made);
    if (isDelegateOf(C.P, *Inheritor, Base))
      F.Level = Severity::Remark;
    if (Made != Id::None)
      F.Notes.push_back({Lost.Loc, "the copy lacks " + Lost.Description});
    Found.emplace_back(Inheritor, std::move(F));
  }
}

static void runInheritedClone(Context &C) {
  const Hierarchy &H = C.P.hierarchy();
  std::map<Id, Uncopyable> ByRoot;
  for (const SourceClass &Owner : H.sourceClasses())
    for (const Class *Record : Owner.Records)
      for (const Method &Each : Record->Methods) {
        MethodRef M{Record, &Each};
        if (Id Made = findClonedClass(C.P, M);
            Made != Id::None || refusesToClone(C.P, M))
          checkClone(C, M, Made, ByRoot[firstDeclarationOf(H, M)]);
      }

  for (auto &[Root, Found] : ByRoot) {
    llvm::SmallDenseSet<Id> Classes;
    for (const Class *Each : llvm::make_first_range(Found))
      Classes.insert(Each->Pattern);
    for (auto &[Inheritor, F] : Found) {
      // Where many do without, the project copies only some of its classes.
      if (Classes.size() > 2 * FewClasses)
        F.Level = Severity::Remark;
      C.report(std::move(F));
    }
  }
}

const Rule check::InheritedClone{
    .Name = "vtidy-inherited-clone",
    .Summary = "a subclass whose inherited clone makes objects of the base",
    .Run = runInheritedClone,
    .Worst = Severity::Warning};

} // namespace vtidy
