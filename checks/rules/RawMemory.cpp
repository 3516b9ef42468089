// vtidy-raw-memory; see docs/checks/raw-memory.md.

#include "facts/LibraryModels.h"
#include "program/flow/Lifetimes.h"
#include "program/flow/ObjectBytes.h"
#include "rules/Context.h"

namespace vtidy {

using llvm::StringRef;
using Access = ir::AccessBytes::Kind;

constexpr Option ExtraFunctions{"vtidy-raw-memory.ExtraFunctions", ""};
constexpr Option IgnoreVoidCasts{"vtidy-raw-memory.IgnoreVoidCasts", "false"};
constexpr Option RawMemoryOptions[] = {ExtraFunctions, IgnoreVoidCasts};

namespace {

class RawMemoryChecker {
public:
  explicit RawMemoryChecker(Context &C);

  void checkCastToBytes(const Function &In, ir::Value Cast);
  void checkCastFromBytes(const Function &In, const ir::Cast &Cast);

private:
  void checkCall(const ObjectCall &First, const ObjectBytes &Bytes,
                 const Location &Shown);
  Finding describe(CallChain Chain, Access How, const ObjectType &Type) const;
  CallSearch &searchFor(const std::vector<std::string> &Extra);

  Context &C;
  std::map<Location, const WholeObjectCopy *> Copies;
  /// One for each value of option ExtraFunctions.
  std::map<std::vector<std::string>, CallSearch> Searches;
};

} // namespace

RawMemoryChecker::RawMemoryChecker(Context &C) : C(C) {
  for (const Facts *Set : C.P.factSets())
    for (const WholeObjectCopy &Each : Set->WholeObjectCopies)
      Copies.try_emplace(Each.Loc, &Each);
}

/// Either name may have qualifiers that the other lacks.
static bool isSameName(StringRef A, StringRef B) {
  if (A.size() < B.size())
    std::swap(A, B);
  return !B.empty() && A.consume_back(B) && (A.empty() || A.ends_with("::"));
}

CallSearch &RawMemoryChecker::searchFor(const std::vector<std::string> &Extra) {
  auto IsExtra = [Extra, &Code = C.P.bodies()](const ObjectCall &Call) {
    return Call.Position == size_t(Call.Class != Id::None) &&
           llvm::any_of(Extra, [&](StringRef Each) {
             return isSameName(Each, Code.nameOf(Call.Callee));
           });
  };
  return Searches.try_emplace(Extra, C.P.objectFlow(), IsExtra).first->second;
}

/// How many bytes the call touches, where its arguments tell.
static std::optional<uint64_t> sizeOf(const ObjectCall &Call) {
  if (!Call.access() || Call.Entry->Arguments.empty())
    return std::nullopt;
  uint64_t Size = 1;
  for (const Known &Factor : Call.Entry->Arguments) {
    if (!Factor.Number)
      return std::nullopt;
    Size = llvm::SaturatingMultiply<uint64_t>(Size, *Factor.Number);
  }
  return Size;
}

/// Adds the members that lead to the pointer, and then its class.
static void explain(const VtablePointer &Pointer, const ObjectTypes &Types,
                    Finding &F) {
  for (const ObjectType::DataMember *Member : Pointer.Path)
    if (!Member->Name.empty())
      F.Notes.push_back(
          {Member->Loc, "member '" + Types.findMember(Member->Self).In->Name +
                            "::" + Member->Name + "' holds it"});
  F.Notes.push_back(
      {Pointer.Owner->Loc,
       "'" + Pointer.Owner->Name + "' has a vtable pointer for its virtual " +
           (Pointer.Owner->isPolymorphic() ? "methods" : "bases")});
}

Finding RawMemoryChecker::describe(CallChain Chain, Access How,
                                   const ObjectType &Type) const {
  const char *Format = "'{0}' overwrites the vtable pointer of '{1}', which is "
                       "undefined behaviour";
  if (How == Access::Reads)
    Format = "'{0}' reads the vtable pointer of '{1}' as if it were data";
  else if (How == Access::Moves)
    Format = "'{0}' moves '{1}' and its vtable pointer bytewise, with no "
             "constructor";
  const ObjectCall &Last = *Chain.back();
  StringRef Name = Last.access() ? Last.access()->Function
                                 : C.P.bodies().nameOf(Last.Callee);
  Finding F{.Level =
                How == Access::Writes ? Severity::Error : Severity::Warning,
            .Message = llvm::formatv(Format, Name, Type.Name)};
  if (Chain.size() > 1)
    F.Message = "through '" + Chain[1]->In->Name + "', " + F.Message;
  else if (auto Copy = Copies.find(Last.Loc); Copy != Copies.end())
    F.Repair = {rewriteAsAssignment(*Copy->second),
                "assignment may do more than copy bytes"};
  addChain(Chain, Name, F);
  return F;
}

/// Whether each vtable pointer of the class lies in a member of a union that
/// has others too.
static bool holdsOnlyInUnions(const ObjectTypes &Types, Id Class) {
  llvm::SmallSetVector<Id, 8> Parts;
  Parts.insert(Class);
  for (size_t I = 0; I < Parts.size(); ++I) {
    const ObjectType *Type = Types.find(Parts[I]);
    if (!Type || !Type->holdsVtablePointer() ||
        (Type->Union && Type->Members.size() > 1))
      continue;
    if (Type->Pointer != ObjectType::Vtable::InMember)
      return false;
    for (const ObjectType::BaseClass &Parent : Type->Bases)
      Parts.insert(Parent.Class);
    for (const ObjectType::DataMember &Member : Type->Members)
      Parts.insert(Member.Class);
  }
  return true;
}

/// Whether a test is likely to keep the vtable pointer from the access. One may
/// tell which member of a union is alive. And a table that takes any pointer as
/// a key may read it, with a size of its own, if its keys are strings.
static bool mayBeRuledOut(CallChain Chain, Access How, bool InUnion) {
  constexpr size_t ShortChain = 2;
  if (InUnion)
    return countTests(Chain) > 0;
  return How == Access::Reads && Chain.size() > ShortChain &&
         !sizeOf(*Chain.back()) && countTests(Chain.drop_front()) > 0;
}

void RawMemoryChecker::checkCall(const ObjectCall &First,
                                 const ObjectBytes &Bytes,
                                 const Location &Shown) {
  int64_t Start = Bytes.Offset + First.Offset.value_or(0);
  Id Class = Bytes.Type->Self;
  // A subclass may put fields of its own before the virtual bases.
  bool MayBeBase =
      Bytes.MayBeBase && !C.P.hierarchy().subclassesOf(Class).empty();
  std::optional<VtablePointer> Pointer =
      C.P.types().findVtablePointer(Class, Start, MayBeBase);
  if (!First.Offset || Start < 0 || !Pointer)
    return;
  std::optional<Finding> Worst;
  searchFor(C.at(Shown)->list(ExtraFunctions))
      .follow(First, Id::None, [&](CallChain Chain) {
        const ObjectCall &Last = *Chain.back();
        // A range from a plain member is innocent unless its size proves
        // otherwise.
        std::optional<uint64_t> Size = sizeOf(Last);
        // A wrapper may step back to a header, or end the object's life first.
        if (Chain.size() > 1 &&
            (Start + Last.Offset.value_or(0) < 0 ||
             (Last.access() &&
              Lifetimes(C.P.bodies(), *Last.In)
                  .mayBeEmpty(Last.access()->Bytes, Last.Index))))
          return Next::Skip;
        if (Size ? *Size <=
                       uint64_t(std::max<int64_t>(Pointer->Offset - Start, 0))
                 : Bytes.FromMember || Start != 0)
          return Next::Skip;
        Access How = Last.access() ? Last.access()->How : Access::Writes;
        Finding F = describe(Chain, How, *Bytes.Type);
        if (mayBeRuledOut(Chain, How, holdsOnlyInUnions(C.P.types(), Class))) {
          F.Level = Severity::Remark;
          F.Message += ", unless a test rules that out";
        }
        if (!Worst || F.Level > Worst->Level)
          Worst = std::move(F);
        return Worst->Level == Severity::Error ? Next::Stop : Next::Skip;
      });
  if (!Worst ||
      Lifetimes(C.P.bodies(), *First.In).mayBeEmpty(Bytes.Cast, First.Index))
    return;
  explain(*Pointer, C.P.types(), *Worst);
  Worst->Loc = Shown;
  Worst->Subject = First.In->Name;
  if (Shown != First.Loc) {
    Worst->Notes.insert(
        Worst->Notes.begin(),
        {First.Loc, "'" + First.In->Name + "' takes it as bytes here"});
    ++Worst->ChainLength;
  }
  C.report(std::move(*Worst));
}

/// Whether only branches that are never taken lead to the instantiation.
static bool isOnlyInDeadBranches(const Bodies &Code,
                                 const Function &Instantiation) {
  llvm::SmallSetVector<const Function *, 4> Callees;
  Callees.insert(&Instantiation);
  for (size_t I = 0; I < Callees.size(); ++I) {
    if (!Callees[I]->Instantiation || Code.callsOf(Callees[I]->Self).empty())
      return false;
    for (auto [Caller, Call] : Code.callsOf(Callees[I]->Self))
      if (Call)
        Callees.insert(Caller);
  }
  return true;
}

void RawMemoryChecker::checkCastToBytes(const Function &In, ir::Value Cast) {
  std::optional<ObjectBytes> Bytes = findObjectBytes(C.P.types(), In, Cast);
  if (!Bytes || isOnlyInDeadBranches(C.P.bodies(), In))
    return;
  bool VoidCast =
      ir::definitionOf<ir::Cast>(In.Body, Cast)->How == ir::Cast::Kind::ToVoid;
  for (const ObjectCall &First : C.P.objectFlow().followBytes(In, Cast).Calls)
    for (const Location &Shown : findProjectPlaces(C.P, In, First.Loc))
      if (const Settings *Here = C.at(Shown);
          Here && !(VoidCast && Here->flag(IgnoreVoidCasts)))
        checkCall(First, *Bytes, Shown);
}

void RawMemoryChecker::checkCastFromBytes(const Function &In,
                                          const ir::Cast &Cast) {
  const ObjectTypes &Types = C.P.types();
  std::optional<VtablePointer> Pointer = Types.findVtablePointer(Cast.To);
  Lifetimes Life(C.P.bodies(), In);
  std::optional<Allocation> Block =
      Pointer ? Life.allocationOf(Cast.Operand) : std::nullopt;
  if (!Block || !Block->FromMalloc || !C.at(Block->Loc))
    return;

  const Location *Used = nullptr;
  bool Stored = false, HandedOn = false, Freed = false;
  auto IsBlock = [&](ir::Value V) { return Life.sourceOf(V) == Block->Block; };
  for (const ir::Instruction &I : In.Body) {
    if (const auto *Placed = std::get_if<ir::Construct>(&I);
        Placed && Types.findVtablePointer(Placed->Class) &&
        (IsBlock(Placed->Storage) || !Life.allocationOf(Placed->Storage)))
      return;
    if (const auto *Write = std::get_if<ir::Store>(&I);
        Write && ir::definitionOf<ir::Field>(In.Body, Write->Cell))
      Stored |= IsBlock(Write->What) ||
                ir::definitionOf<ir::Local>(In.Body, Write->What);
    if (const auto *Callback = std::get_if<ir::Invoke>(&I);
        Callback && llvm::any_of(Callback->Arguments, IsBlock))
      return;
    if (const auto *Use = std::get_if<ir::UseMember>(&I);
        Use && !Used && !HandedOn && IsBlock(Use->Object))
      Used = &Use->Loc;
    // Any function of the project may construct the object.
    if (const auto *Call = std::get_if<ir::Call>(&I))
      HandedOn |= Stored || llvm::any_of(Call->Arguments, IsBlock);
    if (const auto *End = std::get_if<ir::Destroy>(&I))
      Freed |= End->How == ir::Destroy::Kind::Free && IsBlock(End->Object);
  }
  // Storage that leaves the function may get its object anywhere else.
  bool SeesAll = C.P.scope().WholeProgram ||
                 C.P.files().isSource(Pointer->Owner->Loc.File);
  if (!Used &&
      (Freed || !SeesAll || C.P.usage().has(Cast.To, Use::Kind::PlacementNew) ||
       C.P.usage().has(Pointer->Owner->Self, Use::Kind::PlacementNew)))
    return;
  Finding F{.Level = Severity::Error,
            .Loc = Block->Loc,
            .Subject = In.Name,
            .Message =
                llvm::formatv("'{0}' runs no constructor, so the vtable "
                              "pointer of '{1}' is never set",
                              Block->Function, Types.find(Cast.To)->Name)};
  if (Used)
    F.Notes.push_back({*Used, "the storage is used as an object here"});
  explain(*Pointer, Types, F);
  C.report(std::move(F));
}

static void runRawMemory(Context &C) {
  RawMemoryChecker Checker(C);
  for (const Function *In : C.P.bodies().all()) {
    if ((!In->Instantiation && !C.reportsIn(*In)) || managesStorage(In->Name))
      continue;
    for (auto [Index, I] : llvm::enumerate(In->Body))
      if (const auto *Cast = std::get_if<ir::Cast>(&I);
          Cast && Cast->yieldsBytes())
        Checker.checkCastToBytes(*In, ir::valueAt(Index));
      else if (Cast && Cast->How == ir::Cast::Kind::FromBytes)
        Checker.checkCastFromBytes(*In, *Cast);
  }
}

const Rule check::RawMemory{
    .Name = "vtidy-raw-memory",
    .Summary = "bytewise access to an object with a vtable pointer",
    .Run = runRawMemory,
    .Worst = Severity::Error,
    .Options = RawMemoryOptions};

} // namespace vtidy
