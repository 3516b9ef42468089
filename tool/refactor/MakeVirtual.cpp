// vtidy refactor make-virtual; see docs/refactoring.md.

#include "edit/MakeVirtual.h"
#include "edit/AddOverride.h"
#include "refactor/Refactoring.h"
#include "rules/Context.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;

/// Without blanks, and without the `int` in `unsigned int`.
static std::string condense(StringRef Text) {
  std::string Dense = Text.str();
  llvm::erase_if(Dense, llvm::isSpace);
  for (StringRef Size : {"signed", "short", "long"})
    for (size_t At; (At = Dense.find(Size.str() + "int")) != std::string::npos;)
      Dense.erase(At + Size.size(), 3);
  return Dense;
}

/// For `Class::method`, or `Class::method(int) const`.
static llvm::Expected<const MethodSignature *>
findNamedMethod(const ProjectState &Now) {
  StringRef Given = Now.Names.front();
  size_t Operator = Given.find("::operator");
  size_t Colons = Operator != StringRef::npos
                      ? Operator
                      : Given.take_front(Given.find('(')).rfind("::");
  if (Colons == StringRef::npos || Colons == 0)
    return llvm::createStringError("'" + Given +
                                   "' is not of the form CLASS::METHOD");
  StringRef ClassName = Given.take_front(Colons);
  std::string Wanted = condense(Given.drop_front(Colons + 2));
  std::vector<const SourceClass *> Classes = findClassesNamed(Now.P, ClassName);
  if (Classes.empty())
    return unknownClass(Now.P, ClassName);

  std::vector<const MethodSignature *> Found, Namesakes, All;
  for (const SourceClass *Each : Classes)
    for (const MethodSignature *M :
         Now.P.declarations().methodsOf(Each->Self)) {
      std::string Name = condense(M->Name);
      if (Wanted == Name || Wanted == Name + condense(M->Parameters) ||
          Wanted == Name + condense(M->WrittenParameters))
        Found.push_back(M);
      if (StringRef(Wanted).starts_with(Name + "("))
        Namesakes.push_back(M);
      All.push_back(M);
    }
  if (Found.size() == 1)
    return Found.front();
  std::vector<std::string> Candidates;
  for (const MethodSignature *M :
       !Found.empty() ? Found : (Namesakes.empty() ? All : Namesakes))
    Candidates.push_back("::" + fullName(Now.P, *M) + M->Parameters + "  (" +
                         Now.shown(M->Loc) + ")");
  if (!Found.empty())
    return ambiguous(Given, Candidates);
  return llvm::createStringError(
      "no method is named '" + Given + "'" +
      (Candidates.empty()
           ? ""
           : "; the class declares:\n  " + llvm::join(Candidates, "\n  ")));
}

static llvm::Expected<std::vector<Finding>>
proposeVirtual(const ProjectState &Now) {
  llvm::Expected<const MethodSignature *> M = findNamedMethod(Now);
  if (!M)
    return M.takeError();
  if (!Now.P.hierarchy().instancesOf((*M)->Self).empty())
    return std::vector<Finding>();
  return std::vector{stepAt((*M)->Loc, fullName(Now.P, **M),
                            safetyFor(Now.P).assess(MakeVirtual{*M}))};
}

/// The name was found before the step, which declares nothing new.
static const MethodSignature &madeVirtual(const ProjectState &After) {
  return *llvm::cantFail(findNamedMethod(After));
}

static MaybeGap reviewVirtual(const ProjectState &Before,
                              const ProjectState &After) {
  return reviewMadeVirtual(Before.P, After.P, madeVirtual(After));
}

static std::string reportVirtual(const ProjectState &Before,
                                 const ProjectState &After, const Plan &,
                                 llvm::raw_ostream &Out) {
  const Hierarchy &H = After.P.hierarchy();
  const MethodSignature &Made = madeVirtual(After);
  llvm::SmallSetVector<Id, 8> Patterns;
  Patterns.insert(Made.Self);
  std::map<Location, std::string> Calls;
  for (size_t I = 0; I < Patterns.size(); ++I) {
    for (const MethodRef &Overrider : H.overridersOf(Patterns[I]))
      Patterns.insert(Overrider.Is->Pattern);
    if (Before.P.hierarchy().instancesOf(Patterns[I]).empty())
      for (const MethodRef &Named : H.instancesOf(Patterns[I]))
        for (Use::Kind How : {Use::Kind::VirtualCall, Use::Kind::AddressTaken})
          for (const Use *Call : After.P.usage().of(Named.Is->Self, How))
            if (MethodRef Other = H.otherOverrider(
                    Call->Other == Id::None ? Named.In->Self : Call->Other,
                    Named.Is->Self))
              Calls.try_emplace(Call->Loc, Other.name());
  }
  for (Id Pattern : llvm::drop_begin(Patterns))
    if (const MethodSignature *M =
            After.P.declarations().findSignature(Pattern);
        M && overrides(H, *M) && !isMarked(H, *M))
      Out << After.shown(M->Loc) << ": '" << fullName(After.P, *M)
          << "' overrides it, but 'override' would not suit every build\n";
  for (const auto &[Loc, Other] : Calls)
    Out << After.shown(Loc) << ": this call may now run '" << Other << "'\n";
  return llvm::formatv(
      "'{0}' made virtual, with {1}; {2} may change", fullName(After.P, Made),
      count(Patterns.size() - 1, "override"), count(Calls.size(), "call"));
}

const Refactoring refactoring::MakeVirtual{
    .Name = "make-virtual",
    .Operands = Refactoring::Takes::OneMethod,
    .Summary = "Make a method virtual, so that those that hide it override it",
    .Propose = proposeVirtual,
    .Report = reportVirtual,
    .Review = reviewVirtual};

} // namespace vtidy
