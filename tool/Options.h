// The command line becomes plain data, and selects one subcommand. Each
// subcommand is a function in a file of its own, made from the stages that
// session/Session.h describes. For example,
//
//   vtidy fix --diff src
//
// gives Options{.Run = runFix, .Operands = {"src"}, .Diff = true}.

#ifndef VTIDY_OPTIONS_H
#define VTIDY_OPTIONS_H

#include "build/Project.h"
#include "rules/Finding.h"

namespace vtidy {

enum class Format : uint8_t {
  Text,
  Json,
  Sarif,
  GitHub,
  GitLab,
  JUnit,
  Html,
  Dot
};

enum class Status : uint8_t { Clean = 0, Findings = 1, Failed = 2 };

struct Options {
  /// The subcommand.
  llvm::Expected<Status> (*Run)(const Options &) = nullptr;
  /// Paths, a check or a class, as the subcommand takes.
  std::vector<std::string> Operands;

  ProjectRequest Project;
  std::string Checks;
  std::string Config;
  bool ClosedWorld = false;
  std::vector<std::string> Exclude;
  std::vector<std::string> ExtraArgs;
  unsigned Jobs = 0;
  unsigned TimeLimit = 0;
  bool NoCache = false;
  bool NoShortcuts = false;
  bool Strict = false;
  bool Verbose = false;
  std::string TimeTrace;

  Format Output = Format::Text;
  /// The project-wide options that flags override, by key. A path here starts
  /// at the working directory.
  std::map<std::string, std::string> Overrides;
  bool Related = false;
  std::string Since;
  std::string WriteBaseline;
  bool PruneBaseline = false;
  bool IfConfigured = false;
  bool Quiet = false;
  bool Statistics = false;

  bool Diff = false;
  bool UnsafeFixes = false;
  bool NoVerify = false;
  std::string ExportFixes;
  std::string VerifyWith;

  std::string Shard;
  std::string OutputFile;
  bool Merge = false;

  std::vector<std::string> Entries;
  std::string Why;
  std::string Binary;

  std::string WriteInterfaces;
  std::string AgainstInterfaces;
};

/// Unset if the command line is wrong, which has then been said. Does not
/// return for --help and --version.
std::optional<Options> parseCommandLine(int Count, const char **Words);

llvm::Expected<Status> runCheck(const Options &Given);
llvm::Expected<Status> runDump(const Options &Given);
llvm::Expected<Status> runExplain(const Options &Given);
llvm::Expected<Status> runFix(const Options &Given);
llvm::Expected<Status> runIndex(const Options &Given);
llvm::Expected<Status> runInit(const Options &Given);
llvm::Expected<Status> runInterfaces(const Options &Given);
llvm::Expected<Status> runLinked(const Options &Given);
llvm::Expected<Status> runRefactor(const Options &Given);
llvm::Expected<Status> runShow(const Options &Given);

} // namespace vtidy

#endif
