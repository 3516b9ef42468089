#include "rules/DirectCalls.h"

namespace vtidy {

using llvm::StringRef;

void keepOnePerPlace(std::vector<const Use *> &Uses) {
  llvm::sort(Uses, [](auto *A, auto *B) { return A->Loc < B->Loc; });
  Uses.erase(
      llvm::unique(Uses, [](auto *A, auto *B) { return A->Loc == B->Loc; }),
      Uses.end());
}

std::vector<const Use *> usesOf(Program &P, const Method &M, Use::Kind Kind) {
  std::vector<const Use *> Uses;
  for (const MethodRef &Each : P.hierarchy().instancesOf(M.Pattern))
    llvm::append_range(Uses, P.usage().of(Each.Is->Self, Kind));
  return Uses;
}

static bool isInstanceUsed(Program &P, const MethodRef &M) {
  return P.usage().has(M.Is->Self, Use::Kind::VirtualCall) ||
         P.usage().has(M.Is->Self, Use::Kind::DirectCall) ||
         P.usage().has(M.Is->Self, Use::Kind::AddressTaken);
}

bool isUsed(Program &P, const Method &M) {
  return llvm::any_of(
      P.hierarchy().instancesOf(M.Pattern),
      [&](const MethodRef &Each) { return isInstanceUsed(P, Each); });
}

std::vector<const Definition *> definitionsOf(Program &P, const Method &M) {
  std::vector<const Definition *> All;
  for (const MethodRef &Each : P.hierarchy().instancesOf(M.Pattern))
    llvm::append_range(All, P.usage().definitionsOf(Each.Is->Self));
  return All;
}

std::vector<Edit> agreedEdits(Program &P, const MethodRef &M,
                              std::vector<Edit> Method::*Edits) {
  if (P.hierarchy().sourceClassOf(M.In->Self)->HasTwin)
    return {};
  for (const MethodRef &Each : P.hierarchy().instancesOf(M.Is->Pattern))
    if (Each.Is->Self == M.Is->Self && Each.Is->*Edits != M.Is->*Edits)
      return {};
  return M.Is->*Edits;
}

/// Without link information, any other unit may lie in another binary.
static bool mayCrossBinaries(Program &P, const MethodRef &M, Id DefinedIn,
                             llvm::ArrayRef<const Use *> Calls) {
  return !P.openness().isConfined(*P.hierarchy().sourceClassOf(M.In->Self)) &&
         llvm::any_of(Calls, [&](const Use *Call) {
           return Call->Loc.File != DefinedIn || !P.files().isSource(DefinedIn);
         });
}

StringRef caveatOfCalling(Program &P, const MethodRef &M,
                          llvm::ArrayRef<const Use *> Calls) {
  constexpr StringRef Hidden =
      "the definition is hidden, and a caller may lie in another binary";
  std::vector<const Definition *> Definitions = definitionsOf(P, *M.Is);
  if (Definitions.empty() && !M.Is->NeedsNoDefinition)
    return "a method has no definition in the project";
  if (!usesOf(P, *M.Is, Use::Kind::CallWithoutBody).empty())
    return "a caller cannot see the template's body";
  // A destructor also calls those of the bases and members.
  if (M.Is->Destructor && M.In->HiddenVisibility &&
      mayCrossBinaries(P, M, Id::None, Calls))
    return Hidden;
  for (const Definition *Body : Definitions) {
    if (Body->Hidden && mayCrossBinaries(P, M, Body->Loc.File, Calls))
      return Hidden;
    if (Body->AlwaysRecurses)
      return "compilers would warn of infinite recursion";
  }
  return "";
}

StringRef caveatOfDropping(Program &P, const MethodRef &M) {
  const SourceClass &Owner = *P.hierarchy().sourceClassOf(M.In->Self);
  if (!P.scope().WholeProgram && !P.openness().isConfined(Owner))
    return "other units may use the method";
  if (!usesOf(P, *M.Is, Use::Kind::AddressTaken).empty())
    return "the method's address is taken";
  if (StringRef Caveat =
          caveatOfCalling(P, M, usesOf(P, *M.Is, Use::Kind::VirtualCall));
      !Caveat.empty())
    return Caveat;

  for (const MethodRef &Each : P.hierarchy().instancesOf(M.Is->Pattern)) {
    if (Each.Is->Key && Each.In->HoldsIncomplete)
      return "the key function would go from a class that holds a smart "
             "pointer to an incomplete type";
    if (Each.Is->Self != Each.Is->Pattern && !isInstanceUsed(P, Each) &&
        !P.usage().definitionsOf(Each.Is->Self).empty())
      return "only the vtable instantiates the method";
  }
  if (M.In->Internal && !isUsed(P, *M.Is) &&
      llvm::any_of(definitionsOf(P, *M.Is),
                   std::mem_fn(&Definition::OutOfLine)))
    return "compilers would warn of an unused function";
  return "";
}

} // namespace vtidy
