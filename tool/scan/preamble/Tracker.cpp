#include "scan/preamble/Tracker.h"
#include "facts/Paths.h"

using namespace clang;

namespace vtidy {

Id identityOf(OptionalFileEntryRef File) {
  return File ? combine(Id(File->getUniqueID().getDevice()),
                        Id(File->getUniqueID().getFile()))
              : Id::None;
}

void Tracker::LexedFileChanged(FileID FID, LexedFileChangeReason Reason,
                               SrcMgr::CharacteristicKind Kind, FileID,
                               SourceLocation Loc) {
  if (Reason == LexedFileChangeReason::ExitFile) {
    if (Stack.size() > 1)
      Stack.pop_back();
    Stretches.push_back({current().Again ? Id::None : current().File,
                         SM.getFileOffset(SM.getFileLoc(Loc))});
    return;
  }
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(FID);
  Reading Next{.File = identityOf(Entry), .Again = !Entry};
  if (Entry && !Stack.empty()) {
    auto [Known, New] = Headers.try_emplace(Next.File);
    if (New)
      Known->second = {
          Next.File, uint32_t(Entry->getSize()), SrcMgr::isSystem(Kind),
          SrcMgr::isSystem(Kind) &&
              !isWithin(SM.getFileManager().getCanonicalName(Entry->getDir()),
                        Root)};
    if (New && !Known->second.Library) {
      SmallString<256> Path(Entry->getName());
      SM.getFileManager().makeAbsolutePath(Path);
      Known->second.Path = storedPath(realPath(Path), Root);
    }
    Next.Library = Known->second.Library;
    Next.Again = !New || Next.File == Stack.front().File;
    Next.Origin = positionOf(SM.getIncludeLoc(FID));
  }
  Stack.push_back(Next);
  Stretches.push_back({Next.Again ? Id::None : Next.File, 0});
}

Position Tracker::positionOf(SourceLocation Loc) const {
  return current().Again ? current().Origin
                         : Position{current().File,
                                    SM.getFileOffset(SM.getExpansionLoc(Loc))};
}

Time Tracker::now(SourceLocation Loc) const {
  return Time(Stretches.size()) << 32 |
         SM.getFileOffset(SM.getExpansionLoc(Loc));
}

Id Tracker::textOf(const MacroInfo *Macro) {
  if (!Macro || Macro->isBuiltinMacro())
    return Id::None;
  Id &Text = Texts[Macro];
  if (Text != Id::None)
    return Text;
  Text = combine(Id(Macro->getNumParams()), Id(Macro->isFunctionLike()));
  for (const Token &Each : Macro->tokens()) {
    SmallString<32> Buffer;
    Text = combine(Text, Each.isLiteral() || Each.getIdentifierInfo()
                             ? idOf(PP.getSpelling(Each, Buffer))
                             : Id(Each.getKind()));
  }
  for (const IdentifierInfo *Parameter : Macro->params())
    Text = combine(Text, idOf(Parameter->getName()));
  return Text;
}

const Header *Tracker::findHeader(Id File) const {
  auto Found = Headers.find(File);
  return Found == Headers.end() ? nullptr : &Found->second;
}

Timeline Tracker::takeTimeline() {
  Timeline Order{.Stretches = std::move(Stretches)};
  llvm::append_range(Order.Headers, llvm::make_second_range(Headers));
  return Order;
}

} // namespace vtidy
