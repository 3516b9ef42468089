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

bool PathGlobs::match(StringRef Path) const {
  if (Globs.empty())
    return false;
  // The leading slash lets `**/gen/*` match at the top level too.
  std::string Rooted = ("/" + Path).str();
  for (StringRef Prefix = Rooted; Prefix.size() > 1;
       Prefix = path::parent_path(Prefix))
    for (const Glob &Each : Globs)
      if (Each.Pattern.match(Prefix) ||
          Each.Pattern.match(Prefix.drop_front()) ||
          (Each.AnyDepth && Each.Pattern.match(path::filename(Prefix))))
        return true;
  return false;
}

static bool isWithinAny(StringRef Path, llvm::ArrayRef<std::string> Sorted) {
  for (; !Path.empty(); Path = path::parent_path(Path))
    if (llvm::binary_search(Sorted, Path))
      return true;
  return false;
}

Files::Files(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits)
    : Limits(Limits) {
  for (const Facts *Set : FactSets)
    for (const File &View : Set->Files) {
      Info &Sum = Known[idOf(View.Path)];
      Sum.Path = View.Path;
      Sum.System &= View.System;
      Sum.Generated |= View.Generated;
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
                  !Limits.Exclude.match(Sum.Path);
}

const Files::Info &Files::info(Id File) const {
  static const Info Unknown{.Public = false};
  auto Found = Known.find(File);
  return Found == Known.end() ? Unknown : Found->second;
}

StringRef Files::path(Id File) const { return info(File).Path; }

bool Files::isSource(Id File) const { return isSourceFile(path(File)); }

bool Files::isPublic(Id File) const {
  const Info &Sum = info(File);
  if (Sum.Public)
    return *Sum.Public;
  if (!Sum.Project)
    Sum.Public = false;
  else if (Limits.PublicHeaders)
    Sum.Public = !isSource(File) && Limits.PublicHeaders->match(Sum.Path);
  else
    Sum.Public =
        !isSource(File) &&
        (isWithinAny(Sum.Path, Limits.Layout.Installed) ||
         Sum.Path.starts_with("include/") || Sum.Path.contains("/include/"));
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
