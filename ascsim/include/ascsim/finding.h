#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

// Each kind of finding, and its spelling in reports. docs/ascsim-checker.md explains them.
#define ASCSIM_FINDINGS(ROW)                     \
  ROW(kRace, "race")                             \
  ROW(kDeadlock, "deadlock")                     \
  ROW(kFlagMisuse, "flag-misuse")                \
  ROW(kQueueMisuse, "queue-misuse")              \
  ROW(kMisaligned, "misaligned")                 \
  ROW(kOutOfBounds, "out-of-bounds")             \
  ROW(kUbOverflow, "ub-overflow")                \
  ROW(kTruncatedCopy, "truncated-copy")          \
  ROW(kUninitialized, "uninitialized")           \
  ROW(kOverlap, "overlap")                       \
  ROW(kCoreConflict, "core-conflict")            \
  ROW(kCacheCoherence, "cache-coherence")        \
  ROW(kLeftoverState, "leftover-state")          \
  ROW(kNarrowing, "narrowing")                   \
  ROW(kNonFinite, "non-finite")                  \
  ROW(kRoundingError, "rounding-error")          \
  ROW(kUnwrittenOutput, "unwritten-output")      \
  ROW(kUnsupportedOnChip, "unsupported-on-chip") \
  ROW(kNotModelled, "not-modelled")              \
  ROW(kWrongMemory, "wrong-memory")              \
  ROW(kCallRefused, "call-refused")              \
  ROW(kAssertion, "assertion")                   \
  ROW(kCrash, "crash")                           \
  ROW(kCompileError, "compile-error")            \
  ROW(kIllegalDeviceCode, "illegal-device-code") \
  ROW(kNotInRelease, "not-in-release")

#define ASCSIM_FINDING_ID(id, name) id,
enum class FindingId : uint8_t { ASCSIM_FINDINGS(ASCSIM_FINDING_ID) };
#undef ASCSIM_FINDING_ID

enum class Severity : uint8_t { kWarning, kError };

// Something that would go wrong on a card, or that the model cannot vouch for.
struct Finding {
  FindingId id;
  Severity severity;
  std::string file;
  int line = 0;
  std::string message;             // What happened, in one sentence.
  std::vector<std::string> notes;  // Both sides, the buffer, the core.
  std::string fix;
};

// The spellings of reports: "race", "ub-overflow", "error".
std::string_view Name(FindingId id);
std::string_view Name(Severity severity);

// As a compiler would print it: "file:line: error: message [id]", then the notes and the fix.
std::string Describe(const Finding& finding);

// {"findings": [...]}
std::string ToJson(const std::vector<Finding>& findings);

// 0 with no error, 3 if every error is kNotModelled, else 1.
int ExitStatus(const std::vector<Finding>& findings);

}  // namespace ascsim
