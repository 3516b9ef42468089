#include "build/LinkCommand.h"
#include "facts/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace vtidy {

using llvm::StringRef;
using Words = llvm::ArrayRef<StringRef>;

static bool isObject(StringRef Path) {
  return Path.ends_with(".o") || Path.ends_with(".obj");
}

static bool isLibrary(StringRef Path) {
  return Path.ends_with(".a") || Path.ends_with(".so") ||
         Path.contains(".so.") || Path.ends_with(".dylib");
}

/// These can hide symbols, whichever option they are given with.
static bool isLinkerScript(StringRef Path) {
  return llvm::is_contained({".def", ".ld", ".lds", ".ver", ".sym", ".exp"},
                            llvm::sys::path::extension(Path));
}

static bool namesArchiver(StringRef Word) {
  StringRef Name = llvm::sys::path::filename(Word).rtrim("0123456789.-");
  return Name == "ar" || Name.ends_with("-ar");
}

/// `Rest` follows the archiver: its letters, the archive, and the members.
static LinkCommand parseArchive(Words Rest, StringRef Folder) {
  LinkCommand Result{.What = Target::Kind::Archive};
  for (StringRef Word : Rest.drop_front(Rest.empty() ? 0 : 1))
    if (isObject(Word))
      Result.Objects.push_back(realPath(absolutePath(Word, Folder)));
    else if (Result.Output.empty() && !Word.starts_with("-"))
      Result.Output = realPath(absolutePath(Word, Folder));
  return Result;
}

static LinkCommand parseLink(Words Given, StringRef Folder) {
  std::vector<StringRef> Flags, Searched;
  for (StringRef Word : Given)
    if (Word.consume_front("-Wl,"))
      llvm::append_range(Flags, llvm::split(Word, ','));
    else
      Flags.push_back(Word);
  auto Real = [&](const llvm::Twine &Path) {
    return realPath(absolutePath(Path.str(), Folder));
  };
  // The value of an option that is joined to it or follows it.
  auto ValueAt = [&](size_t &I) {
    return Flags[I].size() > 2 || I + 1 == Flags.size() ? Flags[I].drop_front(2)
                                                        : Flags[++I];
  };
  for (size_t I = 0; I < Flags.size(); ++I)
    if (Flags[I].starts_with("-L"))
      Searched.push_back(ValueAt(I));

  LinkCommand Result;
  uint32_t Order = 0;
  bool InGroup = false, Whole = false;
  for (size_t I = 0; I < Flags.size(); ++I) {
    StringRef Flag = Flags[I];
    std::vector<std::string> Paths;
    if (Flag == "-c" || Flag == "-r")
      return {};
    if (Flag == "-o") {
      Result.Output = Real(ValueAt(I));
    } else if (llvm::is_contained({"-shared", "-dynamiclib", "-bundle"},
                                  Flag)) {
      Result.What = Target::Kind::SharedLibrary;
    } else if (llvm::is_contained({"-soname", "-h", "-install_name",
                                   "--out-implib", "-rpath", "-L"},
                                  Flag)) {
      ++I;
    } else if (Flag == "--start-group" || Flag == "-(") {
      InGroup = true;
      ++Order;
    } else if (Flag == "--end-group" || Flag == "-)") {
      InGroup = false;
    } else if (Flag.ends_with("-whole-archive")) {
      Whole = !Flag.contains("no-");
    } else if (Flag.contains("-version-script") ||
               Flag.contains("-exclude-libs") ||
               Flag.contains("exported_symbol") || isLinkerScript(Flag)) {
      Result.HasExportList = true;
    } else if (Flag.starts_with("-l")) {
      StringRef Name = ValueAt(I);
      for (StringRef Each : Searched)
        if (Name.starts_with(":"))
          Paths.push_back(Real(Each + "/" + Name.drop_front()));
        else
          for (StringRef Suffix : {".so", ".dylib", ".a"})
            Paths.push_back(Real(Each + "/lib" + Name + Suffix));
    } else if (!Flag.starts_with("-") && isObject(Flag)) {
      Result.Objects.push_back(Real(Flag));
    } else if (!Flag.starts_with("-") && isLibrary(Flag)) {
      Paths.push_back(Real(Flag));
    }
    if (!Paths.empty())
      Result.Libraries.push_back(
          {std::move(Paths), InGroup ? Order : ++Order, Whole});
  }
  return Result;
}

std::vector<LinkCommand> parseLinkCommands(StringRef Script,
                                           std::string Folder) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Tokens;
  llvm::cl::TokenizeGNUCommandLine(Script, Saver, Tokens, /*MarkEOLs=*/true);
  // A command whose response file is missing just has fewer inputs.
  llvm::consumeError(
      llvm::cl::ExpansionContext(Memory, llvm::cl::TokenizeGNUCommandLine)
          .setCurrentDir(Folder)
          .expandResponseFiles(Tokens));
  Tokens.push_back(nullptr);

  std::vector<LinkCommand> Found;
  std::vector<StringRef> Command;
  for (const char *Token : Tokens) {
    if (StringRef Word = Token ? Token : ";"; Word != "&&" && Word != ";") {
      Command.push_back(Word);
      continue;
    }
    if (Command.size() == 2 && Command[0] == "cd")
      Folder = absolutePath(Command[1], Folder);
    // A launcher may come first.
    Words Rest = Words(Command).drop_until([](StringRef Word) {
      return namesArchiver(Word) || Word.starts_with("-");
    });
    LinkCommand Link = !Rest.empty() && namesArchiver(Rest.front())
                           ? parseArchive(Rest.drop_front(), Folder)
                           : parseLink(Command, Folder);
    if (!Link.Output.empty())
      Found.push_back(std::move(Link));
    Command.clear();
  }
  return Found;
}

} // namespace vtidy
