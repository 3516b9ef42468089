#include "Options.h"
#include "facts/Paths.h"
#include "facts/Version.h"
#include "rules/Settings.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

namespace vtidy {
namespace {

using namespace llvm::cl;

SubCommand Check("check", "Report findings; PATHs narrow what is shown");
SubCommand FixCommand("fix", "Apply the safe fixes");
SubCommand Refactor("refactor",
                    "Change whole hierarchies; alone, list the refactorings");
SubCommand IndexCommand("index",
                        "Refresh the index that clang-tidy and editors use");
SubCommand Explain("explain", "Print a check's page, or list the checks");
SubCommand Show("show", "Print a class's hierarchy, layout and vtable");
SubCommand Linked("linked", "Work out what the linker keeps");
SubCommand Interfaces("interfaces",
                      "Record or compare the vtables of open classes");
SubCommand Init("init", "Set a project up for editors and hooks");
SubCommand Dump("dump", "Print what vtidy records of one source file");

SubCommandGroup Checking{&Check, &FixCommand};
SubCommandGroup Scanning{&Check, &FixCommand, &IndexCommand,
                         &Show,  &Linked,     &Interfaces,
                         &Init,  &Dump,       &Refactor};
SubCommandGroup Configuring{&Check, &FixCommand, &Init};
SubCommandGroup Writing{&FixCommand, &Refactor};

OptionCategory Own("vtidy options");

list<std::string> Paths(Positional, desc("[PATH...] [-- COMPILER FLAGS]"),
                        sub(Checking), sub(IndexCommand), sub(Linked),
                        sub(Interfaces), cat(Own));
list<std::string> DumpedFile(Positional, desc("FILE [-- COMPILER FLAGS]"),
                             sub(Dump), cat(Own));
list<std::string> CheckName(Positional, desc("[CHECK]"), sub(Explain),
                            cat(Own));
list<std::string> RefactoringWords(Positional,
                                   desc("[REFACTORING [OPERAND...]]"),
                                   sub(Refactor), cat(Own));
list<std::string> ClassName(Positional, desc("CLASS"), sub(Show), cat(Own));

list<std::string>
    Builds("p", value_desc("BUILD"), sub(Scanning), cat(Own),
           desc("The folder of compile_commands.json; may be repeated"));
opt<std::string> Directory("directory", value_desc("DIR"), sub(Scanning),
                           cat(Own), desc("Run as if started in DIR"));
opt<std::string> Root("project-root", value_desc("DIR"), sub(Scanning),
                      cat(Own),
                      desc("The top of the project, if vtidy guesses wrong"));
opt<std::string> Checks("checks", value_desc("GLOBS"), sub(Scanning), cat(Own),
                        desc("Checks to add or, with -, to remove"));
opt<std::string> Config("config", value_desc("YAML"), sub(Scanning), cat(Own),
                        desc("Use this in place of .clang-tidy files"));
opt<bool> ClosedWorld("closed-world", sub(Scanning), cat(Own),
                      desc("No outside code uses or derives from the project"));
list<std::string> Exclude("exclude", value_desc("GLOB"), sub(Scanning),
                          cat(Own), desc("Never report or edit these files"));
list<std::string> ExtraArgs("extra-arg", value_desc("FLAG"), sub(Scanning),
                            cat(Own),
                            desc("Add a flag to every compile command"));
list<std::string>
    QueryDrivers("query-driver", value_desc("GLOBS"), CommaSeparated,
                 sub(Scanning), cat(Own),
                 desc("Compilers that may be asked for their headers"));
opt<unsigned> Jobs("j", Prefix, value_desc("N"), sub(Scanning), cat(Own),
                   desc("Parse N units at a time (default: one per core)"));
opt<unsigned>
    TimeLimit("time-limit", init(600), value_desc("SECONDS"), sub(Scanning),
              cat(Own),
              desc("Give up on a unit after this long (default: 600)"));
opt<bool> NoCache("no-cache", sub(Scanning), cat(Own),
                  desc("Neither read nor write the index"));
opt<bool>
    NoShortcuts("no-shortcuts", sub(Scanning), cat(Own),
                desc("Parse each unit in full, on its own, with no cache"));
opt<bool> Strict("strict", sub(Scanning), cat(Own),
                 desc("Exit with status 2 if any unit does not parse"));
opt<bool> Verbose("verbose", sub(Scanning), cat(Own),
                  desc("Say why each unit is parsed"));
opt<std::string>
    TimeTrace("time-trace", value_desc("FILE"), sub(Scanning), cat(Own),
              desc("Write where the time went, as a Chrome trace"));

template <class... Values> auto formats(SubCommand &For, Values... Each) {
  return opt<Format>(
      "format", desc("The form of the report"), init(Format::Text), sub(For),
      cat(Own), values(clEnumValN(Format::Text, "text", "(default)"), Each...));
}
const OptionEnumValue Json = clEnumValN(Format::Json, "json", "for scripts");
const OptionEnumValue Sarif = clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0");
const OptionEnumValue GitHub =
    clEnumValN(Format::GitHub, "github", "workflow annotations");
const OptionEnumValue GitLab =
    clEnumValN(Format::GitLab, "gitlab", "a Code Quality report");
const OptionEnumValue JUnit = clEnumValN(Format::JUnit, "junit", "JUnit XML");
opt<Format> CheckFormat =
    formats(Check, Json, Sarif, GitHub, GitLab, JUnit,
            clEnumValN(Format::Html, "html", "one page, to plan a clean-up"));
opt<Format> FixFormat = formats(FixCommand, Json, Sarif, GitHub, GitLab, JUnit);
opt<Format> LinkedFormat = formats(Linked, Json);
opt<Format> ShowFormat =
    formats(Show, clEnumValN(Format::Dot, "dot", "for Graphviz"));

opt<std::string>
    MinSeverity("min-severity", value_desc("SEVERITY"), sub(Configuring),
                cat(Own),
                desc("Leave out what is milder: remark, warning or error"));
opt<std::string>
    FailOn("fail-on", value_desc("SEVERITY"), sub(Configuring), cat(Own),
           desc("Exit with status 1 only for this or worse, or `never`"));
opt<std::string> Since("since", value_desc("REV"), sub(Check), cat(Own),
                       desc("Leave out the findings that a git revision has"));
opt<bool> IfConfigured("if-configured", sub(Checking), sub(IndexCommand),
                       cat(Own),
                       desc("With no compile database, say so and succeed"));
opt<bool> Quiet("quiet", sub(Checking), cat(Own),
                desc("Print neither progress nor a summary"));
opt<bool> Statistics("statistics", sub(Check), cat(Own),
                     desc("Count the findings of each check"));
opt<bool> Related("related", sub(Checking), cat(Own),
                  desc("Also show findings that have a note in a PATH"));
opt<std::string> Baseline("baseline", value_desc("FILE"), sub(Configuring),
                          cat(Own),
                          desc("Leave out the findings that FILE lists"));
opt<std::string> WriteBaseline("write-baseline", value_desc("FILE"), sub(Check),
                               cat(Own), desc("List today's findings in FILE"));

opt<bool> PruneBaseline("prune-baseline", sub(Check), cat(Own),
                        desc("Drop the baseline's stale entries"));
opt<bool> Diff("diff", sub(Writing), cat(Own),
               desc("Print a patch, and change no file"));
opt<bool> UnsafeFixes("unsafe-fixes", sub(Checking), cat(Own),
                      desc("Include the fixes that need a review"));
opt<bool> NoVerify("no-verify", sub(FixCommand), cat(Own),
                   desc("Do not parse the result before writing it"));
opt<std::string>
    ExportFixes("export-fixes", value_desc("FILE"), sub(FixCommand), cat(Own),
                desc("Write the edits as YAML, and change no file"));
opt<std::string>
    VerifyWith("verify-with", value_desc("COMMAND"), sub(Writing), cat(Own),
               desc("Keep only the fixes with which COMMAND still passes"));

opt<std::string> Shard("shard", value_desc("K/N"), sub(IndexCommand), cat(Own),
                       desc("Parse only the Kth of N shares, from 1"));
opt<std::string> OutputFile("output", value_desc("FILE"), sub(IndexCommand),
                            sub(Checking), cat(Own),
                            desc("Write the report or shard to FILE"));
opt<bool> Merge("merge", sub(IndexCommand), cat(Own),
                desc("Build the index from the shards that PATHs name"));

list<std::string>
    Entries("entry", value_desc("FILE"), sub(Linked), cat(Own),
            desc("The source of the one main to link, or its target"));
opt<std::string> Why("why", value_desc("FUNCTION"), sub(Linked), cat(Own),
                     desc("Print the shortest chain that keeps FUNCTION"));
opt<std::string> Binary("binary", value_desc("FILE"), sub(Linked), cat(Own),
                        desc("Add sizes from this program's symbol table"));

opt<std::string> Write("write", value_desc("FILE"), sub(Interfaces), cat(Own),
                       desc("Record the slots in FILE"));
opt<std::string> Against("against", value_desc("FILE"), sub(Interfaces),
                         cat(Own),
                         desc("Fail on a slot that differs from FILE's"));

const std::pair<SubCommand *, decltype(Options::Run)> Commands[] = {
    {&Check, runCheck},       {&FixCommand, runFix},
    {&Refactor, runRefactor}, {&IndexCommand, runIndex},
    {&Explain, runExplain},   {&Show, runShow},
    {&Linked, runLinked},     {&Interfaces, runInterfaces},
    {&Init, runInit},         {&Dump, runDump}};

} // namespace

static void printUsage(llvm::raw_ostream &Out) {
  Out << "vtidy finds and fixes faults in C++ virtual dispatch, across a whole "
         "program.\n\nUSAGE: vtidy COMMAND [options]\n\n";
  for (const auto &[Sub, Run] : Commands)
    Out << "  " << llvm::left_justify(Sub->getName(), 12)
        << Sub->getDescription() << "\n";
  Out << "\n  COMMAND --help  List a command's options\n"
         "  --version       Print the versions of vtidy and LLVM\n"
         "  --module        Print the path for `clang-tidy --load`\n\n"
         "Exit status: 0 nothing found, 1 findings, 2 vtidy could not do its "
         "job.\n";
}

/// Handles all that is not a known subcommand.
static bool checkSubcommand(llvm::StringRef Word) {
  std::vector<llvm::StringRef> Names;
  for (const auto &[Sub, Run] : Commands)
    Names.push_back(Sub->getName());
  if (llvm::is_contained(Names, Word))
    return true;
  if (llvm::is_contained({"--help", "-help", "-h", "help"}, Word)) {
    printUsage(llvm::outs());
    std::exit(0);
  }
  if (Word == "--version" || Word == "-version") {
    llvm::outs() << "vtidy " << version() << "\n";
    std::exit(0);
  }
  if (Word == "--module") {
    std::string Module = besideProgram("../lib/vtidy.so");
    if (!llvm::sys::fs::exists(Module)) {
      llvm::WithColor::error(llvm::errs(), "vtidy")
          << "there is no '" << Module
          << "'; the module comes with a build from source\n";
      return false;
    }
    llvm::outs() << Module << "\n";
    std::exit(0);
  }
  if (!Word.empty())
    llvm::WithColor::error(llvm::errs(), "vtidy")
        << "unknown command '" << Word << "'" << suggest(Word, Names) << "\n\n";
  printUsage(llvm::errs());
  return false;
}

/// What is wrong with the flags together, or "".
static std::string findClash() {
  // An unset shell variable must not pass for a build that succeeds.
  if (VerifyWith.getNumOccurrences() > 0 &&
      llvm::StringRef(VerifyWith).trim().empty())
    return "--verify-with needs a command";
  if (!VerifyWith.empty() && (Diff || !ExportFixes.empty()))
    return "--verify-with has to write the files, so it cannot go with --diff "
           "or --export-fixes";
  if (Since.getNumOccurrences() > 0 && Since.empty())
    return "--since needs a revision";
  if (int(!Since.empty()) + int(!WriteBaseline.empty()) + int(PruneBaseline) >
      1)
    return "give only one of --since, --write-baseline and --prune-baseline";
  // In `--output a.cpp b.cpp`, the first source is taken for the report.
  if (isSourceFile(OutputFile) || isHeaderFile(OutputFile))
    return "--output will not write to '" + OutputFile +
           "', which is named like a source file";
  return "";
}

std::optional<Options> parseCommandLine(int Count, const char **Words) {
  if (!checkSubcommand(Count > 1 ? Words[1] : ""))
    return std::nullopt;
  Options Given;
  const char **Dashes = std::find(Words, Words + Count, llvm::StringRef("--"));
  if (Dashes != Words + Count)
    Given.Project.Flags.emplace(Dashes + 1, Words + Count);
  for (const auto &[Sub, Run] : Commands)
    HideUnrelatedOptions(Own, *Sub);
  if (!ParseCommandLineOptions(int(Dashes - Words), Words, "", &llvm::errs()))
    return std::nullopt;
  if (std::string Clash = findClash(); !Clash.empty()) {
    llvm::WithColor::error(llvm::errs(), "vtidy") << Clash << "\n";
    return std::nullopt;
  }

  if (std::error_code Fault =
          Directory.empty() ? std::error_code()
                            : llvm::sys::fs::set_current_path(Directory)) {
    llvm::WithColor::error(llvm::errs(), "vtidy")
        << "'" << Directory << "': " << Fault.message() << "\n";
    return std::nullopt;
  }
  for (const auto &[Sub, Run] : Commands)
    if (*Sub)
      Given.Run = Run;
  for (const auto *Each :
       {&Paths, &DumpedFile, &CheckName, &ClassName, &RefactoringWords})
    llvm::append_range(Given.Operands, *Each);
  for (const auto *Each :
       {&CheckFormat, &FixFormat, &LinkedFormat, &ShowFormat})
    Given.Output = std::max(Given.Output, Each->getValue());
  Given.Project.Builds = Builds;
  Given.Project.Root = Root;
  Given.Project.QueryDrivers = QueryDrivers;
  Given.Checks = Checks;
  Given.Config = Config;
  Given.ClosedWorld = ClosedWorld;
  Given.Exclude = Exclude;
  Given.ExtraArgs = ExtraArgs;
  Given.Jobs = Jobs;
  Given.TimeLimit = TimeLimit;
  Given.NoCache = NoCache || NoShortcuts;
  Given.NoShortcuts = NoShortcuts;
  Given.Strict = Strict;
  Given.Verbose = Verbose;
  Given.TimeTrace = TimeTrace;
  for (auto [Flag, Key] : {std::pair(&MinSeverity, option::MinSeverity.Key),
                           {&FailOn, option::FailOn.Key},
                           {&Baseline, option::Baseline.Key}})
    if (Flag->getNumOccurrences() > 0)
      Given.Overrides[Key.str()] = *Flag;
  Given.Related = Related;
  Given.Since = Since;
  Given.PruneBaseline = PruneBaseline;
  Given.IfConfigured = IfConfigured;
  Given.Quiet = Quiet;
  Given.Statistics = Statistics;
  Given.WriteBaseline = WriteBaseline;
  Given.Diff = Diff;
  Given.UnsafeFixes = UnsafeFixes;
  Given.NoVerify = NoVerify;
  Given.ExportFixes = ExportFixes;
  Given.VerifyWith = VerifyWith;
  Given.Shard = Shard;
  Given.OutputFile = OutputFile;
  Given.Merge = Merge;
  Given.Entries = Entries;
  Given.Why = Why;
  Given.Binary = Binary;
  Given.WriteInterfaces = Write;
  Given.AgainstInterfaces = Against;
  return Given;
}

} // namespace vtidy
