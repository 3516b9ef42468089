// The checks and options in force for a file.

#ifndef VTIDY_RULES_SETTINGS_H
#define VTIDY_RULES_SETTINGS_H

#include "program/Files.h"
#include "rules/Finding.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace vtidy {

struct Option {
  /// The key in `CheckOptions`.
  llvm::StringLiteral Key;
  /// "true" or "false" for a flag; else a list, separated by `;`.
  llvm::StringLiteral Default;
  /// If there are any, it takes one of these words, which `;` separates.
  llvm::StringLiteral Choices = "";
  /// False if it only says what becomes of the findings.
  bool ChangesFindings = true;
};

/// The project-wide options. A check declares its own in its file.
namespace option {
constexpr Option ClosedWorld{"vtidy.ClosedWorld", "false"};
constexpr Option Exclude{
    "vtidy.Exclude",
    "third_party;third-party;thirdparty;3rdparty;vendor;external;_deps"};
constexpr Option PublicHeaders{"vtidy.PublicHeaders", ""};
constexpr Option BuildFolders{"vtidy.BuildFolders", "", "", false};
constexpr Option Baseline{"vtidy.Baseline", "", "", false};
constexpr Option MinSeverity{"vtidy.MinSeverity", "remark",
                             "remark;warning;error", false};
constexpr Option FailOn{"vtidy.FailOn", "remark", "remark;warning;error;never",
                        false};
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
  llvm::StringRef value(const Option &Which) const;
  /// Severity::Last for "never".
  Severity severity(const Option &Which) const {
    return severityNamed(value(Which)).value_or(Severity::Last);
  }
  bool isSet(const Option &Which) const { return Values.contains(Which.Key); }
  /// The project-wide options. The caller adds what the build says.
  llvm::Expected<Scope> scope() const;
  /// A hash of the values that bear on what is found.
  Id digest() const;

  llvm::StringSet<> Checks;

private:
  std::map<llvm::StringRef, std::string> Values;
};

} // namespace vtidy

#endif
