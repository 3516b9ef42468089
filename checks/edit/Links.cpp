// The condition that every new reference links. A virtual call needs no symbol,
// but a direct one needs the method's, or all that its inline body names. And a
// vtable that moves to other units takes the needs of its entries there.

#include "edit/Conditions.h"
#include "facts/Paths.h"

namespace vtidy {
namespace {

/// Code that may make a call: a unit, or a source that the build does not have.
struct Caller {
  std::optional<uint32_t> Unit;
  Id Source = Id::None;
  Place At;
};

class LinkChecker {
public:
  LinkChecker(Program &P, const Effects &Does)
      : P(P), Does(Does), Built(P.binaries()),
        Words(P.openness().uncompiled().words()),
        ClassFile(Does.Owner->written().Loc.File) {}

  MaybeGap showCalls(const DirectCalls &Calls);
  MaybeGap showVtable(const Class &Record);

private:
  void addCaller(const Caller &Found);
  void addReaders(Id File, Place At);
  /// Which of the sources that include a file are callers.
  enum class Sources : uint8_t {
    All,
    Unbuilt,
    /// Those with uncompiled text that can have an object to make the call on.
    WithObject,
  };
  void addIncluders(Id File, Place At, Sources Which);
  MaybeGap showCallable(const MethodRef &M, llvm::StringRef Subject);
  MaybeGap showImplicitCalls(const MethodRef &M);
  bool hasUncompiledCall(const Definition &Body) const;
  std::string findGapElsewhere(uint32_t Unit, const MethodRef &M,
                               const Definition &Body);
  std::string findGap(const Caller &From,
                      llvm::ArrayRef<const Definition *> Bodies);
  bool unbuiltLinks(Id Source, Id Symbol);

