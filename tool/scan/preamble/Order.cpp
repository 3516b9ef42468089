#include "scan/preamble/Order.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace vtidy {

using llvm::StringRef;

Word anyOperator() { return wordOf("operator"); }

Word asArgument(Word Class) { return Word(uint32_t(Class) ^ 0x2AAAAAAAU); }

namespace {

constexpr Time Never = ~Time(0);

class Clock {
public:
  /// A file keeps the times of the first timeline that has it.
  void append(const Timeline &Order) {
    llvm::DenseSet<Id> Earlier;
    for (const auto &Known : Starts)
      Earlier.insert(Known.first);
    for (const Position &Start : Order.Stretches) {
      ++Count;
      if (Start.File != Id::None && !Earlier.contains(Start.File))
        Starts[Start.File].push_back(Count << 32 | Start.Offset);
    }
  }

  Time at(Position P) const {
    auto Found = Starts.find(P.File);
    if (Found == Starts.end())
      return Never;
    const Time *Next = llvm::partition_point(
        Found->second, [&](Time Start) { return uint32_t(Start) <= P.Offset; });
    return Next == Found->second.begin() ? Never
                                         : (Next[-1] >> 32) << 32 | P.Offset;
  }

private:
  llvm::DenseMap<Id, llvm::SmallVector<Time, 4>> Starts;
  Time Count = 0;
};

/// All declarations of one entity.
struct Entity {
  const Ledger::Declaration *First = nullptr;
  Time Truly = Never, AsParsed = Never;
};

class Comparison {
public:
  Comparison(const Survey &Unit, llvm::ArrayRef<const Ledger *> Ledgers);
  StringRef check(const Ledger::Passage &Text) const;

private:
  bool seesSameMacro(const Ledger::Mention &M, Time Truly,
                     bool InLibrary) const;
  bool couldReach(const Ledger::Passage &Text, const Ledger::Declaration &D,
                  const Clock &Blind, Time Now) const;

  Clock True, Parsed;
  llvm::DenseMap<Word, llvm::ArrayRef<Survey::Macro>> Macros;
  llvm::DenseMap<Word, llvm::SmallDenseMap<Id, Entity, 2>> Entities;
  llvm::DenseSet<Word> Opened;
};

} // namespace

Comparison::Comparison(const Survey &Unit,
                       llvm::ArrayRef<const Ledger *> Ledgers) {
  True.append(Unit.Order);
  for (const Ledger *Each : Ledgers)
    Parsed.append(Each->Order);
  for (llvm::ArrayRef<Survey::Macro> Rest = Unit.Macros; !Rest.empty();) {
    auto Same =
        Rest.take_while([&](auto &M) { return M.Name == Rest[0].Name; });
    Macros[Same[0].Name] = Same;
    Rest = Rest.drop_front(Same.size());
  }
  for (const Ledger *Each : Ledgers) {
    Opened.insert(Each->Opened.begin(), Each->Opened.end());
    for (const Ledger::Declaration &D : Each->Declarations) {
      Entity &E = Entities[D.Name][D.Entity];
      E = {E.First ? E.First : &D, std::min(E.Truly, True.at(D.At)),
           std::min(E.AsParsed, Parsed.at(D.At))};
    }
  }
}

bool Comparison::seesSameMacro(const Ledger::Mention &M, Time Truly,
                               bool InLibrary) const {
  const Survey::Macro *Last = nullptr;
  bool ByProject = false;
  for (const Survey::Macro &Change : Macros.lookup(M.Name)) {
    Last = Change.At < Truly ? &Change : Last;
    ByProject |= Change.ByProject;
  }
  return (Last ? Last->Text : Id::None) == M.Macro || (InLibrary && !ByProject);
}

static bool mentions(const Ledger::Passage &Text, Word Name) {
  auto Found = llvm::partition_point(Text.Mentions,
                                     [&](auto &M) { return M.Name < Name; });
  return Found != Text.Mentions.end() && Found->Name == Name;
}

/// Whether a mention could mean `D`. The code also compiles in the order that
/// `Blind` gives, where `D` comes later, so it cannot hold what only later code
/// provides.
bool Comparison::couldReach(const Ledger::Passage &Text,
                            const Ledger::Declaration &D, const Clock &Blind,
                            Time Now) const {
  for (const Ledger::Prerequisite &Class : D.Needs)
    if (Blind.at(Class.Definition) > Now &&
        (D.Name == anyOperator() || !mentions(Text, Class.Name)))
      return false;
  // An argument's class leads lookup into its namespace.
  return !D.Needs.empty() || llvm::all_of(D.Namespaces, [&](Word Namespace) {
    return Opened.contains(Namespace) || mentions(Text, Namespace);
  });
}

StringRef Comparison::check(const Ledger::Passage &Text) const {
  for (const Ledger::Mention &M : Text.Mentions) {
    auto Named = M.InCode ? Entities.find(M.Name) : Entities.end();
    if (Named == Entities.end() && M.Macro == Id::None &&
        !Macros.contains(M.Name))
      continue;
    Time Truly = True.at({Text.File, M.Offset});
    if (!seesSameMacro(M, Truly, Text.Library))
      return "a macro differs";
    // `class X *` declares X only where nothing has yet. With one global X and
    // no namesake, it makes no difference who does.
    if (Named == Entities.end() ||
        (Named->second.size() == 1 &&
         Named->second.begin()->second.First->GlobalClass))
      continue;
    Time AsParsed = Parsed.at({Text.File, M.Offset});
    for (const auto &[Self, E] : Named->second)
      if (bool Visible = E.Truly <= Truly;
          Visible != (E.AsParsed <= AsParsed) &&
          couldReach(Text, *E.First, Visible ? Parsed : True,
                     Visible ? AsParsed : Truly))
        return "a declaration changes sides";
  }
  return "";
}

static const Header *find(const Timeline &Order, Id File) {
  auto Found = llvm::partition_point(Order.Headers,
                                     [&](auto &H) { return H.File < File; });
  return Found != Order.Headers.end() && Found->File == File ? &*Found
                                                             : nullptr;
}

StringRef findConflict(const Survey &Unit, const Ledger &Preamble,
                       const Ledger *Rest) {
  for (const Header &Moved : Preamble.Order.Headers)
    if (const Header *Own = find(Unit.Order, Moved.File);
        !Own || Own->System != Moved.System)
      return "the unit does not include a header";

  std::vector<const Ledger *> Ledgers{&Preamble};
  if (Rest)
    Ledgers.push_back(Rest);
  for (const Ledger *Each : Ledgers) {
    if (Each->CompletesPreamble)
      return "an inline function gets its body late";
    for (Id File : Each->Enclosed)
      if (const Header *Moved = find(Preamble.Order, File);
          Moved && !Moved->Library)
        return "a header is included inside a scope";
  }
  Comparison Orders(Unit, Ledgers);
  for (const Ledger *Each : Ledgers)
    for (const Ledger::Passage &Text : Each->Passages) {
      // A moved header that is read again must come to nothing.
      if (Each == Rest && !Text.Library && find(Preamble.Order, Text.File)) {
        if (llvm::any_of(Text.Mentions, std::mem_fn(&Ledger::Mention::InCode)))
          return "a header has no guard";
      } else if (StringRef Conflict = Orders.check(Text); !Conflict.empty()) {
        return Conflict;
      }
    }
  return "";
}

} // namespace vtidy
