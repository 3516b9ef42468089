#include "refactor/Refactoring.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::StringRef;

bool ProjectState::mayEdit(Id File) const {
  return P.files().isProject(File) &&
         !W.settingsOf(P.files().path(File)).Checks.empty();
}

bool ProjectState::isWanted(Id File) const {
  // Without a database, the paths are the program, headers and all.
  return mayEdit(File) && (W.Named.empty() || W.Tree.Databases.empty() ||
                           W.isNamed(P.files().path(File)));
}

std::string ProjectState::shown(const Location &Loc) const {
  return Texts.shown(P.files().path(Loc.File)) + ":" + std::to_string(Loc.Line);
}

/// `Stack<T>::Node` is also `Stack::Node`.
static std::string withoutArguments(StringRef Name) {
  std::string Plain;
  int Depth = 0;
  for (char C : Name) {
    Depth += C == '<';
    if (Depth == 0)
      Plain += C;
    Depth -= C == '>';
  }
  return Plain;
}

std::vector<const SourceClass *> findClassesNamed(const Program &P,
                                                  StringRef Name) {
  bool Global = Name.consume_front("::");
  std::string Plain = withoutArguments(Name);
  std::vector<const SourceClass *> Found;
  for (const SourceClass &Each : P.hierarchy().sourceClasses())
    if (std::string Own = withoutArguments(Each.written().Name);
        !P.files().isSystem(Each.written().Loc.File) &&
        (Own == Plain || (!Global && StringRef(Own).ends_with("::" + Plain))))
      Found.push_back(&Each);
  // Template arguments, where they are given, pick a specialization.
  auto IsOther = [&](const SourceClass *Each) {
    return !StringRef(Each->written().Name).ends_with(Name);
  };
  if (!llvm::all_of(Found, IsOther) && Plain != Name)
    llvm::erase_if(Found, IsOther);
  return Found;
}

llvm::Error unknownClass(const Program &P, StringRef Name) {
  std::vector<StringRef> Known;
  for (const SourceClass &Each : P.hierarchy().sourceClasses())
    llvm::append_values(Known, Each.written().Name, Each.written().Identifier);
  return llvm::createStringError("no class is named '" + Name + "'" +
                                 suggest(Name, Known));
}

llvm::Error ambiguous(StringRef Name, llvm::ArrayRef<std::string> Candidates) {
  return llvm::createStringError("'" + Name + "' is ambiguous; it may be:\n  " +
                                 llvm::join(Candidates, "\n  "));
}

} // namespace vtidy
