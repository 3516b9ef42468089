#include "collect/WordIndex.h"
#include "collect/Invitations.h"
#include "collect/WordForms.h"
#include "facts/TextKinds.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace vtidy {

using llvm::StringRef;
using Kind = Passage::Kind;

namespace {

class Indexer {
public:
  Indexer(const LexedFile &File, ArrayRef<Range> Uncompiled, FileWords &Result)
      : File(File), Code(File.Code), Uncompiled(Uncompiled), Result(Result),
        Found(findShapes(Code)), Forms(Code, Found) {}

  void run();

private:
  bool isCompiled(uint32_t Offset) const;
  Passage start(Kind What, Span Whole, size_t Name) const;
  void addIncludes(Passage &To) const;
  void finish(Passage P);
  void addDirective(const Tokens &Line);
  void addMacro(const Tokens &Line);
  void addClass(const ClassShape &Class);
  void addDecorations(const ClassShape &Class);
  void addAlias(const AliasShape &Alias);
  void addTemplates();
  void addCode(Range Bytes);

  const LexedFile &File;
  const Tokens &Code;
  ArrayRef<Range> Uncompiled;
  FileWords &Result;
  Shapes Found;
  WordForms Forms;
  /// Each `#include`, by its offset.
  std::vector<std::pair<uint32_t, Occurrence>> Includes;
  /// The first tokens of the classes and aliases that are open.
  std::vector<size_t> OpenTypes;
  std::vector<bool> InTemplate;
};

} // namespace

/// Classes and templates nest, and each is a passage. Past this many tokens in
/// all, for each one of the file, inner templates are left to the outer ones.
constexpr size_t MostRepeats = 16;

bool Indexer::isCompiled(uint32_t Offset) const {
  const Range *Next = llvm::partition_point(
      Uncompiled, [&](Range Each) { return Each.End <= Offset; });
  return Next == Uncompiled.end() || !Next->contains(Offset);
}

Passage Indexer::start(Kind What, Span Whole, size_t Name) const {
  size_t Outer = Code[Whole.Begin].Outer;
  size_t Head = Outer == NoToken ? NoToken : startOfStatement(Code, Outer);
  return {.What = What,
          .Name = Code[Name].isWord() ? wordOf(Code[Name].Text) : Word::None,
          .Bytes = {Code[Whole.Begin].Offset, Code[Whole.End - 1].end()},
          .Compiled = isCompiled(Code[Whole.Begin].Offset),
          .Nested = Outer != NoToken &&
                    !Code[Head].isAnyOf({"namespace", "inline", "extern"})};
}

void Indexer::addIncludes(Passage &To) const {
  for (auto It = llvm::partition_point(
           Includes, [&](auto &Each) { return Each.first < To.Bytes.Begin; });
       It != Includes.end() && It->first < To.Bytes.End; ++It)
    To.Words.push_back(It->second);
}

void Indexer::finish(Passage P) {
  llvm::sort(P.Words);
  P.Words.erase(llvm::unique(P.Words,
                             [](const Occurrence &A, const Occurrence &B) {
                               return A.Name == B.Name && A.How == B.How &&
                                      A.Context == B.Context;
                             }),
                P.Words.end());
  Result.Passages.push_back(std::move(P));
}

/// `Line` is `define NAME ...`.
void Indexer::addMacro(const Tokens &Line) {
  const RawToken &Name = Line[1];
  bool FunctionLike = Line[2].is(tok::l_paren) && Line[2].Offset == Name.end();
  size_t First = std::min(FunctionLike ? Line.skip(2) : 2, Line.size());
  std::vector<StringRef> Parameters{"__VA_ARGS__"};
  for (size_t I = 2; I < First; ++I)
    Parameters.push_back(Line[I].Text);
  Tokens Body;
  for (RawToken Each : ArrayRef(Line.All).drop_front(First)) {
    for (size_t *Position : {&Each.Match, &Each.Outer})
      *Position = *Position == NoToken ? NoToken : *Position - First;
    Body.All.push_back(Each);
  }

  Shapes Inner = findShapes(Body);
  WordForms Words(Body, Inner, Parameters);
  Passage Macro{.What = Kind::Macro,
                .Name = wordOf(Name.Text),
                .Bytes = {Name.Offset, Line[Line.size() - 1].end()},
                .Compiled = isCompiled(Name.Offset)};
  // `#define BASE ns::Widget` is an alias.
  bool Type = !FunctionLike;
  for (size_t I = 0; I < Body.size(); I = Body.skip(I))
    Type &= Body[I].is(tok::raw_identifier, tok::coloncolon, tok::less);
  if (Type)
    Words.markTypes({0, Body.size()}, Form::Target);
  for (const ClassShape &Class : Inner.Classes)
    Words.describe(Class.Bases, Macro);
  for (size_t I = 0; I < Body.size(); ++I)
    Words.add(I, Macro);
  if (Type && Body.size() == 1 && Body[0].Text == "final")
    Result.FinalMacros.push_back(Name.Text.str());
  if (Type && Body.size() == 1 && Body[0].Text == "override")
    Result.OverrideMacros.push_back(Name.Text.str());
  finish(std::move(Macro));
}

void Indexer::addDirective(const Tokens &Line) {
  if (Line[0].Text == "define" && Line[1].isWord())
    return addMacro(Line);
  if (!Line[0].isAnyOf({"include", "include_next", "import"}) ||
      Line.size() < 2)
    return;
  std::string Header;
  if (!Line[1].isWord())
    for (const RawToken &Each : ArrayRef(Line.All).drop_front())
      Header += Each.Text.trim("<>\"");
  std::ranges::replace(Header, '\\', '/');
  Includes.push_back({Line[0].Offset,
                      {wordOf(llvm::sys::path::filename(Header)), Form::Include,
                       Word::None, Line[0].Line}});
  Result.Includes.push_back(std::move(Header));
}

