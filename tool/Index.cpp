// vtidy index, with its shards.

#include "rules/Context.h"
#include "session/Session.h"

namespace vtidy {

using llvm::createStringError;
using llvm::formatv;

/// The same in every checkout of one build configuration.
static Id commandsKeyOf(const Workspace &W) {
  Id Sum = Id(W.How.Level);
  for (const Command &C : W.Commands)
    Sum = combine(Sum, C.key(W.Tree.Root));
  return Sum;
}

static llvm::Expected<Status> writeShard(const Workspace &W,
                                         const Options &Given) {
  Index Head{.UnitsKey = commandsKeyOf(W), .Level = W.How.Level};
  auto [Shard, Shards] = llvm::StringRef(Given.Shard).split('/');
  if (Shard.getAsInteger(10, Head.Shard) ||
      Shards.getAsInteger(10, Head.Shards) || Head.Shard < 1 ||
      Head.Shard > Head.Shards)
    return createStringError("--shard takes K/N, with K from 1 to N, not '" +
                             Given.Shard + "'");
  // Neighbours stay together, as they share most headers.
  size_t All = W.Commands.size();
  auto Share = llvm::ArrayRef(W.Commands)
                   .take_front(All * Head.Shard / Head.Shards)
                   .drop_front(All * (Head.Shard - 1) / Head.Shards);
  FactStore Known(W.Tree.Root);
  Snapshot State;
  if (llvm::Error Fault =
          scannerFor(W, Known).update(Share).moveInto(State.Units))
    return Fault;
  std::vector<UnparsedFile> Unparsed = findUnparsed(State);
  warnOfUnparsed(Unparsed, W.Verbose);
  if (llvm::Error Fault =
          Known.save(Given.OutputFile, Head, State, /*Portable=*/true))
    return Fault;
  say() << "wrote " << count(Share.size(), "unit") << " of " << All << " to "
        << Given.OutputFile << "\n";
  return Given.Strict && !Unparsed.empty() ? Status::Failed : Status::Clean;
}

/// Takes the shards in, if they are all there and fit this checkout.
static llvm::Expected<std::unique_ptr<FactStore>>
loadShards(const Workspace &W, llvm::ArrayRef<std::string> Paths) {
  if (Paths.empty())
    return createStringError("--merge needs the shards' files");
  auto Known = std::make_unique<FactStore>(W.Tree.Root);
  std::set<uint32_t> Present;
  uint32_t Shards = 0;
  for (const std::string &Path : Paths) {
    llvm::Expected<Index> Head = Known->load(Path);
    if (!Head)
      return Head.takeError();
    if (Head->Shards == 0 || (Shards != 0 && Head->Shards != Shards))
      return createStringError("'" + Path +
                               "' is not a shard of the same split");
    if (Head->UnitsKey != commandsKeyOf(W))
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
  for (const Command &C : W.Commands)
    if (const Unit *Found = Known->find(C.key(W.Tree.Root)))
      Merged.Units.push_back(*Found);
  if (const Input *Changed = Known->findChange(Merged))
    return createStringError("the shards were made from other sources: '" +
                             Changed->Path + "' differs");
  return Known;
}

llvm::Expected<Status> runIndex(const Options &Given) {
  if (Given.Shard.empty() != Given.OutputFile.empty() ||
      (Given.Merge && !Given.Shard.empty()))
    return createStringError(
        "use --shard=K/N with --output=FILE, or else --merge");
  if (Given.Project.Flags)
    return createStringError("an index needs a compile database, not `--`");
  auto W = openWorkspace(Given, Given.Merge ? std::vector<std::string>()
                                            : Given.Operands);
  if (!W)
    return W.takeError();
  if (!Given.Shard.empty())
    return writeShard(*W, Given);
  ScanRequest Request{.Saves = ScanRequest::Saving::Always};
  if (Given.Merge)
    if (llvm::Error Fault =
            loadShards(*W, Given.Operands).moveInto(Request.Known))
      return Fault;
  llvm::Expected<ScannedProject> Scanned = scanProject(*W, std::move(Request));
  if (!Scanned)
    return Scanned.takeError();
  const Coverage &Covered = Scanned->Covered;
  say() << "indexed " << count(Covered.Units, "unit") << " (" << Covered.Parsed
        << " parsed)\n";
  return Covered.conclude(Status::Clean);
}

} // namespace vtidy
