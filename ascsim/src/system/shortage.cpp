#include "system/shortage.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <span>

namespace ascsim {
namespace {

constexpr std::array kShortages = {ENOMEM, ENOSPC, EDQUOT, EFBIG, EMFILE, ENFILE, EAGAIN};

// From GCC, Clang, binutils, the C++ run-time and the loader.
constexpr std::array kMemoryWords = {"Cannot allocate memory", "out of memory", "memory exhausted",
                                     "std::bad_alloc", "failed to map segment"};
constexpr std::array kOtherWords = {"File size limit exceeded",
                                    "Killed signal terminated",
                                    "unable to execute command: Killed",
                                    "cannot execute",
                                    "doesn't exist!",
                                    "unable to execute command: No such file",
                                    "cannot find 'ld'",
                                    "cannot find \u2018ld\u2019",
                                    "error while loading shared libraries"};

bool HoldsAny(std::string_view line, std::span<const char* const> words) {
  return std::ranges::any_of(words, [&](const char* word) { return line.find(word) != line.npos; });
}

// As in "kernel.asc:12:3: error", which may quote the user's own words.
bool HasPlace(std::string_view line) {
  const size_t colon = line.find(':');
  const size_t end = line.find_first_not_of("0123456789", colon + 1);
  return colon != line.npos && end != line.npos && end > colon + 1 && line[end] == ':';
}

}  // namespace

bool IsShortage(int error_number) { return std::ranges::count(kShortages, error_number) > 0; }

std::string FindShortage(std::string_view messages) {
  while (!messages.empty()) {
    const std::string_view line = messages.substr(0, messages.find('\n'));
    messages.remove_prefix(std::min(line.size() + 1, messages.size()));
    const size_t mark = messages.find_first_not_of(" ~|");
    const bool is_quoted_source = mark != messages.npos && messages[mark] == '^';
    if (is_quoted_source) continue;
    const auto is_cause = [&](int number) {
      return line.find(std::string(": ") + std::strerror(number)) != line.npos ||
             line.find(std::string(": '") + std::strerror(number)) != line.npos;
    };
    if (std::ranges::any_of(kShortages, is_cause) ||
        (!HasPlace(line) && (HoldsAny(line, kMemoryWords) || HoldsAny(line, kOtherWords)))) {
      return std::string(line);
    }
  }
  return "";
}

bool MentionsMemory(std::string_view shortage) { return HoldsAny(shortage, kMemoryWords); }

bool HasLessMemoryThan(uint64_t bytes) {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [&](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes;
  });
}

}  // namespace ascsim
