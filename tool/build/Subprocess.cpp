#include "build/Subprocess.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <array>
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace vtidy {

using llvm::StringRef;

namespace {

/// A child inherits an end only as one of its standard streams.
class Pipe {
public:
  Pipe() = default;
  Pipe(const Pipe &) = delete;
  Pipe &operator=(const Pipe &) = delete;
  ~Pipe() {
    ::close(Ends[0]);
    closeWriter();
  }

  llvm::Error open() {
    return ::pipe2(Ends.data(), O_CLOEXEC) == 0
               ? llvm::Error::success()
               : llvm::errorCodeToError(llvm::errnoAsErrorCode());
  }
  int reader() const { return Ends[0]; }
  int writer() const { return Ends[1]; }
  void closeWriter() { ::close(std::exchange(Ends[1], -1)); }

  /// Waits for some bytes and appends them. Returns false at the end.
  bool readInto(std::string &Text) const {
    std::array<char, 65536> Bytes;
    ssize_t Count = llvm::sys::RetryAfterSignal(-1, ::read, reader(),
                                                Bytes.data(), Bytes.size());
    Text.append(Bytes.data(), std::max<ssize_t>(Count, 0));
    return Count > 0;
  }

private:
  std::array<int, 2> Ends{-1, -1};
};

} // namespace

/// Stands for /dev/null among the streams of spawn().
constexpr int Nowhere = -1;

/// `Group` is the process group to join, where 0 makes a new one.
static llvm::Expected<pid_t> spawn(llvm::ArrayRef<StringRef> Arguments,
                                   std::array<int, 3> Streams,
                                   std::optional<pid_t> Group = std::nullopt) {
  std::vector<std::string> Words(Arguments.begin(), Arguments.end());
  std::vector<char *> Pointers;
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  for (int Number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (Streams[Number] == Nowhere)
      posix_spawn_file_actions_addopen(&Actions, Number, "/dev/null", O_RDWR,
                                       0);
    else
      posix_spawn_file_actions_adddup2(&Actions, Streams[Number], Number);

  // The child must not inherit the signals that vtidy blocks or ignores.
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  sigset_t Signals;
  sigemptyset(&Signals);
  posix_spawnattr_setsigmask(&Attributes, &Signals);
  sigaddset(&Signals, SIGXFSZ);
  sigaddset(&Signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&Attributes, &Signals);
  posix_spawnattr_setpgroup(&Attributes, Group.value_or(0));
  posix_spawnattr_setflags(&Attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                               (Group ? POSIX_SPAWN_SETPGROUP : 0));
  pid_t Child = 0;
  int Fault = posix_spawnp(&Child, Pointers.front(), &Actions, &Attributes,
                           Pointers.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Actions);
  if (Fault)
    return llvm::createFileError(
        Words.front(), std::error_code(Fault, std::generic_category()));
  return Child;
}

/// Unset if the child still runs, which takes WNOHANG.
static std::optional<int> waitFor(pid_t Child, int Flags = 0) {
  // A status that is lost must not pass for success.
  int How = SIGKILL;
  if (llvm::sys::RetryAfterSignal(-1, ::waitpid, Child, &How, Flags) == 0)
    return std::nullopt;
  constexpr int Signalled = 128;
  return WIFEXITED(How) ? WEXITSTATUS(How) : Signalled + WTERMSIG(How);
}

llvm::Expected<ProcessResult> capture(llvm::ArrayRef<StringRef> Arguments) {
  Pipe Out;
  if (llvm::Error Fault = Out.open())
    return Fault;
  llvm::Expected<pid_t> Child =
      spawn(Arguments, {Nowhere, Out.writer(), Nowhere});
  if (!Child)
    return Child.takeError();
  Out.closeWriter();
  std::string Output;
  while (Out.readInto(Output))
    ;
  return ProcessResult{*waitFor(*Child), std::move(Output)};
}

llvm::Expected<std::string> askGit(StringRef Folder,
                                   llvm::ArrayRef<StringRef> Question) {
  // A checkout's own configuration must not start a program.
  std::vector<StringRef> Command{"git", "-C", Folder, "-c",
                                 "core.fsmonitor=false"};
  llvm::append_range(Command, Question);
  llvm::Expected<ProcessResult> Answer = capture(Command);
  if (!Answer)
    return Answer.takeError();
  if (Answer->Status != 0)
    return llvm::createStringError("`git " + llvm::join(Question, " ") +
                                   "` fails in '" + Folder + "'");
  return std::move(Answer->Output);
}

/// Gives a build a moment to delete its half-written outputs, and then insists.
static int endGroup(pid_t Group, pid_t Shell) {
  ::kill(-Group, SIGTERM);
  ::kill(-Group, SIGCONT);
  waitFor(Group);
  std::optional<int> Status;
  constexpr auto Pause = std::chrono::milliseconds(20);
  constexpr int Pauses = 100;
  for (int I = 0; I < Pauses && ::kill(-Group, 0) == 0; ++I) {
    std::this_thread::sleep_for(Pause);
    if (!Status)
      Status = waitFor(Shell, WNOHANG);
  }
  ::kill(-Group, SIGKILL);
  if (Status)
    return *Status;
  // With `exec setsid`, it has left the group.
  ::kill(Shell, SIGKILL);
  return *waitFor(Shell);
}

/// Returns when the shell ends, even if it started a server that keeps the
/// pipe.
static ProcessResult follow(pid_t Group, pid_t Shell, const Pipe &Out,
                            llvm::function_ref<bool()> ShouldStop) {
  constexpr size_t WorthKeeping = size_t(8) << 20;
  constexpr int Milliseconds = 20;
  std::string Output;
  pollfd Readable{Out.reader(), POLLIN, 0};
  std::optional<int> Status;
  while (!(Status = waitFor(Shell, WNOHANG))) {
    if (ShouldStop())
      return {endGroup(Group, Shell), std::move(Output)};
    if (::poll(&Readable, 1, Milliseconds) > 0)
      Out.readInto(Output);
    if (Output.size() > 2 * WorthKeeping)
      Output.erase(0, Output.size() - WorthKeeping);
  }
  while (Output.size() < 3 * WorthKeeping && ::poll(&Readable, 1, 0) > 0 &&
         Out.readInto(Output))
    ;
  ::kill(Group, SIGKILL);
  waitFor(Group);
  return {*Status, std::move(Output)};
}

llvm::Expected<ProcessResult> runShell(StringRef Command,
                                       llvm::function_ref<bool()> ShouldStop) {
  Pipe Out, Lifeline;
  if (llvm::Error Fault = joinErrors(Out.open(), Lifeline.open()))
    return Fault;
  // The group's leader waits on a pipe that closes when vtidy dies.
  llvm::Expected<pid_t> Group =
      spawn({"/bin/sh", "-c", "read line; kill 0"},
            {Lifeline.reader(), Nowhere, Nowhere}, /*Group=*/0);
  if (!Group)
    return Group.takeError();
  llvm::Expected<pid_t> Shell =
      spawn({"/bin/sh", "-c", Command}, {Nowhere, Out.writer(), Out.writer()},
            *Group);
  if (Shell)
    return follow(*Group, *Shell, Out, ShouldStop);
  Lifeline.closeWriter();
  waitFor(*Group);
  return Shell.takeError();
}

} // namespace vtidy
