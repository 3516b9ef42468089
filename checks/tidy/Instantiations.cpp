#include "tidy/Instantiations.h"
#include "facts/Encoding.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace vtidy {

using llvm::StringRef;

namespace {
struct LineMove {
  uint32_t Line;
  int64_t Bytes;
};
/// By old line number, for the lines that are still there.
using LineMoves = llvm::DenseMap<uint32_t, LineMove>;
using MovesByFile = llvm::DenseMap<Id, LineMoves>;
} // namespace

/// A line that occurs as often as before is taken to have stayed.
static LineMoves findMoves(const ChangedFile &File) {
  using Starts = llvm::SmallVector<std::pair<uint32_t, int64_t>, 1>;
  auto StartsIn = [](StringRef Text) {
    llvm::StringMap<Starts> ByText;
    uint32_t Number = 0;
    for (StringRef Line : llvm::split(Text, '\n'))
      ByText[Line.rtrim()].emplace_back(++Number, Line.data() - Text.data());
    return ByText;
  };
  llvm::StringMap<Starts> Now = StartsIn(File.Now);
  LineMoves Moves;
  for (const auto &Old : StartsIn(File.Indexed))
    if (const Starts &New = Now[Old.getKey()]; New.size() == Old.second.size())
      for (auto [From, To] : llvm::zip(Old.second, New))
        Moves[From.first] = {To.first, To.second - From.second};
  return Moves;
}

/// Moves every location in a record. Returns false if one has no place now.
template <class T> static bool relocate(T &Value, const MovesByFile &Moves) {
  auto Each = [&](auto &Inner) { return relocate(Inner, Moves); };
  if constexpr (std::is_same_v<T, Location>) {
    auto File = Moves.find(Value.File);
    if (File == Moves.end())
      return true;
    auto Move = File->second.find(Value.Line);
    if (Move == File->second.end())
      return false;
    Value.Line = Move->second.Line;
    Value.Offset += Move->second.Bytes;
    return true;
  } else if constexpr (encoding::Record<T>) {
    return std::apply([&](auto &...Members) { return (Each(Members) && ...); },
                      Value.fields());
  } else if constexpr (requires { Value.valueless_by_exception(); }) {
    return std::visit(Each, Value);
  } else if constexpr (requires { Value.has_value(); }) {
    return !Value || Each(*Value);
  } else if constexpr (requires { Value.emplace_back(); }) {
    return llvm::all_of(Value, Each);
  } else {
    return true;
  }
}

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
    Moves[File.Self] = findMoves(File);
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
    // The rest serves only fixes, and has offsets that are no locations.
    Facts &New = Carried.emplace_back(
        Facts{.InFile = Old.InFile, .Instantiation = Old.Instantiation});
    auto Carry = [&](auto List) {
      for (auto Each : Old.*List)
        if (relocate(Each, Moves))
          (New.*List).push_back(std::move(Each));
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
