#include "program/Openness.h"

namespace vtidy {

llvm::StringRef Doubt::label() const {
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
  case Kind::Template:
    return "may be overridden by a template";
  }
  llvm_unreachable("all kinds are handled");
}

std::string Doubt::explain() const {
  return Cause.empty() ? label().str() : (label() + " (" + Cause + ")").str();
}

bool Openness::isConfined(const Family &Home) const {
  return Known.isSource(Home.written().Loc.File) ||
         Home.written().LocalToFunction;
}

Uncompiled &Openness::uncompiled() {
  return Lexed ? *Lexed : Lexed.emplace(Parts, Known);
}

Doubt Openness::ofClass(const Family &Home) const {
  const Class &Written = Home.written();
  Id File = Written.Loc.File;
  if (!Known.isProject(File))
    return {Doubt::Kind::NotProject, Known.path(File)};
  if (!Limits.ClosedWorld && Home.any(&Class::Exported))
    return {Doubt::Kind::Exported};
  if (!Limits.ClosedWorld && Known.isPublic(File))
    return {Doubt::Kind::PublicHeader, Known.path(File)};
  if (!Limits.WholeProgram && !Written.Final && !isConfined(Home))
    return {Doubt::Kind::NoIndex};
  return {};
}

Doubt Openness::ofMethods(const Family &Home) {
  if (Doubt Own = ofClass(Home))
    return Own;
  if (!OpenBelow) {
    OpenBelow.emplace();
    for (const Family &Each : Classes.families()) {
      Doubt::Kind Kind = ofClass(Each).What;
      if (Kind != Doubt::Kind::Exported && Kind != Doubt::Kind::PublicHeader)
        continue;
      for (auto Above = Each.Bases; !Above.empty();)
        if (const Family *Base = Above.pop_back_val();
            OpenBelow->try_emplace(Base, &Each).second)
          llvm::append_range(Above, Base->Bases);
    }
  }
  if (const Family *Subclass = OpenBelow->lookup(&Home))
    return {Doubt::Kind::OpenSubclass, Subclass->written().Name};
  return {};
}

Doubt Openness::aboutSubclasses(const Family &Home) {
  if (Doubt Outside = ofClass(Home))
    return Outside;
  if (const Outline *File = uncompiled().mayDerive(Home))
    return {Doubt::Kind::UncompiledCode, File->Path};
  return {};
}

Doubt Openness::aboutOverrides(const Declared &M) {
  const Family &Home = *Classes.familyOf(M.In->Self);
  if (Doubt Outside = ofMethods(Home))
    return Outside;
  if (const Family *Template = Classes.findPossibleOverrider(M))
    return {Doubt::Kind::Template, Template->written().Name};
  if (const Outline *File = uncompiled().mayOverride(Home, *M.Is))
    return {Doubt::Kind::UncompiledCode, File->Path};
  return {};
}

} // namespace vtidy
