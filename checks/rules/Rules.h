// The registry of checks, and the one way to run them. The clang-tidy module,
// the editor and the tool all come through here.
//
// A check is one file that defines a Rule, and one line in Checks.def. Its
// `Run` asks the Program questions and reports to a Context; it never sees an
// AST. NeverOverridden.cpp, for example, reports each method for which the
// hierarchy has no overrider and the class is closed, and proposes to drop
// `virtual`.

#ifndef VTIDY_RULES_RULES_H
#define VTIDY_RULES_RULES_H

#include "program/Program.h"
#include "rules/Finding.h"
#include "rules/Settings.h"

namespace vtidy {

class Context;
class Safety;

struct Rule {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
  void (*Run)(Context &);
  /// The severity of its worst findings.
  Severity Worst = Severity::Remark;
  bool OnByDefault = true;
  Detail Needs = Detail::Checks;
  llvm::ArrayRef<Option> Options;
};

llvm::ArrayRef<Rule> rules();

/// Check globs as clang-tidy reads them, with vtidy's default checks on unless
/// the globs choose among them.
std::string withDefaultChecks(llvm::StringRef Globs);

/// The globs of a list, each with its sign.
llvm::SmallVector<std::string> splitGlobs(llvm::StringRef Globs);

/// See FileFindings::Checks.
uint64_t checkBitsOf(const Settings &For);
/// How much must be collected for the checks that `For` enables.
Detail detailFor(const Settings &For);

struct RuleResults {
  /// In order of path, place and check; each once.
  std::vector<Finding> Findings;
  /// How many claims were not made, by OpenReason::label().
  std::map<llvm::StringRef, unsigned> LeftOut;
  /// See Program::givenUpOn().
  std::vector<std::string> GivenUpOn;
};

/// The settings for a project file, by its stored path; null to skip the file.
using SettingsFor = llvm::function_ref<const Settings *(llvm::StringRef)>;

/// What judges the changes to a program.
Safety safetyFor(Program &P);

llvm::Expected<RuleResults> runRules(Program &P, SettingsFor Configure);

} // namespace vtidy

#endif
