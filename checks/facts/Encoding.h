// The stored form of plain data: each member that VTIDY_FIELDS lists, in order.
// Integers are LEB128, hashes have a fixed width, and lists start with their
// length. A struct starts with a mask of its members that are not empty, and
// leaves the others out. An enum must end in `Last`, which bounds its values.

#ifndef VTIDY_FACTS_ENCODING_H
#define VTIDY_FACTS_ENCODING_H

#include "facts/Basics.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/LEB128.h"
#include <array>
#include <concepts>
#include <optional>

namespace vtidy {
namespace encoding {

template <class T>
concept Record = requires(T Value) { Value.fields(); };
template <class T>
concept Hash = std::same_as<T, Id> || std::same_as<T, Word>;
template <class T>
concept Enumeration = requires { T::Last; };

constexpr size_t LongestNumber = 10;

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
  template <Hash T> void write(T Value) {
    std::array<char, sizeof(T)> Bytes;
    llvm::support::endian::write(Bytes.data(), std::underlying_type_t<T>(Value),
                                 llvm::endianness::little);
    append(Bytes.data(), Bytes.size());
  }
  template <Enumeration T> void write(T Value) { write(uint64_t(Value)); }
  template <class T> void write(const std::optional<T> &Value) {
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
          uint64_t Mask = 0, Bit = 1;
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

  std::string Out;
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
  template <Hash T> void read(T &Value) {
    using Bits = std::underlying_type_t<T>;
    llvm::StringRef Bytes = take(sizeof(T));
    Bits Raw = Failed ? 0
                      : llvm::support::endian::read<Bits>(
                            Bytes.data(), llvm::endianness::little);
    Value = T(require(Raw >> (8 * sizeof(T) - 1) == 0) ? Raw : 0);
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
