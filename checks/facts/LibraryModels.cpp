#include "facts/LibraryModels.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace vtidy {

using llvm::StringRef;
using enum LibraryFunction::Kind;

LibraryClass modelOfClass(StringRef Name) {
  using enum LibraryClass;
  // libstdc++ and libc++ have names of their own for the results of `bind` and
  // `mem_fn`, and for iterators.
  static const llvm::StringMap<LibraryClass> Classes = {
      {"auto_ptr", UniqueOwner},
      {"unique_ptr", UniqueOwner},
      {"shared_ptr", SharedOwner},
      {"reference_wrapper", View},
      {"span", View},
      {"weak_ptr", View},
      {"atomic", Atomic},
      {"_Bind", Callable},
      {"_Bind_front", Callable},
      {"_Mem_fn", Callable},
      {"__bind", Callable},
      {"__bind_front_t", Callable},
      {"__mem_fn", Callable},
      {"copyable_function", Callable},
      {"function", Callable},
      {"function_ref", Callable},
      {"move_only_function", Callable},
      {"thread", Thread},
      {"future", JoiningThread},
      {"jthread", JoiningThread},
      {"shared_future", JoiningThread},
      {"array", Container},
      {"deque", Container},
      {"forward_list", Container},
      {"initializer_list", Container},
      {"list", Container},
      {"map", Container},
      {"multimap", Container},
      {"multiset", Container},
      {"optional", Container},
      {"pair", Container},
      {"priority_queue", Container},
      {"queue", Container},
      {"set", Container},
      {"stack", Container},
      {"tuple", Container},
      {"unordered_map", Container},
      {"unordered_multimap", Container},
      {"unordered_multiset", Container},
      {"unordered_set", Container},
      {"vector", Container},
      {"__wrap_iter", Iterator},
  };
  if (auto Found = Classes.find(Name); Found != Classes.end())
    return Found->second;
  return llvm::StringSwitch<LibraryClass>(Name)
      .EndsWith("insert_iterator", Other)
      .EndsWith("_iterator", Iterator)
      .EndsWith("exception", Exception)
      .EndsWith("_error", Exception)
      .Default(Other);
}

static constexpr LibraryFunction Functions[] = {
    {"addressof", ReturnsArgument},
    {"std::as_const", ReturnsArgument},
    {"std::cref", ReturnsArgument},
    {"expect", ReturnsArgument},
    {"std::forward", ReturnsArgument},
    {"launder", ReturnsArgument},
    {"std::move", ReturnsArgument},
    {"std::ref", ReturnsArgument},
    {"std::bit_cast", Reinterprets},
    {"std::const_pointer_cast", Reinterprets},
    {"std::reinterpret_pointer_cast", Reinterprets},
    {"std::static_pointer_cast", CastsDown},
    {"std::dynamic_pointer_cast", CastsDynamically},
    {"std::as_bytes", ViewsAsBytes},
    {"std::as_writable_bytes", ViewsAsBytes},
    {"std::begin", GivesElement},
    {"std::cbegin", GivesElement},
    {"std::cend", GivesElement},
    {"std::data", GivesElement},
    {"std::end", GivesElement},
    {"std::get", GivesElement},
    {"std::swap", Swaps},
    {".swap", Swaps},

    {"std::bind", Binds},
    {"std::bind_front", Binds},
    {"std::mem_fn", Binds},
    {"std::call_once", Invokes, "-c"},
    {"std::invoke", Invokes},
    {"std::async", CallsOnThread},
    {"pthread_create", CallsOnThread, "t-c"},
    {"pthread_join", Joins},
    {".join", Joins},
    {"future::get", Joins},
    {"future::wait", Joins},
    {"shared_future::get", Joins},
    {"shared_future::wait", Joins},

    {"std::allocate_shared", Makes, "-"},
    {"std::make_shared", Makes},
    {"std::make_unique", Makes},
    {".construct", ConstructsAt},
    {"allocator_traits::construct", ConstructsAt, "-s"},
    {"std::construct_at", ConstructsAt},
    {"std::uninitialized_copy", ConstructsAt, "--s"},
    {"std::uninitialized_copy_n", ConstructsAt, "--s"},
    {"std::uninitialized_default_construct", ConstructsAt},
    {"std::uninitialized_default_construct_n", ConstructsAt},
    {"std::uninitialized_fill", ConstructsAt},
    {"std::uninitialized_fill_n", ConstructsAt},
    {"std::uninitialized_move", ConstructsAt, "--s"},
    {"std::uninitialized_move_n", ConstructsAt, "--s"},
    {"std::uninitialized_value_construct", ConstructsAt},
    {"std::uninitialized_value_construct_n", ConstructsAt},
    {".destroy", Destroys},
    {"allocator_traits::destroy", Destroys, "-s"},
    {"std::destroy", Destroys},
    {"std::destroy_at", Destroys},
    {"std::destroy_n", Destroys},
    {"calloc", Allocates},
    {"malloc", Allocates},
    {".allocate", ProvidesStorage},
    {"aligned_alloc", ProvidesStorage},
    {"alloca", ProvidesStorage},
    {"operator new", ProvidesStorage},
    {"operator new[]", ProvidesStorage},
    {"free", Frees},

    {"basic_istream::read", AccessesBytes, "wn"},
    {"basic_istream::readsome", AccessesBytes, "wn"},
    {"basic_ostream::write", AccessesBytes, "rn"},
    {"bcmp", AccessesBytes, "rrn"},
    {"bcopy", AccessesBytes, "rwn"},
    {"bzero", AccessesBytes, "wn"},
    {"std::copy", AccessesBytes, "r-w"},
    {"std::copy_backward", AccessesBytes, "r-w"},
    {"std::copy_n", AccessesBytes, "rnw"},
    {"explicit_bzero", AccessesBytes, "wn"},
    {"std::fill", AccessesBytes, "w"},
    {"std::fill_n", AccessesBytes, "wn"},
    {"fread", AccessesBytes, "wnn"},
    {"fread_chk", AccessesBytes, "w-nn"},
    {"fread_s", AccessesBytes, "w-nn"},
    {"fwrite", AccessesBytes, "rnn"},
    {"fwrite_s", AccessesBytes, "r"},
    {"memcmp", AccessesBytes, "rrn"},
    {"memcmp_s", AccessesBytes, "r-rn"},
    {"memcpy", AccessesBytes, "wrn"},
    {"memcpy_inline", AccessesBytes, "wrn"},
    {"memcpy_s", AccessesBytes, "w-rn"},
    {"memmove", AccessesBytes, "wrn"},
    {"memmove_s", AccessesBytes, "w-rn"},
    {"mempcpy", AccessesBytes, "wrn"},
    {"memset", AccessesBytes, "w-n"},
    {"memset_explicit", AccessesBytes, "w-n"},
    {"memset_inline", AccessesBytes, "w-n"},
    {"memset_s", AccessesBytes, "w--n"},
    {"pread", AccessesBytes, "-wn"},
    {"pwrite", AccessesBytes, "-rn"},
    {"qsort", AccessesBytes, "m"},
    {"qsort_r", AccessesBytes, "m"},
    {"qsort_s", AccessesBytes, "m"},
    {"read", AccessesBytes, "-wn"},
    {"realloc", AccessesBytes, "m"},
    {"reallocarray", AccessesBytes, "m"},
    {"write", AccessesBytes, "-rn"},

    {".assign", Stores},
    {".exchange", Stores},
    {".fill", Stores},
    {".insert", Stores},
    {".insert_after", Stores},
    {".insert_or_assign", Stores},
    {".merge", Stores},
    {".operator=", Stores},
    {".push", Stores},
    {".push_back", Stores},
    {".push_front", Stores},
    {".reset", Stores},
    {".resize", Stores},
    {".splice", Stores},
    {".store", Stores},
    {"map::operator[]", Stores},
    {"unordered_map::operator[]", Stores},
    {".emplace", Emplaces},
    {".emplace_back", Emplaces},
    {".emplace_front", Emplaces},
    {".emplace_hint", Emplaces},
    {".try_emplace", Emplaces},
    {".release", Releases},

    // Methods run no callable, but for these.
    {".and_then", CallsNow},
    {".or_else", CallsNow},
    {".remove_if", CallsNow},
    {".sort", CallsNow},
    {".transform", CallsNow},
    {".unique", CallsNow},
    {".wait", CallsNow},
    {".wait_for", CallsNow},
    {".wait_until", CallsNow},

    {"std::exchange", Inert},
    {"std::forward_as_tuple", Gathers},
    {"std::make_any", Inert},
    {"std::make_optional", Gathers},
    {"std::make_pair", Gathers},
    {"std::make_tuple", Gathers},
    {"std::not_fn", Inert},
    {"std::tie", Inert},
};

