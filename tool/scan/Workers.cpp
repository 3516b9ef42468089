#include "scan/Workers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <list>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace vtidy {

using llvm::sys::RetryAfterSignal;

static bool receive(int Socket, void *Bytes, size_t Size) {
  for (auto *At = static_cast<char *>(Bytes); Size > 0;) {
    ssize_t Got = RetryAfterSignal(-1, ::read, Socket, At, Size);
    if (Got <= 0)
      return false;
    At += Got;
    Size -= Got;
  }
  return true;
}

static bool transmit(int Socket, const void *Bytes, size_t Size) {
  for (const auto *At = static_cast<const char *>(Bytes); Size > 0;) {
    ssize_t Sent = RetryAfterSignal(-1, ::send, Socket, At, Size, MSG_NOSIGNAL);
    if (Sent <= 0)
      return false;
    At += Sent;
    Size -= Sent;
  }
  return true;
}

[[noreturn]] static void serve(int Socket, unsigned Seconds,
                               llvm::function_ref<std::string(size_t)> Work) {
  // The parent's handlers would remove the parent's temporary files.
  for (int Signal = 1; Signal < NSIG; ++Signal)
    std::signal(Signal, SIG_DFL);
  // Long expressions make deep trees.
  constexpr unsigned StackBytes = 512U << 20;
  llvm::thread(std::optional(StackBytes), [&] {
    for (size_t Job = 0; receive(Socket, &Job, sizeof(Job));) {
      ::alarm(Seconds);
      std::string Result = Work(Job);
      ::alarm(0);
      size_t Size = Result.size();
      if (!transmit(Socket, &Size, sizeof(Size)) ||
          !transmit(Socket, Result.data(), Size))
        break;
    }
  }).join();
  std::_Exit(0);
}

namespace {

struct EndSpan {
  void operator()(llvm::TimeTraceProfilerEntry *Span) const {
    llvm::timeTraceProfilerEnd(Span);
  }
};

struct Worker {
  pid_t Process;
  int Socket;
  size_t Job = 0;
  /// Spans of one name must not overlap, so each worker's have their own name.
  std::string SpanName;
  /// The parent times the job, as a worker's own trace would die with it.
  std::unique_ptr<llvm::TimeTraceProfilerEntry, EndSpan> Span;

  /// Returns its wait status.
  int stop() const {
    ::shutdown(Socket, SHUT_RDWR);
    ::close(Socket);
    int Status = 0;
    RetryAfterSignal(-1, ::waitpid, Process, &Status, 0);
    return Status;
  }
};

} // namespace

constexpr llvm::StringLiteral OutOfTime = "passed the time limit of ";
constexpr llvm::StringLiteral Crashed = "Clang crashed";

static llvm::Error causeOfDeath(int Status, unsigned Seconds) {
  if (!WIFSIGNALED(Status))
    return llvm::createStringError(
        llvm::formatv("Clang gave up, with status {0}", WEXITSTATUS(Status)));
  int Signal = WTERMSIG(Status);
  if (Signal == SIGALRM)
    return llvm::createStringError(
        llvm::formatv("{0}{1} s (--time-limit)", OutOfTime, Seconds));
  bool OwnFault =
      llvm::is_contained({SIGSEGV, SIGILL, SIGTRAP, SIGFPE, SIGABRT}, Signal);
  return llvm::createStringError(
      llvm::formatv("{0} ({1})", OwnFault ? Crashed.data() : "Clang was ended",
                    ::strsignal(Signal)));
}

bool ranOutOfTime(llvm::StringRef Cause) {
  return Cause.starts_with(OutOfTime);
}

bool wouldDieAgain(llvm::StringRef Cause) {
  return ranOutOfTime(Cause) || Cause.starts_with(Crashed);
}

bool allowsMoreTime(const WorkerPool &Pool, llvm::StringRef Cause) {
  unsigned Seconds = 0;
  return Cause.consume_front(OutOfTime) && !Cause.consumeInteger(10, Seconds) &&
         (Pool.Seconds == 0 || Pool.Seconds > Seconds);
}

static llvm::Error startWorker(std::list<Worker> &Busy, unsigned Seconds,
                               llvm::function_ref<std::string(size_t)> Work) {
  std::array<int, 2> Ends = {};
  pid_t Process =
      ::socketpair(AF_UNIX, SOCK_STREAM, 0, Ends.data()) == 0 ? ::fork() : -1;
  if (Process < 0)
    return llvm::createStringError("cannot start a worker: " +
                                   llvm::sys::StrError());
  if (Process == 0) {
    // Or a worker would not notice that the parent is gone.
    ::close(Ends[0]);
    for (const Worker &Other : Busy)
      ::close(Other.Socket);
    serve(Ends[1], Seconds, Work);
  }
  ::close(Ends[1]);
  Busy.push_back({Process, Ends[0]});
  return llvm::Error::success();
}

static std::optional<std::string> collect(const Worker &From) {
  size_t Size = 0;
  if (!receive(From.Socket, &Size, sizeof(Size)))
    return std::nullopt;
  std::string Result(Size, '\0');
  return receive(From.Socket, Result.data(), Size)
             ? std::optional(std::move(Result))
             : std::nullopt;
}

llvm::Error
runJobs(const WorkerPool &Pool, llvm::StringRef Task,
        llvm::ArrayRef<std::string> Files,
        llvm::function_ref<std::string(size_t)> Work,
        llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done) {
  std::list<Worker> Busy;
  size_t Count = Files.size(), Started = 0, Workers = 0;
  auto Assign = [&](Worker &To) {
    To.Job = Started++;
    To.Span.reset(
        llvm::timeTraceAsyncProfilerBegin(To.SpanName, Files[To.Job]));
    transmit(To.Socket, &To.Job, sizeof(To.Job));
  };
  for (size_t Finished = 0; Finished < Count;) {
    while (Started < Count && Busy.size() < Pool.Size) {
      if (llvm::Error Fault = startWorker(Busy, Pool.Seconds, Work)) {
        llvm::for_each(Busy, std::mem_fn(&Worker::stop));
        return Fault;
      }
      Busy.back().SpanName = llvm::formatv("{0} (worker {1})", Task, ++Workers);
      Assign(Busy.back());
    }
    std::vector<pollfd> Waiting;
    for (const Worker &Each : Busy)
      Waiting.push_back({.fd = Each.Socket, .events = POLLIN});
    RetryAfterSignal(-1, ::poll, Waiting.data(), Waiting.size(), -1);
    auto Ready =
        std::next(Busy.begin(), llvm::find_if(Waiting, [](const pollfd &Each) {
                                  return Each.revents != 0;
                                }) - Waiting.begin());

    size_t Job = Ready->Job;
    std::optional<std::string> Result = collect(*Ready);
    Ready->Span.reset();
    int Status = 0;
    if (Result && Started < Count) {
      Assign(*Ready);
      // To the back, so that no worker is starved.
      Busy.splice(Busy.end(), Busy, Ready);
    } else {
      Status = Ready->stop();
      Busy.erase(Ready);
    }
    Done(Job, Result ? llvm::Expected<std::string>(std::move(*Result))
                     : causeOfDeath(Status, Pool.Seconds));
    ++Finished;
    if (Pool.Progress)
      Pool.Progress(Task, Finished, Count);
  }
  return llvm::Error::success();
}

} // namespace vtidy
