// Turns a command of NVIDIA's nvcc into one for Clang, which reads the host's
// side of the code.
#ifndef VTIDY_BUILD_NVCC_H
#define VTIDY_BUILD_NVCC_H

#include "build/Command.h"

namespace vtidy {

bool isNvcc(const Command &C);

/// Spells `--options-file FILE` as `@FILE`.
void markOptionsFiles(Command &C);

/// Call it once those are expanded.
void translateNvcc(Command &C);

} // namespace vtidy

#endif
