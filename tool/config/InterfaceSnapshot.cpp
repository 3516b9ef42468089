#include "config/InterfaceSnapshot.h"
#include "facts/Records.h"

namespace vtidy {

namespace json = llvm::json;

constexpr RecordFormat SnapshotFormat{"interface snapshot", 2, "interfaces"};

static bool fromJSON(const json::Value &Entry, Vtable &Table,
                     json::Path Where) {
  json::ObjectMapper Fields(Entry, Where);
  return Fields && Fields.map("of", Table.Of) &&
         Fields.map("slots", Table.Slots);
}

static bool fromJSON(const json::Value &Entry, BaseAccess &Base,
                     json::Path Where) {
  json::ObjectMapper Fields(Entry, Where);
  return Fields && Fields.map("name", Base.Name) &&
         Fields.map("virtual", Base.Virtual) && Fields.map("place", Base.Place);
}

static bool fromJSON(const json::Value &Entry, Interface &Class,
                     json::Path Where) {
  json::ObjectMapper Fields(Entry, Where);
  return Fields && Fields.map("vtables", Class.Vtables) &&
         Fields.map("bases", Class.Bases);
}

static json::Value toJSON(const Vtable &Table) {
  return json::Object{{"of", Table.Of}, {"slots", Table.Slots}};
}

static json::Value toJSON(const BaseAccess &Base) {
  return json::Object{
      {"name", Base.Name}, {"virtual", Base.Virtual}, {"place", Base.Place}};
}

llvm::Expected<Interfaces> readInterfaces(llvm::StringRef Path) {
  llvm::Expected<Records> Read = readRecords(Path, SnapshotFormat);
  if (!Read)
    return Read.takeError();
  if (Read->Version > 1)
    return Read->entries<Interfaces>();
  // Version 1 has only the slots.
  using Tables = std::vector<std::vector<std::string>>;
  auto Old = Read->entries<std::map<std::string, Tables>>();
  if (!Old)
    return Old.takeError();
  Interfaces All;
  for (auto &[Class, Each] : *Old) {
    std::vector<Vtable> &Vtables = All[Class].Vtables;
    for (std::vector<std::string> &Slots : Each)
      Vtables.push_back({"", std::move(Slots)});
  }
  return All;
}

llvm::Error writeInterfaces(llvm::StringRef Path, const Interfaces &All) {
  json::Object Entries;
  for (const auto &[Name, Class] : All)
    Entries[Name] =
        json::Object{{"vtables", Class.Vtables}, {"bases", Class.Bases}};
  return writeRecords(Path, SnapshotFormat, std::move(Entries));
}

} // namespace vtidy
