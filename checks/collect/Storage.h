// Follows typed objects within one function, to the calls that take them as
// bytes, and tells storage that holds an object from storage that does not.

#ifndef VTIDY_COLLECT_STORAGE_H
#define VTIDY_COLLECT_STORAGE_H

#include "collect/Conditions.h"

namespace vtidy {

/// The type of the object that a placement `new`, or a standard function that
/// stands for one, constructs, and the storage for it.
std::optional<std::pair<clang::QualType, const clang::Expr *>>
placementOf(const clang::Expr *E);

class Storage {
public:
  /// `Owner` is the function, or the class for default member initializers.
  Storage(Recorder &R, const clang::NamedDecl *Owner, const Conditions &Scalars)
      : R(R), Owner(Owner), Scalars(Scalars) {}

  /// Call for each expression, after its operands.
  void observe(const clang::Expr *E);
  void assign(const clang::ValueDecl *Target, const clang::Expr *Value);

  /// The object that the pointer `Argument` exposes to the step at `Index`.
  std::optional<Exposure> expose(const clang::Expr *Argument, uint32_t To,
                                 size_t Index);

  /// `a = b` for a `memcpy` of one whole object.
  std::optional<Edit> asAssignment(const clang::CallExpr *Call) const;

  /// Withdraws the exposures of storage that gets its object only later, and
  /// records the allocations that never get one.
  void finish(std::vector<Step> &Steps);

private:
  /// A position in an object that holds a vtable pointer.
  struct Place {
    clang::QualType Type;
    int64_t Offset = 0;
    bool Interior = false;
    bool VoidCast = false;
  };
  /// A variable, a member, or `Owner` for `this`.
  using Root = const clang::Decl *;
  struct History {
    enum : uint8_t { Unknown, Alive, Raw } State = Unknown;
    /// The step index and slot of each exposure while the state was unknown.
    std::vector<std::pair<size_t, uint32_t>> Doubted;
  };
  struct Allocated {
    const clang::CallExpr *Call;
    clang::QualType Type;
    const clang::Expr *Used = nullptr;
    bool HandedOn = false;
    bool Freed = false;
  };

  std::optional<Place> pointee(const clang::Expr *Pointer) const;
  std::optional<Place> place(const clang::Expr *Object) const;
  Root rootOf(const clang::Expr *E) const;
  void observeCall(const clang::CallExpr *Call);
  Allocated *allocationOf(const clang::Expr *E);

  Recorder &R;
  const clang::NamedDecl *Owner;
  const Conditions &Scalars;
  llvm::DenseMap<const clang::Decl *, Place> Pointers;
  llvm::DenseMap<const clang::Decl *, Root> Roots;
  llvm::DenseMap<Root, History> Histories;
  llvm::DenseMap<Root, const clang::CallExpr *> AllocatedBy;
  std::vector<Allocated> Allocations;
  std::vector<std::pair<size_t, uint32_t>> Withdrawn;
  bool Constructs = false;
};

} // namespace vtidy

#endif
