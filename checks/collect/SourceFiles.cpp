#include "collect/SourceFiles.h"
#include "collect/CodeLines.h"
#include "facts/Paths.h"
#include "facts/TextKinds.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace vtidy {

SourceFiles::FileInfo &SourceFiles::fileInfo(FileID FID) {
  auto [It, New] = Files.try_emplace(FID);
  FileInfo &Info = It->second;
  OptionalFileEntryRef Entry =
      New ? SM.getFileEntryRefForID(FID) : std::nullopt;
  if (!Entry)
    return Info;
  // The file manager resolves each folder once, for all the headers in it.
  std::string Path =
      absolutePath(llvm::sys::path::filename(Entry->getName()),
                   SM.getFileManager().getCanonicalName(Entry->getDir()));
  Info.System = SM.isInSystemHeader(SM.getLocForStartOfFile(FID));
  if ((!Info.System || isWithin(Path, Root)) &&
      llvm::sys::fs::is_symlink_file(Path))
    Path = realPath(Path);
  Info.Path = storedPath(Path, Root);
  Info.Self = idOf(Info.Path);
  Info.Foreign = Info.System && llvm::sys::path::is_absolute(Info.Path);
  return Info;
}

SourceFiles::FileInfo &SourceFiles::fileInfo(SourceLocation Loc) {
  return fileInfo(SM.getFileID(SM.getFileLoc(Loc)));
}

Location SourceFiles::locate(SourceLocation Loc) {
  auto [FID, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Loc));
  FileInfo &Info = fileInfo(FID);
  if (Info.Self == Id::None)
    return {};
  Info.Located = true;
  Location Result{Info.Self, Offset, SM.getLineNumber(FID, Offset),
                  SM.getColumnNumber(FID, Offset)};
  constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";
  if (Result.Line == 1 && SM.getBufferData(FID).starts_with(ByteOrderMark))
    Result.Column -= ByteOrderMark.size();
  if (Loc.isMacroID() && !Info.Foreign)
    addMacroTokens(Loc, Result);
  return Result;
}

Id SourceFiles::placeInCode(SourceLocation InFile) {
  auto [FID, Offset] = SM.getDecomposedLoc(InFile);
  FileInfo &Info = fileInfo(FID);
  if (Info.Foreign)
    return Id(Offset);
  if (!Info.Runs) {
    std::vector<uint32_t> &Starts = Info.Runs.emplace();
    for (CodeLines::Run Each : findCodeLines(SM.getBufferData(FID)).Runs)
      Starts.push_back((Starts.empty() ? 0 : Starts.back()) + Each.Bytes);
  }
  size_t Count = llvm::upper_bound(*Info.Runs, Offset) - Info.Runs->begin();
  return combine(Id(Count),
                 Id(Count == 0 ? Offset : Offset - (*Info.Runs)[Count - 1]));
}

/// Whether a comment on the line or the one before, or an open block,
/// could cover the place. clang-tidy's own handler decides that later.
static bool isNearNoLint(StringRef Text, size_t Offset) {
  size_t Line = Text.rfind('\n', Offset);
  size_t Before = Line == StringRef::npos ? 0 : Text.rfind('\n', Line) + 1;
  StringRef Above = Text.take_front(Offset);
  return Text.slice(Before, Text.find('\n', Offset)).contains("NOLINT") ||
         Above.count("NOLINTBEGIN") > Above.count("NOLINTEND");
}

/// clang-tidy looks for NOLINT at each level of a macro's expansion.
void SourceFiles::addMacroTokens(SourceLocation Loc, const Location &Used) {
  for (;; Loc = SM.getImmediateExpansionRange(Loc).getBegin()) {
    SourceLocation Written = SM.getSpellingLoc(Loc);
    auto [FID, Offset] = SM.getDecomposedLoc(Written);
    FileInfo &Info = fileInfo(FID);
    if (!Info.HoldsNoLint)
      Info.HoldsNoLint =
          Info.Self != Id::None && SM.getBufferData(FID).contains("NOLINT");
    if (*Info.HoldsNoLint &&
        (Info.Self != Used.File || Offset != Used.Offset) &&
        isNearNoLint(SM.getBufferData(FID), Offset))
      InMacros.insert({Used, locate(Written)});
    if (!Loc.isMacroID())
      return;
  }
}

std::map<Id, File> SourceFiles::describe(const SkippedRanges &Skipped) {
  std::map<FileID, std::vector<Range>> SkippedIn;
  for (SourceRange Branch : Skipped) {
    auto [FID, Begin] = SM.getDecomposedLoc(Branch.getBegin());
    SkippedIn[FID].push_back({Begin, SM.getFileOffset(Branch.getEnd())});
  }

  for (auto &[FID, Ranges] : SkippedIn)
    Ranges = normalize(std::move(Ranges));

  std::map<Id, File> Records;
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile())
      continue;
    FileID FID =
        SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
    if (fileInfo(FID).Foreign)
      continue;
    const FileInfo &Info = fileInfo(FID);
    auto [It, New] = Records.try_emplace(Info.Self);
    File &Record = It->second;
    if (New) {
      StringRef Text = SM.getBufferData(FID);
      Record = {Info.Path,        Info.System,
                /*Entered=*/true, looksGenerated(Text),
                idOf(Text),       SkippedIn[FID]};
    }
    Record.System &= Info.System;
    Record.Skipped = intersect(Record.Skipped, SkippedIn[FID]);
  }
  for (const auto &[FID, Info] : Files)
    if (Info.Located && !Records.contains(Info.Self))
      Records[Info.Self] = {.Path = Info.Path, .System = Info.System};
  return Records;
}

} // namespace vtidy