const LibraryFunction *modelOfFunction(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<const LibraryFunction *> Map;
    for (const LibraryFunction &Each : Functions)
      Map[Each.Name] = &Each;
    return Map;
  }();
  const LibraryFunction *Found = ByName.lookup(Name);
  return Found ? Found : ByName.lookup(plainName(Name));
}

StringRef plainName(StringRef Function) {
  Function.consume_front("__builtin_");
  Function = Function.ltrim('_');
  // The only one whose extra parameter does not come last.
  if (Function != "fread_chk")
    Function.consume_back("_chk");
  return Function;
}

static StringRef unqualified(StringRef Name) {
  return Name.contains("::") ? Name.rsplit("::").second : Name;
}

bool isNamedLikeAllocator(StringRef QualifiedName) {
  StringRef Name = unqualified(QualifiedName);
  return Name.starts_with("operator new") ||
         (Name.contains_insensitive("alloc") &&
          !Name.contains_insensitive("realloc"));
}

bool managesStorage(StringRef QualifiedName) {
  StringRef Name = unqualified(QualifiedName);
  return Name.starts_with("operator new") ||
         Name.starts_with("operator delete") ||
         (Name != QualifiedName &&
          llvm::is_contained({"allocate", "deallocate"}, Name));
}

bool copiesBytes(StringRef Name) { return plainName(Name) == "memcpy"; }

bool offersDefaults(StringRef ClassName) {
  return ClassName.ends_with("allocator") ||
         ClassName.starts_with("suspend_") || ClassName.ends_with("_traits");
}

bool asksForVtable(StringRef ClassName) {
  return ClassName == "is_polymorphic" || ClassName == "has_virtual_destructor";
}

bool isMap(StringRef ClassName) { return ClassName.ends_with("map"); }

bool testsForThread(StringRef MethodName) {
  return MethodName == "joinable" || MethodName == "valid";
}

bool neverSuspends(StringRef ClassName) { return ClassName == "suspend_never"; }

bool isPlaceholder(StringRef ClassName) {
  return ClassName == "_Placeholder" || ClassName == "__ph";
}

bool isDefaultDeleter(StringRef ClassName) {
  return ClassName == "default_delete";
}

} // namespace vtidy
