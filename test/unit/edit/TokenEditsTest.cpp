#include "edit/TokenEdits.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

using llvm::StringRef;

std::optional<WrittenKeyword> findKeyword(StringRef Code, StringRef Word) {
  size_t Begin = Code.find(Word);
  if (Begin == StringRef::npos)
    return std::nullopt;
  StringRef Before = Code.take_front(Begin);
  StringRef After = Code.drop_front(Begin + Word.size());
  StringRef Rest = After.ltrim(" \t");
  return WrittenKeyword{{uint32_t(Begin), uint32_t(Begin + Word.size())},
                        uint32_t(Before.size() - Before.rtrim(" \t").size()),
                        uint32_t(After.size() - Rest.size()),
                        Rest.starts_with(";") || Rest.starts_with("\n")};
}

/// The facts of a declaration whose declarator ends with its last `)`.
Method methodOf(StringRef Code) {
  return {.Final = Code.contains("final"),
          .SaysOverride = Code.contains("override"),
          .Spelling = MethodSpelling{.Virtual = findKeyword(Code, "virtual"),
                                     .Override = findKeyword(Code, "override"),
                                     .Final = findKeyword(Code, "final"),
                                     .DeclaratorEnd = Code.rfind(')') + 1}};
}

Method overriderOf(StringRef Code) {
  Method M = methodOf(Code);
  M.Overrides = {idOf("Base::f")};
  return M;
}

Class editableClass(ClassSpelling Spelling = {}) {
  return {.Editable = EditableClass{std::move(Spelling)}};
}

std::string edited(std::string Code, const std::vector<Edit> &Edits) {
  for (const Edit &Each : llvm::reverse(Edits))
    Code.replace(Each.Bytes.Begin, Each.Bytes.End - Each.Bytes.Begin,
                 Each.Text);
  return Code;
}

std::string edited(const std::string &Code, const std::optional<Edit> &Only) {
  return Only ? edited(Code, std::vector{*Only}) : "no edit";
}

TEST(TokenEdits, AKeywordTakesTheBlanksOfOneSideWithIt) {
  for (auto [Before, After] :
       {std::pair{"  virtual \tvoid f();", "  void f();"},
        {"  inline virtual\n  void f();", "  inline\n  void f();"},
        {"virtual void f()  final ;", "void f() ;"},
        {"virtual void f() final {}", "void f() {}"}})
    EXPECT_EQ(edited(Before, dropVirtual(methodOf(Before))), After);
}

TEST(TokenEdits, VirtualStaysUnlessTheMethodBecomesNonVirtual) {
  EXPECT_TRUE(dropVirtual(overriderOf("virtual void f();")).empty());
  EXPECT_TRUE(dropVirtual(methodOf("VIRTUAL void f();")).empty());
  EXPECT_TRUE(dropVirtual(Method()).empty());
  Method Sealed = methodOf("virtual void f() my_final;");
  Sealed.Spelling->FinalMacro = "my_final";
  EXPECT_TRUE(dropVirtual(Sealed).empty());
}

TEST(TokenEdits, FinalReplacesOverrideOrFollowsTheDeclarator) {
  for (auto [Before, After] :
       {std::pair{"void f() override {}", "void f() final {}"},
        {"virtual void f();", "virtual void f() final;"},
        {"void f() final;", "no edit"}})
    EXPECT_EQ(edited(Before, addFinal(editableClass(), overriderOf(Before))),
              After);
}

TEST(TokenEdits, FinalIsNotAddedBesideAnOverrideInsideAMacro) {
  Method M = overriderOf("void f() override;");
  M.Spelling->Override.reset();
  EXPECT_FALSE(addFinal(editableClass(), M));
}

TEST(TokenEdits, FinalFollowsTheNameOfAClass) {
  EXPECT_EQ(edited("struct A : B {};", addFinal(editableClass({.NameEnd = 8}))),
            "struct A final : B {};");
  EXPECT_FALSE(addFinal(editableClass()));
  EXPECT_FALSE(addFinal(Class()));
}

TEST(TokenEdits, FinalNeedsCxx11) {
  Class Old = editableClass({.NameEnd = 8, .BeforeCxx11 = true});
  EXPECT_FALSE(addFinal(Old));
  EXPECT_FALSE(addFinal(Old, overriderOf("void f();")));
}

TEST(TokenEdits, AUsingDeclarationIsLaidOutLikeTheMember) {
  Inherited A{.Qualifier = "A"}, B{.Qualifier = "::n::B"}, Unnamed;
  SharedName Names{.Name = "f", .Own = {{}}, .Start = MemberStart{2}};
  EXPECT_EQ(edited("{ void f(); }", addUsing(Names, {&A})),
            "{ using A::f; void f(); }");
  Names.Start = {4, MemberStart::LineBreak::CrLf, "\t"};
  EXPECT_EQ(edited("{\r\n\tvoid f();", addUsing(Names, {&A, &B})),
            "{\r\n\tusing A::f;\r\n\tusing ::n::B::f;\r\n\tvoid f();");
  EXPECT_FALSE(addUsing(Names, {&A, &Unnamed}));
}

} // namespace
} // namespace vtidy
