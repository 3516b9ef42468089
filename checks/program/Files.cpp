#include "program/Files.h"
#include "facts/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
namespace path = llvm::sys::path;

llvm::Expected<PathGlobs> PathGlobs::create(llvm::ArrayRef<std::string> Globs) {
  PathGlobs Result;
  for (StringRef Glob : Globs) {
    auto Text = std::make_shared<std::string>(
        path::remove_leading_dotslash(Glob).rtrim('/'));
    auto Pattern = llvm::GlobPattern::create(*Text, /*MaxSubPatterns=*/256);
    if (!Pattern)
      return llvm::createStringError("'" + Glob + "' is not a valid glob: " +
                                     toString(Pattern.takeError()));
    Result.Globs.push_back(
        {Text, std::move(*Pattern), !Glob.rtrim('/').contains('/')});
  }
  return Result;
}

bool PathGlobs::Glob::match(StringRef Path) const {
  // The leading slash lets `**/gen/*` match at the top level too.
  std::string Rooted = ("/" + Path).str();
  for (StringRef Prefix = Rooted; Prefix.size() > 1;
       Prefix = path::parent_path(Prefix))
    if (Pattern.match(Prefix) || Pattern.match(Prefix.drop_front()) ||
        (AnyDepth && Pattern.match(path::filename(Prefix))))
      return true;
  return false;
}

bool PathGlobs::match(StringRef Path) const {
  return llvm::any_of(Globs,
                      [&](const Glob &Each) { return Each.match(Path); });
}

StringRef PathGlobs::findUnmatched(llvm::ArrayRef<StringRef> Paths) const {
  for (const Glob &Each : Globs)
    if (llvm::none_of(Paths, [&](StringRef Path) { return Each.match(Path); }))
      return *Each.Text;
  return "";
}

Files::Files(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits)
    : Limits(Limits) {
  for (const Facts *Set : FactSets)
    for (const File &View : Set->Files) {
      Info &Sum = Known[idOf(View.Path)];
      Sum.Path = View.Path;
      Sum.System &= View.System;
      Sum.Generated |= View.Generated;
      Sum.Importable |= View.Importable;
      if (!View.Entered)
        continue;
      Sum.Content =
          !Sum.Entered || Sum.Content == View.Content ? View.Content : Id::None;
      Sum.Skipped =
          Sum.Entered ? intersect(Sum.Skipped, View.Skipped) : View.Skipped;
      Sum.Entered = true;
    }
  for (auto &[Self, Sum] : Known)
    Sum.Project = !Sum.System && !Sum.Generated &&
                  !path::is_absolute(Sum.Path) &&
                  !isWithinAny(Sum.Path, Limits.Layout.Folders) &&
                  !isWithinAny(Sum.Path, Limits.Layout.Foreign) &&
                  !(Limits.ExcludesBundled &&
                    isWithinAny(Sum.Path, Limits.Layout.Bundled)) &&
                  !Limits.Exclude.match(Sum.Path);

  if (!Limits.PublicHeaders || !Limits.WholeProgram || Limits.ClosedWorld)
    return;
  std::vector<StringRef> Paths = read();
  for (const Facts *Set : FactSets)
    for (const FileWords &Each : Set->Words)
      Paths.push_back(Each.Path);
  Unmatched = Limits.PublicHeaders->findUnmatched(Paths);
}

const Files::Info &Files::info(Id File) const {
  static const Info Unknown{.Public = false};
  auto Found = Known.find(File);
  return Found == Known.end() ? Unknown : Found->second;
}

StringRef Files::path(Id File) const { return info(File).Path; }

bool Files::isSource(Id File) const {
  return isSourceFile(path(File)) && !info(File).Importable;
}

bool Files::isInstalled(Id File) const {
  return !isSource(File) && isWithinAny(path(File), Limits.Layout.Installed);
}

bool Files::isPublic(Id File) const {
  const Info &Sum = info(File);
  if (Sum.Public)
    return *Sum.Public;
  if (!Sum.Project)
    Sum.Public = false;
  else if (Limits.PublicHeaders)
    Sum.Public = !isSource(File) && Limits.PublicHeaders->match(Sum.Path);
  else
    Sum.Public = !isSource(File) &&
                 (isInstalled(File) || Sum.Path.starts_with("include/") ||
                  Sum.Path.contains("/include/"));
  return *Sum.Public;
}

std::vector<StringRef> Files::read() const {
  std::vector<StringRef> Paths;
  for (const auto &[Self, Sum] : Known)
    if (Sum.Entered)
      Paths.push_back(Sum.Path);
  llvm::sort(Paths);
  return Paths;
}

} // namespace vtidy
