// The stored form of plain data: each member that VTIDY_FIELDS lists, in order.
// Integers are LEB128, hashes have a fixed width, and lists start with their
// length. A struct starts with a mask of its members that are not empty, and
// leaves the others out. An enum must end in `Last`, which bounds its values.
// A variant starts with its index. An Id that was written before takes two
// bytes, which say when.

#ifndef VTIDY_FACTS_ENCODING_H
#define VTIDY_FACTS_ENCODING_H

#include "facts/Basics.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/LEB128.h"
#include <array>
#include <concepts>
#include <optional>
#include <variant>

namespace vtidy {
namespace encoding {

template <class T>
concept Record = requires(T Value) { Value.fields(); };
template <class T>
concept Hash = std::same_as<T, Id> || std::same_as<T, Word>;
template <class T>
concept Enumeration = requires { T::Last; };

/// A number with a type of its own, such as ir::Value.
template <class T>
concept Numbering = std::is_enum_v<T> && !Hash<T> && !Enumeration<T>;

constexpr size_t LongestNumber = 10;
/// Marks a repeated Id. No hash has its top bit set.
constexpr uint16_t RepeatBit = 0x8000;

/// Whether a member is as a value-initialized one would be.
template <class T> bool isEmpty(const T &Value) {
  if constexpr (Record<T>)
    return std::apply([](auto &...Each) { return (isEmpty(Each) && ...); },
                      Value.fields());
  else if constexpr (requires { Value.empty(); })
    return Value.empty();
  else if constexpr (requires { Value.has_value(); })
    return !Value.has_value();
  else
    return Value == T{};
}

class Writer {
public:
  std::string take() { return std::move(Out); }

  void write(uint64_t Value) {
    std::array<uint8_t, LongestNumber> Bytes;
    append(Bytes.data(), llvm::encodeULEB128(Value, Bytes.data()));
  }
  void write(uint32_t Value) { write(uint64_t(Value)); }
  void write(int64_t Value) { write(uint64_t(Value)); }
  /// A true member is told by its bit in the mask alone.
  void write(bool) {}
  void write(llvm::StringRef Text) {
    write(uint64_t(Text.size()));
    append(Text.data(), Text.size());
  }
  void write(Word Value) { writeFixed(uint32_t(Value)); }
  void write(Id Value) {
    if (auto Found = Written.find(Value); Found != Written.end())
      return writeFixed(uint16_t(Found->second | RepeatBit));
    if (Written.size() < RepeatBit)
      Written.try_emplace(Value, Written.size());
    writeFixed(uint64_t(Value));
  }
  template <Numbering T> void write(T Value) { write(uint64_t(Value)); }
  template <class... Kinds> void write(const std::variant<Kinds...> &Value) {
    write(uint64_t(Value.index()));
    std::visit([this](const auto &Kind) { this->write(Kind); }, Value);
  }
  template <Enumeration T> void write(T Value) { write(uint64_t(Value)); }
  template <class T> void write(const std::optional<T> &Value) {
    static_assert(!std::same_as<T, bool>, "a flag is only a bit of the mask");
    if (Value)
      write(*Value);
  }
  template <class T> void write(const std::vector<T> &List) {
    write(uint64_t(List.size()));
    for (const T &Each : List)
      write(Each);
  }
  template <Record T> void write(const T &Value) {
    std::apply(
        [this](auto &...Members) {
          [[maybe_unused]] uint64_t Mask = 0, Bit = 1;
          ((Mask |= isEmpty(Members) ? 0 : Bit, Bit <<= 1), ...);
          this->write(Mask);
          (((Mask & 1) != 0 ? this->write(Members) : void(), Mask >>= 1), ...);
        },
        Value.fields());
  }

private:
  void append(const void *Bytes, size_t Size) {
    Out.append(static_cast<const char *>(Bytes), Size);
  }

  template <class Bits> void writeFixed(Bits Value) {
    std::array<char, sizeof(Bits)> Bytes;
    llvm::support::endian::write(Bytes.data(), Value, llvm::endianness::big);
    append(Bytes.data(), Bytes.size());
  }

  std::string Out;
  llvm::SmallDenseMap<Id, uint16_t, 32> Written;
};

/// After a fault it reads only zeros, so callers check once, at the end.
class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}

