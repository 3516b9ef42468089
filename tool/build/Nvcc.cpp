#include "build/Nvcc.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;

namespace {
/// An option that takes a list with commas, after a blank or `=`.
struct NvccOption {
  llvm::StringLiteral Short, Long;
  /// What Clang wants before each item; null if it has no use for them.
  const char *Prefix = nullptr;
};
} // namespace

constexpr NvccOption OptionsFile{"-optf", "--options-file", "@"};
constexpr NvccOption NvccOptions[] = {
    {"-I", "--include-path", "-I"},
    {"-isystem", "--system-include", "-isystem"},
    {"-include", "--pre-include", "-include"},
    {"-D", "--define-macro", "-D"},
    {"-U", "--undefine-macro", "-U"},
    {"-std", "--std", "-std="},
    {"-x", "--x", "-x"},
    {"-o", "--output-file", "-o"},
    {"-Xcompiler", "--compiler-options", ""},
    {"-arch", "--gpu-architecture"},
    {"-code", "--gpu-code"},
    {"-gencode", "--generate-code"},
    {"-ccbin", "--compiler-bindir"},
    {"-cudart", "--cudart"},
    {"-default-stream", "--default-stream"},
    {"-diag-suppress", "--diag-suppress"},
    {"-maxrregcount", "--maxrregcount"},
    {"-rdc", "--relocatable-device-code"},
    {"-t", "--threads"},
    {"-Werror", "--Werror"},
    {"-Xcudafe", "--cudafe-options"},
    {"-Xfatbin", "--fatbin-options"},
    {"-Xlinker", "--linker-options"},
    {"-Xnvlink", "--nvlink-options"},
    {"-Xptxas", "--ptxas-options"}};

/// These are for the device, and Clang would take some for options of its own.
static bool isForDevice(StringRef Flag) {
  Flag = Flag.starts_with("-") ? Flag.ltrim('-') : "";
  return llvm::is_contained(
             {"G", "dc", "dw", "use_fast_math", "extended-lambda"}, Flag) ||
         Flag.starts_with("expt-") || Flag.starts_with("device-") ||
         Flag.starts_with("forward-unknown");
}

/// A comma in quotes or after a backslash parts nothing.
static std::vector<std::string> splitList(StringRef List, bool AtBlanks) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    Quoted ^= List[I] == '"';
    if (List.substr(I).starts_with("\\,"))
      Items.back() += List[++I];
    else if (!Quoted && (List[I] == ',' || (AtBlanks && List[I] == ' ')))
      Items.emplace_back();
    else
      Items.back() += List[I];
  }
  std::erase(Items, "");
  return Items;
}

static void respell(Command &C, llvm::ArrayRef<NvccOption> Options) {
  std::vector<std::string> Given = std::exchange(C.Arguments, {});
  for (size_t I = 0; I < Given.size(); ++I) {
    auto [Name, Value] = StringRef(Given[I]).split('=');
    if (Name.size() > 2 && Name.starts_with("-I"))
      std::tie(Name, Value) = std::pair("-I", StringRef(Given[I]).substr(2));
    const NvccOption *Known = llvm::find_if(Options, [Flag = Name](auto &Each) {
      return Each.Short == Flag || Each.Long == Flag;
    });
    if (Known == Options.end()) {
      C.Arguments.push_back(Given[I]);
      continue;
    }
    if (Name == Given[I] && I + 1 < Given.size())
      Value = Given[++I];
    if (Known->Prefix)
      for (const std::string &Item : splitList(Value, !*Known->Prefix))
        C.Arguments.push_back(Known->Prefix + Item);
  }
}

bool isNvcc(const Command &C) {
  return llvm::sys::path::stem(C.Arguments.front()) == "nvcc";
}

void markOptionsFiles(Command &C) { respell(C, OptionsFile); }

void translateNvcc(Command &C) {
  std::string Toolkit = findPrefix(C);
  respell(C, NvccOptions);
  llvm::erase_if(C.Arguments, isForDevice);
  std::vector<std::string> Own{"clang++", "-D__NVCC__"};
  bool HasToolkit = llvm::sys::fs::exists(Toolkit + "/include/cuda_runtime.h");
  if (std::erase(C.Arguments, "-xcu") > 0 ||
      StringRef(C.File).ends_with(".cu")) {
    Own.insert(Own.end(), {"-xcuda", "--cuda-host-only", "-nocudalib",
                           "-Wno-unknown-cuda-version"});
    if (HasToolkit)
      Own.push_back("--cuda-path=" + Toolkit);
  }
  if (HasToolkit && Toolkit != "/usr")
    for (const char *Folder : {"/include", "/include/cccl"})
      C.Arguments.push_back("-isystem" + Toolkit + Folder);
  C.Arguments.erase(C.Arguments.begin());
  C.Arguments.insert(C.Arguments.begin(), Own.begin(), Own.end());
}

} // namespace vtidy
