// How declarations are spelled in the source, where the AST has forgotten it,
// and the edits that change a keyword. No edit reaches into a macro.

#ifndef VTIDY_COLLECT_SPELLING_H
#define VTIDY_COLLECT_SPELLING_H

#include "collect/Recorder.h"

namespace vtidy {

/// Whether a macro between `class` and the name may export it, as in
/// `class FOO_API Foo`, even if the macro is empty in this build.
bool hasExportMacro(Recorder &R, const clang::CXXRecordDecl *Record);

/// The name of the macro that spells a keyword such as `final`; "" for the
/// keyword itself, for a macro with arguments, and for null.
std::string macroOf(Recorder &R, const clang::Attr *Keyword);

/// See Method::WrittenTypes.
Id hashWrittenTypes(Recorder &R, const clang::CXXMethodDecl *Method);

/// Removes `virtual` and `final`; empty if either cannot be removed.
std::vector<Edit> dropVirtual(Recorder &R, const clang::CXXMethodDecl *Method);

/// Replaces `override`, or its macro, where the method has one.
std::optional<Edit> addFinal(Recorder &R, const clang::CXXMethodDecl *Method);
std::optional<Edit> addFinal(Recorder &R, const clang::CXXRecordDecl *Record);

/// Inserts `Declaration` before the member `Before`.
std::optional<Edit> addMember(Recorder &R, const clang::NamedDecl *Before,
                              llvm::StringRef Declaration);

} // namespace vtidy

#endif
