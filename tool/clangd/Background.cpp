#include "clangd/Background.h"
#include "facts/Moves.h"
#include "facts/Paths.h"

namespace vtidy {

Background::Background(std::function<void(const std::string &)> OnChecked)
    : OnChecked(std::move(OnChecked)), Worker([this] { run(); }) {}

void Background::stop() {
  std::scoped_lock Lock(Guard);
  Stopping = true;
  Wake.notify_one();
  // The process ends sooner than a check might.
  Worker.detach();
}

void Background::close(const std::string &File) {
  std::scoped_lock Lock(Guard);
  Waiting.erase(File);
  Answers.erase(File);
}

/// Leaves out those on a line that was edited.
static std::vector<Finding> moveFindings(const CheckedFile &Last,
                                         llvm::StringRef Now) {
  std::vector<Finding> Moved;
  if (Last.Found.Findings.empty())
    return Moved;
  MovesByFile Moves;
  Moves[idOf(storedPath(Last.Found.Main, Last.Found.Root))] =
      guessMoves(Last.Text, Now);
  for (Finding F : Last.Found.Findings) {
    Mover Places(Moves);
    Places.move(F);
    if (Places.LostOffset)
      F.Repair = {};
    if (!Places.LostLocation)
      Moved.push_back(std::move(F));
  }
  return Moved;
}

const Background::Answer *Background::findAnswer(const UnitFindings &For,
                                                 Id Key) const {
  auto Found = Answers.find(For.Main);
  return Found != Answers.end() && Found->second.Key == Key &&
                 Found->second.Basis == For.Basis
             ? &Found->second
             : nullptr;
}

std::optional<UnitFindings> Background::check(Buffer &Unit,
                                              const CheckedFile &Last) {
  // The rules get through this many bytes of facts in a few milliseconds.
  constexpr size_t QuickBytes = 256 << 10;
  if (!Unit.Result.Basis || Unit.Result.Basis->head().Rest.size() < QuickBytes)
    return std::nullopt;
  UnitFindings ForNow = Unit.Result;
  ForNow.Awaits = Unit.key();
  ForNow.Findings = moveFindings(Last, Unit.MainText);
  std::scoped_lock Lock(Guard);
  if (const Answer *Known = findAnswer(ForNow, ForNow.Awaits))
    return Known->Found;
  Waiting.insert_or_assign(ForNow.Main, std::move(Unit));
  Wake.notify_one();
  return ForNow;
}

Background::Outcome Background::compare(const UnitFindings &Shown) {
  std::scoped_lock Lock(Guard);
  const Answer *Known = findAnswer(Shown, Shown.Awaits);
  if (!Known)
    return Outcome::Pending;
  return Known->Found && !Known->AwaitsIndex &&
                 encode(Known->Found->Findings) == encode(Shown.Findings)
             ? Outcome::Confirmed
             : Outcome::Outdated;
}

void Background::run() {
  while (true) {
    std::unique_lock Lock(Guard);
    Wake.wait(Lock, [&] { return Stopping || !Waiting.empty(); });
    if (Stopping)
      return;
    auto Next = Waiting.extract(Waiting.begin());
    Lock.unlock();
    Answer Done{Next.mapped().key(), Next.mapped().Result.Basis};
    Done.Found =
        llvm::expectedToOptional(checkBuffer(std::move(Next.mapped())));
    Done.AwaitsIndex =
        Done.Found &&
        llvm::any_of(Done.Found->Findings,
                     [](const Finding &F) { return F.Repair.RestsOnIndex; }) &&
        !Done.Basis->isCurrent();
    Lock.lock();
    Answers[Next.key()] = std::move(Done);
    Lock.unlock();
    OnChecked(Next.key());
  }
}

} // namespace vtidy
