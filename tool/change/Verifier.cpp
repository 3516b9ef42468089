#include "change/Verifier.h"
#include "change/Overrides.h"

namespace vtidy {

llvm::DenseSet<Id> filesEditedBy(llvm::ArrayRef<Finding> Fixes) {
  llvm::DenseSet<Id> Files;
  for (const Finding &F : Fixes)
    for (const Edit &Each : F.Repair.Edits)
      Files.insert(Each.File);
  return Files;
}

std::vector<Command> Verifier::commandsOf(llvm::ArrayRef<size_t> Units,
                                          llvm::StringRef Why) const {
  std::vector<Command> Commands;
  for (size_t Unit : Units) {
    Commands.push_back(Original.Commands[Unit]);
    Scan.explainParse(Commands.back(), Why);
  }
  return Commands;
}

llvm::Error Verifier::learnOldWarnings(llvm::ArrayRef<size_t> Units) {
  return Scan.parseAll(
      commandsOf(Units, "its warnings before the fixes are needed"), {},
      {.Warn = true}, "comparing", [&](size_t I, UnitResult Result) {
        llvm::sort(Result.Warnings);
        OldWarnings[Units[I]] = std::move(Result.Warnings);
      });
}

llvm::Error Verifier::compareOverrides(const Plan &P,
                                       const std::map<size_t, Unit> &Parsed,
                                       Reasons &Found) {
  llvm::StringSet<> Intended;
  for (const Finding &F : P.Fixed)
    Intended.insert(F.Repair.Redispatches.begin(), F.Repair.Redispatches.end());
  for (const auto &[Position, New] : Parsed) {
    auto Before =
        Scan.Known.factsOf(Original.State.Units[Position], Detail::Checks);
    auto After =
        Before ? Scan.Known.factsOf(New, Detail::Checks) : Before.takeError();
    if (!After)
      return After.takeError();
    if (std::string Change = findChangedOverride(*Before, *After, Intended);
        !Change.empty())
      Found.emplace(Position, std::move(Change));
  }
  return llvm::Error::success();
}

llvm::Expected<Verifier::Reasons>
Verifier::parse(const Plan &P, llvm::ArrayRef<size_t> Units, Snapshot *State) {
  Reasons Found;
  std::map<size_t, Unit> Parsed;
  std::map<size_t, std::vector<std::string>> Warnings;
  std::vector<Command> Commands =
      commandsOf(Units, "it reads a file that a fix edits");
  if (llvm::Error Fault = Scan.parseAll(
          Commands, {P.texts()}, {.Level = Scan.How.Level, .Warn = true},
          "verifying", [&](size_t I, UnitResult Result) {
            if (!Result.Failure.empty())
              Found[Units[I]] = Result.Failure;
            else if (!Result.Warnings.empty())
              Warnings[Units[I]] = std::move(Result.Warnings);
            Parsed[Units[I]] = Scan.unitFor(Commands[I], std::move(Result));
          }))
    return Fault;

  // An unsafe fix may be meant to change what is overridden.
  if (llvm::all_of(P.Fixed, [](const Finding &F) { return F.Repair.isSafe(); }))
    if (llvm::Error Fault = compareOverrides(P, Parsed, Found))
      return Fault;
  if (State)
    for (auto &[Position, New] : Parsed)
      State->Units[Position] = std::move(New);

  std::vector<size_t> Unknown;
  llvm::copy_if(llvm::make_first_range(Warnings), std::back_inserter(Unknown),
                [&](size_t Unit) { return !OldWarnings.contains(Unit); });
  if (llvm::Error Fault = learnOldWarnings(Unknown))
    return Fault;
  for (auto &[Unit, Now] : Warnings) {
    llvm::sort(Now);
    std::vector<std::string> New;
    std::ranges::set_difference(Now, OldWarnings[Unit],
                                std::back_inserter(New));
    if (!New.empty())
      Found[Unit] = New.front();
  }
  return Found;
}

llvm::Expected<Verifier::Reasons>
Verifier::verify(const Plan &P, const llvm::DenseSet<Id> &Changed,
                 Snapshot &State) {
  std::vector<size_t> Affected;
  for (auto [Position, U] : llvm::enumerate(Original.State.Units))
    if (Scan.Known.readsAny(U, Changed))
      Affected.push_back(Position);
  return parse(P, Affected, &State);
}

llvm::Expected<Verifier::Blame> Verifier::blame(size_t Unit, const Plan &Sound,
                                                llvm::ArrayRef<Finding> Fixes,
                                                Sources &Originals) {
  std::vector<size_t> Suspects;
  for (auto [Position, F] : llvm::enumerate(Fixes))
    if (Scan.Known.readsAny(Original.State.Units[Unit], filesEditedBy(F)))
      Suspects.push_back(Position);

  Blame Guilty;
  Plan Accepted = Sound;
  for (llvm::SmallVector<llvm::ArrayRef<size_t>> Groups{Suspects};
       !Groups.empty();) {
    llvm::ArrayRef<size_t> Group = Groups.pop_back_val();
    Plan Trial = Accepted;
    for (size_t Position : Group)
      Trial.add(Fixes[Position], Originals);
    llvm::Expected<Reasons> Found = parse(Trial, Unit, nullptr);
    if (!Found)
      return Found.takeError();
    if (Found->empty())
      Accepted = std::move(Trial);
    else if (Group.size() == 1)
      Guilty[Group.front()] = Found->begin()->second;
    else if (!Group.empty())
      Groups.append({Group.drop_front(Group.size() / 2),
                     Group.take_front(Group.size() / 2)});
  }
  return Guilty;
}

} // namespace vtidy
