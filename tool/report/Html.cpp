// One self-contained page, for planning a clean-up. All source text goes into
// it escaped, as element text or attribute values, and never into the script.

#include "facts/Records.h"
#include "report/Report.h"
#include "rules/Context.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace vtidy {

using llvm::formatv;
using llvm::StringRef;

namespace {

class Page {
public:
  Page(Selection &R, llvm::raw_ostream &Out) : R(R), Out(Out) {
    for (auto [Number, F] : llvm::enumerate(R.Findings))
      if (F.Check == "vtidy-never-overridden" ||
          F.Check == "vtidy-could-be-final")
        Marks.emplace(F.Loc, Number);
  }

  void printTotals();
  void printFindings();
  void printHierarchies();
  void printDeadwood();

private:
  void printSource(StringRef Path, const Location &Loc);
  void printMarks(const Location &Loc);
  void printClass(const SourceClass &Owner);

  Selection &R;
  llvm::raw_ostream &Out;
  /// From a class or method to the findings on it.
  std::multimap<Location, size_t> Marks;
  llvm::DenseSet<const SourceClass *> Drawn;
};

} // namespace

static std::string text(StringRef Raw) {
  std::string Escaped;
  llvm::raw_string_ostream Out(Escaped);
  llvm::printHTMLEscaped(asUnicode(Raw), Out);
  return Escaped;
}

static StringRef folderOf(const Finding &F) {
  StringRef Folder = llvm::sys::path::parent_path(F.Path);
  return Folder.empty() ? "." : Folder;
}

static StringRef shortName(StringRef Check) { return Check.split('-').second; }

void Page::printTotals() {
  std::map<StringRef, size_t> ByCheck;
  std::map<StringRef, std::map<StringRef, size_t>> ByFolder;
  for (const Finding &F : R.Findings) {
    ++ByCheck[F.Check];
    ++ByFolder[folderOf(F)][F.Check];
  }
  auto PrintRow = [&](StringRef Folder, StringRef Label, auto &Counts) {
    Out << formatv("<tr><th>{0}</th>", text(Label));
    for (const auto &[Check, Total] : ByCheck)
      if (size_t Number = Counts[Check])
        Out << formatv("<td><a href='#findings' data-check='{0}' "
                       "data-folder='{1}'>{2}</a></td>",
                       Check, text(Folder), Number);
      else
        Out << "<td></td>";
    Out << "</tr>\n";
  };
  Out << "<h2 id='totals'>Totals</h2>\n<table "
         "class='totals'><tr><th>Folder</th>";
  for (const auto &[Check, Total] : ByCheck)
    Out << "<th>" << shortName(Check) << "</th>";
  Out << "</tr>\n";
  PrintRow("", "All", ByCheck);
  for (auto &[Folder, Counts] : ByFolder)
    PrintRow(Folder, Folder, Counts);
  Out << "</table>\n";

  Out << "<h2 id='findings'>Findings</h2>\n<form id='filter'>"
         "<input name='text' type='search' placeholder='Filter by name, path "
         "or "
         "text' aria-label='Text'>"
         "<select name='check' aria-label='Check'><option value=''>All checks";
  for (const auto &[Check, Total] : ByCheck)
    Out << formatv("<option value='{0}'>{1}", Check, shortName(Check));
  Out << "</select><select name='folder' aria-label='Folder'>"
         "<option value=''>All folders";
  for (const auto &[Folder, Counts] : ByFolder)
    Out << formatv("<option value='{0}'>{0}", text(Folder));
  Out << "</select><select name='severity' aria-label='Severity'><option "
         "value=''>All severities<option>error<option>warning<option>remark"
         "</select><select name='fix' aria-label='Fix'><option value=''>Any fix"
         "<option>safe<option>unsafe<option>none</select><output id='shown'>"
         "</output></form>\n";
}

void Page::printSource(StringRef Path, const Location &Loc) {
  StringRef Line = R.Texts->line(Path, Loc);
  StringRef Rest = Line.substr(Loc.Column - 1);
  size_t Word =
      std::max<size_t>(1, Rest.take_while([](char C) {
                                return llvm::isAlnum(C) || C == '_' || C < 0;
                              })
                              .size());
  Out << formatv(
      "<div class='place'>{0}:{1}</div><pre>{2}<mark>{3}</mark>{4}</pre>",
      text(Path), Loc.Line, text(Line.drop_back(Rest.size()).ltrim()),
      text(Rest.take_front(Word)), text(Rest.substr(Word)));
}

void Page::printFindings() {
  Out << "<div class='findings'>\n";
  auto Order = llvm::to_vector(llvm::seq(R.Findings.size()));
  llvm::sort(Order, [&](size_t A, size_t B) {
    return std::tie(R.Findings[B].Level, A) < std::tie(R.Findings[A].Level, B);
  });
  for (size_t Number : Order) {
    const Finding &F = R.Findings[Number];
    StringRef Fix = F.Repair.exists() ? "unsafe" : "none";
    Out << formatv(
        "<article id='f{0}' data-check='{1}' data-folder='{2}' "
        "data-severity='{3}' data-fix='{4}'><p><span class='tag {3}'>{3}"
        "</span> {5} <span class='check'>{1}</span></p>",
        Number, F.Check, text(folderOf(F)), nameOf(F.Level),
        F.Repair.isSafe() ? "safe" : Fix, text(F.Message));
    printSource(F.Path, F.Loc);
    if (!F.Repair.Caveat.empty())
      Out << formatv("<p class='caveat'>{0}: {1}</p>",
                     F.Repair.exists() ? "The fix is unsafe" : "No fix",
                     text(F.Repair.Caveat));
    if (!F.Notes.empty())
      Out << formatv("<details{0}><summary>{1}</summary><ol>",
                     F.ChainLength ? " open" : "",
                     count(F.Notes.size(), "note"));
    for (const Note &Each : F.Notes) {
      Out << "<li>" << text(Each.Text);
      printSource(Each.Path, Each.Loc);
    }
    Out << (F.Notes.empty() ? "" : "</ol></details>") << "</article>\n";
  }
  Out << "</div>\n";
}

