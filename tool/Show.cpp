// vtidy show

#include "facts/Records.h"
#include "rules/Context.h"
#include "session/Session.h"
#include "llvm/ADT/StringExtras.h"

namespace vtidy {

using llvm::formatv;
using llvm::outs;
using llvm::StringRef;

static llvm::Expected<std::vector<const Class *>>
findClasses(const Hierarchy &H, StringRef Wanted) {
  Wanted.consume_front("::");
  std::vector<const Class *> Exact, Partial;
  std::vector<StringRef> Names;
  llvm::DenseSet<Id> Seen;
  for (const SourceClass &Owner : H.sourceClasses())
    for (const Class *Record : Owner.Records) {
      StringRef Name = Record->Name;
      if (!Seen.insert(Record->Self).second)
        continue;
      Names.push_back(Name);
      if (Name == Wanted)
        Exact.push_back(Record);
      else if (Name.ends_with(("::" + Wanted).str()))
        Partial.push_back(Record);
    }
  if (Exact.empty() && Partial.empty())
    return llvm::createStringError("no class with a vtable is named '" +
                                   Wanted + "'" + suggest(Wanted, Names));
  return Exact.empty() ? Partial : Exact;
}

static bool derivesVirtually(const SourceClass &Child,
                             const SourceClass &Parent) {
  return llvm::any_of(Child.written().Bases, [&](const Base &Each) {
    return Each.Virtual && Each.Pattern == Parent.Self;
  });
}

static void printRelatives(const SourceClass &Owner, bool Upwards,
                           unsigned Depth,
                           llvm::DenseSet<const SourceClass *> &Seen) {
  for (const SourceClass *Next : Upwards ? Owner.Bases : Owner.Subclasses) {
    bool Virtual = Upwards ? derivesVirtually(Owner, *Next)
                           : derivesVirtually(*Next, Owner);
    outs().indent(2 * Depth)
        << Next->written().Name << (Virtual ? " (virtual)\n" : "\n");
    if (Seen.insert(Next).second)
      printRelatives(*Next, Upwards, Depth + 1, Seen);
  }
}

static void printOpenness(Program &P, const SourceClass &Owner) {
  Openness &Open = P.openness();
  if (OpenReason Why = Open.ofClass(Owner))
    outs() << "open: " << Why.explain() << "\n";
  else if (Owner.written().Final)
    outs() << "closed: it is final\n";
  else if (Open.isConfined(Owner))
    outs() << "closed: it is defined in a source file or function\n";
  else
    outs() << "closed: it is in a project header, and "
           << (P.scope().ClosedWorld ? "the world is closed\n"
                                     : "not public\n");
  if (!Open.ofClass(Owner))
    if (OpenReason Why = Open.aboutSubclasses(Owner))
      outs() << "may have more subclasses: " << Why.explain() << "\n";

  outs() << "\nVirtual methods:\n";
  for (const Method &M : Owner.written().Methods) {
    std::set<StringRef> Overriders;
    for (const MethodRef &Each : P.hierarchy().overridersOf(M.Pattern))
      Overriders.insert(
          P.hierarchy().sourceClassOf(Each.In->Self)->written().Name);
    OpenReason Why = Open.aboutOverrides({&Owner.written(), &M});
    outs() << formatv("  {0,-24} ", M.Name);
    if (!Overriders.empty())
      outs() << "overridden in " << llvm::join(Overriders, ", ") << "\n";
    else
      outs() << (Why ? "no override seen, but " + Why.explain()
                     : "never overridden")
             << "\n";
  }
}

/// Bytes, or `byte:bit` for a bit-field.
static std::string amount(uint64_t Bits) {
  return Bits % 8 == 0 ? std::to_string(Bits / 8)
                       : formatv("{0}:{1}", Bits / 8, Bits % 8).str();
}

static void printRegions(const Layout &Object) {
  constexpr const char *Row = "{0,8}{1,8}  {2}{3}\n";
  outs() << formatv("\nObject layout: size {0}, alignment {1}\n", Object.Size,
                    Object.Alignment)
         << formatv(Row, "offset", "size", "", "");
  // A virtual base can share the vtable pointer of a class that comes first.
  std::set<std::pair<uint64_t, uint64_t>> Used{{Object.Size * 8, 0}};
  for (const Region &Each : Object.Regions)
    if (Each.Size > 0)
      Used.emplace(Each.Offset, Each.Size);
  for (const Region &Each : Object.Regions) {
    std::string Indent(2 * size_t(Each.Depth), ' '), Label = Each.Name;
    if (Each.What == Region::Kind::VtablePointer)
      Label = "vtable pointer of " + Label;
    else if (Each.What != Region::Kind::Field)
      Label =
          (Each.What == Region::Kind::Base ? "base " : "virtual base ") + Label;
    outs() << formatv(Row, amount(Each.Offset),
                      Each.Size ? amount(Each.Size) : "", Indent, Label);
    uint64_t End = Each.Offset + Each.Size;
    auto Next = Used.upper_bound({Each.Offset, Each.Size});
    if (Each.Size > 0 && Next != Used.end() && Next->first > End)
      outs() << formatv(Row, amount(End), amount(Next->first - End), Indent,
                        "(padding)");
  }
}

static void printSlots(const Layout &Object) {
  for (const Slot &Each : Object.Slots) {
    if (Each.Index == 0)
      outs() << "\nVtable of the pointer at offset " << Each.Table << ":\n";
    outs() << formatv("{0,8}  {1,-36}  introduced by {2}", Each.Index,
                      Each.Signature + (Each.Pure ? " = 0" : ""),
                      Each.IntroducedBy);
    if (Each.OverriddenBy != Each.IntroducedBy)
      outs() << ", overridden by " << Each.OverriddenBy;
    outs() << "\n";
  }
}

/// For each fix that a check has for the class, what each condition rests on.
static void printEvidence(const Sources &Texts, const SourceClass &Owner,
                          llvm::ArrayRef<Finding> Findings) {
  const Class &Written = Owner.written();
  for (const Finding &F : Findings) {
    if (F.Loc != Written.Loc &&
        llvm::none_of(Written.Methods,
                      [&](const Method &M) { return M.Loc == F.Loc; }))
      continue;
    const Fix &Repair = F.Repair;
    outs() << formatv("\nFix of {0} for {1}: ", F.Check, F.Subject);
    if (!Repair.exists()) {
      outs() << "none, as " << Repair.Caveat << "\n";
      continue;
    }
    outs() << (Repair.isSafe() ? "safe\n" : "unsafe\n");
    for (size_t Number = 0; Number < size_t(Condition::Last); ++Number) {
      outs() << formatv("  {0}. {1,-33} ", Number + 1,
                        describe(Condition(Number)));
      auto Found = llvm::find_if(Repair.Obstacles, [&](const Obstacle &Each) {
        return Each.Against == Condition(Number);
      });
      if (Found == Repair.Obstacles.end()) {
        outs() << "shown\n";
        continue;
      }
      Obstacle Shown = *Found;
      Shown.Path = Shown.Path.empty() ? "" : Texts.shown(Shown.Path);
      outs() << "not shown: " << Shown.explain() << "\n";
    }
  }
}

static void printClass(Program &P, const Sources &Texts, const Class &Record,
                       llvm::ArrayRef<Finding> Findings) {
  const SourceClass &Owner = *P.hierarchy().sourceClassOf(Record.Self);
  outs() << formatv("{0}  {1}:{2}\n", Record.Name,
                    Texts.shown(P.files().path(Record.Loc.File)),
                    Record.Loc.Line);
  printOpenness(P, Owner);
  printEvidence(Texts, Owner, Findings);
  for (bool Upwards : {true, false}) {
    outs() << (Upwards ? "\nBases:" : "\nSubclasses:")
           << ((Upwards ? Owner.Bases : Owner.Subclasses).empty()
                   ? " none with a vtable\n"
                   : "\n");
    llvm::DenseSet<const SourceClass *> Seen;
    printRelatives(Owner, Upwards, 1, Seen);
  }
  if (Record.isDependent())
    outs() << "\nOnly an instantiation has a layout:\n";
  std::set<StringRef> Instances;
  for (const Class *Each : Owner.Records)
    if (Record.isDependent() && !Each->isDependent() &&
        Instances.insert(Each->Name).second)
      outs() << "  " << Each->Name << "\n";
  for (const Layout *Object : P.layoutsOf(Record.Self)) {
    printRegions(*Object);
    printSlots(*Object);
  }
}

static void printGraph(const Hierarchy &H,
                       llvm::ArrayRef<const Class *> Records) {
  ClassSet Shown, Chosen;
  for (const Class *Record : Records) {
    const SourceClass &Owner = *H.sourceClassOf(Record->Self);
    Chosen.insert(&Owner);
    Shown.set_union(ancestorsOf(Owner));
    Shown.set_union(descendantsOf(Owner));
  }
  // Two classes can have one name, in unnamed namespaces.
  llvm::DenseMap<const SourceClass *, std::string> Nodes;
  llvm::StringMap<unsigned> Uses;
  outs() << "digraph hierarchy {\n  rankdir=BT;\n  node [shape=box];\n"
            "  edge [arrowhead=empty];\n";
  for (const SourceClass *Each : Shown) {
    std::string Name = asUnicode(Each->written().Name);
    unsigned Number = ++Uses[Name];
    Nodes[Each] = formatv(
        "{0}",
        llvm::json::Value(Number > 1 ? formatv("{0} ({1})", Name, Number).str()
                                     : Name));
    outs() << "  " << Nodes[Each]
           << (Chosen.contains(Each) ? " [style=bold];\n" : ";\n");
  }
  for (const SourceClass *Child : Shown)
    for (const SourceClass *Parent : Child->Bases)
      if (Shown.contains(Parent))
        outs() << "  " << Nodes[Child] << " -> " << Nodes[Parent]
               << (derivesVirtually(*Child, *Parent) ? " [style=dashed];\n"
                                                     : ";\n");
  outs() << "}\n";
}

llvm::Expected<Status> runShow(const Options &Given) {
  if (Given.Operands.empty() ||
      (Given.Operands.size() > 1 && !Given.Project.Flags))
    return llvm::createStringError("name one class: vtidy show CLASS");
  auto W = openWorkspace(Given, llvm::ArrayRef(Given.Operands).drop_front(),
                         Detail::Linking);
  auto Scanned = W ? scanProject(*W) : W.takeError();
  auto P =
      Scanned ? mergeFacts(*W, *Scanned, Scanned->State) : Scanned.takeError();
  auto Records = P ? findClasses((*P)->hierarchy(), Given.Operands.front())
                   : P.takeError();
  if (!Records)
    return Records.takeError();
  Settings Everything;
  Everything.Checks.insert("vtidy-could-be-final");
  Everything.Checks.insert("vtidy-never-overridden");
  llvm::cantFail(Everything.set("vtidy-could-be-final.EveryLeaf", "true"));
  llvm::Expected<RuleResults> Results = runRules(**P, [&](StringRef Path) {
    return llvm::any_of(*Records,
                        [&](const Class *Record) {
                          return Record->Loc.File == idOf(Path);
                        })
               ? &Everything
               : nullptr;
  });
  if (!Results)
    return Results.takeError();
  Sources Texts(W->Tree.Root);
  if (Given.Output == Format::Dot)
    printGraph((*P)->hierarchy(), *Records);
  else
    llvm::interleave(
        *Records,
        [&](const Class *Record) {
          printClass(**P, Texts, *Record, Results->Findings);
        },
        [] { outs() << "\n\n"; });
  return Scanned->Covered.conclude(Status::Clean);
}

} // namespace vtidy
