// vtidy linked

#include "facts/Records.h"
#include "rules/Context.h"
#include "session/Link.h"
#include "session/Session.h"

namespace vtidy {

using llvm::formatv;
using llvm::outs;
using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

namespace {

struct Listing {
  Program &P;
  const Sources &Texts;
  std::optional<SymbolSizes> Sizes;

  std::string fileOf(const Symbol &S) const {
    return Texts.shown(P.files().path(S.Loc.File));
  }
  uint64_t bytesOf(const KeptMethod &Kept) const;
  std::vector<KeptMethod> rank(std::vector<KeptMethod> Methods) const;
  Object describe(const Symbol &S) const;
  Array describe(llvm::ArrayRef<KeptMethod> Methods) const;
  void print(llvm::ArrayRef<KeptMethod> Methods, StringRef Heading) const;

  void printText() const;
  void printJson() const;
  llvm::Expected<Status> printWhy(StringRef Wanted, bool AsJson) const;
};

} // namespace

uint64_t Listing::bytesOf(const KeptMethod &Kept) const {
  if (!Sizes)
    return 0;
  uint64_t Bytes = Sizes->of(*Kept.Method);
  for (const Symbol *Each : Kept.Dragged)
    Bytes += Sizes->of(*Each);
  return Bytes;
}

/// By bytes where they are known, and else as given.
std::vector<KeptMethod> Listing::rank(std::vector<KeptMethod> Methods) const {
  std::multimap<uint64_t, KeptMethod, std::greater<>> BySize;
  for (const KeptMethod &Each : std::exchange(Methods, {}))
    BySize.emplace(bytesOf(Each), Each);
  llvm::append_range(Methods, llvm::make_second_range(BySize));
  return Methods;
}

void Listing::print(llvm::ArrayRef<KeptMethod> Methods,
                    StringRef Heading) const {
  outs() << "\n" << Heading << (Methods.empty() ? ": none\n" : ":\n");
  for (const KeptMethod &Each : Methods) {
    outs() << formatv("  {0}  {1}:{2}  ({3}{4})\n", Each.Method->Name,
                      fileOf(*Each.Method), Each.Method->Loc.Line,
                      count(Each.Dragged.size() + 1, "function"),
                      Sizes ? ", " + count(bytesOf(Each), "byte") : "");
    for (const Symbol *Dragged : Each.Dragged)
      outs() << "      " << Dragged->Name << "\n";
  }
}

void Listing::printText() const {
  Liveness &Live = P.liveness();
  std::vector<const Symbol *> All = Live.functionsIn(P.factSets());
  outs() << "The linker keeps "
         << llvm::count_if(All, [&](auto *S) { return Live.isKept(*S); })
         << " of " << count(All.size(), "function") << ".\n";
  print(rank(Live.deadVirtuals()),
        "Kept only by a vtable, each with what it alone drags in");
  std::vector<KeptMethod> NonVirtuals = rank(Live.keptNonVirtuals());
  print(
      NonVirtuals,
      "Kept only for not being virtual, in a class that is never constructed");
  if (!NonVirtuals.empty())
    outs() << "Making " << NonVirtuals.front().Method->Name
           << " virtual would shed the most.\n";
}

Object Listing::describe(const Symbol &S) const {
  Object Entry{{"name", asUnicode(S.Name)}};
  if (S.Loc.File != Id::None) {
    Entry["file"] = asUnicode(fileOf(S));
    Entry["line"] = S.Loc.Line;
  }
  return Entry;
}

Array Listing::describe(llvm::ArrayRef<KeptMethod> Methods) const {
  Array List;
  for (const KeptMethod &Each : Methods) {
    Object Entry = describe(*Each.Method);
    Array Names;
    for (const Symbol *Dragged : Each.Dragged)
      Names.push_back(asUnicode(Dragged->Name));
    Entry["drags"] = std::move(Names);
    if (Sizes)
      Entry["bytes"] = bytesOf(Each);
    List.push_back(std::move(Entry));
  }
  return List;
}

void Listing::printJson() const {
  Liveness &Live = P.liveness();
  Array Functions;
  for (const Symbol *S : Live.functionsIn(P.factSets())) {
    Object Entry = describe(*S);
    Entry["linked"] = Live.isKept(*S);
    Entry["virtual"] = S->Virtual;
    Entry["symbols"] = S->LinkerNames;
    if (Sizes)
      Entry["bytes"] = Sizes->of(*S);
    Functions.push_back(std::move(Entry));
  }
  outs() << formatv(
      "{0:2}\n", llvm::json::Value(Object{
                     {"version", 1},
                     {"functions", std::move(Functions)},
                     {"deadwood", describe(rank(Live.deadVirtuals()))},
                     {"notVirtual", describe(rank(Live.keptNonVirtuals()))}}));
}

static std::string labelOf(const Symbol &S) {
  if (S.Name.empty())
    return "(library code)";
  if (S.What == Symbol::Kind::Initializer)
    return "the static initializer " + S.Name;
  return S.What == Symbol::Kind::Vtable ? "the vtable of " + S.Name : S.Name;
}

llvm::Expected<Status> Listing::printWhy(StringRef Wanted, bool AsJson) const {
  std::vector<StringRef> Names;
  Array Answers;
  for (const Symbol *S : P.liveness().functionsIn(P.factSets())) {
    Names.push_back(StringRef(S->Name).rsplit('(').first);
    if (llvm::none_of(
            std::array{Names.back(), StringRef(S->Name)}, [&](StringRef Name) {
              return Name == Wanted || Name.ends_with(("::" + Wanted).str());
            }))
      continue;
    std::vector<const Symbol *> Chain = P.liveness().chainTo(*S);
    Chain.erase(llvm::unique(Chain,
                             [](auto *A, auto *B) {
                               return A->Name.empty() && B->Name.empty();
                             }),
                Chain.end());
    if (!AsJson)
      outs() << S->Name
             << (Chain.empty() ? " is not linked: no root leads to it.\n"
                               : " is linked:\n");
    Array Links;
    for (const Symbol *Link : Chain) {
      if (!AsJson)
        outs()
            << (Links.empty() ? "  " : "  -> ") << labelOf(*Link)
            << (Link->Name.empty()
                    ? ""
                    : formatv("  {0}:{1}", fileOf(*Link), Link->Loc.Line).str())
            << "\n";
      Links.push_back(asUnicode(labelOf(*Link)));
    }
    Object Answer = describe(*S);
    Answer["linked"] = !Chain.empty();
    Answer["chain"] = std::move(Links);
    Answers.push_back(std::move(Answer));
  }
  if (Answers.empty())
    return llvm::createStringError("the project defines no function named '" +
                                   Wanted + "'" + suggest(Wanted, Names));
  if (AsJson)
    outs() << formatv("{0:2}\n",
                      llvm::json::Value(Object{
                          {"version", 1}, {"functions", std::move(Answers)}}));
  return Status::Clean;
}

llvm::Expected<Status> runLinked(const Options &Given) {
  std::optional<SymbolSizes> Sizes;
  if (!Given.Binary.empty())
    if (llvm::Error Fault = SymbolSizes::read(Given.Binary).moveInto(Sizes))
      return Fault;
  auto W = openWorkspace(Given, Given.Operands, Detail::Linking);
  auto Scanned = W ? scanProject(*W) : W.takeError();
  // Nothing outside a program calls into it.
  auto P = Scanned ? mergeFacts(*W, *Scanned, Scanned->State,
                                /*ClosedWorld=*/!Given.Entries.empty())
                   : Scanned.takeError();
  if (!P)
    return P.takeError();
  if (!Given.Entries.empty()) {
    auto Linked = selectUnits(*Scanned, Given.Entries);
    if (!Linked)
      return Linked.takeError();
    (*P)->link(*Linked);
  } else if (auto Mains = llvm::count_if(
                 (*P)->liveness().functionsIn((*P)->factSets()),
                 [](auto *F) { return F->What == Symbol::Kind::Main; });
             Mains > 1) {
    say() << "all " << Mains
          << " main functions count as roots; --entry picks one\n";
  }

  Sources Texts(W->Tree.Root);
  Listing List{**P, Texts, std::move(Sizes)};
  if (!Given.Why.empty())
    return List.printWhy(Given.Why, Given.Output == Format::Json);
  Given.Output == Format::Json ? List.printJson() : List.printText();
  return Scanned->Covered.concludeReport(Status::Clean);
}

} // namespace vtidy
