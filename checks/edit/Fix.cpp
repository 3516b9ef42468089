#include "edit/Fix.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

llvm::StringRef describe(Condition Which) {
  static constexpr llvm::StringRef Texts[] = {
      "everything was read",
      "every mention is accounted for",
      "one class, one text",
      "every configuration agrees",
      "every new reference links",
      "nothing else observes the vtable",
      "no new warning",
      "it hides no bug"};
  static_assert(std::size(Texts) == size_t(Condition::Last));
  return Texts[size_t(Which)];
}

static std::string label(Condition Which) {
  return llvm::formatv("condition {0}, {1}", size_t(Which) + 1,
                       describe(Which));
}

std::string Obstacle::explain() const {
  if (Path.empty())
    return Text;
  return Text + " (" + Path + (Line ? ":" + std::to_string(Line) : "") + ")";
}

std::string Fix::reason() const {
  return Obstacles.empty() ? Caveat
                           : "not shown: " + label(Obstacles.front().Against);
}

void Fix::append(const Fix &Other) {
  if (Caveat.empty())
    Caveat = Other.Caveat;
  llvm::append_range(Edits, Other.Edits);
  llvm::append_range(Obstacles, Other.Obstacles);
  llvm::append_range(Redispatches, Other.Redispatches);
}

std::vector<Edit> Fix::editsIn(llvm::StringRef Path) const {
  std::vector<Edit> Found;
  llvm::copy_if(
      Edits, std::back_inserter(Found),
      [File = idOf(Path)](const Edit &Each) { return Each.File == File; });
  return Found;
}

void Fix::withhold(Obstacle Why) {
  if (Obstacles.empty())
    Caveat = Why.explain() + " [" + label(Why.Against) + "]";
  Obstacles.push_back(std::move(Why));
}

} // namespace vtidy
