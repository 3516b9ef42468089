#include "change/Interrupts.h"
#include <algorithm>

namespace vtidy {

HeldInterrupts::HeldInterrupts() {
  sigset_t Signals;
  sigemptyset(&Signals);
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    // Under nohup, a hang-up is no reason to stop.
    struct sigaction Action = {};
    sigaction(Signal, nullptr, &Action);
    if (Action.sa_handler == SIG_IGN)
      continue;
    Held.push_back(Signal);
    sigaddset(&Signals, Signal);
  }
  sigprocmask(SIG_BLOCK, &Signals, &Before);
}

HeldInterrupts::~HeldInterrupts() {
  // A report that nobody reads may still end the program.
  if (Forever)
    for (int Signal : Held)
      if (Signal != SIGPIPE)
        sigaddset(&Before, Signal);
  sigprocmask(SIG_SETMASK, &Before, nullptr);
}

bool HeldInterrupts::arrived() const {
  sigset_t Pending;
  sigpending(&Pending);
  return std::ranges::any_of(
      Held, [&](int Signal) { return sigismember(&Pending, Signal) == 1; });
}

} // namespace vtidy
