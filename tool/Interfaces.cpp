// vtidy interfaces: across a shared-library boundary, the order of a vtable's
// slots is the contract.

#include "config/InterfaceSnapshot.h"
#include "facts/Records.h"
#include "rules/Context.h"
#include "session/Session.h"

namespace vtidy {

using llvm::formatv;
using llvm::StringRef;

using Table = std::vector<std::string>;

/// Stands between a class's name and the number of a further layout.
constexpr llvm::StringLiteral Variant = ", configuration ";

static Interface interfaceOf(const Layout &Built) {
  Interface Own{.Bases = Built.Bases};
  for (BaseAccess &Each : Own.Bases)
    Each.Name = asUnicode(Each.Name);
  for (const Slot &Each : Built.Slots) {
    if (Each.Index == 0)
      Own.Vtables.push_back({asUnicode(Each.TableOf)});
    Own.Vtables.back().Slots.push_back(asUnicode(Each.Signature));
  }
  return Own;
}

/// Templates are left out: their instantiations come and go with their users.
static Interfaces interfacesOf(Program &P, bool OnlyOpen) {
  Interfaces Found;
  for (const SourceClass &Owner : P.hierarchy().sourceClasses()) {
    const Class &Written = Owner.written();
    if (P.openness().isConfined(Owner) ||
        !P.files().isProject(Written.Loc.File) ||
        (OnlyOpen && !P.openness().ofMethods(Owner)))
      continue;
    std::vector<Interface> Distinct;
    for (const Layout *Each : P.layoutsOf(Owner.Self))
      if (Interface Own = interfaceOf(*Each);
          (Written.Polymorphic ||
           llvm::any_of(Own.Bases, std::mem_fn(&BaseAccess::Virtual))) &&
          !llvm::is_contained(Distinct, Own))
        Distinct.push_back(std::move(Own));
    for (auto [Number, Own] : llvm::enumerate(Distinct))
      Found.try_emplace(
          asUnicode(Written.Name) +
              (Number ? Variant.str() + std::to_string(Number + 1) : ""),
          Own);
  }
  return Found;
}

static StringRef methodName(StringRef Signature) {
  StringRef Head = Signature.split('(').first;
  return Head.substr(Head.rfind(' ') + 1);
}

/// Prints how a table changed, and returns how many changes break callers.
static size_t compare(StringRef Class, const Table &Old, const Table &New) {
  size_t Breaks = 0;
  auto Break = [&](const llvm::Twine &What) {
    llvm::outs() << "error: " << Class << ": " << What << "\n";
    ++Breaks;
  };
  std::vector<bool> Matched(New.size());
  auto Match = [&](auto Fits) -> std::optional<size_t> {
    for (size_t I = 0; I < New.size(); ++I)
      if (!Matched[I] && Fits(New[I])) {
        Matched[I] = true;
        return I;
      }
    return std::nullopt;
  };
  for (const auto &Entry : llvm::enumerate(Old)) {
    const std::string &Was = Entry.value();
    size_t Slot = Entry.index();
    if (auto Same = Match([&](StringRef Now) { return Now == Was; })) {
      if (*Same != Slot)
        Break(
            formatv("'{0}' moved from slot {1} to slot {2}", Was, Slot, *Same));
    } else if (auto Changed = Match([&](StringRef Now) {
                 return methodName(Now) == methodName(Was) &&
                        !llvm::is_contained(Old, Now);
               })) {
      Break(formatv("slot {0} changed in signature, from '{1}' to '{2}'", Slot,
                    Was, New[*Changed]));
    } else {
      Break(formatv("'{0}' was removed from slot {1}", Was, Slot));
    }
  }
  for (size_t Slot = 0; Slot < New.size(); ++Slot)
    if (!Matched[Slot] &&
        (Slot < Old.size() || std::find(Matched.begin() + ptrdiff_t(Slot),
                                        Matched.end(), true) != Matched.end()))
      Break(formatv("'{0}' was inserted at slot {1}", New[Slot], Slot));
    else if (!Matched[Slot])
      llvm::outs() << formatv(
          "warning: {0}: '{1}' was appended at slot {2}, which "
          "breaks only outside subclasses\n",
          Class, New[Slot], Slot);
  return Breaks;
}

/// Format version 1 gave the further slot of a covariant override the result of
/// the method that it overrides, and so lists that signature twice.
static Table withCovariantResults(Table Old, const Table &New) {
  for (size_t I = std::min(Old.size(), New.size()); I-- > 0;)
    if (llvm::is_contained(llvm::ArrayRef(Old).take_front(I), Old[I]) &&
        methodName(Old[I]) == methodName(New[I]) &&
        StringRef(Old[I]).split('(').second ==
            StringRef(New[I]).split('(').second)
      Old[I] = New[I];
  return Old;
}

static size_t compareVtables(StringRef Class, llvm::ArrayRef<Vtable> Old,
                             llvm::ArrayRef<Vtable> New) {
  size_t Breaks = 0;
  std::vector<Vtable> Left = New;
  for (auto [Number, Was] : llvm::enumerate(Old)) {
    auto Same = Was.Of.empty() ? Left.begin()
                               : std::ranges::find(Left, Was.Of, &Vtable::Of);
    // A base that now shares its table has moved, or is compared by itself
    // unless it is a template's.
    if (Same == Left.end() && !Was.Of.empty() &&
        Was.Of != Class.split(Variant).first && !Was.Of.ends_with('>'))
      continue;
    Table Now;
    if (Same != Left.end()) {
      Now = std::move(Same->Slots);
      Left.erase(Same);
    }
    Breaks += compare(
        Number ? formatv("{0}, vtable {1}", Class, Number + 1).str() : Class,
        Was.Of.empty() ? withCovariantResults(Was.Slots, Now) : Was.Slots, Now);
  }
  return Breaks;
}

static size_t compareBases(StringRef Class, llvm::ArrayRef<BaseAccess> Old,
                           llvm::ArrayRef<BaseAccess> New) {
  size_t Breaks = 0;
  for (const BaseAccess &Was : Old) {
    if (llvm::is_contained(New, Was))
      continue;
    ++Breaks;
    llvm::outs() << "error: " << Class << ": ";
    const BaseAccess *Now = std::ranges::find(New, Was.Name, &BaseAccess::Name);
    if (Now == New.end())
      llvm::outs() << formatv("'{0}' is no longer a base\n", Was.Name);
    else if (Now->Virtual != Was.Virtual)
      llvm::outs() << formatv("base '{0}' is {1} virtual\n", Was.Name,
                              Now->Virtual ? "now" : "no longer");
    else
      llvm::outs() << formatv(
          Was.Virtual ? "the vtable's entry for virtual base '{0}' moved from "
                        "{1} to {2}\n"
                      : "base '{0}' moved from offset {1} to offset {2}\n",
          Was.Name, Was.Place, Now->Place);
  }
  return Breaks;
}

static size_t compare(const Interfaces &Old, const Interfaces &New) {
  size_t Breaks = 0;
  for (const auto &[Class, Was] : Old) {
    auto Now = New.find(Class);
    // The configurations may have come to agree.
    if (Now == New.end())
      Now = New.find(StringRef(Class).split(Variant).first.str());
    if (Now == New.end()) {
      llvm::outs() << "error: " << Class
                   << ": the class was removed, or has no vtable\n";
      ++Breaks;
      continue;
    }
    Breaks += compareBases(Class, Was.Bases, Now->second.Bases);
    Breaks += compareVtables(Class, Was.Vtables, Now->second.Vtables);
  }
  return Breaks;
}

llvm::Expected<Status> runInterfaces(const Options &Given) {
  if (Given.WriteInterfaces.empty() == Given.AgainstInterfaces.empty())
    return llvm::createStringError(
        "give either --write=FILE or --against=FILE");
  Interfaces Old;
  if (!Given.AgainstInterfaces.empty())
    if (llvm::Error Fault =
            readInterfaces(Given.AgainstInterfaces).moveInto(Old))
      return Fault;
  auto W = openWorkspace(Given, Given.Operands, Detail::Linking);
  auto Scanned = W ? scanProject(*W) : W.takeError();
  auto P =
      Scanned ? mergeFacts(*W, *Scanned, Scanned->State) : Scanned.takeError();
  if (!P)
    return P.takeError();
  if (Scanned->Covered.Failed)
    return Status::Failed;

  if (!Given.AgainstInterfaces.empty()) {
    size_t Breaks = compare(Old, interfacesOf(**P, /*OnlyOpen=*/false));
    say() << count(Breaks, "breaking change") << " in "
          << count(Old.size(), "interface") << "\n";
    return Scanned->Covered.concludeReport(Breaks > 0 ? Status::Findings
                                                      : Status::Clean);
  }
  Interfaces Open = interfacesOf(**P, /*OnlyOpen=*/true);
  if (llvm::Error Fault = writeInterfaces(Given.WriteInterfaces, Open))
    return Fault;
  say() << "wrote " << count(Open.size(), "interface") << " to "
        << Given.WriteInterfaces << "\n";
  return Scanned->Covered.concludeReport(Status::Clean);
}

} // namespace vtidy
