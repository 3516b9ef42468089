#include "session/Coverage.h"
#include "Messages.h"
#include "rules/Context.h"
#include "scan/FactStore.h"
#include "llvm/ADT/StringSet.h"

namespace vtidy {

std::vector<UnparsedFile> findUnparsed(const Snapshot &State) {
  std::vector<UnparsedFile> Found;
  llvm::StringSet<> Seen;
  for (const Unit &Each : llvm::concat<const Unit>(State.Units, State.Lexed))
    if (!Each.Failure.empty() && Seen.insert(Each.File).second)
      Found.push_back({Each.File, Each.Failure});
  return Found;
}

namespace {
struct Cause {
  /// A part of the failure's text.
  llvm::StringLiteral Sign;
  llvm::StringLiteral Kind;
  llvm::StringLiteral Cure;
};
} // namespace

/// The first that fits counts.
constexpr Cause Causes[] = {
    {"cannot enter '", "the command's folder is gone",
     "configure the build again"},
    {"its response file", "a response file is missing",
     "build the project once, or configure it again"},
    {"' file not found", "a header is missing",
     "build the project once if it generates headers, install the library, or "
     "name a cross-compiler in --query-driver"},
    {"module '", "a module is missing",
     "its source must be in the compile database, and parse"},
    {"(--time-limit)", "out of time", "raise --time-limit"},
    {"Clang was ended", "Clang was ended", "lower -j if memory ran out"},
    {"Clang crashed", "Clang crashed", "another version of LLVM may cope"},
    {"cannot be read", "the file cannot be read", "check its permissions"},
    {"", "Clang rejects the code",
     "if your compiler takes it, adjust the flags with --extra-arg, or with "
     "ExtraArgs in .clang-tidy"}};

void warnOfUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, bool All) {
  constexpr size_t WorthNaming = 3;
  std::map<const Cause *, std::vector<const UnparsedFile *>> ByCause;
  for (const UnparsedFile &Each : Unparsed)
    ByCause[llvm::find_if(Causes, [&](const Cause &Why) {
      return llvm::StringRef(Each.Failure).contains(Why.Sign);
    })].push_back(&Each);
  for (const auto &[Why, Files] : ByCause) {
    for (const UnparsedFile *Each :
         llvm::ArrayRef(Files).take_front(All ? Files.size() : WorthNaming))
      warn() << "could not parse " << Each->File << ": " << Each->Failure
             << "\n";
    say() << Why->Kind << " (" << count(Files.size(), "file")
          << (!All && Files.size() > WorthNaming ? "; --verbose names all" : "")
          << "): " << Why->Cure << "\n";
  }
}

} // namespace vtidy
