#include "edit/CallEdits.h"

namespace vtidy {

Edit addQualifier(const UnqualifiedCall &Call) {
  return {
      Call.Loc.File, {Call.Loc.Offset, Call.Loc.Offset}, Call.ClassName + "::"};
}

std::optional<Edit> dropQualifier(const QualifiedCall &Call) {
  if (!Call.Qualifier)
    return std::nullopt;
  return Edit{Call.Loc.File, *Call.Qualifier,
              Call.MakesDependent ? "this->" : ""};
}

std::vector<Edit> rewriteAsAssignment(const WholeObjectCopy &Copy) {
  using enum WholeObjectCopy::Operand::Form;
  auto Before = [](const WholeObjectCopy::Operand &Side) -> std::string {
    if (Side.Is == Address)
      return "";
    return Side.Is == Compound ? "*(" : "*";
  };
  auto After = [](const WholeObjectCopy::Operand &Side) -> std::string {
    return Side.Is == Compound ? ")" : "";
  };
  Id File = Copy.Loc.File;
  return {{File, {Copy.Call.Begin, Copy.To.Text.Begin}, Before(Copy.To)},
          {File,
           {Copy.To.Text.End, Copy.From.Text.Begin},
           After(Copy.To) + " = " + Before(Copy.From)},
          {File, {Copy.From.Text.End, Copy.Call.End}, After(Copy.From)}};
}

Edit dropOperand(const NamedRethrow &Throw) {
  return {Throw.Loc.File, Throw.Operand, ""};
}

Edit catchByReference(const HandlerByValue &Handler) {
  return {Handler.Loc.File, {Handler.Name, Handler.Name}, "&"};
}

} // namespace vtidy
