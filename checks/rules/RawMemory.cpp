// vtidy-raw-memory; see docs/checks/raw-memory.md.

#include "rules/ByteFunctions.h"
#include "rules/Context.h"

namespace vtidy {

using Kind = ByteAccess::Kind;

static void addTrail(llvm::ArrayRef<Mention> Trail, Finding &F) {
  for (const Mention &Each : Trail)
    F.Notes.push_back({Each.Loc, Each.Text});
}

/// A range from a plain member is innocent unless its size proves otherwise.
static bool reachesPointer(const ByteAccess &Access, const Exposure &Object) {
  return Access.Size ? *Access.Size > Object.Distance : !Object.Interior;
}

static Finding describe(const Arrival &Call, Kind What,
                        const Exposure &Object) {
  const char *Format = "'{0}' overwrites the vtable pointer of '{1}', which is "
                       "undefined behaviour";
  if (What == Kind::Reads)
    Format = "'{0}' reads the vtable pointer of '{1}' as if it were data";
  else if (What == Kind::Moves)
    Format = "'{0}' moves '{1}' and its vtable pointer bytewise, with no "
             "constructor";
  llvm::StringRef Name = plainName(Call.At->Name);
  Finding F{.Level = What == Kind::Writes ? Severity::Error : Severity::Warning,
            .Message = llvm::formatv(Format, Name, Object.Type)};
  if (Call.Previous)
    F.Message = "through '" + Call.chain()[1]->In->Name + "', " + F.Message;
  else if (Call.At->Rewrite)
    F.Repair = {{*Call.At->Rewrite}, "assignment may do more than copy bytes"};
  addChain(Call, Name, F);
  addTrail(Object.Trail, F);
  return F;
}

/// The project's own calls that instantiate a library's template.
static std::vector<Location> findInstantiations(Program &P, Id Template) {
  std::vector<Location> Places;
  llvm::SmallSetVector<Id, 4> Callees;
  Callees.insert(Template);
  for (size_t I = 0; I < Callees.size(); ++I)
    for (const Use *Call : P.usage().of(Callees[I], Use::Kind::Instantiates))
      if (P.files().isProject(Call->Loc.File))
        Places.push_back(Call->Loc);
      else
        Callees.insert(Call->Other);
  return Places;
}

static void checkExposure(Context &C, const Function &In, const Step &At,
                          const Exposure &Object, const Location &Shown) {
  const Settings *Here = C.at(Shown);
  if (!Here || (Object.VoidCast && Here->flag(option::IgnoreVoidCasts)))
    return;
  std::vector<std::string> Extra = Here->list(option::ExtraFunctions);
  std::optional<Finding> Worst;
  C.P.flow().follow(
      C.P.flow().callExposing(In, At, Object), Effect::PassesBytes, Id::None,
      [&](const Arrival &Call) {
        std::optional<ByteAccess> Access = accessOf(Call, Extra);
        if (!Access)
          return Next::Enter;
        if (Access->What == Kind::None || !reachesPointer(*Access, Object))
          return Next::Skip;
        if (!Worst || Access->What == Kind::Writes)
          Worst = describe(Call, Access->What, Object);
        return Access->What == Kind::Writes ? Next::Stop : Next::Skip;
      });
  if (!Worst)
    return;
  Worst->Loc = Shown;
  Worst->Subject = In.Name;
  if (Shown != At.Loc) {
    Worst->Notes.insert(Worst->Notes.begin(),
                        {At.Loc, "'" + In.Name + "' takes it as bytes here"});
    ++Worst->ChainLength;
  }
  C.report(std::move(*Worst));
}

static void checkAllocation(Context &C, const Allocation &Block) {
  llvm::StringRef Allocator = plainName(Block.Allocator);
  if (!C.at(Block.Loc) || (Allocator != "malloc" && Allocator != "calloc"))
    return;
  // Storage that leaves the function may get its object anywhere else.
  if (!Block.Used) {
    bool SeesAll = C.P.scope().WholeProgram ||
                   (!Block.Trail.empty() &&
                    C.P.files().isSource(Block.Trail.back().Loc.File));
    if (!SeesAll || llvm::StringRef(Block.Within).ends_with("::allocate") ||
        C.P.usage().has(Block.Class, Use::Kind::PlacementNew))
      return;
  }
  Finding F{.Level = Severity::Error,
            .Loc = Block.Loc,
            .Subject = Block.Within,
            .Message = llvm::formatv("'{0}' runs no constructor, so the vtable "
                                     "pointer of '{1}' is never set",
                                     Allocator, Block.Type)};
  if (Block.Used)
    F.Notes.push_back({*Block.Used, "the storage is used as an object here"});
  addTrail(Block.Trail, F);
  C.report(std::move(F));
}

static void checkFunction(Context &C, const Function &In) {
  for (const Step &At : In.Steps)
    for (const Exposure &Object : At.Exposures)
      for (const Location &Shown : C.P.files().isProject(At.Loc.File)
                                       ? std::vector{At.Loc}
                                       : findInstantiations(C.P, In.Self))
        checkExposure(C, In, At, Object, Shown);
}

void checkRawMemory(Context &C) {
  for (const auto &[Self, Variants] : C.P.flow().summaries().bodies())
    for (const Function *In : Variants)
      if (In->Exposes)
        checkFunction(C, *In);
  for (const Facts *Set : C.P.factSets())
    for (const Allocation &Block : Set->Allocations)
      checkAllocation(C, Block);
}

} // namespace vtidy
