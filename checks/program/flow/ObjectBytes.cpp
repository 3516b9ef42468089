#include "program/flow/ObjectBytes.h"

namespace vtidy {

using namespace ir;

/// `this + 1`: the storage behind an object that is no element of an array.
static bool liesBehindObject(const Function &In, Value V) {
  Code Body = In.Body;
  const auto *Next = definitionOf<Element>(Body, V);
  if (!Next || !constantOf(Body, Next->Index))
    return false;
  Value Start = stripCasts(Body, Next->Array);
  const auto *Made = definitionOf<New>(Body, Start);
  const auto *Given = definitionOf<Parameter>(Body, Start);
  return (Made && Made->In == New::Storage::Heap) ||
         definitionOf<Construct>(Body, Start) ||
         (Given && Given->Position == 0 && In.Class != Id::None);
}

/// None unless the value is a variable, a member or a new object.
static Id exactClassOf(Code Body, Value V) {
  if (const auto *Made = definitionOf<New>(Body, V))
    return Made->Class;
  const auto *Nested = definitionOf<MemberObject>(Body, V);
  return Nested ? Nested->Class : Id::None;
}

std::optional<ObjectBytes> findObjectBytes(const ObjectTypes &Types,
                                           const Function &In, Value V) {
  Code Body = In.Body;
  const Cast &Conversion = *definitionOf<Cast>(Body, V);
  if (const ObjectType *Type = Types.find(Conversion.From);
      Type && Type->holdsVtablePointer())
    return liesBehindObject(In, Conversion.Operand)
               ? std::nullopt
               : std::optional(ObjectBytes{V, Type});
  // The offsets inside a plain member are not known, and are taken to be 0.
  uint64_t Inside = 0;
  for (Value Part = Conversion.Operand;;) {
    Id Member = Id::None;
    if (const auto *Moved = definitionOf<Offset>(Body, Part)) {
      std::optional<int64_t> Bytes = constantOf(Body, Moved->Bytes);
      if (!Bytes)
        return std::nullopt;
      Inside += *Bytes;
      Part = Moved->Start;
    } else if (const auto *Plain = definitionOf<Field>(Body, Part)) {
      std::tie(Part, Member) = Plain->fields();
    } else if (const auto *Nested = definitionOf<MemberObject>(Body, Part)) {
      std::tie(Part, Member, std::ignore) = Nested->fields();
    } else {
      return std::nullopt;
    }
    ObjectTypes::MemberRef Found = Types.findMember(Member);
    if (!Found.In)
      continue;
    // Of a union, the plain member that is named is the one that is alive.
    if (Found.In->Union)
      return std::nullopt;
    return ObjectBytes{V, Found.In, int64_t(Found.Is->Offset + Inside), true,
                       exactClassOf(Body, Part) != Found.In->Self};
  }
}

} // namespace vtidy
