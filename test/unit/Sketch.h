// Builds facts by hand, for tests of the program and the rules that need no
// parser. Entities are named by strings such as "Shape" and "Shape::area".

#ifndef VTIDY_TEST_UNIT_SKETCH_H
#define VTIDY_TEST_UNIT_SKETCH_H

#include "program/Program.h"

namespace vtidy {

class Sketch {
public:
  using Names = std::vector<std::string>;

  /// Later classes and functions lie in this file.
  Sketch &file(const std::string &Path) {
    Here = idOf(Path);
    All.Files.push_back({.Path = Path, .Entered = true});
    return *this;
  }

  /// A base that starts with `*` is virtual.
  Sketch &type(const std::string &Name, const Names &Bases = {}) {
    Class &C = All.Classes.emplace_back(Class{.Self = idOf(Name),
                                              .Pattern = idOf(Name),
                                              .Name = Name,
                                              .Identifier = Name,
                                              .Loc = next(),
                                              .Polymorphic = true});
    for (llvm::StringRef Each : Bases) {
      bool Virtual = Each.consume_front("*");
      C.Bases.push_back({.Class = idOf(Each),
                         .Pattern = idOf(Each),
                         .Virtual = Virtual,
                         .Polymorphic = true});
    }
    return *this;
  }

  /// A defined virtual method of the last class, which overrides those of `In`.
  Sketch &method(const std::string &Name, const Names &In = {}) {
    Class &C = All.Classes.back();
    Id Self = idOf(C.Name + "::" + Name);
    Method &M = C.Methods.emplace_back(Method{.Self = Self,
                                              .Pattern = Self,
                                              .Name = Name,
                                              .Loc = next(),
                                              .SaysVirtual = true});
    for (const std::string &Each : In)
      M.Overrides.push_back(idOf(Each + "::" + Name));
    M.OverriddenPatterns = M.Overrides;
    M.Spelling = {.Virtual = WrittenKeyword{{M.Loc.Offset, M.Loc.Offset + 1}}};
    All.Definitions.push_back({.Method = Self, .Loc = M.Loc});
    return *this;
  }

  /// A member that calls each of `Callees` on `this`; virtually, with a `*`.
  Sketch &function(llvm::StringRef Name, const Names &Callees) {
    auto [Owner, Own] = Name.split("::");
    Function F{.Self = idOf(Name),
               .Class = idOf(Owner),
               .What = Owner == Own ? Function::Kind::Constructor
                                    : Function::Kind::Plain,
               .Name = Name.str(),
               .Loc = next(),
               .Body = {ir::Parameter()}};
    for (llvm::StringRef Each : Callees) {
      bool Virtual = Each.consume_front("*");
      F.Body.emplace_back(
          ir::Call{idOf(Each),
                   Virtual ? ir::CallKind::Virtual : ir::CallKind::Direct,
                   idOf(Each.split("::").first),
                   {ir::valueAt(0)},
                   next()});
    }
    All.Functions.push_back(std::move(F));
    return *this;
  }

  Program &program(Scope Limits = {.WholeProgram = true}) {
    return Built.emplace(std::vector<const Facts *>{&All}, std::move(Limits));
  }

  Facts All;

private:
  Location next() { return {Here, ++Line, Line, 1}; }

  Id Here = Id::None;
  uint32_t Line = 0;
  std::optional<Program> Built;
};

} // namespace vtidy

#endif
