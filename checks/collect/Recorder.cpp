#include "collect/Recorder.h"
#include "facts/Paths.h"
#include "facts/TextKinds.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace vtidy {

const CXXRecordDecl *patternOf(const CXXRecordDecl *Record) {
  const CXXRecordDecl *Pattern = Record->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Record;
}

const FunctionDecl *patternOf(const FunctionDecl *Function) {
  // An explicit specialization of a member still takes `virtual` from the
  // declaration in the template.
  while (const FunctionDecl *From =
             Function->getInstantiatedFromMemberFunction())
    Function = From;
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Function;
}

bool isInstantiated(const Decl *D) {
  for (; D; D = dyn_cast_or_null<Decl>(D->getDeclContext())) {
    TemplateSpecializationKind Kind = TSK_Undeclared;
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      Kind = Function->getTemplateSpecializationKind();
    else if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
      Kind = Record->getTemplateSpecializationKind();
    else if (const auto *Variable = dyn_cast<VarDecl>(D))
      Kind = Variable->getTemplateSpecializationKind();
    if (Kind != TSK_Undeclared)
      return Kind != TSK_ExplicitSpecialization;
  }
  return false;
}

bool isStandard(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D->getDeclContext(); In; In = In->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(In))
      Outermost = Namespace;
  return Outermost && (Outermost->getName() == "std" ||
                       Outermost->getName().starts_with("__gnu"));
}

StringRef identifierOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

const CXXRecordDecl *definitionOf(QualType Type) {
  const CXXRecordDecl *Record =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

void forEachTag(ArrayRef<TemplateArgument> Arguments,
                llvm::function_ref<void(const TagDecl *)> Visit) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      forEachTag(Argument.getPackAsArray(), Visit);
    if (Argument.getKind() != TemplateArgument::Type)
      continue;
    const Type *Inner = Argument.getAsType().getNonReferenceType().getTypePtr();
    while (Inner->isPointerType() || Inner->isArrayType())
      Inner = Inner->getPointeeOrArrayElementType();
    if (const TagDecl *Tag = Inner->getAsTagDecl())
      Visit(Tag);
  }
}

