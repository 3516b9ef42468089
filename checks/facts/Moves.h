// Moves the places in facts and findings, after an edit has moved the lines
// that they lie on.
#ifndef VTIDY_FACTS_MOVES_H
#define VTIDY_FACTS_MOVES_H

#include "facts/Encoding.h"
#include "facts/Facts.h"

namespace vtidy {

/// Whole lines that are as they were, but may start elsewhere.
struct Move {
  Range Before;
  int64_t Bytes = 0;
  int64_t Lines = 0;
};

/// Each list is sorted. A file that is not listed has not changed.
using MovesByFile = llvm::DenseMap<Id, std::vector<Move>>;

/// The lines that two versions of a text have in common. One that occurs as
/// often as before is taken to have stayed.
std::vector<Move> guessMoves(llvm::StringRef Before, llvm::StringRef After);

/// Goes through any record. A plain offset lies in the file of the nearest
/// record around it that has a place.
class Mover {
public:
  explicit Mover(const MovesByFile &Moves) : Moves(Moves) {}

  template <class T> void move(T &Value, Id File = Id::None) {
    auto Inner = [&](auto &Each) { this->move(Each, File); };
    if constexpr (encoding::Record<T>) {
      File = fileOf(Value, File);
      moveOffsets(Value, File);
      includeBrace(Value, 1);
      std::apply([&](auto &...Members) { (Inner(Members), ...); },
                 Value.fields());
      includeBrace(Value, -1);
    } else if constexpr (requires { Value.valueless_by_exception(); }) {
      std::visit(Inner, Value);
    } else if constexpr (requires { Value.has_value(); }) {
      if (Value)
        Inner(*Value);
    } else if constexpr (requires { Value.emplace_back(); }) {
      llvm::for_each(Value, Inner);
    }
  }
  void move(Location &Loc, Id = Id::None);
  void move(Range &Bytes, Id File);

  /// Whether a location, or a plain offset, lay on a line that is gone.
  bool LostLocation = false, LostOffset = false;

private:
  template <class T> static Id fileOf(const T &Value, Id Outer) {
    if constexpr (requires { Value.Loc; })
      return Value.Loc.File;
    else if constexpr (std::is_same_v<T, Edit>)
      return Value.File;
    else if constexpr (std::is_same_v<T, Facts>)
      return Value.InFile;
    else if constexpr (std::is_same_v<T, SharedName>)
      return Value.Own.empty() ? Outer : Value.Own.front().Decl.Loc.File;
    else
      return Outer;
  }

  /// A body ends at its closing brace, and so must move with that.
  template <class T> static void includeBrace(T &Value, int Bytes) {
    if constexpr (requires { Value.Body.End; })
      Value.Body.End += Value.Body == Range() ? 0 : Bytes;
  }

  /// The members that are offsets, though their type does not say so.
  template <class T> void moveOffsets(T &Value, Id File) {
    auto IfSet = [&](std::optional<uint32_t> &Offset) {
      if (Offset)
        moveOffset(*Offset, File);
    };
    if constexpr (std::is_same_v<T, MethodSpelling>)
      IfSet(Value.DeclaratorEnd);
    else if constexpr (std::is_same_v<T, ClassSpelling>)
      IfSet(Value.NameEnd);
    else if constexpr (std::is_same_v<T, MethodSignature>)
      IfSet(Value.Start);
    else if constexpr (std::is_same_v<T, MemberStart>)
      moveOffset(Value.Offset, File);
    else if constexpr (std::is_same_v<T, HandlerByValue>)
      moveOffset(Value.Name, File);
  }
  void moveOffset(uint32_t &Offset, Id File);
  /// Null if the line is gone.
  const Move *find(Id File, uint32_t Offset) const;

  const MovesByFile &Moves;
};

} // namespace vtidy

#endif
