#include "program/Openness.h"

namespace vtidy {

llvm::StringRef OpenReason::label() const {
  switch (What) {
  case Kind::None:
    return "closed";
  case Kind::Exported:
    return "exported";
  case Kind::PublicHeader:
    return "in a public header";
  case Kind::OpenSubclass:
    return "inherited by an open subclass";
  case Kind::NoIndex:
    return "in a header, with no index";
  case Kind::NotProject:
    return "not project code";
  case Kind::UncompiledCode:
    return "named by uncompiled code";
  case Kind::Copy:
    return "extended through a copy of its header";
  case Kind::Template:
    return "may be overridden by a template";
  }
  llvm_unreachable("all kinds are handled");
}

std::string OpenReason::explain() const {
  return Cause.empty() ? label().str() : (label() + " (" + Cause + ")").str();
}

bool Openness::isConfined(const SourceClass &Owner) const {
  return Known.isSource(Owner.written().Loc.File) ||
         Owner.written().LocalToFunction;
}

Uncompiled &Openness::uncompiled() {
  return Lexed ? *Lexed : Lexed.emplace(FactSets, Known);
}

OpenReason Openness::ofClass(const SourceClass &Owner) const {
  const Class &Written = Owner.written();
  Id File = Written.Loc.File;
  if (!Known.isProject(File))
    return {OpenReason::Kind::NotProject, Known.path(File)};
  if (!Limits.ClosedWorld && Owner.Exported)
    return {OpenReason::Kind::Exported};
  if (!Limits.ClosedWorld && Known.isPublic(File))
    return {OpenReason::Kind::PublicHeader, Known.path(File)};
  if (!Limits.WholeProgram && !Written.Final && !isConfined(Owner))
    return {OpenReason::Kind::NoIndex};
  return {};
}

OpenReason Openness::ofMethods(const SourceClass &Owner) {
  if (OpenReason Own = ofClass(Owner))
    return Own;
  if (!OpenBelow) {
    OpenBelow.emplace();
    for (const SourceClass &Each : Classes.sourceClasses()) {
      OpenReason::Kind Kind = ofClass(Each).What;
      if (Kind != OpenReason::Kind::Exported &&
          Kind != OpenReason::Kind::PublicHeader)
        continue;
      for (auto Above = Each.Bases; !Above.empty();)
        if (const SourceClass *Base = Above.pop_back_val();
            OpenBelow->try_emplace(Base, &Each).second)
          llvm::append_range(Above, Base->Bases);
    }
  }
  if (const SourceClass *Subclass = OpenBelow->lookup(&Owner))
    return {OpenReason::Kind::OpenSubclass, Subclass->written().Name};
  return {};
}

OpenReason Openness::aboutSubclasses(const SourceClass &Owner) {
  if (OpenReason Outside = ofClass(Owner))
    return Outside;
  if (Place Deriver = uncompiled().mayDerive(Owner))
    return {OpenReason::Kind::UncompiledCode, Deriver.Path};
  for (const SourceClass *Copy : Classes.copiesOf(Owner))
    if (!Copy->Subclasses.empty())
      return {OpenReason::Kind::Copy, Known.path(Copy->written().Loc.File)};
  return {};
}

OpenReason Openness::aboutOverrides(const MethodRef &M) {
  const SourceClass &Owner = *Classes.sourceClassOf(M.In->Self);
  if (OpenReason Outside = ofMethods(Owner))
    return Outside;
  if (const SourceClass *Template = Classes.findPossibleOverrider(M))
    return {OpenReason::Kind::Template, Template->written().Name};
  if (Place Override = uncompiled().mayOverride(Owner, *M.Is))
    return {OpenReason::Kind::UncompiledCode, Override.Path};
  if (const SourceClass *Copy = Classes.findOverriderThroughCopy(Owner, *M.Is))
    return {OpenReason::Kind::Copy, Known.path(Copy->written().Loc.File)};
  return {};
}

} // namespace vtidy
