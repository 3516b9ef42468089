#include "collect/WordForms.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace vtidy {

using llvm::StringRef;

static bool isQualifier(const RawToken &Token) {
  return Token.isAnyOf({"const", "volatile"});
}

static bool isTypeKeyword(const RawToken &Token) {
  return isQualifier(Token) || isAccess(Token) ||
         Token.isAnyOf({"class", "struct", "typename", "virtual", "template",
                        "namespace"});
}

/// The keywords that an expression follows.
static bool leadsExpression(const RawToken &Token) {
  return Token.isAnyOf({"return", "throw", "else", "do", "delete", "co_return",
                        "co_await", "co_yield", "and", "or", "not", "emit"}) ||
         Token.isInCapitals();
}

/// A name, with at most one macro beside it, as in `WINAPI f(` or `X UNUSED;`.
static bool startsDeclarator(const Tokens &Code, size_t I) {
  if (!Code[I].isWord() || Code[I].Text == "typedef")
    return false;
  return !Code[I + 1].isWord() || Code[I].Text == "operator" ||
         Code[I + 1].Text == "operator" ||
         Code[I + 2].is(tok::l_paren, tok::r_paren, tok::semi, tok::equal,
                        tok::comma, tok::coloncolon);
}

WordForms::WordForms(const Tokens &Code, const Shapes &Found,
                     llvm::ArrayRef<StringRef> MacroParameters)
    : Code(Code), Marked(Code.size()), IsParameter(Code.size()) {
  // From each parameter to the end of its scope.
  llvm::StringMap<size_t> Scopes;
  for (StringRef Name : MacroParameters)
    Scopes[Name] = Code.size();
  auto Next = Found.Templates.begin();
  for (size_t I = 0; I < Code.size(); ++I) {
    for (; Next != Found.Templates.end() && Next->Whole.Begin == I; ++Next)
      for (StringRef Name : Next->Parameters)
        Scopes[Name] = std::max(Scopes[Name], Next->Whole.End);
    IsParameter[I] = Code[I].isWord() && I < Scopes.lookup(Code[I].Text) &&
                     !Code[I - 1].is(tok::period, tok::arrow);
  }
  for (const AliasShape &Alias : Found.Aliases) {
    markTypes(Alias.Target, Form::Target);
    if (Alias.Name < Code.size() && Marked[Alias.Name] == Form::Other)
      Marked[Alias.Name] = Form::Plain;
  }
  for (const ClassShape &Class : Found.Classes) {
    markTypes(Class.Bases, Form::Base);
    if (Class.Name < Code.size())
      Marked[Class.Name] = Form::Defined;
  }
}

/// Whether the result may be one of the arguments, as with `std::decay_t<A>`,
/// `Pick<A, B>::type` or a macro.
bool WordForms::choosesType(size_t Bracket) const {
  return Code[Bracket].is(tok::l_paren) ||
         (Code[Bracket].is(tok::less) &&
          (Code[Bracket - 1].Text.ends_with("_t") ||
           Code[Code.skip(Bracket)].is(tok::coloncolon)));
}

void WordForms::markTypes(Span Types, Form How) {
  for (size_t I = Types.Begin; I < Types.End;
       I = choosesType(I) ? I + 1 : Code.skip(I)) {
    size_t Next = Code[I + 1].is(tok::less) ? Code.skip(I + 1) : I + 1;
    if (Code[I].isWord() && !isTypeKeyword(Code[I]) &&
        !Code[Next].is(tok::coloncolon))
      Marked[I] = How;
  }
}

void WordForms::describe(Span Types, Passage &To) const {
  for (size_t I = Types.Begin; I < Types.End;
       I = choosesType(I) ? I + 1 : Code.skip(I)) {
    To.Computed |= choosesType(I);
    To.Open |= IsParameter[I] || Code[I].is(tok::hashhash) ||
               Code[I].isAnyOf({"decltype", "typeof", "__typeof__"});
  }
}

/// None for a parameter or a `decltype`, which can be any class.
Word WordForms::qualifierOf(size_t I) const {
  if (!Code[I - 1].is(tok::coloncolon))
    return Word::None;
  size_t Name = Code[I - 2].is(tok::greater) ? Code[I - 2].Match - 1 : I - 2;
  return Code[Name].isWord() && !IsParameter[Name] && !isTypeKeyword(Code[Name])
             ? wordOf(Code[Name].Text)
             : Word::None;
}