ArrayRef<TemplateArgument> argumentsOf(const Decl *D) {
  if (const auto *Record = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Record->getTemplateArgs().asArray();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    if (const auto *List = Function->getTemplateSpecializationArgs())
      return List->asArray();
  return {};
}

Recorder::Recorder(ASTContext &AST, StringRef Root)
    : AST(AST), SM(AST.getSourceManager()), Root(Root),
      Policy(AST.getPrintingPolicy()) {
  Policy.AnonymousTagLocations = false; // They hold absolute paths.
  Policy.SuppressUnwrittenScope = true;
  Policy.SuppressTagKeyword = true;
  Policy.SplitTemplateClosers = false;
  Policy.UseVoidForZeroParams = false;
}

Id Recorder::id(const Decl *D) {
  D = D->getCanonicalDecl();
  if (auto Known = Ids.find(D); Known != Ids.end())
    return Known->second;
  Id Result = computeId(D);
  return Ids[D] = Result;
}

/// A USR tells local entities apart only by their file's base name, and takes
/// two programs' classes of one name to be the same. So the defining file is
/// mixed in, and passed on to members and specializations.
Id Recorder::computeId(const Decl *D) {
  llvm::SmallString<256> USR;
  if (index::generateUSRForDecl(D, USR)) // Unnamed, such as a bit-field.
    USR = std::to_string(locate(D->getLocation()).Offset);
  Id Result = idOf(USR);

  const DeclContext *Parent = D->getDeclContext();
  if (Parent->isRecord() || Parent->isFunctionOrMethod()) {
    Result = combine(Result, id(cast<Decl>(Parent)));
  } else if (const auto *Record = dyn_cast<CXXRecordDecl>(D)) {
    // Not for specializations, which one unit may define and another not.
    if (Record->hasDefinition() &&
        !isa<ClassTemplateSpecializationDecl>(Record))
      Result = combine(Result,
                       fileInfo(Record->getDefinition()->getLocation()).Self);
  }
  if (const auto *Named = dyn_cast<NamedDecl>(D);
      Named && Parent->isFileContext() && !Named->isExternallyVisible() &&
      !isInstantiated(D))
    Result = combine(Result, fileInfo(D->getLocation()).Self);
  // Other arguments may be incomplete in some units, which changes their id.
  forEachTag(argumentsOf(D), [&](const TagDecl *Tag) {
    if (!Tag->isExternallyVisible())
      Result = combine(Result, id(Tag));
  });
  // The lambdas of one macro expansion share a location, and so a USR.
  if (const auto *Closure = dyn_cast<CXXRecordDecl>(D);
      Closure && Closure->isLambda() && D->getLocation().isMacroID())
    Result = combine(Result,
                     Id(SM.getFileOffset(SM.getSpellingLoc(D->getLocation()))));
  return Result;
}

Recorder::FileInfo &Recorder::fileInfo(FileID FID) {
  auto [It, New] = Files.try_emplace(FID);
  FileInfo &Info = It->second;
  OptionalFileEntryRef Entry =
      New ? SM.getFileEntryRefForID(FID) : std::nullopt;
  if (!Entry)
    return Info;
  // The file manager resolves each folder once, for all the headers in it.
  std::string Path =
      absolutePath(llvm::sys::path::filename(Entry->getName()),
                   SM.getFileManager().getCanonicalName(Entry->getDir()));
  Info.System = SM.isInSystemHeader(SM.getLocForStartOfFile(FID));
  if ((!Info.System || isWithin(Path, Root)) &&
      llvm::sys::fs::is_symlink_file(Path))
    Path = realPath(Path);
  Info.Path = storedPath(Path, Root);
  Info.Self = idOf(Info.Path);
  Info.Foreign = Info.System && llvm::sys::path::is_absolute(Info.Path);
  return Info;
}

Recorder::FileInfo &Recorder::fileInfo(SourceLocation Loc) {
  return fileInfo(SM.getFileID(SM.getFileLoc(Loc)));
}

bool Recorder::isForeign(SourceLocation Loc) { return fileInfo(Loc).Foreign; }

Location Recorder::locate(SourceLocation Loc) {
  auto [FID, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Loc));
  FileInfo &Info = fileInfo(FID);
  if (Info.Self == Id::None)
    return {};
  Info.Located = true;
  Location Result{Info.Self, Offset, SM.getLineNumber(FID, Offset),
                  SM.getColumnNumber(FID, Offset)};
  constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";
  if (Result.Line == 1 && SM.getBufferData(FID).starts_with(ByteOrderMark))
    Result.Column -= ByteOrderMark.size();
  return Result;
}

Edit Recorder::edit(SourceLocation Begin, SourceLocation End,
                    std::string Text) {
  return {fileInfo(Begin).Self,
          {SM.getFileOffset(Begin), SM.getFileOffset(End)},
          std::move(Text)};
}

