// vtidy index, with its shards.

#include "rules/Context.h"
#include "session/Session.h"

namespace vtidy {

using llvm::createStringError;
using llvm::formatv;

/// The same in every checkout of one build configuration.
static Id unitsKeyOf(const Session &S) {
  Id Sum = Id(S.Scan.How.Level);
  for (const Command &C : S.Commands)
    Sum = combine(Sum, C.key(S.Tree.Root));
  return Sum;
}

static llvm::Expected<Status> writeShard(Session &S) {
  Index Head{.UnitsKey = unitsKeyOf(S), .Level = S.Scan.How.Level};
  auto [Shard, Shards] = llvm::StringRef(S.Given.Shard).split('/');
  if (Shard.getAsInteger(10, Head.Shard) ||
      Shards.getAsInteger(10, Head.Shards) || Head.Shard < 1 ||
      Head.Shard > Head.Shards)
    return createStringError("--shard takes K/N, with K from 1 to N, not '" +
                             S.Given.Shard + "'");
  // Neighbours stay together, as they share most headers.
  size_t All = S.Commands.size();
  S.Commands = llvm::ArrayRef(S.Commands)
                   .take_front(All * Head.Shard / Head.Shards)
                   .drop_front(All * (Head.Shard - 1) / Head.Shards)
                   .vec();
  if (llvm::Error Fault = S.Scan.update(S.Commands).moveInto(S.State.Units))
    return Fault;
  S.warnOfUnparsed();
  if (llvm::Error Fault =
          S.Known.save(S.Given.OutputFile, Head, S.State, /*Portable=*/true))
    return Fault;
  say() << "wrote " << count(S.Commands.size(), "unit") << " of " << All
        << " to " << S.Given.OutputFile << "\n";
  return S.Given.Strict && !S.unparsed().empty() ? Status::Failed
                                                 : Status::Clean;
}

/// Takes the shards in, if they are all there and fit this checkout.
static llvm::Error loadShards(Session &S) {
  if (S.Given.Operands.empty())
    return createStringError("--merge needs the shards' files");
  std::set<uint32_t> Present;
  uint32_t Shards = 0;
  for (const std::string &Path : S.Given.Operands) {
    llvm::Expected<Index> Head = S.Known.load(Path);
    if (!Head)
      return Head.takeError();
    if (Head->Shards == 0 || (Shards != 0 && Head->Shards != Shards))
      return createStringError("'" + Path +
                               "' is not a shard of the same split");
    if (Head->UnitsKey != unitsKeyOf(S))
      return createStringError(
          "'" + Path + "' was made from other compile commands or checks");
    Shards = Head->Shards;
    Present.insert(Head->Shard);
  }
  for (uint32_t Shard = 1; Shard <= Shards; ++Shard)
    if (!Present.contains(Shard))
      return createStringError(
          formatv("shard {0}/{1} is missing", Shard, Shards));

  Snapshot Merged;
  for (const Command &C : S.Commands)
    if (const Unit *Found = S.Known.find(C.key(S.Tree.Root)))
      Merged.Units.push_back(*Found);
  if (const Input *Changed = S.Known.findChange(Merged))
    return createStringError("the shards were made from other sources: '" +
                             Changed->Path + "' differs");
  return llvm::Error::success();
}

llvm::Expected<Status> runIndex(const Options &Given) {
  if (Given.Shard.empty() != Given.OutputFile.empty() ||
      (Given.Merge && !Given.Shard.empty()))
    return createStringError(
        "use --shard=K/N with --output=FILE, or else --merge");
  if (Given.Project.Flags)
    return createStringError("an index needs a compile database, not `--`");
  auto Opened = Session::open(Given, Given.Merge ? std::vector<std::string>()
                                                 : Given.Operands);
  if (!Opened)
    return Opened.takeError();
  Session &S = **Opened;
  if (!Given.Shard.empty())
    return writeShard(S);
  if (Given.Merge)
    if (llvm::Error Fault = loadShards(S))
      return Fault;
  if (llvm::Error Fault = S.scan(/*MustSave=*/true))
    return Fault;
  say() << "indexed " << count(S.State.Units.size(), "unit") << " ("
        << S.Scan.Parsed << " parsed)\n";
  return S.conclude(Status::Clean);
}

} // namespace vtidy
