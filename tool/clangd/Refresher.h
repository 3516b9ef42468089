// Keeps the index of each open file's project current. It runs `vtidy index`
// after a save, and when it sees that files have changed, as in a checkout.
#ifndef VTIDY_CLANGD_REFRESHER_H
#define VTIDY_CLANGD_REFRESHER_H

#include "facts/Basics.h"
#include "llvm/Support/Program.h"
#include <condition_variable>
#include <functional>
#include <map>
#include <set>
#include <thread>

namespace vtidy {

class Refresher {
public:
  /// `Tool` is the path of `vtidy`, and `Flags` are for `vtidy index`.
  /// `OnChange` is given each open file whose index was replaced, by whomever,
  /// or whose `.clang-tidy` or baseline has changed.
  using Listener =
      std::function<void(const std::string &File, bool NewSettings)>;
  Refresher(std::string Tool, std::vector<std::string> Flags,
            Listener OnChange);
  Refresher(const Refresher &) = delete;
  Refresher &operator=(const Refresher &) = delete;
  ~Refresher() { stop(); }
  /// Also ends a `vtidy index` that is running.
  void stop();

  // These may be called from any thread.
  void open(const std::string &File);
  void close(const std::string &File);
  void save(const std::string &File);
  /// Has `OnChange` called for the file, in any case.
  void recheck(const std::string &File);
  /// The folder that clangd was told to take its commands from.
  void setDatabase(std::string Folder);
  /// Whether the index is known to be behind a saved file.
  bool isBehind();

private:
  /// What the last look at the disk showed of an open file's project.
  struct Seen {
    Id Index = Id::None;
    Id Databases = Id::None;
    bool Indexed = false;
    /// Indexing is not tried again and again, but after the next save.
    bool Failed = false;
  };

  void run();
  void look(const std::string &File, Seen &Project);
  void index(const std::string &File, Seen &Project);
  std::vector<std::string> commandFor(const std::string &File);

  std::string Tool;
  std::vector<std::string> Flags;
  Listener OnChange;
  std::mutex Guard;
  std::condition_variable Wake;
  bool Stopping = false, Indexing = false, Opened = false;
  std::string Database;
  std::set<std::string> Open, Saved, Rechecks;
  std::thread Worker;
};

} // namespace vtidy

#endif
