// Which units a linker would put into one program, and how large its functions
// came out.

#ifndef VTIDY_SESSION_LINK_H
#define VTIDY_SESSION_LINK_H

#include "session/Scan.h"
#include "llvm/ADT/StringMap.h"

namespace vtidy {

/// The facts of the program that `Entries`, source files or targets, start.
/// Units of other targets count as a static library's: they are linked, static
/// initializers and all, only if a linked unit names something in them.
llvm::Expected<std::vector<const Facts *>>
selectUnits(const ScannedProject &Scanned, llvm::ArrayRef<std::string> Entries);

/// The sizes in a program's symbol table.
class SymbolSizes {
public:
  static llvm::Expected<SymbolSizes> read(llvm::StringRef Binary);
  /// In bytes; 0 for a function that is not there.
  uint64_t of(const Symbol &Function) const;

private:
  /// Address and size.
  llvm::StringMap<std::pair<uint64_t, uint64_t>> ByName;
};

} // namespace vtidy

#endif
