#include "scan/Pruner.h"
#include "collect/Decls.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace vtidy {
namespace {

class Pruner final : public ASTConsumer {
public:
  Pruner(CompilerInstance &Compiler, std::vector<Decl *> &Instantiated)
      : Compiler(Compiler), Instantiated(Instantiated) {}

  /// Sema has just queued the function.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    auto &Queue = Compiler.getSema().PendingInstantiations;
    if (!Queue.empty() && Queue.back().first == Function &&
        isPurelyStandard(Function))
      Queue.pop_back();
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    return !D->isTemplated() && !isInstantiated(D) && isPurelyStandard(D);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::copy_if(Group, std::back_inserter(Instantiated), isInstantiated);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    Instantiated.push_back(Variable);
  }
  void HandleInterestingDecl(DeclGroupRef) override {}

private:
  bool isPurelyStandard(const Decl *D);
  bool isPurelyStandard(const TemplateArgument &Argument);

  CompilerInstance &Compiler;
  std::vector<Decl *> &Instantiated;
  llvm::DenseMap<const Decl *, bool> Known;
};

class Delayer final : public PPCallbacks {
public:
  explicit Delayer(CompilerInstance &Compiler) : Compiler(Compiler) {}

  void LexedFileChanged(FileID FID, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    OptionalFileEntryRef File =
        Compiler.getSourceManager().getFileEntryRefForID(FID);
    // Both libstdc++ and libc++ lie in a folder of this name.
    Compiler.getLangOpts().DelayedTemplateParsing =
        File && SrcMgr::isSystem(Kind) &&
        File->getName().contains("/include/c++/");
  }

private:
  CompilerInstance &Compiler;
};

} // namespace

void delayStandardTemplates(CompilerInstance &Compiler) {
  Compiler.getPreprocessor().addPPCallbacks(
      std::make_unique<Delayer>(Compiler));
}

bool Pruner::isPurelyStandard(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return llvm::all_of(Argument.pack_elements(), [&](const auto &Each) {
      return isPurelyStandard(Each);
    });
  if (Argument.getKind() != TemplateArgument::Type)
    return Argument.getKind() == TemplateArgument::Integral;
  const Type *Inner = Argument.getAsType().getNonReferenceType().getTypePtr();
  while (Inner->isPointerType() || Inner->isArrayType())
    Inner = Inner->getPointeeOrArrayElementType();
  const TagDecl *Tag = Inner->getAsTagDecl();
  return Tag ? isPurelyStandard(Tag) : Inner->isBuiltinType();
}

bool Pruner::isPurelyStandard(const Decl *D) {
  if (auto Found = Known.find(D); Found != Known.end())
    return Found->second;
  // A project may specialize a standard template.
  const DeclContext *Parent = D->getDeclContext()->getRedeclContext();
  bool Pure =
      isStandard(D) &&
      Compiler.getSourceManager().isInSystemHeader(D->getLocation()) &&
      llvm::all_of(argumentsOf(D),
                   [&](const auto &Each) { return isPurelyStandard(Each); }) &&
      (Parent->isFileContext() || isPurelyStandard(cast<Decl>(Parent)));
  return Known[D] = Pure;
}

std::unique_ptr<ASTConsumer> prune(std::unique_ptr<ASTConsumer> Inner,
                                   CompilerInstance &Compiler,
                                   std::vector<Decl *> &Instantiated) {
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
  std::vector<std::unique_ptr<ASTConsumer>> Both;
  Both.push_back(std::make_unique<Pruner>(Compiler, Instantiated));
  Both.push_back(std::move(Inner));
  return std::make_unique<MultiplexConsumer>(std::move(Both));
}

} // namespace vtidy
