#include "build/Database.h"
#include "facts/Inputs.h"
#include "facts/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace vtidy {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
namespace tooling = clang::tooling;

constexpr StringRef DatabaseName = "compile_commands.json";

llvm::Error withAdvice(const llvm::Twine &Problem) {
  return llvm::createStringError(
      Problem + "\nTo make a compile database:\n"
                "  CMake   cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON\n"
                "  Meson   meson setup build\n"
                "  others  bear -- make\n"
                "Name its folder with -p, or give flags: vtidy check a.cpp -- "
                "-std=c++17");
}

llvm::Expected<std::string> findDatabase(StringRef Given) {
  if (!Given.empty()) {
    std::string Path = fs::is_regular_file(Given)
                           ? Given.str()
                           : absolutePath(DatabaseName, Given);
    if (!fs::exists(Path))
      return withAdvice("no " + DatabaseName + " in '" + Given + "'");
    return realPath(Path);
  }
  std::string Start = realPath(".");
  for (StringRef Folder = Start; !Folder.empty();
       Folder = path::parent_path(Folder)) {
    std::vector<std::string> Places{"", "build"};
    for (const std::string &Name : listFolder(Folder))
      if (StringRef(Name).starts_with("build"))
        Places.push_back(Name);
    Places.emplace_back("out");
    for (const std::string &Place : Places)
      if (std::string Path =
              absolutePath(DatabaseName, absolutePath(Place, Folder));
          fs::exists(Path))
        return realPath(Path);
  }
  return withAdvice("no " + DatabaseName +
                    " in ., build*/, out/ or their parents");
}

static llvm::Error expandResponseFiles(Command &C) {
  if (llvm::none_of(C.Arguments,
                    [](StringRef A) { return A.starts_with("@"); }))
    return llvm::Error::success();
  llvm::SmallVector<const char *> Words;
  for (const std::string &Each : C.Arguments)
    Words.push_back(Each.c_str());
  bool Windows = path::stem(C.Arguments.front()).ends_with_insensitive("cl");
  llvm::BumpPtrAllocator Memory;
  llvm::cl::ExpansionContext Expander(
      Memory, Windows ? llvm::cl::TokenizeWindowsCommandLine
                      : llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error Fault =
          Expander.setCurrentDir(C.Directory).expandResponseFiles(Words))
    return Fault;
  C.Arguments = std::vector<std::string>(Words.begin(), Words.end());
  return llvm::Error::success();
}

static std::string findSyntaxError(StringRef Text) {
  std::string Problem;
  llvm::SourceMgr Manager;
  Manager.setDiagHandler(
      [](const llvm::SMDiagnostic &Fault, void *Result) {
        *static_cast<std::string *>(Result) =
            ("line " + llvm::Twine(Fault.getLineNo()) + ": " +
             Fault.getMessage())
                .str();
      },
      &Problem);
  llvm::yaml::Stream(Text, Manager).validate();
  return Problem;
}

llvm::Expected<std::vector<Command>> readDatabase(StringRef Path) {
  auto Text = llvm::MemoryBuffer::getFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  if ((*Text)->getBuffer().trim().empty())
    return withAdvice("'" + Path + "' is empty");
  // Clang's reader stops at a syntax error, and keeps the entries before it.
  std::string Problem = findSyntaxError((*Text)->getBuffer());
  auto Database = Problem.empty()
                      ? tooling::JSONCompilationDatabase::loadFromBuffer(
                            (*Text)->getBuffer(), Problem,
                            tooling::JSONCommandLineSyntax::AutoDetect)
                      : nullptr;
  if (!Problem.empty())
    return withAdvice("'" + Path + "' is malformed: " + Problem);

  std::vector<Command> Commands;
  for (tooling::CompileCommand &Entry : Database->getAllCompileCommands()) {
    if (Entry.CommandLine.empty())
      return withAdvice("'" + Path + "' is malformed: the command for '" +
                        Entry.Filename + "' is empty");
    Command &C = Commands.emplace_back();
    C.Directory = absolutePath(Entry.Directory, path::parent_path(Path));
    C.File = absolutePath(Entry.Filename, C.Directory);
    C.Arguments = std::move(Entry.CommandLine);
    if (llvm::Error Fault = expandResponseFiles(C))
      return Fault;
  }
  if (Commands.empty())
    return withAdvice("'" + Path + "' is empty");
  return Commands;
}

Command borrowCommand(StringRef File, llvm::ArrayRef<Command> Others) {
  auto Likeness = [&](const Command &C) {
    return std::tuple(C.Written == Command::Language::Cxx,
                      commonFolder(path::parent_path(C.File), File).size(),
                      path::stem(C.File) == path::stem(File),
                      path::parent_path(C.File) == path::parent_path(File));
  };
  Command Result = *llvm::max_element(
      Others, [&](auto &A, auto &B) { return Likeness(A) < Likeness(B); });
  Result.File = File;
  Result.Written = Command::Language::Cxx;
  Result.Borrowed = true;
  Result.Objects.clear();
  if (!isSourceFile(File))
    Result.Arguments.insert(Result.Arguments.end(), {"-x", "c++-header"});
  return Result;
}

} // namespace vtidy
