// Whether vtidy has seen every subclass of a class, and every override of a
// method. A claim that there is none is made only where it has.

#ifndef VTIDY_PROGRAM_OPENNESS_H
#define VTIDY_PROGRAM_OPENNESS_H

#include "program/Uncompiled.h"

namespace vtidy {

/// Why there may be more than vtidy has seen.
struct OpenReason {
  enum class Kind : uint8_t {
    None,
    /// These three vanish in a closed world.
    Exported,
    PublicHeader,
    OpenSubclass,
    /// The class is in a header, and only one unit was read.
    NoIndex,
    NotProject,
    UncompiledCode,
    Copy,
    Template,
  };

  Kind What = Kind::None;
  /// The class or file that causes it.
  llvm::StringRef Cause;

  explicit operator bool() const { return What != Kind::None; }
  /// A few words, for a tally.
  llvm::StringRef label() const;
  /// A sentence about one class or method.
  std::string explain() const;
};

class Openness {
public:
  Openness(llvm::ArrayRef<const Facts *> FactSets, const Scope &Limits,
           const Files &Known, const Hierarchy &Classes)
      : FactSets(FactSets), Limits(Limits), Known(Known), Classes(Classes) {}

  /// Whether code outside the analysed program can derive from the class.
  OpenReason ofClass(const SourceClass &Owner) const;
  /// The same, or from a subclass, and so override the class's methods.
  OpenReason ofMethods(const SourceClass &Owner);

  /// These also count uncompiled code, and templates.
  OpenReason aboutSubclasses(const SourceClass &Owner);
  OpenReason aboutOverrides(const MethodRef &M);

  /// Whether one translation unit shows all subclasses and callers.
  bool isConfined(const SourceClass &Owner) const;
  Uncompiled &uncompiled();

private:
  llvm::ArrayRef<const Facts *> FactSets;
  const Scope &Limits;
  const Files &Known;
  const Hierarchy &Classes;
  std::optional<Uncompiled> Lexed;
  /// For each class with an open subclass, one of those.
  std::optional<llvm::DenseMap<const SourceClass *, const SourceClass *>>
      OpenBelow;
};

} // namespace vtidy

#endif
