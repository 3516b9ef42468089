#include "collect/NamePrinter.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace vtidy {

NamePrinter::NamePrinter(const ASTContext &AST)
    : Policy(AST.getPrintingPolicy()) {
  Policy.AnonymousTagLocations = false; // They hold absolute paths.
  Policy.SuppressUnwrittenScope = true;
  Policy.SuppressTagKeyword = true;
  Policy.SplitTemplateClosers = false;
  Policy.UseVoidForZeroParams = false;
}

std::string NamePrinter::of(const NamedDecl *D) const {
  const auto *Parent = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  if (Parent && Parent->isLambda())
    return "(lambda)";
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  if (Parent && isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    Out << of(Parent) << (isa<CXXDestructorDecl>(D) ? "::~" : "::")
        << Parent->getName();
  else
    D->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Name;
}

std::string NamePrinter::of(QualType Type) const {
  return Type.getCanonicalType().getAsString(Policy);
}

std::string NamePrinter::parameters(const FunctionDecl *Function) const {
  const auto *Prototype = Function->getType()->getAs<FunctionProtoType>();
  if (!Prototype)
    return "()";
  std::vector<std::string> Types;
  for (QualType Parameter : Prototype->param_types())
    Types.push_back(of(Parameter.getUnqualifiedType()));
  if (Prototype->isVariadic())
    Types.emplace_back("...");
  std::string Text = "(" + llvm::join(Types, ", ") + ")";
  if (Prototype->getMethodQuals().hasCVRQualifiers())
    Text += " " + Prototype->getMethodQuals().getAsString();
  if (Prototype->getRefQualifier() != RQ_None)
    Text += Prototype->getRefQualifier() == RQ_LValue ? " &" : " &&";
  return Text;
}

} // namespace vtidy
