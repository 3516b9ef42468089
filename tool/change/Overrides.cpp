// The identity of a local class or a lambda holds its offset, which an edit can
// move. So an identity that has gone proves nothing by itself.

#include "change/Overrides.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

using MethodsById = llvm::DenseMap<Id, const Method *>;

static size_t countOverriders(const Class &C, llvm::StringRef Name) {
  return llvm::count_if(C.Methods, [&](const Method &M) {
    return M.Name == Name && !M.Overrides.empty();
  });
}

static bool overridesOthers(const Method &Old, const MethodsById &Now) {
  const Method *New = Now.lookup(Old.Self);
  return New && (New->Overrides.size() != Old.Overrides.size() ||
                 llvm::any_of(Old.Overrides, [&](Id Base) {
                   return Now.contains(Base) &&
                          !llvm::is_contained(New->Overrides, Base);
                 }));
}

std::string findChangedOverride(llvm::ArrayRef<const Facts *> Before,
                                llvm::ArrayRef<const Facts *> After,
                                const llvm::StringSet<> &Intended) {
  llvm::DenseMap<Id, const Class *> Classes;
  MethodsById Methods;
  for (const Facts *Set : After)
    for (const Class &C : Set->Classes) {
      Classes.try_emplace(C.Self, &C);
      for (const Method &M : C.Methods)
        Methods.try_emplace(M.Self, &M);
    }

  llvm::DenseSet<Id> Compared;
  for (const Facts *Set : Before)
    for (const Class &Old : Set->Classes) {
      const Class *New = Classes.lookup(Old.Self);
      if (!New || !Compared.insert(Old.Self).second)
        continue;
      // A method that does not say `virtual` comes and goes with its base's.
      for (const Method &M :
           llvm::concat<const Method>(Old.Methods, New->Methods))
        if (!M.Destructor && !Intended.contains(M.Name) &&
            (overridesOthers(M, Methods) ||
             countOverriders(Old, M.Name) != countOverriders(*New, M.Name)))
          return "it changes what '" + Old.Name + "::" + M.Name + "' overrides";
    }
  return "";
}

} // namespace vtidy
