#include "edit/Speller.h"
#include "edit/CallEdits.h"
#include "edit/TokenEdits.h"

namespace vtidy {

using llvm::StringRef;

constexpr const char *NoPlaceForFinal =
    "'final' cannot be written here in every build";

/// The edits that `Spell` gives for the method in every unit. There are none if
/// the units disagree, or if the edits would change another class too.
template <class Function>
static std::invoke_result_t<Function, MethodRef>
agreedEdits(const Hierarchy &H, const MethodRef &M, Function Spell) {
  if (H.sourceClassOf(M.In->Self)->HasTwin)
    return {};
  auto Edits = Spell(M);
  for (const MethodRef &Each : H.instancesOf(M.Is->Pattern))
    if (Each.Is->Self == M.Is->Self && Spell(Each) != Edits)
      return {};
  return Edits;
}

static std::optional<Edit> agreedFinal(const Hierarchy &H,
                                       const Effects &Does) {
  if (!Does.SealsClass)
    return agreedEdits(H, Does.Edited.front(), [](const MethodRef &Each) {
      return addFinal(*Each.In, *Each.Is);
    });
  const SourceClass &Owner = *Does.Owner;
  std::optional<Edit> Final = addFinal(Owner.written());
  if (Owner.HasTwin || llvm::any_of(Owner.Records, [&](const Class *Record) {
        return Record->Self == Owner.Self && addFinal(*Record) != Final;
      }))
    return std::nullopt;
  return Final;
}

namespace {

/// How often each spelling is used; "" is the keyword.
struct Spellings {
  void add(const Class &Written) {
    const ClassSpelling &Head = Written.Editable->Spelling;
    if (Written.Final && !Head.NameFromMacro)
      ++Finals[Head.FinalMacro];
    for (const Method &M : Written.Methods) {
      if (M.Spelling && M.Final)
        ++Finals[M.Spelling->FinalMacro];
      if (M.Spelling && M.SaysOverride)
        ++Overrides[M.Spelling->OverrideMacro];
    }
  }

