#include "collect/TokenShapes.h"

using namespace clang;

namespace vtidy {

/// No head of a declaration is this long; the bound keeps scanning linear.
constexpr size_t LongestHead = 1024;

bool isAccess(const RawToken &Token) {
  return Token.isAnyOf({"public", "protected", "private"});
}

size_t startOfName(const Tokens &Code, size_t Last) {
  size_t First = Last;
  while (Last - First < LongestHead) {
    size_t Colons = First - 1 - (Code[First - 1].Text == "template" ? 1 : 0);
    if (!Code[Colons].is(tok::coloncolon))
      break;
    size_t Before = Colons - 1;
    if (Code[Before].is(tok::greater) ||
        (Code[Before].is(tok::r_paren) &&
         Code[Code[Before].Match - 1].Text == "decltype"))
      Before = Code[Before].Match - 1;
    if (!Code[Before].isWord() || isAccess(Code[Before]) ||
        Code[Before].isAnyOf({"new", "return", "const", "virtual", "typename",
                              "class", "struct", "using", "typedef", "throw"}))
      return Colons;
    First = Before;
  }
  return First;
}

size_t startOfStatement(const Tokens &Code, size_t Within) {
  size_t First = Within;
  for (size_t Steps = 0; First > 0 && Steps < LongestHead; ++Steps) {
    const RawToken &Before = Code[First - 1];
    if (Before.is(tok::semi, tok::l_brace, tok::r_brace) ||
        (Before.is(tok::colon) && isAccess(Code[First - 2])))
      break;
    First = std::min(First - 1, Before.Match);
  }
  return First;
}

/// Whether a word in a head is a keyword or, by its looks, a macro.
static bool isDecoration(const Tokens &Code, size_t I) {
  return Code[I].isInCapitals() || Code[I].Text.starts_with("__") ||
         Code[I].isAnyOf({"final", "sealed", "abstract", "alignas", "decltype",
                          "requires", "noexcept", "explicit", "interface"});
}

/// The name that a head declares: its last word that is not a decoration, or
/// else its first word that takes no arguments.
static size_t findName(const Tokens &Code, Span Head) {
  size_t Name = NoToken;
  for (size_t I = Head.Begin; I < Head.End; I = Code.skip(I))
    if (Code[I].isWord() && !Code[I].isAnyOf({"final", "sealed"}) &&
        !Code[I + 1].is(tok::l_paren) &&
        (!isDecoration(Code, I) || Name == NoToken ||
         (isDecoration(Code, Name) && !Code[I].Text.contains("FINAL"))))
      Name = I;
  return Name;
}

/// The brace that ends a base clause, the end of the tokens, or NoToken.
static size_t findEndOfClause(const Tokens &Code, size_t Colon) {
  for (size_t I = Colon + 1; I - Colon < LongestHead; I = Code.skip(I)) {
    if (I >= Code.size() || Code[I].is(tok::l_brace))
      return std::min(I, Code.size());
    if (Code[I].is(tok::semi, tok::r_brace))
      break;
  }
  return NoToken;
}

/// `Stop` is the colon or brace after the name.
static std::optional<ClassShape> finishClass(const Tokens &Code, size_t Begin,
                                             Span Head) {
  size_t Stop = Head.End;
  bool Derives = Code[Stop].is(tok::colon);
  size_t Body = Derives ? findEndOfClause(Code, Stop) : Stop;
  if (Body == NoToken)
    return std::nullopt;
  size_t Closer = Code[Body].Match;
  return ClassShape{{Begin, Closer == NoToken ? Code.size() : Closer + 1},
                    findName(Code, Head),
                    {Derives ? Stop + 1 : Body, Body},
                    Body};
}

/// `Key` is at `class`, `struct` or `union`.
static std::optional<ClassShape> readKeyedClass(const Tokens &Code,
                                                size_t Key) {
  if (Code[Key - 1].isAnyOf({"enum", "friend"}) ||
      Code[Code[Key].Outer].is(tok::less))
    return std::nullopt;
  // A macro may wrap the keyword, as in `ALIGNED(class) Foo`.
  size_t First = Key + (Code[Key + 1].is(tok::r_paren) ? 2 : 1);
  for (size_t I = First; I - Key < LongestHead; I = Code.skip(I)) {
    const RawToken &Token = Code[I];
    if (Token.is(tok::colon, tok::l_brace))
      return finishClass(Code, Key, {First, I});
    bool Function = Token.is(tok::l_paren) && !isDecoration(Code, I - 1);
    if (Function || Token.is(tok::eof, tok::semi, tok::equal, tok::star,
                             tok::amp, tok::comma, tok::r_paren, tok::r_brace))
      break;
  }
  return std::nullopt;
}

/// A class whose key is a macro: `interface A : B {` or `CLASS(A) : public B`.
static std::optional<ClassShape> readUnkeyedClass(const Tokens &Code,
                                                  size_t Colon) {
  size_t Begin = startOfStatement(Code, Colon);
  bool SaysAccess =
      isAccess(Code[Colon + 1]) && !Code[Colon + 2].is(tok::colon);
  if (isAccess(Code[Colon - 1]))
    return std::nullopt;
  std::optional<ClassShape> Found = finishClass(Code, Begin, {Begin, Colon});
  if (!Found)
    return Found;
  if (Code[Colon - 1].is(tok::r_paren) &&
      Code[Code[Colon - 1].Match + 1].isWord())
    Found->Name = Code[Colon - 1].Match + 1;
  if (SaysAccess)
    return Found;
  // Labels, enums, conditions and constructors have a colon too.
  if (Colon - Begin < 2 || Found->Bases.Begin == Found->Body ||
      !Code[Found->Body].is(tok::l_brace))
    return std::nullopt;
  for (size_t I = Begin; I < Found->Body; I = Code.skip(I))
    if (Code[I].isAnyOf({"case", "enum"}) ||
        !(Code[I].is(tok::raw_identifier, tok::coloncolon, tok::less) ||
          I == Colon || (I > Colon && Code[I].is(tok::comma)) ||
          (I < Colon && Code[I].is(tok::l_paren) &&
           Code[I - 1].isInCapitals())))
      return std::nullopt;
  return Found;
}

static Span asClassType(const Tokens &Code, Span Type) {
  for (size_t I = Type.Begin; I < Type.End; I = Code.skip(I))
    if (Code[I].is(tok::star, tok::amp, tok::ampamp) ||
        (Code[I].is(tok::l_paren) && !isDecoration(Code, I - 1)))
      return {};
  return Type;
}

/// `Key` is at `using`, `typedef` or `namespace`.
static std::optional<AliasShape> readAlias(const Tokens &Code, size_t Key) {
  size_t End = Key, Equal = NoToken, Comma = NoToken;
  for (; End < Code.size() && !Code[End].is(tok::semi); End = Code.skip(End)) {
    if (End - Key > LongestHead || Code[End].is(tok::l_brace, tok::r_brace))
      return std::nullopt;
    Equal = std::min(Equal, Code[End].is(tok::equal) ? End : NoToken);
    Comma = std::min(Comma, Code[End].is(tok::comma) ? End : NoToken);
  }
  Span Whole{Key, End};
  size_t Last = std::min(End, Comma) - 1;
  if (Code[Key].Text == "typedef")
    return AliasShape{Whole, Last, asClassType(Code, {Key + 1, Last})};
  if (Equal != NoToken)
    return AliasShape{Whole, Key + 1, asClassType(Code, {Equal + 1, End})};
  if (Code[Key].Text == "namespace")
    return std::nullopt;
  return AliasShape{Whole,
                    Code[Key + 1].Text == "namespace" ? NoToken : Last,
                    {Key + 1, End}};
}

/// `Key` is at `template`, before a list of parameters.
static TemplateShape readTemplate(const Tokens &Code, size_t Key) {
  TemplateShape Result{{Key, Code.size()}};
  size_t I = Key + 2, Closer = Code[Key + 1].Match;
  for (; I < Closer; I = Code.skip(I))
    if (Code[I].isWord() &&
        Code[I + 1].is(tok::comma, tok::equal, tok::greater) &&
        !Code[I - 1].is(tok::equal, tok::coloncolon, tok::comma, tok::less))
      Result.Parameters.push_back(Code[I].Text);

  bool InHead = true;
  for (size_t Steps = 0; I < Code.size() && Steps < LongestHead;
       I = Code.skip(I), ++Steps) {
    const RawToken &Token = Code[I];
    if (InHead && Token.isWord() &&
        (!isDecoration(Code, I) || Result.Name == NoToken))
      Result.Name = I;
    if (Token.is(tok::colon, tok::equal) ||
        (Token.is(tok::l_paren) && !isDecoration(Code, I - 1)))
      InHead = false;
    // A brace that `,` or another brace follows initializes a member.
    if (Token.is(tok::semi, tok::r_brace) ||
        (Token.is(tok::l_brace) && Token.Match != NoToken &&
         !Code[Code.skip(I)].is(tok::comma, tok::l_brace))) {
      Result.Whole.End = Code.skip(I);
      return Result;
    }
  }
  Result.Whole.End = std::min(I, Code.size());
  return Result;
}

Shapes findShapes(const Tokens &Code) {
  Shapes Found;
  auto Add = [](auto &List, auto Shape) {
    if (Shape)
      List.push_back(*Shape);
  };
  for (size_t I = 0; I < Code.size(); ++I) {
    const RawToken &Token = Code[I];
    bool InHead = !Found.Classes.empty() && I < Found.Classes.back().Body;
    if (Token.isAnyOf({"class", "struct", "union"}))
      Add(Found.Classes, readKeyedClass(Code, I));
    else if (Token.is(tok::colon) && !InHead &&
             (!Code[Token.Outer].is(tok::l_paren) || isAccess(Code[I + 1])))
      Add(Found.Classes, readUnkeyedClass(Code, I));
    else if (Token.isAnyOf({"using", "typedef", "namespace"}))
      Add(Found.Aliases, readAlias(Code, I));
    else if (Token.Text == "template" && Code[I + 1].is(tok::less) &&
             Code[I + 1].Match != NoToken && !Code[I + 2].is(tok::greater) &&
             !Code[Token.Outer].is(tok::less))
      Found.Templates.push_back(readTemplate(Code, I));
  }
  return Found;
}

} // namespace vtidy
