#include "facts/Encoding.h"
#include "facts/Index.h"
#include "facts/Paths.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"

namespace vtidy {
namespace {

Facts sample() {
  Class Shape{.Self = idOf("Shape"),
              .Name = "Shape",
              .Methods = {{.Name = "area", .Arity = 2, .Pure = true}},
              .Polymorphic = true,
              .Editable = EditableClass{{.NameEnd = 7}}};
  std::vector<ir::Instruction> Body{
      ir::Constant{-3}, ir::Constant{-3}, ir::Stop(),
      ir::Call{.Callee = idOf("Shape"), .Arguments = {ir::valueAt(1)}}};
  return {
      .InFile = idOf("a.h"), .Classes = {Shape}, .Functions = {{.Body = Body}}};
}

TEST(Encoding, KeepsEveryMember) {
  auto Read =
      llvm::expectedToOptional(decode<Facts>(encode(sample()), "facts"));
  ASSERT_TRUE(Read);
  EXPECT_EQ(Read->InFile, sample().InFile);
  EXPECT_TRUE(Read->Classes == sample().Classes);

  EXPECT_TRUE(Read->Functions == sample().Functions);
}

TEST(Encoding, RejectsEveryTruncation) {
  std::string Bytes = encode(sample());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_EQ(toString(decode<Facts>(Bytes.substr(0, Size), "it").takeError()),
              "it is damaged");
}

TEST(Encoding, RejectsAListLongerThanItsInput) {
  EXPECT_FALSE(llvm::expectedToOptional(
      decode<std::vector<Class>>("\xFF\xFF\xFF\xFF\x0F", "")));
}

TEST(Encoding, RejectsANumberWithEndlessPadding) {
  EXPECT_FALSE(llvm::expectedToOptional(
      decode<uint64_t>(std::string(11, '\x80') + '\0', "")));
}

std::string bytesOf(const Store &Rest) {
  llvm::SmallString<128> Path;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("index", "", Path));
  llvm::FileRemover Remover(Path);
  EXPECT_EQ(toString(writeIndex(Path, {.Databases = {"build"}}, Rest)), "");
  return (*llvm::MemoryBuffer::getFile(Path))->getBuffer().str();
}

std::string faultOf(llvm::StringRef Bytes) {
  llvm::Expected<Index> Head = readIndex(Bytes);
  return toString(Head ? readStore(*Head).takeError() : Head.takeError());
}

TEST(Index, NoticesAnyChangedByte) {
  std::string Bytes = bytesOf({.FactSets = {{.Bytes = "facts"}},
                               .Units = {{.FactSets = {0}}},
                               .CurrentFactSets = 1});
  EXPECT_EQ(faultOf(Bytes), "");
  for (char &Byte : Bytes) {
    Byte ^= 1;
    EXPECT_NE(faultOf(Bytes), "") << &Byte - Bytes.data();
    Byte ^= 1;
  }
}

TEST(Index, NamesAUnitWhosePartIsMissing) {
  EXPECT_EQ(faultOf(bytesOf({.Units = {{.File = "a.cpp", .FactSets = {0}}}})),
            "its entry for a.cpp is damaged");
}

TEST(Ranges, Intersect) {
  std::vector<Range> Expected{{2, 4}, {6, 7}, {8, 9}};
  EXPECT_TRUE(intersect({{0, 4}, {6, 9}}, {{2, 7}, {8, 20}}) == Expected);
}

TEST(Paths, AreStoredRelativeToTheRootOnly) {
  EXPECT_EQ(storedPath("/p/src/a.h", "/p"), "src/a.h");
  EXPECT_EQ(storedPath("/pp/a.h", "/p"), "/pp/a.h");
  EXPECT_EQ(relativePath("/p/src/a.h", "/p/build/x"), "../../src/a.h");
  EXPECT_EQ(commonFolder("/p/src", "/p/srcs/a.h"), "/p");
}

} // namespace
} // namespace vtidy
