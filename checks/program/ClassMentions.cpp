#include "program/ClassMentions.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

namespace vtidy {

using Kind = Passage::Kind;

bool holdsWord(const Passage &P, Word Name) {
  auto Found = llvm::partition_point(
      P.Words, [&](const Occurrence &Each) { return Each.Name < Name; });
  return Found != P.Words.end() && Found->Name == Name;
}

const Passage *passageOf(const Class &Written, const WordTable &Words) {
  const Passage *Innermost = nullptr;
  for (const Passage &P : Words.of(Written.Loc.File).Passages)
    if (P.What == Kind::Class && P.Compiled &&
        P.Bytes.contains(Written.Loc.Offset) &&
        P.Bytes.End == Written.Body.End + 1)
      Innermost = &P;
  return Innermost;
}

namespace {

/// A word that may stand for the class, or for a subclass.
struct Name {
  enum class Origin : uint8_t {
    /// The class's own name.
    Own,
    /// An alias, as the compiler resolved it.
    Resolved,
    /// An alias, macro or subclass, as the text has it.
    Written,
  };

  Word Is = Word::None;
  Origin From = Origin::Own;
  /// Where it is defined.
  Id File = Id::None;
  /// For an alias in a class or function, the name of the class.
  std::optional<Word> Scope;

  auto operator<=>(const Name &) const = default;
};

class MentionFinder {
public:
  MentionFinder(const SourceClass &Owner, WordTable &Words, const Files &Known)
      : Written(Owner.written()), Subclasses(descendantsOf(Owner)),
        Words(Words), Known(Known) {}

  ClassMentions find(llvm::ArrayRef<Word> Aliases);

private:
  void add(const Name &Found);
  void visit(const Name &Used, const Hit &At);
  void visitUnresolved(const Name &Used, const Hit &At);
  bool isKnownSubclass(Word Identifier, const Hit *At) const;
  bool mayChangeBase(const Name &Used, const Hit &At) const;

