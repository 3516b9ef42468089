// Sizes far above real code, past which vtidy refuses or approximates
// instead of crawling.
// docs/projects.md states them for users.

#ifndef VTIDY_FACTS_LIMITS_H
#define VTIDY_FACTS_LIMITS_H

#include <cstdint>

namespace vtidy {

constexpr uint64_t MaxFileBytes = 256ULL << 20;
constexpr unsigned MaxHierarchyDepth = 2000;

/// In how many states one query may enter a function. Past that, the object
/// flow forgets the numbers that it knows, and the summary says so.
constexpr unsigned MaxEntryStates = 64;
/// Through how many levels of calls a result, or a store, is seen exactly. The
/// calls themselves are followed to any depth.
constexpr unsigned MaxEffectDepth = 4;

/// How many destructors of local objects are followed at an early exit,
/// innermost first. The end of their scope runs them all.
constexpr unsigned MaxEarlyCleanups = 8;

} // namespace vtidy

#endif
