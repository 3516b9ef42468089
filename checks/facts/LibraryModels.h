// All that vtidy knows about the C and C++ libraries, by name. Their code is
// not read: a call of one becomes the instructions that its model stands for.

#ifndef VTIDY_FACTS_LIBRARYMODELS_H
#define VTIDY_FACTS_LIBRARYMODELS_H

#include "facts/Basics.h"

namespace vtidy {

/// What an object of a standard class is to the IR.
enum class LibraryClass : uint8_t {
  /// Nothing is followed through it.
  Other,
  /// A cell with one pointer, which it deletes as its first template argument.
  UniqueOwner,
  /// The same, but it deletes the pointer as the type that it was given.
  SharedOwner,
  /// A cell with one pointer, which it does not own.
  View,
  /// A cell with one number or pointer.
  Atomic,
  /// A cell with one callable.
  Callable,
  /// A cell with a thread.
  Thread,
  /// The same, and its destructor waits for the thread.
  JoiningThread,
  /// One cell for all its elements.
  Container,
  /// A cell with the cell of a container.
  Iterator,
  /// An object of a polymorphic class.
  Exception,
};

/// For the unqualified name of a class in `std`.
LibraryClass modelOfClass(llvm::StringRef Name);

struct LibraryFunction {
  enum class Kind : uint8_t {
    /// Runs each callable that it is given before it returns. The algorithms
    /// are too many to list, so this is the model of an unlisted function.
    CallsNow,
    /// Does nothing that is followed, and runs no callable.
    Inert,
    ReturnsArgument,
    Reinterprets,
    CastsDown,
    CastsDynamically,
    ViewsAsBytes,
    /// Gives an element or an iterator of its first argument.
    GivesElement,
    /// Returns a container of its arguments.
    Gathers,
    Swaps,
    /// Makes a callable from a callable and arguments.
    Binds,
    /// Calls a callable with the arguments after it.
    Invokes,
    CallsOnThread,
    Joins,
    /// Constructs its first template argument on the heap.
    Makes,
    /// Constructs objects in the storage at an argument.
    ConstructsAt,
    Destroys,
    /// Returns storage that nothing but `Frees` is meant to release.
    Allocates,
    /// Returns storage for a `new` expression or a container.
    ProvidesStorage,
    Frees,
    AccessesBytes,
    /// A method that puts its arguments into its object.
    Stores,
    /// The same, or constructs an element from them.
    Emplaces,
    /// A method that returns its object's value, and leaves it null.
    Releases,
  };

  llvm::StringLiteral Name;
  Kind Does;
  /// A letter for each parameter that has a role. It is (r)ead, (w)ritten or
  /// (m)oved as bytes, a factor of the size (n), the (c)allable, the place for
  /// a (t)hread, or the (s)torage. Without a `c` or `s`, that one comes first.
  llvm::StringLiteral Parameters = "";
};

/// Null if the function is not listed. The name is that of a C function, or
/// starts with `std::`. That of a standard method starts with its class and
/// `::`, or for the method of any class with a dot.
const LibraryFunction *modelOfFunction(llvm::StringRef Name);

/// Without `__builtin_`, and the marks of a fortified function.
llvm::StringRef plainName(llvm::StringRef Function);

/// Whether a function that returns `void *` has the name of an allocator, as
/// `xmalloc` or `Pool::allocateBlock` has.
bool isNamedLikeAllocator(llvm::StringRef QualifiedName);

/// Whether the function's own job is storage, in which no object lives while it
/// runs: `operator new`, or an allocator's `deallocate`.
bool managesStorage(llvm::StringRef QualifiedName);

/// Whether it is `memcpy`, under any of its names.
bool copiesBytes(llvm::StringRef Name);

/// Whether one derives from the class to replace some of its members, which
/// templates then call on the subclass: an allocator, or an awaiter.
bool offersDefaults(llvm::StringRef ClassName);

/// Whether the standard trait tells if its argument has a vtable.
bool asksForVtable(llvm::StringRef ClassName);

/// Whether the container's first template argument is a key.
bool isMap(llvm::StringRef ClassName);

/// Whether the method tells if its object has a thread.
bool testsForThread(llvm::StringRef MethodName);

/// Whether a `co_await` of that standard class goes on at once.
bool neverSuspends(llvm::StringRef ClassName);

/// Whether it is the class of `std::placeholders::_1` and its kin.
bool isPlaceholder(llvm::StringRef ClassName);

/// Whether it is the deleter that a unique owner has unless it is given one.
bool isDefaultDeleter(llvm::StringRef ClassName);

} // namespace vtidy

#endif