bool WordForms::isInStd(size_t I) const {
  size_t First = startOfName(Code, I);
  return Code[First + (Code[First].is(tok::coloncolon) ? 1 : 0)].Text == "std";
}

Word WordForms::contextOfCall(size_t I) const {
  if (Code[I + 1].is(tok::less))
    return wordOf(Code[I].Text);
  return isInStd(I) ? wordOf("std") : Word::None;
}

Occurrence WordForms::classifyTemplateArgument(size_t I, size_t Angle) const {
  const RawToken &Template = Code[Angle - 1];
  bool Standard = isInStd(Angle - 1) ||
                  (startOfName(Code, Angle - 1) == Angle - 1 &&
                   Template.isAnyOf({"vector", "list", "deque", "map", "pair",
                                     "unique_ptr", "shared_ptr", "weak_ptr"}));
  if (Template.isAnyOf({"make_unique", "make_shared"}))
    return as(I, Form::Constructed);
  if (Template.Text.starts_with("dynamic_") || Template.Text == "catch")
    return as(I, Form::DynamicCast);
  // The answer of is_final depends on `final` as much as a subclass does.
  if (!Template.Text.starts_with("is_final") &&
      (Standard || Template.Text == "template" ||
       Template.Text.ends_with("_cast"))) {
    size_t Outer = Code[Angle].Outer;
    if (!choosesType(Angle) || !Code[Outer].is(tok::less))
      return as(I, Form::Plain);
    return as(I, Form::TemplateArgument, wordOf(Code[Outer - 1].Text));
  }
  return as(I, Form::TemplateArgument, wordOf(Template.Text));
}

/// The name is a whole argument.
Occurrence WordForms::classifyArgument(size_t I) const {
  size_t Bracket = Code[I].Outer;
  const RawToken &Callee = Code[Bracket - 1];
  if (Code[Bracket].is(tok::less))
    return classifyTemplateArgument(I, Bracket);
  if (!Code[Bracket].is(tok::l_paren) || !Callee.isWord())
    return as(I, Form::Other);
  if (Callee.isAnyOf({"sizeof", "alignof", "typeid", "catch", "offsetof"}))
    return as(I, Form::Plain);
  if (Callee.isInCapitals() || Callee.Text == "__is_final")
    return as(I, Form::MacroArgument, wordOf(Callee.Text));
  return as(I, Form::Argument,
            llvm::isUpper(Callee.Text.front()) ? wordOf(Callee.Text)
                                               : Word::None);
}

/// `Lead` and `Next` are the tokens around the qualified name and its
/// template arguments.
Occurrence WordForms::classifyByNeighbours(size_t I, size_t Lead,
                                           size_t Next) const {
  const RawToken &Before = Code[Lead], &After = Code[Next];
  const RawToken &Outer = Code[Code[I].Outer], &Owner = Code[Code[I].Outer - 1];
  Word Explicit = contextOfCall(I);
  if (Before.Text == "new")
    return as(I, Form::Constructed, Explicit);
  if (After.is(tok::star, tok::amp, tok::ampamp)) {
    if (Outer.is(tok::less) && Owner.Text == "reinterpret_cast")
      return as(I, Form::Other);
    return as(I, Outer.is(tok::less) && Owner.Text == "dynamic_cast"
                     ? Form::DynamicCast
                     : Form::Plain);
  }
  if (Before.is(tok::tilde) ||
      (After.is(tok::semi) &&
       Code[I - 1].isAnyOf({"class", "struct", "friend"})))
    return as(I, Form::Plain);
  // Only a base clause that was not recognized has a type after these.
  bool MayBeBase = (Before.is(tok::colon) && !isAccess(Code[Lead - 1])) ||
                   (Before.is(tok::comma) && !Outer.is(tok::l_paren));
  if (After.is(tok::l_paren) || (After.is(tok::l_brace) && !MayBeBase)) {
    if ((Before.isWord() && !leadsExpression(Before)) ||
        (Before.is(tok::star, tok::amp, tok::greater) &&
         After.is(tok::l_paren) && Code[Code.skip(Next)].is(tok::l_brace)))
      return as(I, Form::Plain);
    if (!Outer.is(tok::l_paren) || !Before.is(tok::l_paren, tok::comma) ||
        !Owner.isWord())
      return as(I, Form::Call, Explicit);
    return Owner.Text == "throw_with_nested"
               ? as(I, Form::MacroArgument, wordOf(Owner.Text))
               : as(I, Form::NestedCall, Explicit);
  }
  if (MayBeBase || !startsDeclarator(Code, Next))
    return as(I, Form::Other);
  bool Variable =
      Code[Next + 1].is(tok::semi, tok::l_brace) ||
      (Code[Next + 1].is(tok::l_paren) && Outer.is(tok::l_brace) &&
       !Code[Next + 2].is(tok::r_paren) && !isQualifier(Code[Next + 2]));
  return Variable && Before.is(tok::semi, tok::l_brace, tok::r_brace)
             ? as(I, Form::Constructed, Explicit)
             : as(I, Form::Plain);
}

