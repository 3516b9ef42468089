#include "scan/preamble/Order.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace vtidy {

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
  const NameLog::Declaration *First = nullptr;
  Time Truly = Never, AsParsed = Never;
};

class Comparison {
public:
  Comparison(const IncludeScan &Unit, llvm::ArrayRef<const NameLog *> Logs);
  std::string check(const NameLog::Passage &Text) const;
  /// Whether the passages that mention the word come in the same order.
  bool keepsOrderOf(Word Name, llvm::ArrayRef<const NameLog *> Logs) const;

private:
  bool seesSameMacro(const NameLog::Mention &M, Time Truly,
                     bool InLibrary) const;
  bool couldReach(const NameLog::Passage &Text, const NameLog::Declaration &D,
                  const Clock &Blind, Time Now) const;

  std::string describe(Position Place) const;

  const IncludeScan &Unit;
  Clock True, Parsed;
  llvm::DenseMap<Word, llvm::ArrayRef<IncludeScan::Macro>> Macros;
  llvm::DenseMap<Word, llvm::SmallDenseMap<Id, Entity, 2>> Entities;
  llvm::DenseSet<Word> Opened;
};

} // namespace

static const Header *find(const Timeline &Order, Id File) {
  auto Found = llvm::partition_point(Order.Headers,
                                     [&](auto &H) { return H.File < File; });
  return Found != Order.Headers.end() && Found->File == File ? &*Found
                                                             : nullptr;
}

std::string Comparison::describe(Position Place) const {
  const Header *In = find(Unit.Order, Place.File);
  if (In && In->Library)
    return "a library's header";
  return llvm::formatv("byte {0} of {1}", Place.Offset,
                       In ? "'" + In->Path + "'" : "the source");
}

Comparison::Comparison(const IncludeScan &Unit,
                       llvm::ArrayRef<const NameLog *> Logs)
    : Unit(Unit) {
  True.append(Unit.Order);
  for (const NameLog *Each : Logs)
    Parsed.append(Each->Order);
  for (llvm::ArrayRef<IncludeScan::Macro> Rest = Unit.Macros; !Rest.empty();) {
    auto Same =
        Rest.take_while([&](auto &M) { return M.Name == Rest[0].Name; });
    Macros[Same[0].Name] = Same;
    Rest = Rest.drop_front(Same.size());
  }
  for (const NameLog *Each : Logs) {
    Opened.insert(Each->Opened.begin(), Each->Opened.end());
    for (const NameLog::Declaration &D : Each->Declarations) {
      Entity &E = Entities[D.Name][D.Entity];
      E = {E.First ? E.First : &D, std::min(E.Truly, True.at(D.At)),
           std::min(E.AsParsed, Parsed.at(D.At))};
    }
  }
}

bool Comparison::seesSameMacro(const NameLog::Mention &M, Time Truly,
                               bool InLibrary) const {
  const IncludeScan::Macro *Last = nullptr;
  bool ByProject = false;
  for (const IncludeScan::Macro &Change : Macros.lookup(M.Name)) {
    Last = Change.At < Truly ? &Change : Last;
    ByProject |= Change.ByProject;
  }
  return (Last ? Last->Text : Id::None) == M.Macro || (InLibrary && !ByProject);
}

static const NameLog::Mention *findMention(const NameLog::Passage &Text,
                                           Word Name) {
  auto Found = llvm::partition_point(Text.Mentions,
                                     [&](auto &M) { return M.Name < Name; });
  return Found != Text.Mentions.end() && Found->Name == Name ? &*Found
                                                             : nullptr;
}

/// Whether a mention could mean `D`. The code also compiles in the order that
/// `Blind` gives, where `D` comes later, so it cannot hold what only later code
/// provides.
bool Comparison::couldReach(const NameLog::Passage &Text,
                            const NameLog::Declaration &D, const Clock &Blind,
                            Time Now) const {
  for (const NameLog::Prerequisite &Class : D.Needs)
    if (Blind.at(Class.Definition) > Now &&
        (D.Name == anyOperator() || !findMention(Text, Class.Name)))
      return false;
  // An argument's class leads lookup into its namespace.
  return !D.Needs.empty() || llvm::all_of(D.Namespaces, [&](Word Namespace) {
    return Opened.contains(Namespace) || findMention(Text, Namespace);
  });
}

std::string Comparison::check(const NameLog::Passage &Text) const {
  for (const NameLog::Mention &M : Text.Mentions) {
    auto Named = M.InCode ? Entities.find(M.Name) : Entities.end();
    if (Named == Entities.end() && M.Macro == Id::None &&
        !Macros.contains(M.Name))
      continue;
    Time Truly = True.at({Text.File, M.Offset});
    if (!seesSameMacro(M, Truly, Text.Library))
      return "a macro differs at " + describe({Text.File, M.Offset});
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
        return "the declaration at " + describe(E.First->At) +
               " changes sides with " + describe({Text.File, M.Offset});
  }
  return "";
}

bool Comparison::keepsOrderOf(Word Name,
                              llvm::ArrayRef<const NameLog *> Logs) const {
  std::vector<Time> Truly;
  for (const NameLog *Each : Logs)
    for (const NameLog::Passage &Text : Each->Passages)
      if (const NameLog::Mention *M = findMention(Text, Name))
        Truly.push_back(True.at({Text.File, M->Offset}));
  return llvm::is_sorted(Truly);
}

bool includesAll(const IncludeScan &Unit, const NameLog &Preamble) {
  return llvm::all_of(Preamble.Order.Headers, [&](const Header &Moved) {
    const Header *Own = find(Unit.Order, Moved.File);
    return Own && Own->System == Moved.System && Own->Path == Moved.Path;
  });
}

std::string findConflict(const IncludeScan &Unit, const NameLog &Preamble,
                         const NameLog *Rest) {
  std::vector<const NameLog *> Logs{&Preamble};
  if (Rest)
    Logs.push_back(Rest);
  for (const NameLog *Each : Logs) {
    if (Each->CompletesPreamble)
      return "an inline function gets its body late";
    for (Id File : Each->Enclosed)
      if (const Header *Moved = find(Preamble.Order, File);
          Moved && !Moved->Library)
        return "a header is included inside a scope";
  }
  for (Word Builtin : {wordOf("__INCLUDE_LEVEL__"), wordOf("__BASE_FILE__")})
    for (const NameLog::Passage &Text : Preamble.Passages)
      if (findMention(Text, Builtin))
        return "a header asks who includes it";
  Comparison Orders(Unit, Logs);
  if (!Orders.keepsOrderOf(wordOf("__COUNTER__"), Logs))
    return "__COUNTER__ counts in another order";
  for (const NameLog *Each : Logs)
    for (const NameLog::Passage &Text : Each->Passages) {
      // A moved header that is read again must come to nothing.
      if (Each == Rest && !Text.Library && find(Preamble.Order, Text.File)) {
        if (llvm::any_of(Text.Mentions, std::mem_fn(&NameLog::Mention::InCode)))
          return "a header has no guard";
      } else if (std::string Conflict = Orders.check(Text); !Conflict.empty()) {
        return Conflict;
      }
    }
  return "";
}

} // namespace vtidy