std::string Recorder::name(const NamedDecl *D) const {
  const auto *Parent = dyn_cast<CXXRecordDecl>(D->getDeclContext());
  if (Parent && Parent->isLambda())
    return "(lambda)";
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  if (Parent && isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    Out << name(Parent) << (isa<CXXDestructorDecl>(D) ? "::~" : "::")
        << Parent->getName();
  else
    D->getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Name;
}

std::string Recorder::name(QualType Type) const {
  return Type.getCanonicalType().getAsString(Policy);
}

std::string Recorder::parameters(const FunctionDecl *Function) const {
  const auto *Prototype = Function->getType()->getAs<FunctionProtoType>();
  if (!Prototype)
    return "()";
  std::vector<std::string> Types;
  for (QualType Parameter : Prototype->param_types())
    Types.push_back(name(Parameter.getUnqualifiedType()));
  if (Prototype->isVariadic())
    Types.emplace_back("...");
  std::string Text = "(" + llvm::join(Types, ", ") + ")";
  if (Prototype->getMethodQuals().hasCVRQualifiers())
    Text += " " + Prototype->getMethodQuals().getAsString();
  if (Prototype->getRefQualifier() != RQ_None)
    Text += Prototype->getRefQualifier() == RQ_LValue ? " &" : " &&";
  return Text;
}

Facts &Recorder::group(Id Key, Id InFile) {
  Facts &Group = Groups[Key];
  Group.InFile = InFile;
  return Group;
}

/// What only some of a file's users collect stands alone, so that the file's
/// own facts are the same for all of them.
Id Recorder::groupOf(const Decl *Owner) {
  bool OnDemand =
      isInstantiated(Owner) || Owner->isFromASTFile() || isForeign(Owner) ||
      (isa<FunctionDecl>(Owner) && cast<FunctionDecl>(Owner)->isDefaulted());
  return OnDemand ? id(Owner) : fileInfo(Owner->getLocation()).Self;
}

Facts &Recorder::factsOf(const Decl *Owner) {
  return group(groupOf(Owner), fileInfo(Owner->getLocation()).Self);
}

Facts &Recorder::factsApart(const Decl *Owner) {
  return group(id(Owner), fileInfo(Owner->getLocation()).Self);
}

Facts &Recorder::linkingFactsOf(const Decl *Owner) {
  return group(combine(groupOf(Owner), Id::None),
               fileInfo(Owner->getLocation()).Self);
}

const Decl *Recorder::nextRequest() {
  return Served < Requested.size() ? Requested[Served++] : nullptr;
}

bool Recorder::remember(const void *Tag, const Decl *D,
                        llvm::function_ref<bool()> Compute) {
  if (auto [It, New] = Memory.try_emplace({Tag, D}, false); !New)
    return It->second;
  bool Result = Compute();
  return Memory[{Tag, D}] = Result;
}

void Recorder::recordFiles(const SkippedRanges &Skipped) {
  std::map<FileID, std::vector<Range>> SkippedIn;
  for (SourceRange Branch : Skipped) {
    auto [FID, Begin] = SM.getDecomposedLoc(Branch.getBegin());
    SkippedIn[FID].push_back({Begin, SM.getFileOffset(Branch.getEnd())});
  }

  for (auto &[FID, Ranges] : SkippedIn)
    Ranges = normalize(std::move(Ranges));

  std::map<Id, File> Records;
  for (unsigned I = 1; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile())
      continue;
    FileID FID =
        SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
    if (fileInfo(FID).Foreign)
      continue;
    const FileInfo &Info = fileInfo(FID);
    auto [It, New] = Records.try_emplace(Info.Self);
    File &Record = It->second;
    if (New) {
      StringRef Text = SM.getBufferData(FID);
      Record = {Info.Path,        Info.System,
                /*Entered=*/true, looksGenerated(Text),
                idOf(Text),       SkippedIn[FID]};
    }
    Record.System &= Info.System;
    Record.Skipped = intersect(Record.Skipped, SkippedIn[FID]);
  }
  for (const auto &[FID, Info] : Files)
    if (Info.Located && !Records.contains(Info.Self))
      Records[Info.Self] = {.Path = Info.Path, .System = Info.System};
  // Apart from the file's other facts, which vary less from unit to unit.
  for (auto &[Self, Record] : Records)
    group(combine(Self, Self), Self).Files.push_back(std::move(Record));
}

std::vector<Facts> Recorder::take() {
  std::vector<Facts> Result;
  Result.reserve(Groups.size());
  for (auto &[Key, Group] : Groups) {
    llvm::sort(Group.Values);
    Group.Values.erase(llvm::unique(Group.Values), Group.Values.end());
    Result.push_back(std::move(Group));
  }
  return Result;
}

} // namespace vtidy
