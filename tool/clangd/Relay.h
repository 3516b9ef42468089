// This folder makes vtidy-clangd: the real clangd, with vtidy's module linked
// in. The module lays the open buffer over the index. clangd offers a check no
// way to hear of a save or to ask for a new parse, so a Relay passes the
// messages between the editor and clangd, and adds what is missing.
//
// For example, when the user saves a new override in circle.cpp, the Relay has
// the Refresher run `vtidy index`. It then has clangd parse the open shape.h
// again, which no longer says that nothing overrides.
#ifndef VTIDY_CLANGD_RELAY_H
#define VTIDY_CLANGD_RELAY_H

#include "clangd/Background.h"
#include "clangd/Refresher.h"
#include "tidy/Overlay.h"
#include "llvm/Support/JSON.h"

namespace vtidy {

class Relay {
public:
  /// Takes over standard input and output, and puts pipes in their place.
  /// `Arguments` are clangd's.
  static llvm::Expected<std::unique_ptr<Relay>>
  start(llvm::ArrayRef<char *> Arguments);
  /// Once clangd has ended, passes on its last messages.
  void finish();

  /// These two may be called from any thread.
  void checked(CheckedFile File);
  std::optional<UnitFindings> checkLater(Buffer &Unit);

private:
  struct Document {
    std::string Uri;
    llvm::json::Value Version = nullptr;
    std::optional<CheckedFile> Checked;
  };
  /// A request for code actions that clangd has yet to answer.
  struct Question {
    std::string Uri;
    llvm::json::Array Diagnostics;
  };

  Relay() = default;
  void passRequests();
  void passReplies();
  void note(const llvm::json::Object &Message);
  /// Returns whether it changed the message.
  bool amend(llvm::json::Object &Message);
  void amendActions(const Question &Asked, llvm::json::Array &Actions);
  const CheckedFile *checkedAt(llvm::StringRef Uri) const;
  bool needsParse(CheckedFile &File);
  void parseAgain(const std::string &File, bool NewSettings);

  std::FILE *FromEditor = nullptr, *ToEditor = nullptr;
  std::FILE *FromClangd = nullptr, *ToClangd = nullptr;
  /// The first keeps the messages to clangd in order, and is taken first. The
  /// second is for the members below, and is never held while writing.
  std::mutex Writing, Guard;
  /// By real path.
  std::map<std::string, Document> Open;
  /// By the request's id, as text.
  std::map<std::string, Question> Questions;
  bool TakesEdits = false, TakesInlineFixes = false;
  std::optional<Refresher> Index;
  std::optional<Background> Rules;
  std::thread Replies;
};

} // namespace vtidy

#endif
