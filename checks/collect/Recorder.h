// What the parts of the collector share: the translation of Clang's entities
// and locations into stable ones, the facts so far, and the work still to do.

#ifndef VTIDY_COLLECT_RECORDER_H
#define VTIDY_COLLECT_RECORDER_H

#include "collect/Collect.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

namespace vtidy {

/// The declaration as written: the template for an instantiation, else itself.
const clang::CXXRecordDecl *patternOf(const clang::CXXRecordDecl *Record);
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function);

/// Whether the compiler made the declaration from a template.
bool isInstantiated(const clang::Decl *D);

/// Whether it lies in `std`, at any depth, or in a library's detail namespace.
bool isStandard(const clang::Decl *D);

/// The identifier, or "" for an operator or constructor.
llvm::StringRef identifierOf(const clang::NamedDecl *D);

/// The definition of the class that `Type` is, or null.
const clang::CXXRecordDecl *definitionOf(clang::QualType Type);

/// Calls `Visit` on each class or enum among template arguments, through
/// pointers, references and arrays.
void forEachTag(llvm::ArrayRef<clang::TemplateArgument> Arguments,
                llvm::function_ref<void(const clang::TagDecl *)> Visit);

/// The template arguments of a specialization, else none.
llvm::ArrayRef<clang::TemplateArgument> argumentsOf(const clang::Decl *D);

class Recorder {
public:
  Recorder(clang::ASTContext &AST, llvm::StringRef Root);

  clang::ASTContext &AST;
  const clang::SourceManager &SM;

  Id id(const clang::Decl *D);
  Id patternId(const clang::CXXRecordDecl *D) { return id(patternOf(D)); }
  Id patternId(const clang::FunctionDecl *D) { return id(patternOf(D)); }

  /// Where the token is written: in a macro's argument, or else at its use.
  Location locate(clang::SourceLocation Loc);
  /// Replaces the characters [Begin, End), which must not be in a macro.
  Edit edit(clang::SourceLocation Begin, clang::SourceLocation End,
            std::string Text);

  /// Qualified, without unnamed and inline namespaces.
  std::string name(const clang::NamedDecl *D) const;
  std::string name(clang::QualType Type) const;
  /// `(int, char) const`
  std::string parameters(const clang::FunctionDecl *Function) const;

  /// A system header outside the project is foreign. Only the parts of it that
  /// other code leads to are collected.
  bool isForeign(clang::SourceLocation Loc);
  bool isForeign(const clang::Decl *D) { return isForeign(D->getLocation()); }

  /// The facts that records about `Owner` belong to.
  Facts &factsOf(const clang::Decl *Owner);
  /// The same for what only some units have to say about `Owner`.
  Facts &factsApart(const clang::Decl *Owner);
  /// The same for symbols and layouts, which are kept apart.
  Facts &linkingFactsOf(const clang::Decl *Owner);

  /// Asks for a function's body or a class to be collected, once.
  void request(const clang::Decl *D) { Requested.insert(D); }
  /// The next request, or null.
  const clang::Decl *nextRequest();

  /// Records each file that was read, and what was skipped in it.
  void recordFiles(const SkippedRanges &Skipped);
  std::vector<Facts> take();

  /// Memoizes a property of declarations; `Tag` is any address that names it.
  bool remember(const void *Tag, const clang::Decl *D,
                llvm::function_ref<bool()> Compute);

private:
  struct FileInfo {
    Id Self = Id::None;
    std::string Path;
    bool System = false;
    bool Foreign = true;
    bool Located = false;
  };

  FileInfo &fileInfo(clang::FileID FID);
  FileInfo &fileInfo(clang::SourceLocation Loc);
  Id computeId(const clang::Decl *D);
  Id groupOf(const clang::Decl *Owner);
  Facts &group(Id Key, Id InFile);

  std::string Root;
  clang::PrintingPolicy Policy;
  std::map<clang::FileID, FileInfo> Files;
  std::map<Id, Facts> Groups;
  llvm::DenseMap<const clang::Decl *, Id> Ids;
  llvm::DenseMap<std::pair<const void *, const clang::Decl *>, bool> Memory;
  llvm::SetVector<const clang::Decl *> Requested;
  size_t Served = 0;
};

} // namespace vtidy

#endif
