#include "program/Program.h"
#include "facts/Limits.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

Program::Program(std::vector<const Facts *> All, Scope Given)
    : FactSets(std::move(All)), Limits(std::move(Given)),
      Known(FactSets, Limits), Classes(FactSets, Known),
      Open(std::in_place, FactSets, Limits, Known, Classes),
      HasSymbols(llvm::any_of(FactSets, [](const Facts *Set) {
        return Set->Level >= Detail::Linking;
      })) {}

void Program::closeWorld() {
  Live.reset();
  Built.reset();
  Missed.reset();
  Backwards.reset();
  Limits.ClosedWorld = true;
  Open.emplace(FactSets, Limits, Known, Classes);
}

llvm::ArrayRef<const Layout *> Program::layoutsOf(Id Class) {
  if (Layouts.empty())
    for (const Facts *Set : FactSets)
      for (const Layout &Each : Set->Layouts)
        addVariant(Layouts[Each.Class], Each);
  return lookUp(Layouts, Class);
}

llvm::Error Program::checkLimits() const {
  if (auto [Leaf, Depth] = Classes.deepest(); Depth > MaxHierarchyDepth)
    return llvm::createStringError(llvm::formatv(
        "'{0}' lies {1} classes deep in its hierarchy; the limit is {2}",
        Leaf->written().Name, Depth, MaxHierarchyDepth));
  return llvm::Error::success();
}

bool Program::isConstructed(Id Class) {
  return llvm::any_of(Classes.withSubclasses(Class), [&](Id Each) {
    return !bodies().creationsOf(Each).empty();
  });
}

ObjectFlow &Program::objectFlow() {
  return Forwards ? *Forwards : Forwards.emplace(bodies(), types(), Classes);
}

const ClassFlow &Program::classFlow() {
  return Backwards ? *Backwards
                   : Backwards.emplace(FactSets, Limits, Known, bodies(),
                                       types(), Classes, *Open);
}

std::vector<std::string> Program::givenUpOn() const {
  if (!Forwards)
    return {};
  return {Forwards->givenUpOn().begin(), Forwards->givenUpOn().end()};
}

} // namespace vtidy