Occurrence WordForms::classify(size_t I) const {
  if (Code[I - 1].is(tok::hashhash) || Code[I + 1].is(tok::hashhash))
    return as(I, Form::Pasted);
  if (Marked[I] != Form::Other)
    return as(I, Marked[I], qualifierOf(I));
  size_t Next = Code[I + 1].is(tok::less) || Code[I].Text == "decltype"
                    ? Code.skip(I + 1)
                    : I + 1;
  if (Code[Next].is(tok::coloncolon))
    return as(I, Form::Plain);
  size_t Lead = startOfName(Code, I) - 1;
  if (Code[Lead].is(tok::amp) && Code[I - 1].is(tok::coloncolon) &&
      !Code[Next].is(tok::l_paren))
    return as(I, Form::Address, qualifierOf(I));
  while (isTypeKeyword(Code[Lead]) && !isAccess(Code[Lead]) && I - Lead < 32)
    --Lead;
  if (Code[Lead].is(tok::period, tok::arrow))
    return as(I, Form::MemberCall, contextOfCall(I));
  while (isQualifier(Code[Next]) && Next - I < 32)
    ++Next;
  if ((Code[Lead].is(tok::less, tok::l_paren, tok::comma) ||
       isAccess(Code[Lead])) &&
      Code[Next].is(tok::greater, tok::r_paren, tok::comma, tok::ellipsis))
    return classifyArgument(I);
  return classifyByNeighbours(I, Lead, Next);
}

void WordForms::add(size_t I, Passage &To) const {
  const RawToken &Token = Code[I];
  if (Token.is(tok::equal) && Code[I + 1].Text == "0" &&
      (Code[I - 1].is(tok::r_paren, tok::eof) || isQualifier(Code[I - 1])))
    To.Words.push_back({wordOf(PureSpecifier), Form::Plain, {}, Token.Line});
  if (Token.Text == HiddenVisibilityName)
    To.Words.push_back(as(I, Form::Plain));
  if (!Token.isWord())
    return;
  if (Marked[I] != Form::Other && !IsParameter[I]) {
    if (Code[I - 1].Text == Placeholder)
      To.Words.push_back({wordOf(Placeholder), Marked[I], {}, Token.Line});
    else if (Token.isInCapitals() && !Code[I - 1].is(tok::coloncolon) &&
             !Code[I + 1].is(tok::l_paren, tok::less))
      To.Words.push_back(
          {wordOf(MaybeMacro), Marked[I], wordOf(Token.Text), Token.Line});
  }
  Occurrence Found = classify(I);
  // In `decltype(wrap(X))`, the word may be a function as well as a type.
  if (Marked[I] != Form::Other && Code[I + 1].is(tok::l_paren) &&
      !IsParameter[I])
    To.Words.push_back(as(I, Form::Call, contextOfCall(I)));
  if (!IsParameter[I])
    return To.Words.push_back(Found);
  // `&C::name` in a macro takes the address of whatever it is given.
  if (Found.How == Form::Address || Found.How == Form::Pasted)
    To.Words.push_back({Word::None, Found.How, Found.Context, Token.Line});
  else if (Found.How >= Form::TemplateArgument && Found.How <= Form::Argument)
    To.Words.push_back(
        {Word::None, Form::Parameter, Found.Context, Token.Line});
}

} // namespace vtidy
