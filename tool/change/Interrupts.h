// Holds back Ctrl-C and its like while the sources are not in a state to stop
// in.

#ifndef VTIDY_CHANGE_INTERRUPTS_H
#define VTIDY_CHANGE_INTERRUPTS_H

#include <csignal>
#include <vector>

namespace vtidy {

/// A signal that arrives meanwhile takes effect when this is destroyed.
class HeldInterrupts {
public:
  HeldInterrupts();
  HeldInterrupts(const HeldInterrupts &) = delete;
  HeldInterrupts &operator=(const HeldInterrupts &) = delete;
  ~HeldInterrupts();

  bool arrived() const;
  /// Once the files are written, it is too late to stop, and stopping would
  /// leave the user without word of what was written.
  void holdUntilExit() { Forever = true; }

private:
  std::vector<int> Held;
  sigset_t Before;
  bool Forever = false;
};

} // namespace vtidy

#endif