  const Class &Written;
  ClassSet Subclasses;
  WordTable &Words;
  const Files &Known;
  std::vector<Name> Names;
  std::set<Name> Seen;
  ClassMentions Result;
};

} // namespace

void MentionFinder::add(const Name &Found) {
  if (Found.Is == Word::None || !Seen.insert(Found).second)
    return;
  Names.push_back(Found);
  Result.Names.insert(Found.Is);
}

static Word enclosingClass(const Hit &At) {
  Word Innermost = Word::None;
  for (const Passage &P : At.File->Passages)
    if (P.What == Kind::Class && P.Bytes.contains(At.In->Bytes.Begin))
      Innermost = P.Name;
  return Innermost;
}

/// With `At`, it must be the one that is written there.
bool MentionFinder::isKnownSubclass(Word Identifier, const Hit *At) const {
  return llvm::any_of(Subclasses, [&](const SourceClass *Each) {
    const Class &Theirs = Each->written();
    return At ? At->In->Bytes.contains(Theirs.Loc.Offset) &&
                    Theirs.Loc.File == At->file()
              : wordOf(Theirs.Identifier) == Identifier;
  });
}

/// A compiled class names `Used` as a base, yet does not derive from the class.
bool MentionFinder::mayChangeBase(const Name &Used, const Hit &At) const {
  if (Used.From == Name::Origin::Resolved)
    return false;
  if (Used.From == Name::Origin::Written)
    return !Used.Scope ||
           (*Used.Scope != Word::None && *Used.Scope == At.At->Context);
  auto IsInactiveBase = [&](const Hit &Other) {
    return Other.File == At.File && Other.In->What == Kind::Code &&
           Other.At->How == Form::Base &&
           At.In->Bytes.contains(Other.In->Bytes.Begin);
  };
  if (At.In->Computed || llvm::any_of(Words.hitsOf(Used.Is), IsInactiveBase))
    return true;
  // It names a namesake, unless an inactive alias opens our namespace instead.
  for (llvm::StringRef Scope :
       llvm::split(llvm::StringRef(Written.Name).rsplit("::").first, "::"))
    for (const Hit &Alias : Words.hitsOf(wordOf(Scope)))
      if (Alias.At->How == Form::Target && !Alias.In->Compiled &&
          Alias.In->What != Kind::Code && Alias.In->Name == At.At->Context &&
          Words.includes().includersOf(Alias.file()).contains(At.file()))
        return true;
  return false;
}

void MentionFinder::visitUnresolved(const Name &Used, const Hit &At) {
  // The compiler has seen what a compiled template or alias says outright.
  bool Parsed = At.In->Compiled && At.In->What != Kind::Macro;
  Word Context = At.At->Context;
  switch (At.At->How) {
  case Form::Base:
    if (!Parsed)
      Result.Derivers.push_back(At);
    return;
  case Form::Argument:
    if (!Words.isMacro(Context))
      break;
    [[fallthrough]];
  case Form::MacroArgument:
  case Form::TemplateArgument:
    if (!Parsed || Words.derivesFromArgument(Context))
      Result.Derivers.push_back(At);
    else if (Words.definitionsOf(Context).empty())
      Result.Unaccounted.push_back(At);
    return;

  case Form::Defined:
    // It takes the place of ours in another configuration or program. In
    // another header it may be a copy.
    if (At.file() == Written.Loc.File || isSourceFile(At.File->Path) ||
        Known.isSource(Written.Loc.File))
      return;
    break;
  case Form::Other:
    break;
  default:
    if (!Parsed && Used.From == Name::Origin::Own)
      Result.Harmless.push_back(At);
    return;
  }
  // Other names are often those of variables, or of unrelated types.
  if (!Parsed && Used.From == Name::Origin::Own)
    Result.Unaccounted.push_back(At);
}

void MentionFinder::visit(const Name &Used, const Hit &At) {
  const Passage &In = *At.In;
  if (In.What == Kind::Class) {
    if (At.At->How != Form::Base ||
        (In.Compiled &&
         (isKnownSubclass(In.Name, &At) || !mayChangeBase(Used, At))))
      return;
    Result.Derivers.push_back(At);
    return add({In.Name, Name::Origin::Written, At.file()});
  }
  if (At.At->How == Form::Target) {
    if ((In.What == Kind::Alias || In.What == Kind::Macro) &&
        (In.Name != Used.Is || !In.Compiled))
      add({In.Name, Name::Origin::Written, At.file(),
           In.Nested ? std::optional(enclosingClass(At)) : std::nullopt});
    return;
  }
  // Prose counts where it shows a subclass that the program does not have.
  if (In.What == Kind::Code && In.Name != Word::None) {
    if (At.At->How == Form::Base && !isKnownSubclass(In.Name, nullptr))
      Result.Derivers.push_back(At);
    return;
  }
  if (Words.isUnresolved(In))
    visitUnresolved(Used, At);
}

ClassMentions MentionFinder::find(llvm::ArrayRef<Word> Aliases) {
  if (!Written.Identifier.empty())
    add({wordOf(Written.Identifier), Name::Origin::Own, Written.Loc.File});
  for (Word Alias : Aliases)
    add({Alias, Name::Origin::Resolved, Written.Loc.File});
  auto CanName = [&](const Hit &At, Id File) {
    return !isSourceFile(Words.of(File).Path) ||
           Words.includes().canMeet(At.file(), File);
  };
  for (size_t I = 0; I < Names.size(); ++I) {
    Name Used = Names[I];
    for (const Hit &At : Words.hitsOf(Used.Is))
      if (CanName(At, Used.File) &&
          (!Known.isSource(Written.Loc.File) ||
           Words.includes().canMeet(At.file(), Written.Loc.File)))
        visit(Used, At);
  }
  // `class Name : public Kind##Base`
  for (const Hit &At : Words.findPasted(Written.Identifier))
    if (At.In->Open && Words.isUnresolved(*At.In))
      Result.Unaccounted.push_back(At);
  return std::move(Result);
}

ClassMentions findMentions(const SourceClass &Owner,
                           llvm::ArrayRef<Word> Aliases, WordTable &Words,
                           const Files &Known) {
  return MentionFinder(Owner, Words, Known).find(Aliases);
}

} // namespace vtidy
