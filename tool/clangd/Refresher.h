// Keeps the index current while an editor is open. clangd tells no check about
// a save, so the files that it has parsed are watched on disk.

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
