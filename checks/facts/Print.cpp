#include "facts/Print.h"
#include "facts/Encoding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/TypeName.h"

namespace vtidy {

using llvm::StringRef;

template <auto Enumerator> struct Named {};

/// The identifier that the name of a type, or of a Named enumerator, ends in.
template <class T> static StringRef shortName() {
  return llvm::getTypeName<T>().rtrim('>').rsplit(':').second;
}

template <class T, size_t... Numbers>
static StringRef nameOf(T Value, std::index_sequence<Numbers...>) {
  return std::array{shortName<Named<T(Numbers)>>()...}[size_t(Value)];
}

namespace {

template <class T>
concept ListOfRecords =
    encoding::Record<typename T::value_type> && requires(T List) { List[0]; };

class Printer {
public:
  Printer(llvm::ArrayRef<Facts> All, llvm::raw_ostream &Out) : Out(Out) {
    for (const Facts &Set : All) {
      for (const EntityName &Each : Set.Names)
        Names[Each.Self] = Each.Name;
      for (const File &Each : Set.Files)
        Names[idOf(Each.Path)] = Each.Path;
    }
  }

  StringRef nameOf(Id Entity) const { return Names.lookup(Entity); }

  template <class T> void printLists(const T &Record, unsigned Indent) {
    forEachMember(Record, [&]<class List>(StringRef, const List &Member) {
      if constexpr (std::is_same_v<List, std::vector<ir::Instruction>>)
        printBody(Member, Indent);
      else if constexpr (ListOfRecords<List> &&
                         !std::is_same_v<List, std::vector<EntityName>>)
        for (const auto &Each : Member)
          printLine(Each, Indent);
    });
  }

private:
  template <class T, class Visitor>
  static void forEachMember(const T &Record, Visitor Visit) {
    [[maybe_unused]] StringRef Name, Rest = T::fieldNames();
    std::apply(
        [&](const auto &...Members) {
          ((std::tie(Name, Rest) = Rest.split(','),
            Visit(Name.trim(), Members)),
           ...);
        },
        Record.fields());
  }

  template <class T> void printMembers(const T &Record, StringRef Before) {
    forEachMember(Record, [&]<class M>(StringRef Name, const M &Member) {
      if constexpr (!ListOfRecords<M> &&
                    !std::is_same_v<M, std::vector<ir::Instruction>>) {
        if (encoding::isEmpty(Member) && !encoding::Enumeration<M> &&
            !std::is_same_v<T, ir::Constant>)
          return;
        Out << std::exchange(Before, " ") << Name;
        if constexpr (!std::is_same_v<M, bool>) {
          Out << '=';
          print(Member);
        }
      }
    });
  }

  template <class T> void printLine(const T &Record, unsigned Indent) {
    Out.indent(Indent) << shortName<T>();
    printMembers(Record, " ");
    Out << '\n';
    printLists(Record, Indent + 2);
  }

  void printBody(ir::Code Body, unsigned Indent) {
    for (auto [Index, Each] : llvm::enumerate(Body)) {
      Out.indent(Indent) << '%' << Index + 1 << " = ";
      std::visit([&](const auto &Kind) { printLine(Kind, 0); }, Each);
    }
  }

  void print(std::integral auto Number) { Out << +Number; }
  void print(const std::string &Text) {
    (Out << '"').write_escaped(Text) << '"';
  }
  void print(ir::Value V) {
    V == ir::Value::None ? Out << '_' : Out << '%' << uint32_t(V);
  }
  void print(ir::Label L) { Out << '@' << uint32_t(L); }
  void print(Word W) { Out << llvm::format_hex(uint32_t(W), 10); }
  void print(Id Entity) {
    if (StringRef Name = nameOf(Entity); !Name.empty())
      Out << Name;
    else
      Out << llvm::format_hex(uint64_t(Entity), 18);
  }
  void print(const Location &Loc) {
    print(Loc.File);
    Out << ':' << Loc.Line << ':' << Loc.Column;
  }
  void print(const Range &Bytes) { Out << Bytes.Begin << ".." << Bytes.End; }
  template <encoding::Enumeration T> void print(T Value) {
    Out << vtidy::nameOf(Value, std::make_index_sequence<size_t(T::Last)>());
  }
  template <class T> void print(const std::optional<T> &Value) {
    if (Value)
      print(*Value);
  }
  template <class T> void print(const std::vector<T> &List) {
    Out << '[';
    llvm::interleaveComma(List, Out, [&](const T &Each) { print(Each); });
    Out << ']';
  }
  template <encoding::Record T> void print(const T &Record) {
    Out << '{';
    printMembers(Record, "");
    Out << '}';
  }

  llvm::raw_ostream &Out;
  llvm::DenseMap<Id, StringRef> Names;
};

} // namespace

void printFacts(llvm::ArrayRef<Facts> All,
                llvm::function_ref<bool(StringRef Path)> Wanted,
                llvm::raw_ostream &Out) {
  Printer Print(All, Out);
  for (const Facts &Set : All)
    if (Wanted(Print.nameOf(Set.InFile)))
      Print.printLists(Set, 0);
}

} // namespace vtidy