void Page::printMarks(const Location &Loc) {
  for (const auto &[Place, Number] : llvm::make_range(Marks.equal_range(Loc)))
    Out << formatv(" <a class='tag {0}' href='#f{1}'>{0}</a>",
                   shortName(R.Findings[Number].Check), Number);
}

void Page::printClass(const SourceClass &Owner) {
  const Class &Written = Owner.written();
  Out << "<li><div class='node'><b>" << text(Written.Name) << "</b>";
  if (!Drawn.insert(&Owner).second) {
    Out << " (drawn under another base)</div>";
    return;
  }
  if (OpenReason Why = R.Whole->openness().ofClass(Owner))
    Out << " <span class='check'>" << Why.label() << "</span>";
  printMarks(Written.Loc);
  for (const Method &M : Written.Methods)
    if (M.Loc != Written.Loc && Marks.contains(M.Loc)) {
      Out << "<br><code>" << text(M.Name) << "</code>";
      printMarks(M.Loc);
    }
  Out << "</div><ul>";
  for (const SourceClass *Subclass : Owner.Subclasses)
    printClass(*Subclass);
  Out << "</ul>\n";
}

void Page::printHierarchies() {
  Out << "<h2 id='hierarchies'>Hierarchies</h2>\n";
  struct Tree {
    const SourceClass *Top;
    size_t Classes = 0, Marked = 0;
  };
  std::vector<Tree> Trees;
  for (const SourceClass &Top : R.Whole->hierarchy().sourceClasses()) {
    Tree T{&Top};
    for (const SourceClass *Each :
         Top.Bases.empty() ? descendantsOf(Top) : ClassSet()) {
      const Class &Written = Each->written();
      T.Classes += R.Whole->files().isProject(Written.Loc.File);
      T.Marked += Marks.count(Written.Loc);
      for (const Method &M : Written.Methods)
        T.Marked += M.Loc != Written.Loc ? Marks.count(M.Loc) : 0;
    }
    if (T.Classes > 0)
      Trees.push_back(T);
  }
  llvm::sort(Trees, [](const Tree &A, const Tree &B) {
    return std::tie(B.Marked, B.Classes, A.Top->written().Name, A.Top->Self) <
           std::tie(A.Marked, A.Classes, B.Top->written().Name, B.Top->Self);
  });
  for (const Tree &T : Trees) {
    Out << formatv(
        "<details class='hierarchy'{0}><summary>{1} <span class='check'>"
        "{2} {3}, {4} marked</span></summary><ul class='tree'>",
        &T == &Trees.front() ? " open" : "", text(T.Top->written().Name),
        T.Classes, T.Classes == 1 ? "class" : "classes", T.Marked);
    Drawn.clear();
    printClass(*T.Top);
    Out << "</ul></details>\n";
  }
}

void Page::printDeadwood() {
  Out << "<h2 id='deadwood'>Deadwood</h2>\n";
  std::vector<KeptMethod> Ranking = R.Whole->liveness().deadVirtuals();
  if (Ranking.empty()) {
    Out << "<p>No virtual method is kept by a vtable alone. Live code starts "
           "at "
           "<code>main</code>, at static initializers and, unless the world is "
           "closed, at public functions.</p>\n";
    return;
  }
  Out << "<p>Virtual methods that live code never calls, yet a linker must "
         "keep."
         "</p><table class='deadwood'><tr><th>Method</th><th>Functions "
         "that "
         "only "
         "it needs</th></tr>\n";
  for (const KeptMethod &Each : Ranking) {
    Out << formatv(
        "<tr><td><code>{0}</code><div class='place'>{1}:{2}</div></td>"
        "<td><details><summary>{3}</summary>",
        text(Each.Method->Name),
        text(R.Whole->files().path(Each.Method->Loc.File)),
        Each.Method->Loc.Line, Each.Dragged.size());
    for (const Symbol *Dragged : Each.Dragged)
      Out << "<code>" << text(Dragged->Name) << "</code><br>";
    Out << "</details></td></tr>\n";
  }
  Out << "</table>\n";
}

void printHtml(Selection &R, const Coverage &Covered, llvm::raw_ostream &Out) {
  std::string Title =
      "vtidy: " + text(llvm::sys::path::filename(R.Texts->root()));
  Out << "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
         "<meta name='viewport' content='width=device-width'><title>"
      << Title << "</title><style>\n"
      << resource("tool/report/page.css") << "</style></head><body><header><h1>"
      << Title
      << "</h1><nav><a href='#totals'>Totals</a> <a href='#findings'>"
         "Findings</a> <a href='#hierarchies'>Hierarchies</a> <a "
         "href='#deadwood'>"
         "Deadwood</a></nav></header><p>"
      << count(R.Findings.size(), "finding") << " in "
      << count(Covered.Units, "unit") << ".</p>\n";
  for (const UnparsedFile &Each : Covered.Unparsed)
    Out << formatv("<p class='caveat'>Could not parse {0}: {1}</p>\n",
                   text(Each.File), text(Each.Failure));
  Page Body(R, Out);
  Body.printTotals();
  Body.printFindings();
  Body.printHierarchies();
  Body.printDeadwood();
  Out << "<script>\n"
      << resource("tool/report/page.js") << "</script></body></html>\n";
}

} // namespace vtidy
