// A shared preamble is a precompiled header of some of the headers that several
// units all include. Using one moves those headers to the front of a unit, and
// that is allowed only where it changes no meaning.
//
// An IncludeScan gives a unit's true order; it reads only directives, and is
// cheap. A NameLog says what a real parse saw: which names each stretch of text
// mentions, and where each name is declared. findConflict() then checks that
// every mention sees the same macro and the same declarations in both orders.
//
// For example, a unit that defines NDEBUG and then includes <cassert> cannot
// use a preamble that holds <cassert>: the header's mention of NDEBUG would no
// longer see the macro.

#ifndef VTIDY_SCAN_PREAMBLE_ORDER_H
#define VTIDY_SCAN_PREAMBLE_ORDER_H

#include "facts/Basics.h"

namespace vtidy {

/// Here a file is named by its identity on disk.
struct Position {
  Id File = Id::None;
  uint32_t Offset = 0;

  auto operator<=>(const Position &) const = default;
  VTIDY_FIELDS(File, Offset)
};

struct Header {
  Id File = Id::None;
  uint32_t Bytes = 0;
  bool System = false;
  /// A system header outside the project. These are taken to mean the same in
  /// any order among themselves, as the standard library promises.
  bool Library = false;
  /// The path by which facts know it, unless it is a library's. Hard links
  /// differ in that.
  std::string Path;

  VTIDY_FIELDS(File, Bytes, System, Library, Path)
};

/// The order in which a preprocessor read its files.
struct Timeline {
  /// Sorted; the main file is not among them.
  std::vector<Header> Headers;
  /// Where reading starts or resumes, in turn. The file is None where one is
  /// read for the second time.
  std::vector<Position> Stretches;

  VTIDY_FIELDS(Headers, Stretches)
};

/// The number of a stretch in the high half, and an offset in the low.
using Time = uint64_t;

struct IncludeScan {
  struct Macro {
    Word Name = Word::None;
    Time At = 0;
    /// A hash of the definition; None for `#undef`.
    Id Text = Id::None;
    bool ByProject = false;

    VTIDY_FIELDS(Name, At, Text, ByProject)
  };
  /// A project file's `#include` of a header that is safe to include again.
  struct Include {
    Id File = Id::None;
    /// With its quotes or brackets; finds the header from any folder.
    std::string Spelling;

    VTIDY_FIELDS(File, Spelling)
  };

  Timeline Order;
  /// Sorted by name, then time.
  std::vector<Macro> Macros;
  std::vector<Include> Includes;

  VTIDY_FIELDS(Order, Macros, Includes)
};

struct NameLog {
  /// The first time that a passage holds a word, with one meaning.
  struct Mention {
    Word Name = Word::None;
    uint32_t Offset = 0;
    /// The macro that it was, if any.
    Id Macro = Id::None;
    /// It may name something at namespace scope.
    bool InCode = false;

    VTIDY_FIELDS(Name, Offset, Macro, InCode)
  };
  /// Text with no `#include` in it, which no reordering splits.
  struct Passage {
    Id File = Id::None;
    bool Library = false;
    /// Sorted by name.
    std::vector<Mention> Mentions;

    VTIDY_FIELDS(File, Library, Mentions)
  };
  /// A class that code must know of to reach some declaration.
  struct Prerequisite {
    Word Name = Word::None;
    Position Definition;

    VTIDY_FIELDS(Name, Definition)
  };
  struct Declaration {
    Word Name = Word::None;
    Position At;
    /// The same for all declarations of one entity.
    Id Entity = Id::None;
    std::vector<Word> Namespaces;
    /// The classes among its parameters or template arguments.
    std::vector<Prerequisite> Needs;
    bool GlobalClass = false;

    VTIDY_FIELDS(Name, At, Entity, Namespaces, Needs, GlobalClass)
  };

  Timeline Order;
  std::vector<Passage> Passages;
  std::vector<Declaration> Declarations;
  /// Namespaces that a using-directive opens.
  std::vector<Word> Opened;
  /// Headers included inside braces, or under a pragma that applies to them.
  std::vector<Id> Enclosed;
  /// A body is given to an inline function that the preamble declares.
  bool CompletesPreamble = false;

  VTIDY_FIELDS(Order, Passages, Declarations, Opened, Enclosed,
               CompletesPreamble)
};

/// Stands for every operator. Each passage of code mentions it.
Word anyOperator();
/// Stands for a class as a template's argument, which needs its definition.
Word asArgument(Word Class);

/// Whether the unit reads each header of the preamble, under the same name.
bool includesAll(const IncludeScan &Unit, const NameLog &Preamble);

/// Why parsing `Preamble` and then `Rest` may differ from the true order of a
/// unit that includes all of it; empty if it cannot. Without `Rest`, what can
/// be said beforehand.
std::string findConflict(const IncludeScan &Unit, const NameLog &Preamble,
                         const NameLog *Rest);

} // namespace vtidy

#endif
