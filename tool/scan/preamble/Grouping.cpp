#include "scan/preamble/Grouping.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace vtidy {
namespace {

using UnitSet = llvm::BitVector;

class Splitter {
public:
  explicit Splitter(llvm::ArrayRef<Survey> Units);
  /// Splits by the header that gains the most, as long as one does.
  void split(const UnitSet &Members);

  std::vector<Group> Groups;

private:
  double gainOf(const UnitSet &Members) const;
  void addGroup(const UnitSet &Members);

  llvm::ArrayRef<Survey> Units;
  llvm::MapVector<Id, UnitSet> Includers;
  /// How many bytes of headers have exactly these includers.
  llvm::MapVector<UnitSet, double> Weights;
};

} // namespace

Splitter::Splitter(llvm::ArrayRef<Survey> Units) : Units(Units) {
  llvm::DenseMap<Id, uint32_t> Sizes;
  for (auto [Index, Unit] : llvm::enumerate(Units))
    for (const Header &Each : Unit.Order.Headers) {
      Includers.try_emplace(Each.File, Units.size()).first->second.set(Index);
      // A library's text is mostly comments and branches for other systems.
      Sizes[Each.File] = Each.Library ? Each.Bytes / 3 : Each.Bytes;
    }
  for (const auto &[File, Members] : Includers)
    if (Members.count() >= SmallestGroup)
      Weights[Members] += Sizes[File];
}

/// In bytes that need not be parsed.
double Splitter::gainOf(const UnitSet &Members) const {
  // Building a preamble takes longer than parsing it, and so does starting one.
  constexpr double Building = 2.2, Starting = 50'000;
  double Shared = 0;
  for (const auto &[Includes, Bytes] : Weights)
    if (!Members.test(Includes))
      Shared += Bytes;
  return std::max(0.0,
                  (double(Members.count()) - Building) * Shared - Starting);
}

void Splitter::split(const UnitSet &Members) {
  double Best = Members.count() < SmallestGroup ? 0 : gainOf(Members);
  std::pair<UnitSet, UnitSet> Halves;
  for (const auto &[Includes, Bytes] : Weights) {
    UnitSet With = Members, Without = Members;
    With &= Includes;
    Without.reset(Includes);
    if (With.count() < SmallestGroup || Without.none())
      continue;
    if (double Gain = gainOf(With) + gainOf(Without); Gain > Best) {
      Best = Gain;
      Halves = {std::move(With), std::move(Without)};
    }
  }
  if (!Halves.first.empty()) {
    split(Halves.first);
    split(Halves.second);
  } else if (Best > 0) {
    addGroup(Members);
  }
}

void Splitter::addGroup(const UnitSet &Members) {
  Group &Result = Groups.emplace_back();
  llvm::append_range(Result.Units, Members.set_bits());
  for (const Survey::Include &Each : Units[Result.Units.front()].Includes)
    if (!Members.test(Includers[Each.File]))
      Result.Includes.push_back(Each.Spelling);
  if (Result.Includes.empty())
    Groups.pop_back();
}

std::vector<Group> groupUnits(llvm::ArrayRef<Survey> Units) {
  Splitter Search(Units);
  Search.split(UnitSet(Units.size(), true));
  return std::move(Search.Groups);
}

} // namespace vtidy
