// What the parts of the collector share while they read one translation unit.

#ifndef VTIDY_COLLECT_UNITCONTEXT_H
#define VTIDY_COLLECT_UNITCONTEXT_H

#include "collect/FactGroups.h"
#include "collect/NamePrinter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace vtidy {

/// The declarations that are still to be collected. Each is collected once.
class Worklist {
public:
  void request(const clang::Decl *D) { Requested.insert(D); }
  /// Null when none is left.
  const clang::Decl *next() {
    return Served < Requested.size() ? Requested[Served++] : nullptr;
  }

private:
  llvm::SetVector<const clang::Decl *> Requested;
  size_t Served = 0;
};

/// The answers to yes-or-no questions about declarations.
class PropertyCache {
public:
  /// `Tag` is any address that names the question. While an answer is being
  /// computed, it is no.
  bool remember(const void *Tag, const clang::Decl *D,
                llvm::function_ref<bool()> Compute) {
    if (auto [It, New] = Answers.try_emplace({Tag, D}, false); !New)
      return It->second;
    bool Result = Compute();
    return Answers[{Tag, D}] = Result;
  }

private:
  llvm::DenseMap<std::pair<const void *, const clang::Decl *>, bool> Answers;
};

struct UnitContext {
  UnitContext(clang::ASTContext &AST, llvm::StringRef Root)
      : AST(AST), SM(AST.getSourceManager()), Files(SM, Root), Ids(Files),
        Names(AST), Output(Files, Ids) {}

  clang::ASTContext &AST;
  const clang::SourceManager &SM;
  SourceFiles Files;
  EntityIds Ids;
  NamePrinter Names;
  FactGroups Output;
  Worklist Pending;
  PropertyCache Cache;
  /// See CollectOptions.
  bool PreambleIsCollected = false;

  /// It does not load a precompiled header's namespaces, but does a module's.
  clang::DeclContext::decl_range
  declarationsIn(const clang::DeclContext *Context) const {
    return Context->isFileContext() && AST.local_imports().empty()
               ? Context->noload_decls()
               : Context->decls();
  }

  /// Whether the declaration is collected only if other code leads to it, and
  /// not for standing in a file of the unit.
  bool isOnDemand(const clang::Decl *D) {
    return isInstantiated(D) || Files.isForeign(D) ||
           (isPrecompiled(D) && !PreambleIsCollected);
  }
};

} // namespace vtidy

#endif
