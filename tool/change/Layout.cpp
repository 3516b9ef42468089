#include "change/Layout.h"
#include "change/Alignment.h"
#include "change/Reformat.h"
#include "facts/Paths.h"

namespace vtidy {

Plan layOut(Plan P, llvm::StringRef Root) {
  for (auto &[Path, File] : P.Files) {
    std::vector<Edit> Edits(File.Edits.edits().begin(),
                            File.Edits.edits().end());
    File.Edits.add(keepAlignment(File.Original, Edits));
    File.Edits =
        keepFormat(absolutePath(Path, Root), File.Original, File.Edits);
  }
  return P;
}

} // namespace vtidy
