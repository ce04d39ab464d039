#include "model/debugger.h"

#include <cstdint>
#include <string>

// The compiler's built-in variables. They are here so that gdb knows their type.
thread_local int64_t block_idx = 0;
thread_local int64_t block_num = 0;

namespace ascsim::debugger {

thread_local std::array<std::byte*, 6> memories = {};

// The breakpoint. No `kind` stands for a crash that is not yet described.
[[gnu::noinline]] void Stop([[maybe_unused]] const char* kind, [[maybe_unused]] const char* file,
                            [[maybe_unused]] int line, [[maybe_unused]] const char* text) {}

void OnFinding(const Finding& finding) {
  Stop(std::string(Name(finding.id)).c_str(), finding.file.c_str(), finding.line,
       Describe(finding).c_str());
}

void OnCrash() { Stop("", "", 0, "The kernel has crashed.\n"); }

}  // namespace ascsim::debugger
