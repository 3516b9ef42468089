#include "edit/TokenEdits.h"

namespace vtidy {

static Edit insertAt(Id File, uint32_t Offset, std::string Text) {
  return {File, {Offset, Offset}, std::move(Text)};
}

Edit removeKeyword(Id File, const WrittenKeyword &Keyword) {
  Range Bytes = Keyword.Bytes;
  if (Keyword.Trailing)
    Bytes.Begin -= Keyword.BlanksBefore;
  else
    Bytes.End += Keyword.BlanksAfter;
  return {File, Bytes, ""};
}

std::vector<Edit> dropVirtual(const Method &M) {
  if (!M.Spelling || !M.Spelling->Virtual || !M.Overrides.empty())
    return {};
  Edit Virtual = removeKeyword(M.Loc.File, *M.Spelling->Virtual);
  if (!M.Final)
    return {Virtual};
  // A macro for `final` may say more in another build.
  if (!M.Spelling->Final || !M.Spelling->FinalMacro.empty())
    return {};
  return {Virtual, removeKeyword(M.Loc.File, *M.Spelling->Final)};
}

std::optional<std::vector<Edit>> dropAllKeywords(const Method &M) {
  MethodSpelling Has = M.Spelling.value_or(MethodSpelling());
  if (M.SaysVirtual != Has.Virtual.has_value() ||
      M.SaysOverride != Has.Override.has_value() ||
      M.Final != Has.Final.has_value())
    return std::nullopt;
  std::vector<WrittenKeyword> Keywords;
  for (const auto &Each : {Has.Virtual, Has.Override, Has.Final})
    if (Each)
      Keywords.push_back(*Each);
  std::ranges::sort(Keywords, {}, &WrittenKeyword::Bytes);
  std::vector<Edit> Edits;
  for (size_t I = 0; I < Keywords.size(); ++I)
    // Two in a row go as one, since they share their blanks.
    if (I + 1 < Keywords.size() &&
        Keywords[I].Bytes.End + Keywords[I].BlanksAfter ==
            Keywords[I + 1].Bytes.Begin) {
      Keywords[I + 1].Bytes.Begin = Keywords[I].Bytes.Begin;
      Keywords[I + 1].BlanksBefore = Keywords[I].BlanksBefore;
    } else {
      Edits.push_back(removeKeyword(M.Loc.File, Keywords[I]));
    }
  return Edits;
}

static bool canSayFinal(const Class &C) {
  return C.Editable && !C.Editable->Spelling.BeforeCxx11;
}

std::optional<Edit> addFinal(const Class &In, const Method &M) {
  if (!canSayFinal(In) || !M.Spelling || M.Spelling->NameFromMacro ||
      M.Overrides.empty() || M.Final || M.Destructor)
    return std::nullopt;
  if (M.Spelling->Override)
    return Edit{M.Loc.File, M.Spelling->Override->Bytes, "final"};
  if (M.SaysOverride || !M.Spelling->DeclaratorEnd)
    return std::nullopt;
  return insertAt(M.Loc.File, *M.Spelling->DeclaratorEnd, " final");
}

std::optional<Edit> addFinal(const Class &C) {
  if (!canSayFinal(C) || C.Final || !C.Editable->Spelling.NameEnd)
    return std::nullopt;
  return insertAt(C.Loc.File, *C.Editable->Spelling.NameEnd, " final");
}

Edit addVirtual(const Location &Start) {
  return insertAt(Start.File, Start.Offset, "virtual ");
}

/// What must follow a new declaration for the old one to keep its layout.
static std::string separatorBefore(const MemberStart &Start) {
  if (Start.After == MemberStart::LineBreak::None)
    return " ";
  return (Start.After == MemberStart::LineBreak::CrLf ? "\r\n" : "\n") +
         Start.Indentation;
}

std::optional<Edit> addUsing(const SharedName &Names,
                             llvm::ArrayRef<const Inherited *> Bases) {
  if (!Names.Start || Names.Own.empty() || Bases.empty())
    return std::nullopt;
  std::string Text;
  for (const Inherited *Base : Bases) {
    if (Base->Qualifier.empty())
      return std::nullopt;
    Text += "using " + Base->Qualifier + "::" + Names.Name + ";" +
            separatorBefore(*Names.Start);
  }
  return insertAt(Names.Own.front().Decl.Loc.File, Names.Start->Offset,
                  std::move(Text));
}

} // namespace vtidy
