// What every subcommand starts from: a project, its settings, and its facts.

#ifndef VTIDY_SESSION_SESSION_H
#define VTIDY_SESSION_SESSION_H

#include "config/Config.h"
#include "rules/Rules.h"
#include "scan/Scanner.h"
#include <set>

namespace vtidy {

/// Starts a line on standard error.
llvm::raw_ostream &say();

class Session {
public:
  /// Reads the databases and settings. `Paths` are the files and folders that
  /// the user named. `Level` is raised to what the enabled checks need.
  static llvm::Expected<std::unique_ptr<Session>>
  open(const Options &Given, llvm::ArrayRef<std::string> Paths,
       Detail Level = Detail::Checks);
  /// The same, followed by scan().
  static llvm::Expected<std::unique_ptr<Session>>
  openAndScan(const Options &Given, llvm::ArrayRef<std::string> Paths,
              Detail Level = Detail::Checks);

  /// Brings `State` up to date, and the index with it.
  llvm::Error scan(bool MustSave = false);

  /// The program of a snapshot. It refers to facts that the session owns.
  llvm::Expected<std::unique_ptr<Program>> programOf(const Snapshot &Of,
                                                     bool ClosedWorld = false);
  llvm::Expected<RuleResults> runRules(Program &P);
  const Settings &settingsOf(llvm::StringRef StoredPath);

  /// Whether a file is one of the named paths, or lies in one.
  bool isNamed(llvm::StringRef StoredPath) const;
  /// The units, and uncompiled files, that gave no facts.
  std::vector<const Unit *> unparsed() const;
  void warnOfUnparsed() const;
  /// Whether those are reason for exit status 2.
  bool failed() const;
  /// `Result`, unless failed().
  Status conclude(Status Result) const {
    return failed() ? Status::Failed : Result;
  }

  const Options &Given;
  Config Configuration;
  Project Tree;
  FactStore Known;
  Scanner Scan;
  /// In step with `State.Units`.
  std::vector<Command> Commands;
  Snapshot State;
  std::set<std::string, std::less<>> Named;

  explicit Session(const Options &Given);

private:
  llvm::Error borrowFlags();
  llvm::Error readSurroundings();
  llvm::Error save(Index Head);
};

} // namespace vtidy

#endif
