#include "program/Copies.h"
#include "facts/Limits.h"
#include "program/flow/Members.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

std::optional<AddedPart> findAddedPart(Program &P, Id Self, Id Base) {
  const ObjectTypes &Types = P.types();
  std::optional<AddedPart> Field;
  for (Id Each : Types.lineageOf(Self)) {
    if (Types.isOrDerivesFrom(Base, Each))
      continue;
    if (const Class *Record = P.hierarchy().findClass(Each))
      for (const Method &M : Record->Methods)
        if (!M.Destructor && !M.Overrides.empty())
          return AddedPart{M.Loc,
                           "override '" + MethodRef{Record, &M}.name() + "'"};
    if (const ObjectType *Type = Types.find(Each); Type && !Field)
      for (const ObjectType::DataMember &Member : llvm::reverse(Type->Members))
        if (!Member.Name.empty())
          Field = {Member.Loc,
                   "field '" + Type->Name + "::" + Member.Name + "'"};
  }
  return Field;
}

bool isNamedLikeClone(llvm::StringRef Name) {
  std::string Snake = llvm::convertToSnakeFromCamelCase(Name);
  return llvm::any_of(llvm::split(Snake, '_'), [](llvm::StringRef Each) {
    return llvm::is_contained({"clone", "copy", "dup", "duplicate"}, Each);
  });
}

/// Adds the classes in the hierarchy of `Owner` whose objects the function, or
/// a factory that it calls, allocates.
static void addCreated(Program &P, const Function &F, Id Owner, unsigned Depth,
                       std::set<Id> &Created,
                       llvm::DenseSet<const Function *> &Seen) {
  auto Add = [&](Id Made) {
    if (llvm::any_of(P.types().lineageOf(Made), [&](Id Each) {
          return P.hierarchy().findClass(Each) &&
                 P.types().isOrDerivesFrom(Owner, Each);
        }))
      Created.insert(Made);
  };
  for (const ir::Instruction &I : F.Body)
    if (const auto *Made = std::get_if<ir::New>(&I);
        Made && Made->In == ir::New::Storage::Heap)
      Add(Made->Class);
    else if (const auto *Placed = std::get_if<ir::Construct>(&I))
      Add(Placed->Class);
    else if (const auto *Call = std::get_if<ir::Call>(&I);
             Call && Call->Class == Id::None && Depth < MaxEffectDepth)
      for (const Function *Factory : P.bodies().calledBy(F, Call->Callee))
        if (Seen.insert(Factory).second)
          addCreated(P, *Factory, Owner, Depth + 1, Created, Seen);
}

Id findClonedClass(Program &P, const MethodRef &M) {
  if (M.Is->Returns != Method::ResultKind::OwnKind)
    return Id::None;
  bool Copies = isNamedLikeClone(M.Is->Name);
  auto Variants = P.bodies().of(M.Is->Self);
  for (const Function *Body : Variants)
    for (auto [Index, Copy] : ir::allOf<ir::CopyAs>(Body->Body))
      Copies |= isThis(*Body, Copy->Object);
  if (!Copies)
    return Id::None;
  std::set<Id> Created;
  llvm::DenseSet<const Function *> Seen;
  for (const Function *Body : Variants) {
    // Another virtual method may make any class.
    for (auto [Index, Call] : ir::allOf<ir::Call>(Body->Body))
      if (MethodRef Callee = P.hierarchy().findMethod(Call->Callee);
          Callee && Call->How == ir::CallKind::Virtual &&
          Callee.Is->Returns == Method::ResultKind::OwnKind &&
          !Call->Arguments.empty() && isThis(*Body, Call->Arguments[0]))
        return Id::None;
    addCreated(P, *Body, M.In->Self, 0, Created, Seen);
  }
  return Created.size() == 1 ? *Created.begin() : Id::None;
}

} // namespace vtidy
