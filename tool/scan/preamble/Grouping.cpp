#include "scan/preamble/Grouping.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace vtidy {
namespace {

using UnitSet = llvm::BitVector;

/// A preamble that could be built, of all the headers that some units share.
struct Offer {
  UnitSet Members;
  double Bytes = 0;
};

/// Chooses greedily. Each unit will take the largest preamble that suits it.
class Chooser {
public:
  explicit Chooser(llvm::ArrayRef<IncludeScan> Units);
  /// Returns false if no further preamble would pay.
  bool addBest();
  /// Drops those that later choices have left with too few users.
  void prune();
  std::vector<Group> groups() const;

private:
  void offer(const UnitSet &Members);
  std::vector<double> savedPerUnit(const Offer *Without) const;

  llvm::ArrayRef<IncludeScan> Units;
  llvm::MapVector<Id, UnitSet> Includers;
  /// How many bytes of headers have exactly these includers.
  llvm::MapVector<UnitSet, double> Weights;
  llvm::MapVector<UnitSet, double> Offers;
  std::vector<Offer> Chosen;
};

} // namespace

/// In bytes that need not be parsed, beyond those that are `Saved` already.
static double gainOf(const UnitSet &Members, double Bytes,
                     llvm::ArrayRef<double> Saved) {
  // Building a preamble takes longer than parsing it, and so does starting one.
  constexpr double Building = 1.6, Starting = 100'000;
  double Gain = -Building * Bytes - Starting;
  for (unsigned Member : Members.set_bits())
    Gain += std::max(0.0, Bytes - Saved[Member]);
  return Gain;
}

Chooser::Chooser(llvm::ArrayRef<IncludeScan> Units) : Units(Units) {
  llvm::DenseMap<Id, uint32_t> Sizes;
  for (auto [Index, Unit] : llvm::enumerate(Units))
    for (const Header &Each : Unit.Order.Headers) {
      Includers.try_emplace(Each.File, Units.size()).first->second.set(Index);
      // A library's text is half comments and branches for other systems.
      Sizes[Each.File] = Each.Library ? Each.Bytes / 2 : Each.Bytes;
    }
  for (const auto &[File, Members] : Includers)
    if (Members.count() >= SmallestGroup)
      Weights[Members] += Sizes[File];
  for (const auto &[Members, Bytes] : Weights)
    offer(Members);
}

void Chooser::offer(const UnitSet &Members) {
  if (Members.count() < SmallestGroup || Offers.contains(Members))
    return;
  double &Shared = Offers[Members];
  for (const auto &[Includes, Bytes] : Weights)
    if (!Members.test(Includes))
      Shared += Bytes;
}

std::vector<double> Chooser::savedPerUnit(const Offer *Without) const {
  std::vector<double> Saved(Units.size());
  for (const Offer &Each : Chosen)
    if (&Each != Without)
      for (unsigned Member : Each.Members.set_bits())
        Saved[Member] = std::max(Saved[Member], Each.Bytes);
  return Saved;
}

bool Chooser::addBest() {
  std::vector<double> Saved = savedPerUnit(nullptr);
  double Most = 0;
  Offer Best;
  for (const auto &[Members, Bytes] : Offers)
    if (double Gain = gainOf(Members, Bytes, Saved); Gain > Most) {
      Most = Gain;
      Best = {Members, Bytes};
    }
  if (Best.Members.empty())
    return false;
  // Some of its members have more in common.
  for (auto [Some, Bytes] : Weights)
    offer(Some &= Best.Members);
  Chosen.push_back(std::move(Best));
  return true;
}

void Chooser::prune() {
  for (auto It = Chosen.begin(); It != Chosen.end();)
    It = gainOf(It->Members, It->Bytes, savedPerUnit(&*It)) > 0
             ? std::next(It)
             : Chosen.erase(It);
}

std::vector<Group> Chooser::groups() const {
  std::vector<Group> Groups;
  for (const auto &[Members, Bytes] : Chosen) {
    Group Result{.Model = size_t(Members.find_first()), .Bytes = Bytes};
    for (const IncludeScan::Include &Each : Units[Result.Model].Includes)
      if (!Members.test(Includers.lookup(Each.File)))
        Result.Includes.push_back(Each.Spelling);
    if (!Result.Includes.empty())
      Groups.push_back(std::move(Result));
  }
  return Groups;
}

std::vector<Group> groupUnits(llvm::ArrayRef<IncludeScan> Units) {
  Chooser Search(Units);
  while (Search.addBest())
    Search.prune();
  return Search.groups();
}

} // namespace vtidy
