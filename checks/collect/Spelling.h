// Reads how declarations are spelled in the source, where the AST has forgotten
// it. facts/Spelling.h describes the results.

#ifndef VTIDY_COLLECT_SPELLING_H
#define VTIDY_COLLECT_SPELLING_H

#include "collect/UnitContext.h"

namespace vtidy {

/// Whether a macro between `class` and the name may export it, as in
/// `class FOO_API Foo`, even if the macro is empty in this build.
bool hasExportMacro(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// See Method::WrittenTypes.
Id hashWrittenTypes(UnitContext &TU, const clang::CXXMethodDecl *Method);

MethodSpelling spellingOf(UnitContext &TU, const clang::CXXMethodDecl *Method);
/// See MethodSignature::Start.
std::optional<uint32_t> findSpecifiersStart(const UnitContext &TU,
                                            const clang::CXXMethodDecl *Method);
ClassSpelling spellingOf(UnitContext &TU, const clang::CXXRecordDecl *Record);

/// The result is unset if a macro opens the class, or if the member lies in
/// another file than the class.
std::optional<MemberStart> startOf(UnitContext &TU,
                                   const clang::NamedDecl *Member);

} // namespace vtidy

#endif
