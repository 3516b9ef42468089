#include "clangd/Relay.h"
#include "clangd/Diagnostics.h"
#include "clangd/Framing.h"
#include "facts/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include <fcntl.h>
#include <unistd.h>

namespace vtidy {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

/// The member at the end of a path of keys, or null.
static const Value &at(const Object &Message, llvm::ArrayRef<StringRef> Keys) {
  static const Value Null = nullptr;
  const Value *Member = Message.get(Keys.front());
  if (!Member || Keys.size() == 1)
    return Member ? *Member : Null;
  return Member->getAsObject() ? at(*Member->getAsObject(), Keys.drop_front())
                               : Null;
}

static std::string textOf(const Value &Json) {
  return llvm::formatv("{0}", Json);
}

/// The value of `--NAME=VALUE` or `--NAME VALUE`, or "".
static std::string valueOf(StringRef Name, llvm::ArrayRef<char *> Arguments) {
  for (; !Arguments.empty(); Arguments = Arguments.drop_front()) {
    auto [Flag, Joined] = StringRef(Arguments.front()).ltrim('-').split('=');
    if (Flag == Name)
      return Joined.empty() && Arguments.size() > 1 ? Arguments[1]
                                                    : Joined.str();
  }
  return "";
}

llvm::Expected<std::unique_ptr<Relay>>
Relay::start(llvm::ArrayRef<char *> Arguments) {
  std::unique_ptr<Relay> Self(new Relay);
  std::array<int, 2> In{}, Out{};
  Self->FromEditor = ::fdopen(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r");
  Self->ToEditor = ::fdopen(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  if (!Self->FromEditor || !Self->ToEditor ||
      ::pipe2(In.data(), O_CLOEXEC) != 0 || ::pipe2(Out.data(), O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  ::dup2(In[0], STDIN_FILENO);
  ::dup2(Out[1], STDOUT_FILENO);
  ::close(In[0]);
  ::close(Out[1]);
  Self->ToClangd = ::fdopen(In[1], "w");
  Self->FromClangd = ::fdopen(Out[0], "r");

  std::vector<std::string> Flags;
  if (std::string Globs = valueOf("query-driver", Arguments); !Globs.empty())
    Flags.push_back("--query-driver=" + Globs);
  Self->Rules.emplace([Self = Self.get()](const std::string &File) {
    Self->parseAgain(File, /*NewSettings=*/false);
  });
  Self->Index.emplace(besideProgram("vtidy"), Flags,
                      std::bind_front(&Relay::parseAgain, Self.get()));
  if (std::string Folder = valueOf("compile-commands-dir", Arguments);
      !Folder.empty())
    Self->Index->setDatabase(realPath(Folder));
  // It waits for the editor, which may keep its end open for ever.
  std::thread(&Relay::passRequests, Self.get()).detach();
  Self->Replies = std::thread(&Relay::passReplies, Self.get());
  return Self;
}

void Relay::finish() {
  std::fflush(stdout);
  ::close(STDOUT_FILENO);
  Replies.join();
  Index->stop();
  Rules->stop();
}

void Relay::checked(CheckedFile File) {
  std::string Path = File.Found.Main;
  {
    std::scoped_lock Lock(Guard);
    auto Known = Open.find(Path);
    if (Known == Open.end())
      return;
    Known->second.Checked = std::move(File);
  }
  // The index may have been replaced while clangd was parsing.
  Index->recheck(Path);
}

std::optional<UnitFindings> Relay::checkLater(Buffer &Unit) {
  std::scoped_lock Lock(Guard);
  auto Known = Open.find(Unit.Result.Main);
  // Only amendActions() can hold back the fixes of findings that stand in.
  if (Known == Open.end() || !Known->second.Checked || !TakesEdits ||
      TakesInlineFixes)
    return std::nullopt;
  return Rules->check(Unit, *Known->second.Checked);
}

bool Relay::needsParse(CheckedFile &File) {
  using enum Background::Outcome;
  Background::Outcome Now =
      File.Found.Awaits == Id::None ? Confirmed : Rules->compare(File.Found);
  if (Now != Confirmed)
    return Now == Outdated;
  File.Found.Awaits = Id::None;
  return isOutdated(File);
}

void Relay::parseAgain(const std::string &File, bool NewSettings) {
  std::scoped_lock InOrder(Writing);
  std::unique_lock Lock(Guard);
  auto Known = Open.find(File);
  if (!ToClangd || Known == Open.end() || !Known->second.Checked ||
      (!NewSettings && !needsParse(*Known->second.Checked)))
    return;
  Value Change = Object{
      {"jsonrpc", "2.0"},
      {"method", "textDocument/didChange"},
      {"params",
       Object{{"textDocument", Object{{"uri", Known->second.Uri},
                                      {"version", Known->second.Version}}},
              {"contentChanges", Array()},
              {"forceRebuild", true}}}};
  Lock.unlock();
  writeMessage(textOf(Change), ToClangd);
}

void Relay::note(const Object &Message) {
  StringRef Method = Message.getString("method").value_or("");
  StringRef Uri =
      at(Message, {"params", "textDocument", "uri"}).getAsString().value_or("");
  std::scoped_lock Lock(Guard);
  if (Method == "initialize") {
    TakesEdits = at(Message, {"params", "capabilities", "textDocument",
                              "codeAction", "codeActionLiteralSupport"})
                     .getAsObject() != nullptr;
    TakesInlineFixes = at(Message, {"params", "capabilities", "textDocument",
                                    "publishDiagnostics", "codeActionsInline"})
                           .getAsBoolean()
                           .value_or(false);
    if (auto Folder = at(Message, {"params", "initializationOptions",
                                   "compilationDatabasePath"})
                          .getAsString())
      Index->setDatabase(realPath(*Folder));
  }
  if (!Method.consume_front("textDocument/") || pathOf(Uri).empty())
    return;
  std::string File = realPath(pathOf(Uri));
  if (Method == "didOpen" || Method == "didChange") {
    Open[File].Uri = Uri;
    Open[File].Version = at(Message, {"params", "textDocument", "version"});
  }
  if (Method == "didOpen") {
    Index->open(File);
  } else if (Method == "didSave") {
    Index->save(File);
  } else if (Method == "didClose") {
    Open.erase(File);
    Index->close(File);
    Rules->close(File);
  } else if (const Array *Diagnostics =
                 at(Message, {"params", "context", "diagnostics"}).getAsArray();
             Method == "codeAction" && TakesEdits && Diagnostics &&
             llvm::any_of(*Diagnostics, isOurs)) {
    Questions[textOf(at(Message, {"id"}))] = {Uri.str(), *Diagnostics};
  }
}

void Relay::passRequests() {
  while (std::optional<std::string> Body = readMessage(FromEditor)) {
    std::scoped_lock InOrder(Writing);
    if (auto Message = llvm::expectedToOptional(llvm::json::parse(*Body));
        Message && Message->getAsObject())
      note(*Message->getAsObject());
    writeMessage(*Body, ToClangd);
  }
  std::scoped_lock InOrder(Writing);
  std::fclose(std::exchange(ToClangd, nullptr));
}

const CheckedFile *Relay::checkedAt(StringRef Uri) const {
  auto Known = Open.find(realPath(pathOf(Uri)));
  return Known != Open.end() && Known->second.Checked ? &*Known->second.Checked
                                                      : nullptr;
}

void Relay::amendActions(const Question &Asked, Array &Actions) {
  const CheckedFile *File = checkedAt(Asked.Uri);
  if (!File)
    return;
  // The file that was just saved may hold the override that makes a fix wrong.
  if (File->Found.Basis &&
      (Index->isBehind() || File->Found.Awaits != Id::None ||
       isOutdated(*File)))
    for (Value &Action : std::exchange(Actions, Array())) {
      const Object *Fields = Action.getAsObject();
      const Array *For = Fields ? Fields->getArray("diagnostics") : nullptr;
      if (!For || llvm::none_of(*For, isOurs))
        Actions.push_back(std::move(Action));
    }
  for (const Value &Each : llvm::make_filter_range(Asked.Diagnostics, isOurs))
    if (auto Action = suppressHere(*Each.getAsObject(), *File, Asked.Uri))
      Actions.push_back(std::move(*Action));
}

bool Relay::amend(Object &Message) {
  std::scoped_lock Lock(Guard);
  if (!Message.get("method")) {
    auto Asked = Questions.extract(textOf(at(Message, {"id"})));
    if (Asked.empty() || !Message.getArray("result"))
      return false;
    amendActions(Asked.mapped(), *Message.getArray("result"));
    return true;
  }
  Object *Parameters = Message.getObject("params");
  Array *Diagnostics =
      Parameters ? Parameters->getArray("diagnostics") : nullptr;
  const CheckedFile *File =
      Diagnostics ? checkedAt(Parameters->getString("uri").value_or(""))
                  : nullptr;
  if (!File)
    return false;
  static const std::string Pages = besideProgram("../share/doc/vtidy/checks");
  for (Value &Each : llvm::make_filter_range(*Diagnostics, isOurs))
    decorate(*Each.getAsObject(), *File, Pages);
  return true;
}

void Relay::passReplies() {
  while (std::optional<std::string> Body = readMessage(FromClangd)) {
    std::unique_lock Lock(Guard);
    // Most messages, such as long lists of completions, need not be parsed.
    bool MayMatter =
        !Questions.empty() || StringRef(*Body).contains("\"vtidy-");
    Lock.unlock();
    if (MayMatter)
      if (auto Message = llvm::expectedToOptional(llvm::json::parse(*Body));
          Message && Message->getAsObject() && amend(*Message->getAsObject()))
        *Body = textOf(*Message);
    writeMessage(*Body, ToEditor);
  }
}

} // namespace vtidy
