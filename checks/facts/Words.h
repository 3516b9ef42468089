// The word index: what lexing finds in text that the compiler did not resolve.
//
// Such text cannot be parsed, so the index only says how each word is used, as
// far as the tokens around it tell. In a file for another platform,
//
//   struct Pipe : Stream { Buffer *In; };   auto Odd = Stream;
//
// gives `Stream` as a Base, `Buffer` as Plain, and `Stream` again as Other.
// A use that the lexer does not recognize is Other, and counts against a fix.

#ifndef VTIDY_FACTS_WORDS_H
#define VTIDY_FACTS_WORDS_H

#include "facts/Basics.h"

namespace vtidy {

enum class Form : uint8_t {
  Other,
  /// `C *`, `C &`, `C::x`, `class C;`, `sizeof(C)`, `std::vector<C>`, a return
  /// type, or a function that is being declared.
  Plain,
  /// `new C`, `C c;` or `std::make_unique<C>`.
  Constructed,
  /// `f(...)`, or the temporary `C(...)`.
  Call,
  /// The same as another call's argument.
  NestedCall,
  /// After `.` or `->`.
  MemberCall,
  /// `&C::f`, with the context `C`.
  Address,
  DynamicCast,
  /// `Wrap<C>`, for a template outside `std`, which is the context.
  TemplateArgument,
  /// `WRAP(C)`. The context is the macro, which is all in capitals.
  MacroArgument,
  /// `Wrap(C)` or `wrap(C)`. Only the first has a context.
  Argument,
  /// The name in a class's head.
  Defined,
  /// In a base clause. The context is its qualifier.
  Base,
  /// What an alias stands for, or a using-directive opens.
  Target,
  /// A parameter of the enclosing template or macro, handed to the context.
  Parameter,
  /// Beside `##`.
  Pasted,
  /// The name of an included file, without its folder.
  Include,
  Last
};

struct Occurrence {
  Word Name = Word::None;
  Form How = Form::Other;
  /// See Form. For a call or construction, `Name` again where it is given
  /// template arguments, or else `std` where it is qualified so.
  Word Context = Word::None;
  uint32_t Line = 0;

  auto operator<=>(const Occurrence &) const = default;
  VTIDY_FIELDS(Name, How, Context, Line)
};

inline bool isCall(const Occurrence &Use) {
  return Use.How == Form::Call || Use.How == Form::NestedCall ||
         Use.How == Form::MemberCall;
}

/// A run of tokens. Definitions are indexed in compiled text too, since
/// uncompiled text can use them, and they can differ between configurations.
struct Passage {
  enum class Kind : uint8_t {
    /// Uncompiled text, without the macros and templates that it defines.
    Code,
    Macro,
    /// An alias of a type or namespace, or a using-declaration.
    Alias,
    /// The head and the members' declarations.
    Class,
    Template,
    Last
  };

  Kind What = Kind::Code;
  /// What it defines. For code in prose, the class that is shown there.
  Word Name = Word::None;
  Range Bytes;
  bool Compiled = false;
  /// It lies in a class or function.
  bool Nested = false;
  /// A base or target is chosen by a template or macro, as in `Pick<A, B>::T`.
  bool Computed = false;
  /// A base or target can be any class: a parameter, or a `decltype`.
  bool Open = false;
  /// Sorted. Of those that differ only in line, the first.
  std::vector<Occurrence> Words;

  VTIDY_FIELDS(What, Name, Bytes, Compiled, Nested, Computed, Open, Words)
};

/// Stands for `= 0` after a declarator.
constexpr llvm::StringLiteral PureSpecifier = "=0";

/// Stands for a name in capitals, which is the context, where a class is
/// expected. If no file defines it, the build system does.
constexpr llvm::StringLiteral MaybeMacro = "#";
/// Stands for the `@NAME@` that a build system replaces, in the same place.
constexpr llvm::StringLiteral Placeholder = "@";
/// The string of a visibility attribute, which counts as a word.
constexpr llvm::StringLiteral HiddenVisibilityName = "\"hidden\"";

/// A name in capitals in a class's head or a member's declaration. It may be a
/// macro that gives other attributes in another configuration.
struct Decoration {
  Range Declaration;
  Word Macro = Word::None;

  VTIDY_FIELDS(Declaration, Macro)
};

struct FileWords {
  std::string Path;
  std::vector<Passage> Passages;
  /// Each `#include`, without its quotes or brackets; "" for a macro.
  std::vector<std::string> Includes;
  /// The arms of each `#if` but the include guard, sorted.
  std::vector<Range> Conditionals;
  /// The declarations whose comment invites overriding or deriving.
  std::vector<Range> Invitations;
  std::vector<Decoration> Decorations;
  /// The macros that stand for `final`, and for `override`.
  std::vector<std::string> FinalMacros, OverrideMacros;
  /// For a C source, which is not parsed.
  bool DefinesMain = false;

  VTIDY_FIELDS(Path, Passages, Includes, Conditionals, Invitations, Decorations,
               FinalMacros, OverrideMacros, DefinesMain)
};

} // namespace vtidy

#endif
