// Sizes far above real code, past which vtidy refuses instead of crawling.
// docs/projects.md states them for users.

#ifndef VTIDY_FACTS_LIMITS_H
#define VTIDY_FACTS_LIMITS_H

#include <cstdint>

namespace vtidy {

constexpr uint64_t MaxFileBytes = 256ULL << 20;
constexpr unsigned MaxHierarchyDepth = 2000;
constexpr unsigned MaxChainLength = 50000;

} // namespace vtidy

#endif
