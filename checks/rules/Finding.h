// What a rule concludes. Plain data, for the module and the tool to present.

#ifndef VTIDY_RULES_FINDING_H
#define VTIDY_RULES_FINDING_H

#include "edit/Fix.h"
#include <optional>

namespace vtidy {

enum class Severity : uint8_t { Remark, Warning, Error, Last };

inline llvm::StringRef nameOf(Severity Level) {
  if (Level == Severity::Remark)
    return "remark";
  return Level == Severity::Warning ? "warning" : "error";
}

inline std::optional<Severity> severityNamed(llvm::StringRef Name) {
  for (Severity Level : {Severity::Remark, Severity::Warning, Severity::Error})
    if (Name == nameOf(Level))
      return Level;
  return std::nullopt;
}

struct Note {
  Location Loc;
  std::string Text;
  /// The path of `Loc.File`, in stored form.
  std::string Path;

  auto operator<=>(const Note &) const = default;
  VTIDY_FIELDS(Loc, Text, Path)
};

struct Finding {
  Severity Level = Severity::Remark;
  Location Loc;
  /// The qualified name of what the finding is about, or lies in.
  std::string Subject;
  std::string Message;
  std::vector<Note> Notes;
  /// How many of the first notes are a chain of calls.
  uint32_t ChainLength = 0;
  Fix Repair;
  /// Sets apart findings that one macro puts at the same place.
  Id Distinction = Id::None;

  /// runRules() fills these three in.
  std::string Check;
  std::string Path;
  /// The places in macros where a NOLINT comment may cover it.
  std::vector<Note> InMacros;

  VTIDY_FIELDS(Level, Loc, Subject, Message, Notes, ChainLength, Repair,
               Distinction, Check, Path, InMacros)
};

} // namespace vtidy

#endif
