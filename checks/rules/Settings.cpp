#include "rules/Settings.h"
#include "facts/Version.h"
#include "rules/Rules.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace vtidy {

using llvm::StringRef;

llvm::ArrayRef<Option> options() {
  static const std::vector<Option> All = [] {
    std::vector<Option> List{option::ClosedWorld,   option::Exclude,
                             option::PublicHeaders, option::BuildFolders,
                             option::Baseline,      option::MinSeverity,
                             option::FailOn};
    for (const Rule &Each : rules())
      llvm::append_range(List, Each.Options);
    return List;
  }();
  return All;
}

std::string suggest(StringRef Given, llvm::ArrayRef<StringRef> Known) {
  auto Distance = [&](StringRef Each) {
    return Each.ends_with_insensitive(Given)
               ? 1
               : Given.edit_distance_insensitive(Each);
  };
  const StringRef *Best =
      llvm::min_element(Known, [&](StringRef A, StringRef B) {
        return Distance(A) < Distance(B);
      });
  if (Best == Known.end() || Distance(*Best) > Given.size() / 3 + 1)
    return "";
  return ("; did you mean '" + *Best + "'?").str();
}

llvm::Error Settings::set(StringRef Key, StringRef Value) {
  if (!Key.starts_with("vtidy"))
    return llvm::Error::success();
  const Option *Which = llvm::find_if(
      options(), [&](const Option &Each) { return Each.Key == Key; });
  if (Which == options().end())
    return llvm::createStringError(
        "unknown option '" + Key + "'" +
        suggest(Key, llvm::map_to_vector(options(), [](auto &O) -> StringRef {
                  return O.Key;
                })));

  if (llvm::yaml::parseBool(Which->Default).has_value()) {
    // clang-tidy takes numbers too.
    std::optional<bool> Flag = Value == "0" || Value == "1"
                                   ? std::optional(Value == "1")
                                   : llvm::yaml::parseBool(Value);
    if (!Flag)
      return llvm::createStringError(
          "option '" + Key + "' must be true or false, not '" + Value + "'");
    Value = *Flag ? "true" : "false";
  }
  if (!Which->Choices.empty() &&
      !llvm::is_contained(llvm::split(Which->Choices, ';'), Value))
    return llvm::createStringError(
        "option '" + Key + "' must be one of " +
        llvm::join(llvm::split(Which->Choices, ';'), ", ") + ", not '" + Value +
        "'");
  Values[Which->Key] = Value;
  return llvm::Error::success();
}

StringRef Settings::value(const Option &Which) const {
  auto Found = Values.find(Which.Key);
  return Found == Values.end() ? StringRef(Which.Default) : Found->second;
}

bool Settings::flag(const Option &Which) const {
  return value(Which) == "true";
}

std::vector<std::string> Settings::list(const Option &Which) const {
  std::vector<std::string> Items;
  for (StringRef Item : llvm::split(value(Which), ';'))
    if (!Item.trim().empty())
      Items.push_back(Item.trim().str());
  return Items;
}

llvm::Expected<Scope> Settings::scope() const {
  // --exclude appends to the default, where setting the option replaces it.
  Scope Limits{.ClosedWorld = flag(option::ClosedWorld),
               .ExcludesBundled =
                   value(option::Exclude).starts_with(option::Exclude.Default)};
  if (auto Fault =
          PathGlobs::create(list(option::Exclude)).moveInto(Limits.Exclude))
    return Fault;
  if (isSet(option::PublicHeaders))
    if (auto Fault = PathGlobs::create(list(option::PublicHeaders))
                         .moveInto(Limits.PublicHeaders))
      return Fault;
  return Limits;
}

Id Settings::digest() const {
  // An empty PublicHeaders differs from the default.
  Id Sum = combine(idOf(rulesDigest()), Id(isSet(option::PublicHeaders)));
  for (const Option &Each : options())
    if (Each.ChangesFindings)
      Sum = combine(Sum, idOf(value(Each)));
  return Sum;
}

} // namespace vtidy
