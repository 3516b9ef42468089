// vtidy explain

#include "report/Report.h"
#include "llvm/Support/Format.h"

namespace vtidy {

llvm::Expected<Status> runExplain(const Options &Given) {
  if (Given.Operands.empty())
    for (const Rule &Each : rules())
      llvm::outs() << llvm::left_justify(Each.Name, 27) << Each.Summary
                   << (Each.OnByDefault ? "\n" : " (off by default)\n");
  for (const std::string &Name : Given.Operands) {
    const Rule *Found = llvm::find_if(rules(), [&](const Rule &Each) {
      return Each.Name == Name || Each.Name == "vtidy-" + Name;
    });
    if (Found == rules().end())
      return unknownCheck(
          llvm::StringRef(Name).starts_with("vtidy") ? Name : "vtidy-" + Name);
    llvm::outs() << pageOf(*Found);
  }
  return Status::Clean;
}

} // namespace vtidy
