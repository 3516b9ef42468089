// The checks and options in force for a file.

#ifndef VTIDY_RULES_SETTINGS_H
#define VTIDY_RULES_SETTINGS_H

#include "program/Files.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace vtidy {

struct Option {
  /// The key in `CheckOptions`.
  llvm::StringLiteral Key;
  /// "true" or "false" for a flag; else a list, separated by `;`.
  llvm::StringLiteral Default;
};

/// The project-wide options. A check declares its own in its file.
namespace option {
constexpr Option ClosedWorld{"vtidy.ClosedWorld", "false"};
constexpr Option Exclude{
    "vtidy.Exclude",
    "third_party;third-party;thirdparty;3rdparty;vendor;external;_deps"};
constexpr Option PublicHeaders{"vtidy.PublicHeaders", ""};
} // namespace option

/// The project-wide options, and those of all checks.
llvm::ArrayRef<Option> options();

/// "; did you mean 'x'?" for the closest of `Known`, if one is close.
std::string suggest(llvm::StringRef Given,
                    llvm::ArrayRef<llvm::StringRef> Known);

class Settings {
public:
  /// Ignores the options of other checks than vtidy's.
  llvm::Error set(llvm::StringRef Key, llvm::StringRef Value);

  bool flag(const Option &Which) const;
  std::vector<std::string> list(const Option &Which) const;
  /// The project-wide options. The caller adds what the build says.
  llvm::Expected<Scope> scope() const;
  /// A hash of the options' values.
  Id digest() const;

  llvm::StringSet<> Checks;

private:
  llvm::StringRef value(const Option &Which) const;

  std::map<llvm::StringRef, std::string> Values;
};

} // namespace vtidy

#endif
