// Runs jobs in worker processes. Threads would do, but for a unit that crashes
// Clang or never ends: that must cost one job, not the run.

#ifndef VTIDY_SCAN_WORKERS_H
#define VTIDY_SCAN_WORKERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace vtidy {

struct WorkerPool {
  unsigned Size = 1;
  /// For one job; 0 for no limit.
  unsigned Seconds = 0;
  /// Hears of each finished job.
  std::function<void(llvm::StringRef Task, size_t Done, size_t Total)> Progress;
};

/// Of the error that says how a job died: whether the job itself was the cause,
/// as it crashed or ran out of time, and was not killed.
bool wouldDieAgain(llvm::StringRef Cause);
/// Whether the job ran out of time, and would get more in this pool.
bool allowsMoreTime(const WorkerPool &Pool, llvm::StringRef Cause);
bool ranOutOfTime(llvm::StringRef Cause);

/// Runs `Work` on each position in `Files`, starting the jobs in order. Workers
/// are forked, so they see the caller's memory as it is now, and keep what they
/// add from job to job. `Done` runs in the caller; its error says how a job
/// died. `Task` and the file name a job's span in the time trace.
llvm::Error
runJobs(const WorkerPool &Pool, llvm::StringRef Task,
        llvm::ArrayRef<std::string> Files,
        llvm::function_ref<std::string(size_t)> Work,
        llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace vtidy

#endif
