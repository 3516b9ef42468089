#include "build/QueryDriver.h"
#include "facts/Paths.h"
#include "program/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <map>

namespace vtidy {

using llvm::StringRef;
using CommandLine = std::vector<std::string>;

/// The question, with the flags that change the answer.
static CommandLine questionFor(const Command &C, const std::string &Compiler) {
  CommandLine Question{Compiler,
                       "-E",
                       "-v",
                       "-x",
                       C.Written == Command::Language::C ? "c" : "c++",
                       "-"};
  for (StringRef Flag : C.Arguments)
    if (Flag.starts_with("--sysroot=") || Flag.starts_with("-nostdinc") ||
        Flag.starts_with("-stdlib=") ||
        (Flag.starts_with("-m") && Flag != "-mllvm"))
      Question.push_back(Flag.str());
  return Question;
}

static llvm::Expected<CommandLine> ask(const CommandLine &Question) {
  llvm::SmallString<128> Log;
  if (std::error_code Fault =
          llvm::sys::fs::createTemporaryFile("vtidy-driver", "txt", Log))
    return llvm::createFileError(Log, Fault);
  llvm::FileRemover Remover(Log);
  constexpr unsigned Seconds = 30;
  int Status = llvm::sys::ExecuteAndWait(
      Question.front(), llvm::to_vector_of<StringRef>(Question), std::nullopt,
      {StringRef(), StringRef(), StringRef(Log)}, Seconds);
  auto Answer = llvm::MemoryBuffer::getFile(Log);
  if (Status != 0 || !Answer)
    return llvm::createStringError("--query-driver: `" +
                                   llvm::join(Question, " ") + "` failed");

  CommandLine Flags;
  bool InList = false;
  for (StringRef Line : llvm::split((*Answer)->getBuffer(), '\n')) {
    Line = Line.trim();
    InList &= !Line.starts_with("End of search list");
    // The compiler's intrinsics are written for it; Clang brings its own.
    if (InList && !llvm::sys::fs::exists(Line + "/stdarg.h"))
      Flags.insert(Flags.end(), {"-isystem", Line.str()});
    InList |= Line.starts_with("#include <...>");
    if (Line.consume_front("Target: "))
      Flags.push_back(("--target=" + Line).str());
  }
  return Flags;
}

llvm::Error queryDrivers(llvm::MutableArrayRef<Command> Commands,
                         llvm::ArrayRef<std::string> Allowed) {
  if (Allowed.empty())
    return llvm::Error::success();
  llvm::Expected<PathGlobs> Globs = PathGlobs::create(Allowed);
  if (!Globs)
    return Globs.takeError();
  std::map<CommandLine, CommandLine> Answers;
  for (Command &C : Commands) {
    llvm::ErrorOr<std::string> Found =
        llvm::sys::findProgramByName(C.Arguments.front());
    llvm::SmallString<256> Compiler(Found ? absolutePath(*Found, C.Directory)
                                          : "");
    llvm::sys::path::remove_dots(Compiler, /*remove_dot_dot=*/true);
    if (!Globs->match(StringRef(Compiler).ltrim('/')))
      continue;
    auto [Answer, New] = Answers.try_emplace(questionFor(C, Compiler.c_str()));
    if (New)
      if (llvm::Error Fault = ask(Answer->first).moveInto(Answer->second))
        return Fault;
    llvm::append_range(C.Arguments, Answer->second);
  }
  return llvm::Error::success();
}

} // namespace vtidy
