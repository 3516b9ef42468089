#include "session/Sources.h"
#include "Messages.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "facts/Paths.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace vtidy {

/// clang-tidy's handler wants a diagnostic in flight.
class Sources::Suppressor final : public DiagnosticConsumer {
public:
  bool covers(FullSourceLoc Loc, StringRef Name) {
    Check = Name;
    DiagnosticsEngine &Engine = Loc.getManager().getDiagnostics();
    Engine.setClient(this, /*ShouldOwnClient=*/false);
    Engine.Report(Loc, Engine.getCustomDiagID(DiagnosticsEngine::Warning, "?"));
    return Covered;
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    SmallVector<tooling::Diagnostic, 1> Unmatched;
    Covered =
        Handler.shouldSuppress(Level, Info, Check, Unmatched,
                               /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
    for (const tooling::Diagnostic &Each : Unmatched)
      warn() << Each.Message.FilePath << ": " << Each.Message.Message << "\n";
    Warned |= !Unmatched.empty();
  }

  bool Warned = false;

private:
  tidy::NoLintDirectiveHandler Handler;
  StringRef Check;
  bool Covered = false;
};

Sources::Sources(StringRef Root, const EditedFiles &Edited)
    : Files(llvm::makeIntrusiveRefCnt<FileCache>(Root, Edited)),
      Here(realPath(".")), Top(findUpwards(Root, ".git")),
      NoLint(std::make_unique<Suppressor>()) {
  if (Top.empty())
    Top = Root;
}

Sources::~Sources() = default;

std::string Sources::shown(StringRef Path) const {
  return llvm::sys::path::is_absolute(Path)
             ? Path.str()
             : relativePath(absolutePath(Path, Files->Root), Here);
}

std::string Sources::inCheckout(StringRef Path) const {
  return storedPath(absolutePath(Path, Files->Root), Top);
}

llvm::ErrorOr<StringRef> Sources::text(StringRef Path) {
  return Files->read(absolutePath(Path, Files->Root));
}

FullSourceLoc Sources::locate(StringRef Path, const Location &Loc) {
  // Each takes tens of kilobytes, and findings come in the order of their
  // files.
  constexpr size_t MostManagers = 256;
  if (Managers.size() > MostManagers)
    Managers.clear();
  auto &Manager = Managers[Path.str()];
  if (!Manager) {
    llvm::ErrorOr<StringRef> Read = text(Path);
    StringRef Text = Read ? *Read : "";
    // Columns do not count a byte order mark.
    Text.consume_front("\xEF\xBB\xBF");
    Manager = std::make_unique<SourceManagerForFile>(shown(Path), Text);
  }
  SourceManager &SM = Manager->get();
  return FullSourceLoc(SM.translateLineCol(SM.getMainFileID(),
                                           std::max(Loc.Line, 1U),
                                           std::max(Loc.Column, 1U)),
                       SM);
}

StringRef Sources::line(StringRef Path, const Location &Loc) {
  FullSourceLoc Start = locate(Path, {.Line = Loc.Line});
  return Start.getBufferData()
      .substr(Start.getFileOffset())
      .take_until([](char C) { return C == '\n' || C == '\r'; });
}

bool Sources::hasWarned() const { return NoLint->Warned; }

bool Sources::isSuppressed(const Finding &F) {
  auto IsCovered = [&](const Note &At) {
    auto [Holds, New] = HoldsNoLint.try_emplace(At.Path);
    if (New) {
      llvm::ErrorOr<StringRef> Text = text(At.Path);
      Holds->second = Text && Text->contains("NOLINT");
    }
    return Holds->second && NoLint->covers(locate(At.Path, At.Loc), F.Check);
  };
  return IsCovered({F.Loc, "", F.Path}) || llvm::any_of(F.InMacros, IsCovered);
}

} // namespace vtidy
