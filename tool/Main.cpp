#include "Messages.h"
#include "Options.h"
#include "build/FindDatabase.h"
#include "facts/Writer.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using vtidy::Status;

/// Writes the trace even if the subcommand fails.
static llvm::Expected<Status> runTraced(const vtidy::Options &Given) {
  // In `--time-trace a.cpp b.cpp`, the first source is taken for the trace.
  if (auto Old = llvm::MemoryBuffer::getFile(Given.TimeTrace);
      Old && (*Old)->getBufferSize() > 0 &&
      !(*Old)->getBuffer().starts_with("{\"traceEvents\""))
    return llvm::createStringError("--time-trace will not replace '" +
                                   Given.TimeTrace + "', which is not a trace");
  llvm::timeTraceProfilerInitialize(/*TimeTraceGranularity=*/0, "vtidy");
  llvm::Expected<Status> Result = Given.Run(Given);
  llvm::SmallString<0> Trace;
  llvm::raw_svector_ostream Out(Trace);
  llvm::timeTraceProfilerWrite(Out);
  llvm::timeTraceProfilerCleanup();
  if (llvm::Error Fault = vtidy::writeFile(Given.TimeTrace, Trace))
    return llvm::joinErrors(Result.takeError(), std::move(Fault));
  return Result;
}

int main(int Count, const char **Words) {
  // A write past the file size limit then fails like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  std::optional<vtidy::Options> Given = vtidy::parseCommandLine(Count, Words);
  if (!Given)
    return int(Status::Failed);
  llvm::Expected<Status> Result =
      Given->TimeTrace.empty() ? Given->Run(*Given) : runTraced(*Given);
  if (Given->IfConfigured)
    Result = llvm::handleExpected(
        std::move(Result), [] { return Status::Clean; },
        [](const vtidy::NoDatabase &Missing) {
          vtidy::say() << "nothing was checked: " << Missing.Problem << "\n";
        });
  llvm::outs().flush();
  if (Result && llvm::outs().has_error())
    Result = llvm::createFileError("standard output", llvm::outs().error());
  llvm::outs().clear_error();
  if (Result)
    return int(*Result);
  llvm::WithColor::error(llvm::errs(), "vtidy")
      << toString(Result.takeError()) << "\n";
  return int(Status::Failed);
}
