// The comparison of what overrides what, before and after a fix.

#include "change/Overrides.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

/// A class with one virtual method `f`, which overrides that of `Base`.
Class withMethod(const std::string &Name, const std::string &Base = "") {
  Method M{.Self = idOf(Name + "::f"), .Name = "f"};
  if (!Base.empty())
    M.Overrides = {idOf(Base + "::f")};
  return {.Self = idOf(Name), .Name = Name, .Methods = {M}};
}

Class without(const std::string &Name) {
  return {.Self = idOf(Name), .Name = Name};
}

std::string change(std::vector<Class> Old, std::vector<Class> New) {
  Facts Before, After;
  Before.Classes = std::move(Old);
  After.Classes = std::move(New);
  return findChangedOverride({&Before}, {&After});
}

TEST(Overrides, AChangeIsNamed) {
  Class A = withMethod("A"), B = withMethod("B"), D = withMethod("D", "A");
  std::string Said = "it changes what 'D::f' overrides";
  EXPECT_EQ(change({A, B, D}, {A, B, withMethod("D", "B")}), Said);
  EXPECT_EQ(change({A, D}, {without("A"), withMethod("D")}), Said);
  EXPECT_EQ(change({A, D}, {without("A"), without("D")}), Said);
  EXPECT_EQ(change({A, without("D")}, {A, D}), Said);
}

TEST(Overrides, WhatAFixIsMeantToDoIsNoChange) {
  EXPECT_EQ(change({withMethod("A")}, {without("A")}), "");
  EXPECT_EQ(change({withMethod("Lambda@9"), withMethod("D", "Lambda@9")},
                   {withMethod("Lambda@1"), withMethod("D", "Lambda@1")}),
            "");
}

} // namespace
} // namespace vtidy
