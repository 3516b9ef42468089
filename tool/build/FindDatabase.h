// Finds a project's compile database.
#ifndef VTIDY_BUILD_FINDDATABASE_H
#define VTIDY_BUILD_FINDDATABASE_H

#include "llvm/Support/Error.h"

namespace vtidy {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";
constexpr llvm::StringLiteral FlagsName = "compile_flags.txt";

/// An error that goes on to say how to make or name a database.
llvm::Error withAdvice(const llvm::Twine &Problem);

/// The project has no compile database, as before its build is configured.
struct NoDatabase final : llvm::ErrorInfo<NoDatabase> {
  explicit NoDatabase(const llvm::Twine &Problem) : Problem(Problem.str()) {}
  void log(llvm::raw_ostream &Out) const override {
    Out << toString(withAdvice(Problem));
  }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static inline char ID = 0;
  std::string Problem;
};

/// The real path of the database that `Given`, a file or folder, stands for.
/// With "" it looks in the usual build folders, from the working directory
/// upwards.
llvm::Expected<std::string> findDatabase(llvm::StringRef Given);

} // namespace vtidy

#endif
