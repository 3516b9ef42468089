#include "rules/KnownFindings.h"
#include "facts/Records.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace vtidy {

std::string stableName(const Finding &F) {
  std::string Name;
  int Depth = 0;
  for (char C : F.Subject) {
    bool InOperator =
        Depth == 0 && llvm::StringRef(Name).contains("::operator");
    Depth += int(C == '<' && !InOperator);
    if (Depth == 0)
      Name += C;
    Depth -= int(C == '>' && Depth > 0);
  }
  return asUnicode(Name);
}

std::vector<KnownFinding> describe(llvm::ArrayRef<Finding> Findings,
                                   LineOf Line) {
  std::vector<KnownFinding> Known;
  for (const Finding &F : Findings) {
    llvm::SmallVector<llvm::StringRef> Words;
    llvm::SplitString(Line(F), Words);
    // A count in a message changes with code elsewhere, as in "2 calls".
    llvm::SmallVector<llvm::StringRef> Phrase;
    llvm::SplitString(F.Message, Phrase);
    llvm::erase_if(Phrase, [](llvm::StringRef Word) {
      return llvm::all_of(Word, llvm::isDigit);
    });
    Known.push_back({F.Check, stableName(F), F.Level,
                     asUnicode(llvm::join(Words, " ")), llvm::join(Phrase, " "),
                     F.Path});
  }
  return Known;
}

namespace {
/// What two findings share besides their check and name.
struct Likeness {
  bool Code, Message, Path;
};
} // namespace

/// The last pairs any two of one name, which is all that can be asked of a
/// finding that has no message, as in a baseline.
constexpr Likeness ClosestFirst[] = {{true, true, true},   {true, false, true},
                                     {true, true, false},  {true, false, false},
                                     {false, true, true},  {false, true, false},
                                     {false, false, false}};

static Id keyOf(const KnownFinding &F, Likeness By) {
  Id Key = combine(idOf(F.Check), idOf(F.Name));
  for (auto [Counts, Text] : {std::pair(By.Code, &F.Code),
                              {By.Message, &F.Message},
                              {By.Path, &F.Path}})
    Key = combine(Key, Counts ? idOf(*Text) : Id::None);
  return Key;
}

Partners pairUp(llvm::ArrayRef<KnownFinding> Old,
                llvm::ArrayRef<KnownFinding> Now) {
  Partners Paired(Now.size());
  std::vector<bool> Taken(Old.size());
  for (Likeness By : ClosestFirst) {
    std::multimap<std::pair<Id, Severity>, size_t> Free;
    for (auto [Position, F] : llvm::enumerate(Old))
      if (!Taken[Position] && (By.Code || By.Message || F.Message.empty()))
        Free.insert(
            {{keyOf(F, By), F.Level.value_or(Severity::Error)}, Position});
    // The worst first, since any partner of theirs would suit a milder one too.
    for (Severity Level :
         {Severity::Error, Severity::Warning, Severity::Remark})
      for (auto [F, Partner] : llvm::zip(Now, Paired)) {
        if (Partner || F.Level != Level)
          continue;
        Id Key = keyOf(F, By);
        auto Mildest = Free.lower_bound({Key, Level});
        if (Mildest == Free.end() || Mildest->first.first != Key)
          continue;
        Partner = Mildest->second;
        Taken[*Partner] = true;
        Free.erase(Mildest);
      }
  }
  return Paired;
}

std::vector<KnownFinding> withoutPartner(llvm::ArrayRef<KnownFinding> Old,
                                         const Partners &Paired) {
  std::vector<bool> Taken(Old.size());
  for (std::optional<size_t> Partner : Paired)
    if (Partner)
      Taken[*Partner] = true;
  std::vector<KnownFinding> Left;
  for (auto [Position, F] : llvm::enumerate(Old))
    if (!Taken[Position])
      Left.push_back(F);
  return Left;
}

} // namespace vtidy
