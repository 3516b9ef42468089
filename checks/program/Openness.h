// Whether vtidy has seen every subclass of a class, and every override of a
// method. A claim that there is none is made only where it has.

#ifndef VTIDY_PROGRAM_OPENNESS_H
#define VTIDY_PROGRAM_OPENNESS_H

#include "program/Uncompiled.h"

namespace vtidy {

/// Why there may be more than vtidy has seen.
struct Doubt {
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
  Openness(llvm::ArrayRef<const Facts *> Parts, const Scope &Limits,
           const Files &Known, const Hierarchy &Classes)
      : Parts(Parts), Limits(Limits), Known(Known), Classes(Classes) {}

  /// Whether code outside the analysed program can derive from the class.
  Doubt ofClass(const Family &Home) const;
  /// The same, or from a subclass, and so override the class's methods.
  Doubt ofMethods(const Family &Home);

  /// These also count uncompiled code, and templates.
  Doubt aboutSubclasses(const Family &Home);
  Doubt aboutOverrides(const Declared &M);

  /// Whether one translation unit shows all subclasses and callers.
  bool isConfined(const Family &Home) const;
  Uncompiled &uncompiled();

private:
  llvm::ArrayRef<const Facts *> Parts;
  const Scope &Limits;
  const Files &Known;
  const Hierarchy &Classes;
  std::optional<Uncompiled> Lexed;
  /// For each class with an open subclass, one of those.
  std::optional<llvm::DenseMap<const Family *, const Family *>> OpenBelow;
};

} // namespace vtidy

#endif