  std::map<StringRef, size_t> Finals, Overrides;
};

} // namespace

static Spellings countSpellings(const Program &P) {
  Spellings Counts;
  for (const SourceClass &Each : P.hierarchy().sourceClasses())
    if (Each.written().Editable && P.files().isProject(Each.written().Loc.File))
      Counts.add(Each.written());
  return Counts;
}

static StringRef commonest(const std::map<StringRef, size_t> &Counts) {
  return Counts.empty() ? ""
                        : llvm::max_element(Counts, llvm::less_second())->first;
}

StringRef Speller::findFinalMacro() {
  Spellings Counts = countSpellings(P);
  if (!Counts.Finals.empty())
    return commonest(Counts.Finals);
  // A project with no `final` yet may have a macro beside that for `override`.
  for (const Hit &Beside : P.openness().uncompiled().words().definitionsOf(
           wordOf(commonest(Counts.Overrides))))
    if (!Beside.File->FinalMacros.empty())
      return Beside.File->FinalMacros.front();
  return "";
}

/// The class's own habit comes first, and then the project's.
StringRef Speller::findOverrideMacro(const Class &In) {
  Spellings Own;
  Own.add(In);
  if (!Own.Overrides.empty())
    return commonest(Own.Overrides);
  if (OverrideMacro)
    return *OverrideMacro;
  Spellings Counts = countSpellings(P);
  if (Counts.Overrides.empty())
    for (const FileWords *File : P.openness().uncompiled().words().files())
      if (!File->OverrideMacros.empty() &&
          P.files().isProject(idOf(File->Path)))
        return OverrideMacro.emplace(File->OverrideMacros.front());
  return OverrideMacro.emplace(commonest(Counts.Overrides));
}

bool Speller::isIncludedBy(Id File, StringRef Macro) {
  WordTable &Words = P.openness().uncompiled().words();
  return llvm::any_of(
      Words.definitionsOf(wordOf(Macro)), [&](const Hit &Definition) {
        return Words.includes().includersOf(Definition.file()).contains(File);
      });
}

Fix Speller::spellOverride(const SourceClass &Owner, const MethodSignature &M,
                           bool Marked) {
  auto Impossible = [&](const llvm::Twine &Why) {
    return Marked ? Fix() : Fix{.Caveat = Why.str()};
  };
  if (llvm::any_of(Owner.Records, [](const Class *Record) {
        return Record->Editable && Record->Editable->Spelling.BeforeCxx11;
      }))
    return Impossible("a unit reads it as C++98");
  if (Owner.HasTwin || !Owner.written().Editable ||
      !P.declarations().isSpelledAlike(M.Self))
    return Impossible("its text serves other code too");
  Fix Result;
  if (M.Spelling.Virtual)
    Result.Edits.push_back(removeKeyword(M.Loc.File, *M.Spelling.Virtual));
  if (Marked)
    return Result;
  std::optional<uint32_t> End = M.Spelling.DeclaratorEnd;
  if (!End)
    return Impossible(
        M.Spelling.NameFromMacro
            ? "a macro declares it"
            : "no place for 'override' is known to suit every build");
  StringRef Macro = findOverrideMacro(Owner.written());
  if (!Macro.empty() && !isIncludedBy(M.Loc.File, Macro) &&
      llvm::none_of(Owner.written().Methods,
                    std::mem_fn(&Method::SaysOverride)))
    return Impossible("the project writes 'override' as " + Macro +
                      ", which this file does not include");
  Result.Edits.push_back({M.Loc.File,
                          {*End, *End},
                          " " + (Macro.empty() ? "override" : Macro).str()});
  return Result;
}

static bool usesOverrideMacro(const Method &M) {
  return M.Spelling && !M.Spelling->OverrideMacro.empty();
}

Fix Speller::useFinalMacro(Edit AddFinal, const Class &In, const Method *M) {
  if (!FinalMacro)
    FinalMacro = findFinalMacro();
  const Location &Loc = M ? M->Loc : In.Loc;
  WordTable &Words = P.openness().uncompiled().words();
  Fix Result{.Edits = {std::move(AddFinal)}};
  std::string &Text = Result.Edits.front().Text;
  if (!FinalMacro->empty()) {
    if (isIncludedBy(Loc.File, *FinalMacro))
      Text.replace(Text.find("final"), std::string::npos, *FinalMacro);
    else
      Result.withhold({Condition::Configurations,
                       ("the project writes 'final' as " + *FinalMacro +
                        ", which this file does not include")
                           .str(),
                       P.files().path(Loc.File).str(), Loc.Line});
  }

  bool Keyword = StringRef(Text).ltrim() == "final";
  // The macro for `override` serves a compiler that has neither keyword.
  if (Keyword &&
      (M ? usesOverrideMacro(*M) : llvm::any_of(In.Methods, usesOverrideMacro)))
    return {.Caveat = NoPlaceForFinal};
  // A macro that can be empty would leave the method with neither.
  if (!Keyword && M && M->SaysOverride && !usesOverrideMacro(*M) &&
      Words.definitionsOf(wordOf(Text)).size() > 1)
    Text = "override " + Text;
  return Result;
}

Fix Speller::spellDrops(const Effects &Does) const {
  Fix Result;
  for (const MethodRef &M : Does.Dropped) {
    auto Edits = agreedEdits(
        P.hierarchy(), M,
        [&](const MethodRef &Each) -> std::optional<std::vector<Edit>> {
          if (Does.DropsVtable)
            return dropAllKeywords(*Each.Is);
          std::vector<Edit> Found = dropVirtual(*Each.Is);
          return Found.empty() ? std::nullopt : std::optional(Found);
        });
    if (!Edits)
      return {
          .Caveat =
              Does.SealsClass
                  ? "a 'virtual' that would have to go comes from a macro"
                  : "'virtual' comes from a macro, or serves other code too"};
    llvm::append_range(Result.Edits, *Edits);
  }
  return Result;
}

Fix Speller::spellRemoval(const MethodRef &M) const {
  Fix Result{.Redispatches = {M.Is->Name}};
  for (const Declaration *Each : P.declarations().of(M.Is->Pattern)) {
    if (!Each->Bytes)
      return {.Caveat = Obstacle{.Text = "a macro or a friend declaration "
                                         "declares '" +
                                         M.name() + "'",
                                 .Path = P.files().path(Each->Loc.File).str(),
                                 .Line = Each->Loc.Line}
                            .explain()};
    Result.Edits.push_back({Each->Loc.File, *Each->Bytes, ""});
  }
  if (!Result.exists() || P.hierarchy().sourceClassOf(M.In->Self)->HasTwin)
    return {.Caveat =
                "'" + M.name() + "' is not written in a class of its own"};
  return Result;
}

Fix Speller::spell(const Change &Proposed, const Effects &Does) {
  if (const auto *Qualify = std::get_if<QualifyCall>(&Proposed))
    return {.Edits = {addQualifier(*Qualify->Call)},
            .SettledBy = {Qualify->Runs.Is->Pattern, Qualify->Class->Self}};
  if (Does.Removes)
    return spellRemoval(Does.Dropped.front());
  Fix Drops = spellDrops(Does);
  if (!Drops.Caveat.empty() || Does.DropsVtable)
    return Drops;
  Fix Result;
  if (!std::holds_alternative<DropVirtual>(Proposed)) {
    std::optional<Edit> AddFinal = agreedFinal(P.hierarchy(), Does);
    if (!AddFinal)
      return {.Caveat = NoPlaceForFinal};
    Result = useFinalMacro(std::move(*AddFinal), Does.Owner->written(),
                           Does.SealsClass ? nullptr : Does.Edited.front().Is);
    if (!Result.exists())
      return Result;
  }
  llvm::append_range(Result.Edits, Drops.Edits);
  llvm::sort(Result.Edits);
  Result.Edits.erase(llvm::unique(Result.Edits), Result.Edits.end());
  Result.Settles = {Does.SealsClass ? Does.Owner->Self
                                    : Does.Edited.front().Is->Pattern};
  return Result;
}

} // namespace vtidy
