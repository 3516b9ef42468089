#include "change/Layout.h"
#include "change/Alignment.h"
#include "change/Leftovers.h"
#include "change/Reformat.h"
#include "facts/Paths.h"

namespace vtidy {

Plan layOut(Plan P, llvm::StringRef Root) {
  for (auto &[Path, File] : P.Files) {
    if (removesDeclarations(File.Original, File.Edits)) {
      File.Edits = removeLeftovers(File.Original, File.Edits);
      continue;
    }
    std::vector<Edit> Edits(File.Edits.edits().begin(),
                            File.Edits.edits().end());
    File.Edits.add(keepAlignment(File.Original, Edits));
    File.Edits = keepFormat(absolutePath(Path, Root), File.Original,
                            removeEmptiedLines(File.Original, File.Edits));
  }
  return P;
}

} // namespace vtidy
