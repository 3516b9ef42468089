// Cutting a declaration out of a text, with what is left over around it.

#include "change/Leftovers.h"
#include "refactor/Extents.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Text(Data, Size);
  vtidy::LexedFile File = vtidy::lexFile(Text);
  vtidy::Patch Cuts;
  for (size_t I = 0; I + 2 < File.Code.size(); I += 5)
    if (auto Bytes = vtidy::findExtent(
            File, {File.Code[I].Offset, File.Code[I + 2].Offset + 1},
            File.Code[I + 1].Offset))
      Cuts.add(vtidy::Edit{.Bytes = *Bytes});
  if (vtidy::removesDeclarations(Text, Cuts))
    vtidy::removeLeftovers(Text, Cuts).apply(Text);
  vtidy::removeEmptiedLines(Text, Cuts).apply(Text);
  return 0;
}
