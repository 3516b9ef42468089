#include "edit/Speller.h"

namespace vtidy {

using llvm::StringRef;

constexpr const char *NoPlaceForFinal =
    "'final' cannot be written here in every build";

/// The edits that all units agree on; empty if they do not, or if they would
/// change another class too.
static std::vector<Edit> agreedEdits(const Hierarchy &H, const MethodRef &M,
                                     std::vector<Edit> Method::*Edits) {
  if (H.sourceClassOf(M.In->Self)->HasTwin)
    return {};
  for (const MethodRef &Each : H.instancesOf(M.Is->Pattern))
    if (Each.Is->Self == M.Is->Self && Each.Is->*Edits != M.Is->*Edits)
      return {};
  return M.Is->*Edits;
}

static std::vector<Edit> agreedEdits(const SourceClass &Owner) {
  const std::optional<Edit> &AddFinal = Owner.written().AddFinal;
  if (!AddFinal || Owner.HasTwin ||
      llvm::any_of(Owner.Records, [&](const Class *Record) {
        return Record->Self == Owner.Self && Record->AddFinal != AddFinal;
      }))
    return {};
  return {*AddFinal};
}

StringRef Speller::findFinalMacro() {
  // How often each spelling is used; "" is the keyword.
  std::map<StringRef, size_t> Finals, Overrides;
  for (const SourceClass &Each : P.hierarchy().sourceClasses()) {
    const Class &Written = Each.written();
    if (!P.files().isProject(Written.Loc.File))
      continue;
    if (Written.Final && !Written.HeadFromMacro)
      ++Finals[Written.FinalMacro];
    for (const Method &M : Written.Methods) {
      if (M.Final)
        ++Finals[M.FinalMacro];
      if (M.SaysOverride)
        ++Overrides[M.OverrideMacro];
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

void Speller::useFinalMacro(Fix &Result, const Location &Loc) {
  if (!FinalMacro)
    FinalMacro = findFinalMacro();
  if (FinalMacro->empty())
    return;
  WordTable &Words = P.openness().uncompiled().words();
  if (llvm::none_of(Words.definitionsOf(wordOf(*FinalMacro)),
                    [&](const Hit &Definition) {
                      return Words.includes()
                          .includersOf(Definition.file())
                          .contains(Loc.File);
                    }))
    return Result.withhold({Condition::Configurations,
                            ("the project writes 'final' as " + *FinalMacro +
                             ", which this file does not include")
                                .str(),
                            P.files().path(Loc.File).str(), Loc.Line});
  std::string &Text = Result.Edits.front().Text;
  Text.replace(Text.find("final"), std::string::npos, *FinalMacro);
}

Fix Speller::spellDrops(const Effects &Does) const {
  Fix Result;
  for (const MethodRef &M : Does.Dropped) {
    std::vector<Edit> Edits =
        agreedEdits(P.hierarchy(), M, &Method::DropVirtual);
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
    return {.Edits = {*Qualify->Call->Rewrite},
            .SettledBy = {Qualify->Runs.Is->Pattern, Qualify->Class->Self}};
  Fix Drops = spellDrops(Does);
  if (!Drops.Caveat.empty())
    return Drops;
  Fix Result;
  if (!std::holds_alternative<DropVirtual>(Proposed)) {
    const Method *M = Does.SealsClass ? nullptr : Does.Edited.front().Is;
    Result.Edits =
        M ? agreedEdits(P.hierarchy(), Does.Edited.front(), &Method::AddFinal)
          : agreedEdits(*Does.Owner);
    if (Result.Edits.empty())
      return {.Caveat = NoPlaceForFinal};
    useFinalMacro(Result, M ? M->Loc : Does.Owner->written().Loc);
    std::string &Text = Result.Edits.front().Text;
    bool Keyword = StringRef(Text).ltrim() == "final";
    // The macro for `override` serves a compiler that has neither keyword.
    auto UsesMacro = [](const Method &Each) {
      return !Each.OverrideMacro.empty();
    };
    if (Keyword && (M ? UsesMacro(*M)
                      : llvm::any_of(Does.Owner->written().Methods, UsesMacro)))
      return {.Caveat = NoPlaceForFinal};
    // A macro that can be empty would leave the method with neither.
    if (!Keyword && M && M->SaysOverride && !UsesMacro(*M) &&
        P.openness().uncompiled().words().definitionsOf(wordOf(Text)).size() >
            1)
      Text = "override " + Text;
  }
  llvm::append_range(Result.Edits, Drops.Edits);
  llvm::sort(Result.Edits);
  Result.Edits.erase(llvm::unique(Result.Edits), Result.Edits.end());
  Result.Settles = {Does.SealsClass ? Does.Owner->Self
                                    : Does.Edited.front().Is->Pattern};
  return Result;
}

} // namespace vtidy
