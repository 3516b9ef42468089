#include "Options.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

int main(int Count, const char **Words) {
  using vtidy::Status;
  // A write past the file size limit then fails like one to a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  std::optional<vtidy::Options> Given = vtidy::parseCommandLine(Count, Words);
  if (!Given)
    return int(Status::Failed);
  llvm::Expected<Status> Result = Given->Run(*Given);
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