  bool succeeded() const { return !Failed && Rest.empty(); }

  void read(uint64_t &Value) {
    unsigned Size = 0;
    const char *Fault = nullptr;
    // LLVM would shift past 64 bits for a number with endless padding.
    llvm::StringRef Bytes = Rest.take_front(LongestNumber);
    Value = llvm::decodeULEB128(Bytes.bytes_begin(), &Size, Bytes.bytes_end(),
                                &Fault);
    take(Size);
    require(!Fault);
  }
  void read(uint32_t &Value) { Value = uint32_t(number()); }
  void read(int64_t &Value) { Value = int64_t(number()); }
  void read(bool &Value) { Value = true; }
  /// Points into the input.
  void read(llvm::StringRef &Text) { Text = take(number()); }
  void read(std::string &Text) { Text = take(number()); }
  void read(Word &Value) {
    auto Raw = readFixed<uint32_t>();
    Value = Word(require(Raw >> 31 == 0) ? Raw : 0);
  }
  void read(Id &Value) {
    if (!Rest.empty() && (uint8_t(Rest.front()) << 8 & RepeatBit) != 0) {
      size_t Number = readFixed<uint16_t>() & ~RepeatBit;
      Value = require(Number < Seen.size()) ? Seen[Number] : Id::None;
      return;
    }
    Value = Seen.emplace_back(Id(readFixed<uint64_t>()));
  }
  template <Numbering T> void read(T &Value) { Value = T(number()); }
  template <class... Kinds> void read(std::variant<Kinds...> &Value) {
    uint64_t Wanted = number(), Index = 0;
    require(Wanted < sizeof...(Kinds));
    ((Index++ == Wanted ? read(Value.template emplace<Kinds>()) : void()), ...);
  }
  template <Enumeration T> void read(T &Value) {
    uint64_t Raw = number();
    Value = T(require(Raw < uint64_t(T::Last)) ? Raw : 0);
  }
  template <class T> void read(std::optional<T> &Value) {
    read(Value.emplace());
  }
  template <class T> void read(std::vector<T> &List) {
    uint64_t Size = number();
    // No element is shorter than a byte, which bounds what damage can allocate.
    List.resize(require(Size <= Rest.size()) ? Size : 0);
    for (T &Each : List)
      read(Each);
  }
  template <Record T> void read(T &Value) {
    uint64_t Mask = number();
    std::apply(
        [&](auto &...Members) {
          (((Mask & 1) != 0 ? this->read(Members) : clear(Members), Mask >>= 1),
           ...);
        },
        Value.fields());
    require(Mask == 0);
  }

private:
  /// A member's own initializer need not be the empty value.
  template <class T> static void clear(T &Member) {
    if constexpr (std::is_scalar_v<T>)
      Member = T{};
    else if constexpr (Record<T>)
      std::apply([](auto &...Each) { (clear(Each), ...); }, Member.fields());
  }
  template <class Bits> Bits readFixed() {
    llvm::StringRef Bytes = take(sizeof(Bits));
    return Failed ? 0
                  : llvm::support::endian::read<Bits>(Bytes.data(),
                                                      llvm::endianness::big);
  }
  uint64_t number() {
    uint64_t Value = 0;
    read(Value);
    return Value;
  }
  llvm::StringRef take(uint64_t Size) {
    require(Size <= Rest.size());
    llvm::StringRef Taken = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Taken;
  }
  bool require(bool Holds) {
    if (!Holds) {
      Failed = true;
      Rest = {};
    }
    return Holds;
  }

  llvm::StringRef Rest;
  llvm::SmallVector<Id, 32> Seen;
  bool Failed = false;
};

} // namespace encoding

template <class T> std::string encode(const T &Value) {
  encoding::Writer Out;
  Out.write(Value);
  return Out.take();
}

/// `What` names the data in the error.
template <class T>
llvm::Expected<T> decode(llvm::StringRef Bytes, const llvm::Twine &What) {
  T Value{};
  encoding::Reader In(Bytes);
  In.read(Value);
  if (!In.succeeded())
    return llvm::createStringError(What + " is damaged");
  return Value;
}

} // namespace vtidy

#endif
