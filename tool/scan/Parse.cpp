#include "scan/Parse.h"
#include "collect/Collect.h"
#include "scan/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace vtidy {
namespace {

class Collecting final : public ASTFrontendAction {
public:
  Collecting(StringRef Root, const ParseOptions &How, Outcome &Result)
      : Root(Root), How(How), Result(Result) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Skipped = watchSkippedRanges(Compiler.getPreprocessor());
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    CompilerInstance &Compiler = getCompilerInstance();
    if (!Compiler.getDiagnostics().hasErrorOccurred())
      for (const Facts &Part :
           collect(Compiler.getASTContext(), *Skipped, Root, How.Level))
        Result.add(Part);
  }

private:
  StringRef Root;
  const ParseOptions &How;
  Outcome &Result;
  std::shared_ptr<SkippedRanges> Skipped;
};

} // namespace

Outcome parse(const Command &C, Disk &Files, const ParseOptions &How) {
  Outcome Result;
  Complaints Heard = runFrontend(
      C, Files.Root, Files,
      {std::make_unique<Collecting>(Files.Root, How, Result), How.Warn});
  Result.Failure = std::move(Heard.Error);
  Result.Warnings = std::move(Heard.Warnings);
  Result.Inputs = Files.takeInputs();
  if (!Result.Failure.empty())
    Result.Pieces.clear();
  return Result;
}

} // namespace vtidy
