#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

enum class FindingId : uint8_t {
  kRace,
  kDeadlock,
  kFlagMisuse,
  kQueueMisuse,
  kMisaligned,
  kOutOfBounds,
  kUbOverflow,
  kTruncatedCopy,
  kUninitialized,
  kOverlap,
  kCoreConflict,
  kUnwrittenOutput,
  kUnsupportedOnChip,
  kNotModelled,
  kAssertion,  // One of the kernel's own failed.
  kCrash,      // Any crash but a bad address, which is kOutOfBounds.
};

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
