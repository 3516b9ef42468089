#include "build/Command.h"
#include "facts/Paths.h"
#include "clang/Basic/DiagnosticIDs.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Driver/Types.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

using namespace clang;
using namespace clang::driver;

namespace vtidy {

using namespace options;
namespace path = llvm::sys::path;

Id Command::flagsKey(StringRef Root) const {
  Id Sum = Id(Written);
  auto Add = [&](StringRef Text) {
    for (StringRef Piece : llvm::split(Text, Root))
      Sum = combine(Sum, idOf(Piece));
    Sum = combine(Sum, Id::None);
  };
  Add(Directory);
  Add(Obstacle);
  llvm::for_each(Arguments, Add);
  for (const char *Name :
       {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "INCLUDE", "SDKROOT"})
    Add(llvm::sys::Process::GetEnv(Name).value_or(""));
  return Sum;
}

Id Command::key(StringRef Root) const {
  return combine(flagsKey(Root), idOf(storedPath(File, Root)));
}

StringRef targetFolderOf(StringRef Object, StringRef Directory) {
  for (StringRef Folder = path::parent_path(Object);
       !Folder.empty() && !isWithin(Directory, Folder);
       Folder = path::parent_path(Folder))
    if (Folder.ends_with(".dir") || Folder.ends_with(".p"))
      return Folder;
  return "";
}

std::vector<StringRef> includeFoldersOf(const Command &C) {
  std::vector<StringRef> Folders;
  StringRef Previous;
  for (StringRef Word : C.Arguments)
    if ((llvm::is_contained({"-I", "-isystem", "-iquote"},
                            std::exchange(Previous, Word)) ||
         Word.consume_front("-I") || Word.consume_front("-isystem") ||
         Word.consume_front("-iquote")) &&
        !Word.empty())
      Folders.push_back(Word);
  return Folders;
}

std::string findCompiler(const Command &C) {
  llvm::ErrorOr<std::string> Found =
      llvm::sys::findProgramByName(C.Arguments.front());
  SmallString<256> Compiler(Found ? absolutePath(*Found, C.Directory) : "");
  path::remove_dots(Compiler, /*remove_dot_dot=*/true);
  return Compiler.str().str();
}

std::string findPrefix(const Command &C) {
  std::string Compiler = findCompiler(C);
  return Compiler.empty()
             ? ""
             : path::parent_path(path::parent_path(realPath(Compiler))).str();
}

static bool namesCompiler(StringRef Word) {
  StringRef Name = path::filename(Word);
  Name.consume_back_insensitive(".exe");
  Name = Name.rtrim("0123456789.-");
  return !Word.contains('=') &&
         (Name == "cc" || Name == "nvcc" || Name.equals_insensitive("cl") ||
          (Name.ends_with("++") && !Name.ends_with(".c++")) ||
          Name.ends_with("gcc") || Name.ends_with("clang") ||
          Name.ends_with("clang-cl"));
}

void dropLaunchers(Command &Raw) {
  std::vector<std::string> &Arguments = Raw.Arguments;
  auto Compiler = llvm::find_if(Arguments, namesCompiler);
  // In `mycc -x c++` it is a flag's value.
  if (Compiler != Arguments.end() && Compiler != Arguments.begin() &&
      !StringRef(*Compiler).starts_with("-") &&
      (Compiler[-1] == "--" || !StringRef(Compiler[-1]).starts_with("-")))
    Arguments.erase(Arguments.begin(), Compiler);
}

std::vector<Command> splitByArchitecture(Command Raw) {
  std::vector<std::string> Architectures;
  std::vector<std::string> &Flags = Raw.Arguments;
  for (auto It = Flags.begin();
       Flags.end() - (It = std::find(It, Flags.end(), "-arch")) > 1;
       It = Flags.erase(It, It + 2))
    Architectures.push_back(It[1]);
  std::vector<Command> Each(std::max<size_t>(Architectures.size(), 1), Raw);
  for (auto [C, Name] : llvm::zip(Each, Architectures))
    C.Arguments.insert(C.Arguments.begin() + 1, {"-arch", Name});
  return Each;
}

static bool matchesAny(const llvm::opt::Arg &A, ArrayRef<ID> Options) {
  return llvm::any_of(Options,
                      [&](ID Each) { return A.getOption().matches(Each); });
}

/// What only says where results go, or runs foreign code.
static bool isIrrelevant(const llvm::opt::Arg &A) {
  StringRef Spelling = A.getSpelling();
  return matchesAny(A, {OPT_INPUT,
                        OPT__DASH_DASH,
                        OPT_o,
                        OPT_x,
                        OPT_Action_Group,
                        OPT_M_Group,
                        OPT_g_Group,
                        OPT_Link_Group,
                        OPT_v,
                        OPT__serialize_diags,
                        OPT_save_temps_EQ,
                        OPT_include_pch,
                        OPT_fmodule_file,
                        OPT_fmodule_output,
                        OPT_fmodule_output_EQ,
                        OPT_fprebuilt_module_path,
                        OPT_fplugin_EQ,
                        OPT_fplugin_arg,
                        OPT_pedantic_errors,
                        OPT_w,
                        OPT__SLASH_Fo,
                        OPT__SLASH_Fp,
                        OPT__SLASH_Yc,
                        OPT__SLASH_Yu,
                        OPT__SLASH_Tc,
                        OPT__SLASH_Tp,
                        OPT__SLASH_showIncludes,
                        OPT_cl_ignored_Group}) ||
         Spelling.starts_with("/Fd") || Spelling.starts_with("-Fd") ||
         Spelling.starts_with("-fprofile") || Spelling.starts_with("-flto") ||
         Spelling.starts_with("-ftime-") ||
         (A.getOption().matches(OPT_W_Joined) &&
          StringRef(A.getValue()).starts_with("error")) ||
         (A.getOption().matches(OPT_Wp_COMMA) &&
          StringRef(A.getValue()).starts_with("-M"));
}

static bool isUnknown(const llvm::opt::Arg &A) {
  if (A.getOption().matches(OPT_UNKNOWN) || A.getOption().hasFlag(Unsupported))
    return true;
  if (!A.getOption().matches(OPT_W_Joined))
    return false;
  StringRef Warning = A.getValue();
  Warning.consume_front("no-");
  return Warning != "everything" && !Warning.starts_with("error") &&
         !Warning.starts_with("fatal-errors") && Warning != "system-headers" &&
         !DiagnosticIDs::getGroupForWarningOption(Warning);
}

static Command::Language languageOf(StringRef File, StringRef Mode,
                                    StringRef Named,
                                    const llvm::opt::ArgList &Flags) {
  types::ID Type =
      types::lookupTypeForExtension(path::extension(File).substr(1));
  if (!Named.empty())
    Type = types::lookupTypeForTypeSpecifier(Named.str().c_str());
  else if (Type == types::TY_C &&
           (Mode == "g++" || Flags.hasArg(OPT__SLASH_TP, OPT__SLASH_Tp)))
    Type = types::TY_CXX;
  if (types::isCXX(Type))
    return Command::Language::Cxx;
  return Type == types::TY_C ? Command::Language::C : Command::Language::Other;
}

/// What `-x` says of the source, which stands at `Position`; or "".
static StringRef namedLanguage(StringRef File, size_t Position,
                               const llvm::opt::ArgList &Flags) {
  StringRef Named;
  for (const llvm::opt::Arg *Each : Flags.filtered(OPT_x))
    if (Each->getIndex() < Position)
      Named = Each->getValue();
  // A module is parsed like any source, and built apart for its importers.
  if (isModuleFile(File) || Named == "c++-module")
    return "c++";
  return Named == "none" ? "" : Named;
}

/// Spells what GCC's flags mean in Clang's terms. qmake and CMake also hand a
/// precompiled header straight to Clang's front end.
static std::vector<std::string> translate(llvm::ArrayRef<std::string> Given) {
  std::vector<std::string> Result;
  bool IsClang = path::filename(Given.front()).contains("clang");
  for (size_t I = 0; I < Given.size(); ++I)
    if (Given[I] == "-fcoroutines") {
      Result.insert(Result.end(), {"-Xclang", "-fcoroutines",
                                   "-D__cpp_impl_coroutine=201902L"});
    } else if (StringRef Limit = Given[I];
               Limit.consume_front("-fconstexpr-ops-limit=")) {
      // Clang takes no more than an int.
      Result.push_back("-fconstexpr-steps=" +
                       (Limit.size() < 10 ? Limit.str() : "2000000000"));
    } else if (StringRef List = Given[I]; List.consume_front("-Wp,-MD,") ||
                                          List.consume_front("-Wp,-MMD,")) {
      if (StringRef Rest = List.split(',').second; !Rest.empty())
        Result.push_back(("-Wp," + Rest).str());
    } else if (Given[I] == "-fmodules" && !IsClang) {
      Result.emplace_back("-fmodules-ts");
    } else if (I + 3 < Given.size() && Given[I] == "-Xclang" &&
               Given[I + 1] == "-include-pch") {
      Result.insert(Result.end(), {Given[I + 1], Given[I + 3]});
      I += 3;
    } else {
      Result.push_back(Given[I]);
    }
  return Result;
}

void reduce(Command &Raw, std::set<std::string> &Dropped) {
  std::vector<std::string> Given = translate(Raw.Arguments);
  tooling::addTargetAndModeForProgramName(Given, Given.front());
  // clang-cl would take `/work/a.cpp` for an option.
  std::vector<const char *> Pointers;
  size_t Source = Given.size();
  for (const std::string &Each : llvm::drop_begin(Given))
    if (absolutePath(Each, Raw.Directory) != Raw.File)
      Pointers.push_back(Each.c_str());
    else
      Source = Pointers.size();
  StringRef Mode = getDriverMode(Given.front(), Pointers);
  unsigned MissingIndex = 0, MissingCount = 0;
  llvm::opt::InputArgList Flags = getDriverOptTable().ParseArgs(
      Pointers, MissingIndex, MissingCount,
      llvm::opt::Visibility(IsClangCL(Mode) ? CLOption : ClangOption));
  StringRef Named = namedLanguage(Raw.File, Source, Flags);
  Raw.Written = languageOf(Raw.File, Mode, Named, Flags);
  if (const llvm::opt::Arg *Header = Flags.getLastArg(OPT_include_pch))
    Raw.Precompiled = absolutePath(Header->getValue(), Raw.Directory);
  if (const llvm::opt::Arg *Output = Flags.getLastArg(OPT_o, OPT__SLASH_Fo)) {
    Raw.Objects = {absolutePath(
        path::convert_to_slash(Output->getValue(), path::Style::windows),
        Raw.Directory)};
    if (StringRef Folder = targetFolderOf(Raw.Objects.front(), Raw.Directory);
        !Folder.empty())
      Raw.Targets = {path::stem(Folder).str()};
  }

  Raw.Arguments = {Given.front()};
  if (!Named.empty())
    Raw.Arguments.push_back(("-x" + Named).str());
  std::vector<const llvm::opt::Arg *> All(Flags.begin(), Flags.end());
  for (auto [Index, A] : llvm::enumerate(All)) {
    if (isIrrelevant(*A))
      continue;
    if (isUnknown(*A)) {
      Dropped.insert(StringRef(A->getAsString(Flags)).split('=').first.str());
    } else if (A->getOption().matches(OPT_include)) {
      // The driver would swap in a precompiled header that lies beside it.
      llvm::append_range(Raw.Arguments,
                         std::vector<std::string>{"-Xclang", "-include",
                                                  "-Xclang", A->getValue()});
    } else {
      // As written, since an alias may not parse in the same mode.
      size_t End = Pointers.size() - (MissingCount ? 1 : 0);
      if (Index + 1 < All.size())
        End = All[Index + 1]->getIndex();
      for (size_t I = A->getIndex(); I < End; ++I)
        Raw.Arguments.emplace_back(Pointers[I]);
    }
  }
}

} // namespace vtidy
