#include "clangd/Framing.h"

namespace vtidy {

std::optional<std::string> readMessage(std::FILE *From) {
  constexpr size_t Longest = size_t(1) << 30;
  std::optional<size_t> Length;
  std::string Line;
  for (int C = 0; (C = std::fgetc(From)) != EOF;) {
    if (C != '\n') {
      Line += char(C);
      continue;
    }
    auto [Name, Value] = llvm::StringRef(Line).split(':');
    if (size_t Number = 0; Name.equals_insensitive("Content-Length") &&
                           !Value.trim().getAsInteger(10, Number) &&
                           Number <= Longest)
      Length = Number;
    if (Length && Name.trim().empty()) {
      std::string Body(*Length, '\0');
      if (std::fread(Body.data(), 1, Body.size(), From) != Body.size())
        return std::nullopt;
      return Body;
    }
    Line.clear();
  }
  return std::nullopt;
}

void writeMessage(llvm::StringRef Body, std::FILE *To) {
  std::fprintf(To, "Content-Length: %zu\r\n\r\n", Body.size());
  std::fwrite(Body.bytes_begin(), 1, Body.size(), To);
  std::fflush(To);
}

} // namespace vtidy