  Program &P;
  const Effects &Does;
  Binaries &Built;
  WordTable &Words;
  Id ClassFile;
  ClassSet Subclasses = descendantsOf(*Does.Owner);
  std::vector<Caller> Callers;
  llvm::DenseSet<std::pair<Id, uint32_t>> Seen;
};

} // namespace

/// A template such as `check.cpp.in` is made into a source.
static bool mayBeUnit(llvm::StringRef Path) {
  return !isHeaderFile(Path) ||
         (Path.consume_back(".in") && isSourceFile(Path));
}

void LinkChecker::addCaller(const Caller &Found) {
  if (Seen.insert({Found.Source, Found.Unit.value_or(0)}).second)
    Callers.push_back(Found);
}

/// The units that read both the file and the class.
void LinkChecker::addReaders(Id File, Place At) {
  llvm::ArrayRef<uint32_t> OfClass = Built.readersOf(ClassFile);
  // A library's template is a file that no unit is said to read.
  for (uint32_t Unit :
       P.files().wasRead(File) ? Built.readersOf(File) : OfClass)
    if (llvm::binary_search(OfClass, Unit))
      addCaller({Unit, Id::None, At});
  // An editor may have a file open that is not in the index yet.
  if (P.files().wasRead(File) && Built.readersOf(File).empty() &&
      !P.openness().isConfined(*Does.Owner))
    addCaller({std::nullopt, File, At});
}

/// The sources that include both in some configuration.
void LinkChecker::addIncluders(Id File, Place At, Sources Which) {
  const Includes::FileSet &OfClass = Words.includes().includersOf(ClassFile);
  for (Id Source : Words.includes().includersOf(File)) {
    if (!OfClass.contains(Source) || !mayBeUnit(Words.of(Source).Path))
      continue;
    if (Which == Sources::WithObject &&
        llvm::none_of(Subclasses, [&](const SourceClass *Each) {
          return P.openness().uncompiled().mayHoldObject(Source, *Each);
        }))
      continue;
    if (!P.files().wasRead(Source))
      addCaller({std::nullopt, Source, At});
    else if (Which != Sources::Unbuilt)
      for (uint32_t Unit : Built.unitsOf(Source))
        addCaller({Unit, Id::None, At});
  }
}

/// A source that constructs a class must be linked with the vtable's library,
/// and one that includes a unit, as a unity file does, with what that needs.
bool LinkChecker::unbuiltLinks(Id Source, Id Symbol) {
  llvm::ArrayRef<Binaries::Definer> Providers = Built.definersOf(Symbol);
  auto Brings = [&](uint32_t Linked) {
    return llvm::any_of(Providers, [&](const Binaries::Definer &Each) {
      return !Each.Hidden && Built.dependsOn(Linked, Each.Unit);
    });
  };
  for (Id Class :
       P.openness().uncompiled().constructedIn(Source, P.hierarchy()))
    for (const Binaries::Definer &Vtable : Built.definersOf(Class))
      if (Brings(Vtable.Unit))
        return true;
  return llvm::any_of(Built.readersOf(ClassFile), [&](uint32_t Unit) {
    return Words.includes()
               .includersOf(idOf(Built.unit(Unit).File))
               .contains(Source) &&
           Brings(Unit);
  });
}

/// `Bodies` are the variants of one method's definition.
std::string LinkChecker::findGap(const Caller &From,
                                 llvm::ArrayRef<const Definition *> Bodies) {
  bool Any = false;
  for (const Definition *Body : Bodies) {
    Id File = Body->Loc.File;
    if (Body->Inline &&
        !(From.Unit ? llvm::binary_search(Built.readersOf(File), *From.Unit)
                    : Words.includes().includersOf(File).contains(From.Source)))
      continue;
    Any = true;
    for (Id Symbol : Body->Needs) {
      if (!From.Unit && !unbuiltLinks(From.Source, Symbol))
        return "a symbol that '" + Words.of(From.Source).Path +
               "', which is not in the build, may not link";
      if (std::string Lack = From.Unit ? Built.findGap(*From.Unit, Symbol) : "";
          !Lack.empty())
        return "a symbol that " + Lack;
    }
  }
  return Any ? "" : "a body that its caller cannot see";
}

/// Such as one in an `assert`, or under an `#if`.
bool LinkChecker::hasUncompiledCall(const Definition &Body) const {
  return llvm::any_of(Words.of(Body.Loc.File).Passages, [&](const Passage &In) {
    return !In.Compiled && Body.Body.contains(In.Bytes.Begin) &&
           llvm::any_of(In.Words, isCall);
  });
}

/// What a configuration that was not analysed may lack.
std::string LinkChecker::findGapElsewhere(uint32_t Unit, const MethodRef &M,
                                          const Definition &Body) {
  if (Body.Inline) {
    // What such a call needs is taken to lie where the vtable does.
    if (!hasUncompiledCall(Body) || Built.definersOf(M.In->Self).empty())
      return "";
    std::string Lack = Built.findGap(Unit, M.In->Self);
    return Lack.empty() ? "" : "a symbol that " + Lack;
  }
  if (llvm::binary_search(Built.readersOf(Body.Loc.File), Unit) ||
      Built.imports(Unit, M.Is->Self))
    return "";
  if (isConditional(P, Body.Loc) && !isConditional(P, M.Is->Loc) &&
      !Built.imports(Unit, M.In->Self))
    return "a definition that lies under an #if";
  if (Place Other = P.openness().uncompiled().findStandIn(Body.Loc.File, M))
    return ("a definition that '" + Other.Path + "' lacks").str();
  if ((Words.findDecoration(M.Is->Loc, HiddenVisibilityName) ||
       Words.findDecoration(M.In->Loc, HiddenVisibilityName)) &&
      llvm::none_of(Built.definersOf(M.Is->Self), [&](const auto &Each) {
        return Built.sharesTarget(Unit, Each.Unit);
      }))
    return "a symbol that a macro may hide";
  return "";
}

MaybeGap LinkChecker::showCallable(const MethodRef &M,
                                   llvm::StringRef Subject) {
  llvm::ArrayRef<const Definition *> Bodies =
      P.usage().definitionsOf(M.Is->Self);
  // A template's method is instantiated only once it is needed.
  if (Bodies.empty() && M.Is->Self != M.Is->Pattern)
    Bodies = P.usage().definitionsOf(M.Is->Pattern);
  if (Callers.empty() || (Bodies.empty() && M.Is->NeedsNoDefinition))
    return std::nullopt;
  if (Bodies.empty())
    return gap(Callers.front().At,
               "{0} would need a symbol that no unit defines", Subject);
  for (const Caller &Each : Callers)
    if (std::string Lack = findGap(Each, Bodies); !Lack.empty())
      return gap(Each.At, "{0} would need {1}", Subject, Lack);
  for (const Caller &Each : Callers)
    for (const Definition *Body : Bodies)
      if (std::string Lack =
              Each.Unit ? findGapElsewhere(*Each.Unit, M, *Body) : "";
          !Lack.empty())
        return gap(Each.At, "in another configuration {0} would need {1}",
                   Subject, Lack);
  return std::nullopt;
}

bool isCalledImplicitly(const Method &M) {
  static constexpr llvm::StringRef Names[] = {
      "operator",  "begin",       "end",          "lock",
      "unlock",    "try_lock",    "lock_shared",  "unlock_shared",
      "push_back", "await_ready", "await_resume", "await_suspend"};
  return M.Destructor || llvm::is_contained(Names, identifierOf(M));
}

/// A source that does not name the class can still be handed an object, by a
/// library that it links.
MaybeGap LinkChecker::showImplicitCalls(const MethodRef &M) {
  if (llvm::none_of(Built.definersOf(M.Is->Self),
                    std::mem_fn(&Binaries::Definer::Hidden)))
    return std::nullopt;
  for (Id Source : Words.includes().includersOf(ClassFile))
    if (!P.files().wasRead(Source) && mayBeUnit(Words.of(Source).Path) &&
        P.openness().uncompiled().mayHoldObject(Source, *Does.Owner))
      return gap({Words.of(Source).Path},
                 "a source that is not in the build may call '{0}', which is "
                 "hidden",
                 M.name());
  return std::nullopt;
}

MaybeGap LinkChecker::showCalls(const DirectCalls &Calls) {
  const MethodRef &M = Calls.Runs;
  for (const Use *Call : P.usage().of(M.Is->Self, Use::Kind::CallWithoutBody))
    if (llvm::is_contained(Calls.Sites, Call->Loc))
      return gap(placeOf(P, Call->Loc),
                 "a caller of '{0}' cannot see the template's body", M.name());
  if (!Calls.Sites.empty() && !M.Is->NeedsNoDefinition &&
      P.usage().definitionsOf(P.hierarchy(), *M.Is).empty())
    return gap(placeOf(P, Calls.Sites.front()),
               "'{0}' has no definition in the project", M.name());

  Callers.clear();
  Seen.clear();
  for (const Location &Site : Calls.Sites) {
    addReaders(Site.File, placeOf(P, Site));
    addIncluders(Site.File, placeOf(P, Site), Sources::Unbuilt);
  }
  if (!Does.OneCallOnly) {
    for (const Hit &Call : findUnresolvedCalls(P, *Does.Owner, *M.Is))
      // In a member of the class, a call needs no object.
      addIncluders(Call.file(), Call.place(),
                   Call.At->How != Form::MemberCall &&
                           P.files().wasRead(Call.file()) && !Call.In->Compiled
                       ? Sources::All
                       : Sources::WithObject);
    if (isCalledImplicitly(*M.Is)) {
      if (MaybeGap Found = showImplicitCalls(M))
        return Found;
      addReaders(ClassFile, placeOf(P, M.Is->Loc));
      for (const Hit &Named :
           P.openness().uncompiled().mentionsOf(*Does.Owner).Harmless)
        addIncluders(Named.file(), Named.place(), Sources::Unbuilt);
    }
  }
  return showCallable(M, "'" + M.name() + "'");
}

bool movesVtable(Program &P, const Effects &Does, const Class &Record) {
  const auto Key = llvm::find_if(Record.Methods, std::mem_fn(&Method::Key));
  if (Key == Record.Methods.end() ||
      llvm::none_of(Does.Dropped, [&](const MethodRef &M) {
        return M.Is->Self == Key->Self;
      }))
    return false;
  // It stays if each method that can be the next key is defined beside this
  // one.
  auto FilesOf = [&](const Method &M) {
    llvm::SmallSetVector<Id, 2> Files;
    for (const Definition *Body : P.usage().definitionsOf(M.Self))
      Files.insert(Body->Loc.File);
    return Files;
  };
  for (const Method &M : llvm::make_range(Key + 1, Record.Methods.end())) {
    auto Bodies = P.usage().definitionsOf(M.Self);
    if (M.Pure || (!Bodies.empty() && !Bodies.front()->OutOfLine))
      continue;
    if (FilesOf(M) != FilesOf(*Key) || Bodies.empty() || Bodies.front()->Inline)
      return true;
    if (!Does.MayBeDropped.contains(M.Pattern) &&
        !isConditional(P, M.Loc, Record.Loc.Offset))
      return false;
  }
  return true;
}

MaybeGap LinkChecker::showVtable(const Class &Record) {
  Place At =
      placeOf(P, llvm::find_if(Record.Methods, std::mem_fn(&Method::Key))->Loc);
  Callers.clear();
  Seen.clear();
  std::map<uint32_t, bool> Rtti;
  for (uint32_t Unit : Built.readersOf(ClassFile)) {
    const BuildUnit &Reader = Built.unit(Unit);
    if (Rtti.try_emplace(Reader.Database, Reader.Rtti).first->second !=
        Reader.Rtti)
      return gap(At,
                 "the vtable of '{0}' would move, and some of its users are "
                 "built without RTTI",
                 Record.Name);
    if (Built.imports(Unit, Record.Self))
      addCaller({Unit, Id::None, At});
  }
  for (Use::Kind How : {Use::Kind::DynamicCastTo, Use::Kind::TypeNamed})
    for (const Use *Test : P.usage().of(Record.Self, How))
      addReaders(Test->Loc.File, At);
  for (const Hit &Named :
       P.openness().uncompiled().mentionsOf(*Does.Owner).Harmless)
    if (Named.At->How != Form::Plain)
      addIncluders(Named.file(), At, Sources::All);
  for (const MethodRef &Entry : P.hierarchy().vtableOf(Record.Self))
    if (P.files().isProject(Entry.Is->Loc.File) &&
        !(Does.Removes &&
          Entry.Is->Pattern == Does.Dropped.front().Is->Pattern))
      if (MaybeGap Found = showCallable(Entry, "the vtable of '" + Record.Name +
                                                   "' would move, and"))
        return Found;
  return std::nullopt;
}

/// The linker may take an archive's member only for a vtable's sake.
static MaybeGap showSameMembers(Program &P, const Effects &Does) {
  if (P.openness().isConfined(*Does.Owner))
    return std::nullopt;
  Binaries &Built = P.binaries();
  for (const MethodRef &M : Does.Dropped) {
    bool Moves = movesVtable(P, Does, *M.In);
    auto MayBeLost = [&](const Binaries::Definer &Provider) {
      return Built.initializesOnDemand(Provider.Unit) &&
             (Moves || llvm::none_of(Built.definersOf(M.In->Self),
                                     [&](const Binaries::Definer &Vtable) {
                                       return Vtable.Unit == Provider.Unit;
                                     }));
    };
    // A vtable that moves takes the needs of all its entries along.
    std::vector<MethodRef> Entries{M};
    if (Moves)
      llvm::append_range(Entries, P.hierarchy().vtableOf(M.In->Self));
    for (const MethodRef &Entry : Entries)
      for (const Definition *Body :
           P.usage().definitionsOf(P.hierarchy(), *Entry.Is))
        for (Id Symbol : Body->Needs)
          for (const Binaries::Definer &Provider : Built.definersOf(Symbol))
            if (MayBeLost(Provider))
              return gap(placeOf(P, M.Is->Loc),
                         "'{0}' has a static initializer, and may be linked "
                         "only for the vtable's sake",
                         Built.unit(Provider.Unit).File);
  }
  return std::nullopt;
}

MaybeGap showLinks(Program &P, const Effects &Does) {
  for (const MethodRef &M : Does.Edited)
    if (!M.Is->NeedsNoDefinition && !Does.Removes &&
        P.usage().definitionsOf(P.hierarchy(), *M.Is).empty())
      return gap(placeOf(P, M.Is->Loc),
                 "'{0}' has no definition in the project", M.name());
  LinkChecker Check(P, Does);
  for (const DirectCalls &Calls : Does.Direct)
    if (MaybeGap Found = Check.showCalls(Calls))
      return Found;
  if (Does.Dropped.empty())
    return std::nullopt;
  for (const Class *Record : Does.Owner->Records)
    if (!Does.DropsVtable && movesVtable(P, Does, *Record))
      if (MaybeGap Found = Check.showVtable(*Record))
        return Found;
  return showSameMembers(P, Does);
}

} // namespace vtidy
