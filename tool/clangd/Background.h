// In a large project, the rules take longer than clangd's parse, which must not
// wait for them. So after an edit the file's last findings are shown, moved to
// their new lines, while a thread checks the buffer. If it finds something
// else, the Relay has clangd parse again.
#ifndef VTIDY_CLANGD_BACKGROUND_H
#define VTIDY_CLANGD_BACKGROUND_H

#include "tidy/Overlay.h"
#include <condition_variable>
#include <thread>

namespace vtidy {

class Background {
public:
  /// `OnChecked` is given the real path of the main file.
  explicit Background(std::function<void(const std::string &)> OnChecked);
  void stop();

  /// See CheckLater. `Last` is what was shown for the file before.
  std::optional<UnitFindings> check(Buffer &Unit, const CheckedFile &Last);

  enum class Outcome : uint8_t { Pending, Confirmed, Outdated };
  /// What has come of findings that stand in.
  Outcome compare(const UnitFindings &Shown);

  void close(const std::string &File);

private:
  struct Answer {
    Id Key = Id::None;
    std::shared_ptr<ProjectIndex> Basis;
    /// Unset if the check failed.
    std::optional<UnitFindings> Found;
    /// Some fix rests on an index that is stale.
    bool AwaitsIndex = false;
  };

  const Answer *findAnswer(const UnitFindings &For, Id Key) const;
  void run();

  std::function<void(const std::string &)> OnChecked;
  std::mutex Guard;
  std::condition_variable Wake;
  /// Only the latest of each file.
  std::map<std::string, Buffer> Waiting;
  std::map<std::string, Answer> Answers;
  bool Stopping = false;
  std::thread Worker;
};

} // namespace vtidy

#endif
