#include "tidy/Instantiations.h"
#include "facts/Moves.h"
#include "llvm/ADT/DenseSet.h"

namespace vtidy {

/// A class outlives any edit to its lines, or its overrides would be lost. It
/// takes its places from the template as that is written now.
static Class follow(Class Instance, const Class &Pattern) {
  Instance.Loc = Pattern.Loc;
  Instance.Body = Pattern.Body;
  for (Method &M : std::exchange(Instance.Methods, {})) {
    auto Written = std::ranges::find(Pattern.Methods, M.Pattern, &Method::Self);
    // With a dependent base, only an instantiation shows a method as virtual.
    if (Written == Pattern.Methods.end() && !M.Destructor &&
        llvm::none_of(Pattern.candidates(), [&](const Candidate &Maybe) {
          return Maybe.Name == M.Name;
        }))
      continue;
    M.Loc = Written == Pattern.Methods.end() ? Pattern.Loc : Written->Loc;
    Instance.Methods.push_back(std::move(M));
  }
  return Instance;
}

std::vector<Facts> carryOver(llvm::ArrayRef<Facts> Stored,
                             llvm::ArrayRef<Facts> Own,
                             llvm::ArrayRef<ChangedFile> Changed) {
  MovesByFile Moves;
  for (const ChangedFile &File : Changed)
    Moves[File.Self] = guessMoves(File.Indexed, File.Now);
  llvm::DenseSet<Id> Collected{Id::None};
  llvm::DenseMap<Id, const Class *> Patterns;
  for (const Facts &Set : Own) {
    Collected.insert(Set.Instantiation);
    for (const Class &Each : Set.Classes)
      Patterns[Each.Self] = &Each;
  }
  std::vector<Facts> Carried;
  for (const Facts &Old : Stored) {
    if (!Moves.contains(Old.InFile) || Collected.contains(Old.Instantiation))
      continue;
    // The rest serves only fixes.
    Facts &New = Carried.emplace_back(
        Facts{.InFile = Old.InFile, .Instantiation = Old.Instantiation});
    auto Carry = [&](auto List) {
      for (auto Each : Old.*List) {
        Mover Places(Moves);
        Places.move(Each);
        if (!Places.LostLocation)
          (New.*List).push_back(std::move(Each));
      }
    };
    Carry(&Facts::SharedNames);
    Carry(&Facts::Functions);
    Carry(&Facts::Definitions);
    Carry(&Facts::Uses);
    Carry(&Facts::Types);
    Carry(&Facts::Constructions);
    Carry(&Facts::Names);
    for (const Class &Each : Old.Classes)
      if (const Class *Pattern = Patterns.lookup(Each.Pattern))
        New.Classes.push_back(follow(Each, *Pattern));
  }
  return Carried;
}

} // namespace vtidy
