#include "build/Graph.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include <map>

namespace vtidy {

using llvm::StringRef;
using TargetsByObject = llvm::StringMap<std::set<uint32_t>>;

/// `libfoo.so.1.2` is also found as `libfoo.so`, before the link is made.
static StringRef withoutVersion(StringRef Path) {
  size_t Suffix = Path.rfind(".so.");
  return Suffix == StringRef::npos
             ? Path
             : Path.take_front(Suffix + StringRef(".so").size());
}

static TargetsByObject addTargets(llvm::ArrayRef<LinkCommand> Links,
                                  BuildGraph &Graph) {
  llvm::StringMap<uint32_t> ByOutput;
  std::vector<std::vector<StringRef>> Objects;
  for (const LinkCommand &Link : Links) {
    // An archive may be filled by several commands.
    auto [It, New] =
        ByOutput.try_emplace(withoutVersion(Link.Output), Graph.Targets.size());
    if (New) {
      Graph.Targets.push_back({llvm::sys::path::filename(Link.Output).str(),
                               Link.What,
                               {},
                               Link.HasExportList});
      Objects.emplace_back();
    }
    llvm::append_range(Objects[It->second], Link.Objects);
  }

  TargetsByObject Holders;
  for (const LinkCommand &Link : Links) {
    uint32_t Self = ByOutput[withoutVersion(Link.Output)];
    for (StringRef Object : Link.Objects)
      Holders[Object].insert(Self);
    for (const LinkCommand::Library &Each : Link.Libraries) {
      auto Built = llvm::find_if(Each.Paths, [&](StringRef Path) {
        return ByOutput.contains(withoutVersion(Path));
      });
      if (Built == Each.Paths.end())
        continue;
      uint32_t Library = ByOutput[withoutVersion(*Built)];
      if (Each.Whole && Graph.Targets[Library].What == Target::Kind::Archive)
        for (StringRef Object : Objects[Library])
          Holders[Object].insert(Self);
      else
        Graph.Targets[Self].Links.push_back({Library, Each.Order});
    }
  }
  return Holders;
}

/// Whether the last of the flags is one of `On`.
static bool isOn(const Command &C, llvm::ArrayRef<StringRef> On,
                 llvm::ArrayRef<StringRef> Off, bool Default) {
  for (StringRef Flag : llvm::reverse(C.Arguments))
    if (llvm::is_contained(On, Flag) || llvm::is_contained(Off, Flag))
      return llvm::is_contained(On, Flag);
  return Default;
}

BuildGraph makeGraph(llvm::ArrayRef<Command> Units,
                     llvm::ArrayRef<LinkCommand> Links, StringRef Root) {
  BuildGraph Graph;
  TargetsByObject Holders = addTargets(Links, Graph);
  std::map<std::pair<uint32_t, std::string>, uint32_t> Inferred;
  auto Infer = [&](uint32_t Database, const std::string &Name) {
    auto [It, New] =
        Inferred.try_emplace({Database, Name}, Graph.Targets.size());
    if (New)
      Graph.Targets.push_back({Name});
    return It->second;
  };

  // By database, the C++ units whose objects say nothing of their target.
  std::map<uint32_t, std::vector<size_t>> Unplaced;
  for (const Command &C : Units) {
    std::set<uint32_t> Targets;
    for (const std::string &Object : C.Objects)
      if (auto Known = Holders.find(realPath(Object)); Known != Holders.end())
        Targets.insert(Known->second.begin(), Known->second.end());
      else if (StringRef Folder = targetFolderOf(Object, C.Directory);
               !Folder.empty())
        Targets.insert(Infer(C.Database, Folder.str()));
    if (Targets.empty() && !C.Borrowed && C.Written == Command::Language::Cxx)
      Unplaced[C.Database].push_back(Graph.Units.size());
    Graph.Units.push_back(
        {storedPath(realPath(C.File), Root),
         {Targets.begin(), Targets.end()},
         C.Database,
         isOn(C, {"-frtti", "/GR", "-GR"}, {"-fno-rtti", "/GR-", "-GR-"}, true),
         isOn(C, {"-fPIC", "-fpic"}, {"-fno-pic", "-fno-PIC", "-fPIE", "-fpie"},
              false)});
  }
  for (const auto &[Database, Positions] : Unplaced) {
    auto Alike = [&, First = Positions.front()](size_t Each) {
      return Units[Each].Arguments == Units[First].Arguments &&
             !Graph.Units[Each].PositionIndependent;
    };
    if (llvm::all_of(Positions, Alike))
      for (size_t Each : Positions)
        Graph.Units[Each].Targets = {Infer(Database, "")};
  }
  Graph.Inferred = Links.empty() || !Unplaced.empty();
  return Graph;
}

} // namespace vtidy
