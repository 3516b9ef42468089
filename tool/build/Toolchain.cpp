#include "build/Toolchain.h"
#include "facts/Inputs.h"
#include "facts/Paths.h"
#include "program/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Triple.h"
#include <map>

namespace vtidy {

using llvm::StringRef;
using CommandLine = std::vector<std::string>;

bool holdsCompilerHeaders(StringRef Folder) {
  return llvm::sys::fs::exists(Folder + "/stddef.h") &&
         !llvm::sys::fs::exists(Folder + "/stdio.h");
}

/// The question, with the flags that change the answer.
static CommandLine questionFor(const Command &C, const std::string &Compiler) {
  CommandLine Question{Compiler,
                       "-E",
                       "-v",
                       "-x",
                       C.Written == Command::Language::C ? "c" : "c++",
                       "-"};
  StringRef Previous;
  for (StringRef Flag : C.Arguments)
    if (llvm::is_contained({"--sysroot", "-isysroot"},
                           std::exchange(Previous, Flag)) ||
        Flag.consume_front("--sysroot="))
      Question.push_back("--sysroot=" + absolutePath(Flag, C.Directory));
    else if (Flag.starts_with("-nostdinc") || Flag.starts_with("-stdlib=") ||
             Flag.ends_with("-short-enums") ||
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
    if (InList)
      Flags.insert(
          Flags.end(),
          {holdsCompilerHeaders(Line) ? "-idirafter" : "-isystem", Line.str()});
    InList |= Line.starts_with("#include <...>");
    if (Line.consume_front("Target: "))
      Flags.push_back(("--target=" + Line).str());
  }
  return Flags;
}

/// The path of the folder's last subfolder by name, or "".
static std::string lastVersionIn(const std::string &Folder) {
  std::vector<std::string> Names = listFolder(Folder);
  auto Last = llvm::max_element(
      Names, [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  return Last == Names.end() ? "" : Folder + "/" + *Last;
}

/// `PREFIX/bin/arm-none-eabi-g++` has its library in `PREFIX/arm-none-eabi`, or
/// on Debian in `PREFIX/lib/arm-none-eabi`.
static CommandLine lookAround(const Command &C) {
  StringRef Name = llvm::sys::path::filename(C.Arguments.front());
  std::string Target = Name.rtrim("0123456789.-").rsplit('-').first.str();
  llvm::Triple Machine(llvm::Triple::normalize(Target));
  std::string Prefix = findPrefix(C);
  std::string Own = lastVersionIn(Prefix + "/lib/gcc/" + Target);
  if (Machine.getArch() == llvm::Triple::UnknownArch ||
      !Machine.isOSUnknown() || Own.empty())
    return {};
  CommandLine Flags;
  if (Machine.isArch32Bit())
    for (auto [Name, Type] : {std::pair("INT32", "long"),
                              {"INT_LEAST32", "long"},
                              {"INT_FAST8", "int"},
                              {"INT_FAST16", "int"}})
      for (auto [Letter, Sign] : {std::pair("", ""), {"U", "unsigned "}}) {
        std::string Macro = std::string("__") + Letter + Name + "_TYPE__";
        Flags.insert(Flags.end(),
                     {"-U" + Macro, "-D" + Macro + "=" + Sign + Type});
      }
  if (Machine.isARM() && !llvm::is_contained(C.Arguments, "-fno-short-enums"))
    Flags.emplace_back("-fshort-enums");
  if (llvm::is_contained(C.Arguments, "-nostdinc"))
    return Flags;
  for (const char *Middle : {"/", "/lib/"}) {
    std::string Include = Prefix + Middle + Target + "/include";
    if (!llvm::sys::fs::exists(Include))
      continue;
    if (std::string Library = lastVersionIn(Include + "/c++");
        !Library.empty() && C.Written == Command::Language::Cxx &&
        !llvm::is_contained(C.Arguments, "-nostdinc++"))
      Flags.insert(Flags.end(),
                   {"-nostdinc++", "-isystem", Library, "-isystem",
                    Library + Target, "-isystem", Library + "backward"});
    Flags.insert(Flags.end(), {"-idirafter", Include});
    break;
  }
  Flags.insert(Flags.end(), {"-idirafter", Own + "include"});
  return Flags;
}

llvm::Error addToolchainFlags(llvm::MutableArrayRef<Command> Commands,
                              llvm::ArrayRef<std::string> Allowed) {
  llvm::Expected<PathGlobs> Globs = PathGlobs::create(Allowed);
  if (!Globs)
    return Globs.takeError();
  std::map<CommandLine, CommandLine> Answers;
  for (Command &C : Commands) {
    // A relative path is one from the command's folder.
    StringRef Written = C.Arguments.front();
    auto [Answer, New] = Answers.try_emplace(questionFor(
        C, Written.contains('/') ? absolutePath(Written, C.Directory)
                                 : Written.str()));
    std::string Compiler = New ? findCompiler(C) : "";
    if (!Compiler.empty() && Globs->match(StringRef(Compiler).ltrim('/'))) {
      if (llvm::Error Fault =
              ask(questionFor(C, Compiler)).moveInto(Answer->second))
        return Fault;
    } else if (New) {
      Answer->second = lookAround(C);
    }
    llvm::append_range(C.Arguments, Answer->second);
  }
  return llvm::Error::success();
}

} // namespace vtidy