void Indexer::addClass(const ClassShape &Class) {
  Passage P = start(Kind::Class, Class.Whole, Class.Name);
  Forms.describe(Class.Bases, P);
  // Without the bodies of methods and nested classes.
  for (size_t I = Class.Whole.Begin;
       I<Class.Whole.End; I = I> Class.Body && Code[I].is(tok::l_brace)
           ? Code.skip(I)
           : I + 1) {
    size_t Known = P.Words.size();
    Forms.add(I, P);
    // A nested class's head is not this one's.
    for (Occurrence &Each : llvm::drop_begin(P.Words, Known))
      if (I > Class.Body)
        Each = {Each.Name, Form::Plain, Word::None, Each.Line};
    if (I == Class.Body && Code[I].Match == NoToken)
      break;
  }
  addIncludes(P);
  if (P.Open)
    OpenTypes.push_back(Class.Whole.Begin);
  finish(std::move(P));
}

void Indexer::addDecorations(const ClassShape &Class) {
  if (Class.Body == NoToken || !isCompiled(Code[Class.Body].Offset))
    return;
  size_t First = Class.Whole.Begin;
  llvm::SmallVector<Word> Macros;
  for (size_t I = First; I < Class.Whole.End;
       I = I == Class.Body ? I + 1 : Code.skip(I)) {
    if (Code[I].isInCapitals())
      Macros.push_back(wordOf(Code[I].Text));
    if (!Code[I].is(tok::semi, tok::l_brace))
      continue;
    for (Word Macro : std::exchange(Macros, {}))
      Result.Decorations.push_back(
          {{Code[First].Offset, Code[I].end()}, Macro});
    First = I == Class.Body ? I + 1 : Code.skip(I);
  }
}

void Indexer::addAlias(const AliasShape &Alias) {
  Passage P = start(Kind::Alias, Alias.Whole, Alias.Name);
  Forms.describe(Alias.Target, P);
  for (size_t I = Alias.Whole.Begin + 1; I < Alias.Whole.End; ++I)
    if (I != Alias.Name || I < Alias.Target.End)
      Forms.add(I, P);
  finish(std::move(P));
}

void Indexer::addTemplates() {
  InTemplate.resize(Code.size());
  size_t Budget = MostRepeats * Code.size();
  for (const TemplateShape &Template : Found.Templates) {
    auto [Begin, End] = Template.Whole;
    if (End - Begin > Budget)
      continue;
    Budget -= End - Begin;
    Passage P = start(Kind::Template, Template.Whole, Template.Name);
    auto Open = llvm::lower_bound(OpenTypes, Begin);
    P.Open = Open != OpenTypes.end() && *Open < End;
    for (size_t I = Begin; I < End; ++I) {
      Forms.add(I, P);
      InTemplate[I] = !P.Compiled;
    }
    finish(std::move(P));
  }
}

void Indexer::addCode(Range Bytes) {
  Passage P{.Bytes = Bytes};
  for (size_t I = Code.from(Bytes.Begin), End = Code.from(Bytes.End); I < End;
       ++I)
    if (!InTemplate[I])
      Forms.add(I, P);
  addIncludes(P);
  if (!P.Words.empty())
    finish(std::move(P));
}

void Indexer::run() {
  for (const Tokens &Line : File.Directives)
    addDirective(Line);
  for (const ClassShape &Class : Found.Classes) {
    addClass(Class);
    addDecorations(Class);
  }
  for (const AliasShape &Alias : Found.Aliases)
    addAlias(Alias);
  llvm::sort(OpenTypes);
  addTemplates();
  for (Range Bytes : Uncompiled)
    addCode(Bytes);
}

Facts indexCode(StringRef Path, StringRef Text, ArrayRef<Range> Uncompiled) {
  LexedFile File = lexFile(Text);
  FileWords Result{.Path = Path.str(), .Conditionals = File.Conditionals};
  Indexer(File, Uncompiled, Result).run();
  if (Uncompiled != ArrayRef(WholeFile))
    Result.Invitations = findInvitations(File, Text);
  return {.InFile = idOf(Path), .Words = {std::move(Result)}};
}

Facts indexProse(StringRef Path, StringRef Text) {
  FileWords Result{.Path = Path.str()};
  uint32_t Line = 1, Counted = 0;
  for (Range Bytes : findSubclassesInProse(Text)) {
    Line += Text.slice(std::exchange(Counted, Bytes.Begin), Bytes.Begin)
                .count('\n');
    std::string Class = Text.slice(Bytes.Begin, Bytes.End).str();
    FileWords Piece;
    Indexer(lexFile(Class, Line), WholeFile, Piece).run();
    auto Shown = llvm::find_if(
        Piece.Passages, [](const Passage &P) { return P.What == Kind::Class; });
    if (Shown == Piece.Passages.end() ||
        Piece.Passages.back().What != Kind::Code)
      continue;
    Piece.Passages.back().Name = Shown->Name;
    Result.Passages.push_back(std::move(Piece.Passages.back()));
  }
  static const llvm::Regex Main("(^|[^[:alnum:]_])main[[:space:]]*\\(");
  Result.DefinesMain =
      Path.ends_with(".c") && Text.contains("main") && Main.match(Text);
  return {.InFile = idOf(Path), .Words = {std::move(Result)}};
}

} // namespace vtidy
