// This folder makes vtidy-clangd: the real clangd, with vtidy's module linked
// in. The module lays the open buffer over the index, and the Refresher keeps
// that index current. clangd tells no check about a save, so the Refresher
// watches the files that have been parsed.
//
// For example, when the user saves a new override in circle.cpp, it runs `vtidy
// index`. The next parse of shape.h no longer says that nothing overrides.

#ifndef VTIDY_CLANGD_REFRESHER_H
#define VTIDY_CLANGD_REFRESHER_H

#include "llvm/Support/Chrono.h"
#include "llvm/Support/Program.h"
#include <condition_variable>
#include <map>
#include <set>
#include <thread>

namespace vtidy {

class Refresher {
public:
  /// `vtidy` is expected beside the program that `Argv0` names.
  explicit Refresher(const char *Argv0);
  Refresher(const Refresher &) = delete;
  Refresher &operator=(const Refresher &) = delete;
  ~Refresher();

  /// May be called from any thread.
  void watch(llvm::StringRef File);

private:
  void run();
  /// A file whose project needs indexing, or "".
  std::string findWork();
  void start(llvm::StringRef File);

  std::string Tool;
  std::mutex Guard;
  std::condition_variable Wake;
  bool Stopping = false;
  /// From each watched file to its modification time, when last indexed.
  std::map<std::string, llvm::sys::TimePoint<>> Watched;
  /// Files that were parsed since the index was last compared with the disk.
  std::set<std::string> Parsed;
  std::chrono::steady_clock::time_point NextComparison;
  std::optional<llvm::sys::ProcessInfo> Running;
  std::thread Worker;
};

} // namespace vtidy

#endif
