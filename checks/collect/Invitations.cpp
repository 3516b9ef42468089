#include "collect/Invitations.h"
#include "collect/TokenShapes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace vtidy {

using llvm::StringRef;

/// Lower-case words, with one blank around each.
static std::string wordsOf(StringRef Comment) {
  std::string Words = " ";
  for (char C : Comment)
    if (llvm::isAlpha(C))
      Words += llvm::toLower(C);
    else if (Words.back() != ' ' && C != '-')
      Words += ' ';
  return Words + " ";
}

/// "Overrides Base::f" describes the method, and invites nothing.
static bool invites(StringRef Words) {
  static constexpr StringRef Stems[] = {"overrid", "subclass",    "derive",
                                        "inherit", "reimplement", "hook",
                                        "redefin", "extension"};
  static const llvm::Regex Phrases(
      " (can|may|should|must|could|might|to|please) (be )?"
      "(overrid|reimplement|subclass|redefin)|"
      " (override|reimplement) (this|me|it|these|in|to|if|when) |"
      " overrid(e|d)?able |"
      " (subclass(es)?|derived class(es)?) "
      "(can|may|should|must|could|might|need|that|overrid)|"
      " (for|by) (subclasses|derived classes) |"
      " (derive|inherit) from (this|it) | hooks? | extension points? ");
  return llvm::any_of(Stems, [&](StringRef S) { return Words.contains(S); }) &&
         Phrases.match(Words);
}

static size_t columnOf(StringRef Text, uint32_t Offset) {
  return Offset - (Text.rfind('\n', Offset) + 1);
}

/// The first token of the declaration that a comment is about. That is the one
/// before it, where the comment trails it or is indented below it.
static size_t findSubject(const Tokens &Code, StringRef Text,
                          const RawToken &Comment) {
  size_t Next = Code.from(Comment.Offset);
  const RawToken &Before = Code[Next - 1];
  if (!Before.is(tok::semi, tok::l_brace, tok::r_brace))
    return startOfStatement(Code, Next);
  size_t Earlier = startOfStatement(Code, std::min(Next - 1, Before.Match));
  bool Indented =
      columnOf(Text, Comment.Offset) > columnOf(Text, Code[Earlier].Offset) &&
      (!Before.is(tok::l_brace) || Code[Next].is(tok::r_brace));
  return Before.Line == Comment.Line || Indented ? Earlier : Next;
}

std::vector<Range> findInvitations(const LexedFile &File, StringRef Text) {
  const Tokens &Code = File.Code;
  std::vector<Range> Found;
  for (ArrayRef<RawToken> Rest = File.Comments; !Rest.empty();) {
    // Comments on lines of their own, one below the other, are one.
    const RawToken &First = Rest.front();
    bool Trails = Code[Code.from(First.Offset) - 1].Line == First.Line;
    uint32_t End = First.end();
    for (Rest = Rest.drop_front(); !Rest.empty() && !Trails;
         Rest = Rest.drop_front()) {
      StringRef Gap = Text.slice(End, Rest.front().Offset);
      if (!Gap.trim().empty() || Gap.count('\n') > 1)
        break;
      End = Rest.front().end();
    }
    std::string Words = wordsOf(Text.slice(First.Offset, End));
    if (!invites(Words))
      continue;
    // "Override these:" is about all up to the next blank line.
    bool Several = llvm::any_of(
        ArrayRef<StringRef>{" these ", " hooks ", " following "},
        [&](StringRef Word) { return StringRef(Words).contains(Word); });
    size_t Begin = findSubject(Code, Text, First), Last = Begin;
    for (size_t Next = Begin; Next < Code.size(); Next = Code.skip(Last)) {
      Last = Next;
      if (Code[Last].is(tok::r_brace) ||
          (Code[Last].is(tok::semi, tok::l_brace) &&
           (!Several ||
            Code[Code.skip(Last)].Line > Code[Code.skip(Last) - 1].Line + 1)))
        break;
    }
    Found.push_back({Code[Begin].Offset, Code[Last].Offset});
  }
  return Found;
}

} // namespace vtidy
