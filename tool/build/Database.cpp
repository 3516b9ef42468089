#include "build/Database.h"
#include "build/Checkout.h"
#include "build/Nvcc.h"
#include "facts/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace vtidy {

using llvm::StringRef;
namespace path = llvm::sys::path;
namespace tooling = clang::tooling;

static llvm::Error expandResponseFiles(Command &C) {
  // These name the modules that the build's own compiler has made.
  llvm::erase_if(C.Arguments, [](StringRef A) {
    return A.starts_with("@") && A.ends_with(".modmap");
  });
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
  StringRef Previous;
  for (StringRef Each : C.Arguments)
    // macOS has `-rpath @loader_path`.
    if (!std::exchange(Previous, Each).ends_with("rpath") &&
        Each.consume_front("@"))
      C.Obstacle = ("its response file '" + Each + "' is missing").str();
  return llvm::Error::success();
}

static llvm::Error addCommand(Command C, std::vector<Command> &Commands) {
  dropLaunchers(C);
  if (isNvcc(C))
    markOptionsFiles(C);
  if (llvm::Error Fault = expandResponseFiles(C))
    return Fault;
  if (isNvcc(C))
    translateNvcc(C);
  llvm::append_range(Commands, splitByArchitecture(std::move(C)));
  return llvm::Error::success();
}

/// JSON spells a character past U+FFFF as two escapes, and Clang's reader makes
/// three bytes of each.
static std::string joinSurrogates(std::string Text) {
  auto HalfAt = [&](size_t At) {
    return At + 2 < Text.size() && Text[At] == '\xED'
               ? char16_t(0xD000 | (Text[At + 1] & 0x3F) << 6 |
                          (Text[At + 2] & 0x3F))
               : char16_t();
  };
  for (size_t At = 0; (At = Text.find('\xED', At)) != std::string::npos; ++At)
    if (std::string Joined;
        HalfAt(At) >= 0xD800 && HalfAt(At + 3) >= 0xDC00 &&
        llvm::convertUTF16ToUTF8String(
            llvm::ArrayRef<llvm::UTF16>{HalfAt(At), HalfAt(At + 3)}, Joined))
      Text.replace(At, 6, Joined);
  return Text;
}

/// As for clangd, the nearest file of flags counts for each source.
static llvm::Expected<std::vector<Command>> readFlags(StringRef Path) {
  StringRef Top = path::parent_path(Path);
  Build Layout;
  std::vector<Command> Commands;
  auto Files = readCheckout(Top, {}, Layout).Files;
  std::erase_if(Files, [&](const std::string &Each) {
    return isWithinAny(Each, Layout.Foreign) || path::is_absolute(Each);
  });
  auto IsUnit = [](StringRef Each) {
    return isSourceFile(Each) || isModuleFile(Each);
  };
  bool HeaderOnly = llvm::none_of(Files, IsUnit);
  for (const std::string &Source : Files) {
    if (HeaderOnly ? !isHeaderFile(Source) : !IsUnit(Source))
      continue;
    std::string File = absolutePath(Source, Top), Problem;
    std::string Folder = findUpwards(path::parent_path(File), FlagsName);
    auto Text = llvm::MemoryBuffer::getFile(absolutePath(FlagsName, Folder));
    if (!Text)
      return llvm::createFileError(Path, Text.getError());
    StringRef Lines = (*Text)->getBuffer();
    Lines.consume_front("\xEF\xBB\xBF");
    Command C{Folder, File,
              tooling::FixedCompilationDatabase::loadFromBuffer(Folder, Lines,
                                                                Problem)
                  ->getCompileCommands(File)
                  .front()
                  .CommandLine};
    C.Arguments.front() = "clang++";
    if (HeaderOnly)
      C.Arguments.insert(C.Arguments.begin() + 1, "-xc++-header");
    if (llvm::Error Fault = addCommand(std::move(C), Commands))
      return Fault;
  }
  return Commands;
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
  if (path::filename(Path) == FlagsName)
    return readFlags(Path);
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
    Command C;
    C.Directory =
        absolutePath(joinSurrogates(Entry.Directory), path::parent_path(Path));
    C.File = absolutePath(joinSurrogates(Entry.Filename), C.Directory);
    for (std::string &Each : Entry.CommandLine)
      C.Arguments.push_back(joinSurrogates(std::move(Each)));
    if (llvm::Error Fault = addCommand(std::move(C), Commands))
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
    Result.Arguments.emplace_back(isModuleFile(File) ? "-xc++"
                                                     : "-xc++-header");
  return Result;
}

} // namespace vtidy
