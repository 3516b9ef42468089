#include "scan/MachineFlags.h"
#include "scan/Frontend.h"
#include "clang/Frontend/FrontendActions.h"

namespace vtidy {

using llvm::StringRef;
using Flags = std::vector<std::string>;

static bool isMachineFlag(StringRef Flag) {
  return Flag.starts_with("-m") && Flag.contains('=');
}

static bool isAccepted(const Flags &Arguments) {
  Command Empty{"/", "/empty.cpp", Arguments};
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->addFile(Empty.File, 0, llvm::MemoryBuffer::getMemBuffer(""));
  return runFrontend(Empty, "/", *Files,
                     {std::make_unique<clang::PreprocessOnlyAction>()})
      .Error.empty();
}

/// `Arguments` are a compiler, and the flags that choose its machine.
static Flags findRejected(const Flags &Arguments) {
  Flags Kept, Rejected;
  llvm::copy_if(Arguments, std::back_inserter(Kept),
                std::not_fn(isMachineFlag));
  if (Kept == Arguments || isAccepted(Arguments) || !isAccepted(Kept))
    return {};
  for (const std::string &Flag :
       llvm::make_filter_range(Arguments, isMachineFlag)) {
    Kept.push_back(Flag);
    if (isAccepted(Kept))
      continue;
    Kept.pop_back();
    Rejected.push_back(Flag);
  }
  return Rejected;
}

void dropRejectedMachineFlags(Project &Tree) {
  std::map<Flags, Flags> Known;
  for (Command &C : Tree.Commands) {
    Flags Machine{C.Arguments.front()};
    StringRef Previous;
    for (const std::string &Flag : llvm::drop_begin(C.Arguments))
      if (llvm::is_contained({"-target", "-arch"},
                             std::exchange(Previous, Flag)) ||
          llvm::is_contained({"-target", "-arch"}, Flag) ||
          StringRef(Flag).starts_with("--target=") ||
          (StringRef(Flag).starts_with("-m") && Flag != "-mllvm"))
        Machine.push_back(Flag);
    auto [Rejected, New] = Known.try_emplace(Machine);
    if (New)
      Rejected->second = findRejected(Machine);
    for (const std::string &Flag : Rejected->second) {
      std::erase(C.Arguments, Flag);
      Tree.DroppedFlags.insert(Flag);
    }
  }
}

} // namespace vtidy
