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

StringRef Speller::findFinalMacro() {
  // How often each spelling is used; "" is the keyword.
  std::map<StringRef, size_t> Finals, Overrides;
  for (const SourceClass &Each : P.hierarchy().sourceClasses()) {
    const Class &Written = Each.written();
    if (!Written.Editable || !P.files().isProject(Written.Loc.File))
      continue;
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
  auto Commonest = [](const auto &Counts) {
    return Counts.empty()
               ? ""
               : llvm::max_element(Counts, llvm::less_second())->first;
  };
  if (!Finals.empty())
    return Commonest(Finals);
  // A project with no `final` yet may have a macro beside that for `override`.
  StringRef Override = Commonest(Overrides);
  for (const Hit &Beside :
       P.openness().uncompiled().words().definitionsOf(wordOf(Override)))
    if (!Beside.File->FinalMacros.empty())
      return Beside.File->FinalMacros.front();
  return "";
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
    if (llvm::any_of(Words.definitionsOf(wordOf(*FinalMacro)),
                     [&](const Hit &Definition) {
                       return Words.includes()
                           .includersOf(Definition.file())
                           .contains(Loc.File);
                     }))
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
    std::vector<Edit> Edits =
        agreedEdits(P.hierarchy(), M, [](const MethodRef &Each) {
          return dropVirtual(*Each.Is);
        });
    if (Edits.empty())
      return {
          .Caveat =
              Does.SealsClass
                  ? "a 'virtual' that would have to go comes from a macro"
                  : "'virtual' comes from a macro, or serves other code too"};
    llvm::append_range(Result.Edits, Edits);
  }
  return Result;
}

Fix Speller::spell(const Change &Proposed, const Effects &Does) {
  if (const auto *Qualify = std::get_if<QualifyCall>(&Proposed))
    return {.Edits = {addQualifier(*Qualify->Call)},
            .SettledBy = {Qualify->Runs.Is->Pattern, Qualify->Class->Self}};
  Fix Drops = spellDrops(Does);
  if (!Drops.Caveat.empty())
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
