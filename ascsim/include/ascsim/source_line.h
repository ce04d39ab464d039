#pragma once

namespace ascsim {

// A place in the kernel author's source. As a defaulted last argument, `SourceLine where = Here()`
// names the caller's line; kernels are C++17, which has no std::source_location.
struct SourceLine {
  const char* file = "";
  int line = 0;
};

constexpr SourceLine Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return {file, line};
}

}  // namespace ascsim
