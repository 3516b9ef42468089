#include "facts/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::StringRef;
namespace path = llvm::sys::path;

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

bool isWithinAny(StringRef Path, llvm::ArrayRef<std::string> Sorted) {
  for (; !Path.empty(); Path = path::parent_path(Path))
    if (llvm::binary_search(Sorted, Path))
      return true;
  return false;
}

std::string storedPath(StringRef Path, StringRef Root) {
  return (isWithin(Path, Root) ? Path.substr(Root.size()).ltrim('/') : Path)
      .str();
}

std::string absolutePath(StringRef Path, StringRef Base) {
  llvm::SmallString<256> Result(path::is_absolute(Path) ? "" : Base);
  path::append(Result, Path);
  path::remove_dots(Result);
  return Result.str().str();
}

std::string relativePath(StringRef Path, StringRef Base) {
  std::string Up;
  for (; !isWithin(Path, Base); Base = path::parent_path(Base))
    Up += "../";
  return Up + storedPath(Path, Base);
}

std::string realPath(StringRef Path) {
  llvm::SmallString<256> Real;
  if (!llvm::sys::fs::real_path(Path.empty() ? "." : Path, Real))
    return Real.str().str();
  if (Path.empty() || Path == ".")
    return "/"; // The working directory is gone.
  return absolutePath(path::filename(Path), realPath(path::parent_path(Path)));
}

std::string findUpwards(StringRef Folder, StringRef Name) {
  for (; !Folder.empty(); Folder = path::parent_path(Folder))
    if (llvm::sys::fs::exists(absolutePath(Name, Folder)))
      return Folder.str();
  return "";
}

StringRef commonFolder(StringRef Folder, StringRef Path) {
  while (!Folder.empty() && !isWithin(Path, Folder))
    Folder = path::parent_path(Folder);
  return Folder;
}

std::string uriOf(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(StringRef(&C, 1));
  return Uri;
}

std::string pathOf(StringRef Uri) {
  if (!Uri.consume_front("file://"))
    return "";
  std::string Path;
  for (; !Uri.empty(); Uri = Uri.drop_front()) {
    std::string Byte;
    if (Uri.size() > 2 && Uri.front() == '%' &&
        llvm::tryGetFromHex(Uri.substr(1, 2), Byte))
      Uri = Uri.drop_front(2);
    else
      Byte = Uri.take_front();
    Path += Byte;
  }
  return Path;
}

std::string besideProgram(StringRef Path) {
  std::string Self = llvm::sys::fs::getMainExecutable(
      "vtidy", reinterpret_cast<void *>(&besideProgram));
  return realPath(absolutePath(Path, path::parent_path(Self)));
}

bool isSourceFile(StringRef Path) {
  static constexpr StringRef Extensions[] = {
      ".cpp", ".cc", ".cxx", ".c++", ".C", ".cp", ".CPP", ".mm", ".cu", ".hip"};
  return llvm::is_contained(Extensions, path::extension(Path));
}

bool isHeaderFile(StringRef Path) {
  // A module interface is like a header: other units see its classes. So is
  // the template that a header is configured from.
  static constexpr StringRef Extensions[] = {
      ".h",   ".hh",  ".hpp", ".hxx", ".h++", ".H",   ".inl",
      ".inc", ".ipp", ".tcc", ".tpp", ".txx", ".def", ".cuh"};
  if (Path.consume_back(".in") && isSourceFile(Path))
    return true;
  return llvm::is_contained(Extensions, path::extension(Path)) ||
         isModuleFile(Path);
}

bool isModuleFile(StringRef Path) {
  return llvm::is_contained({".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp"},
                            path::extension(Path));
}

} // namespace vtidy
