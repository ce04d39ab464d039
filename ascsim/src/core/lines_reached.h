#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <string_view>
#include <utility>

#include "ascsim/source_line.h"

namespace ascsim {

// The set of source lines that a launch has reached.
class LinesReached {
 public:
  void Add(SourceLine where) {
    // Nearly every line has been here before.
    SourceLine& recent = recent_[static_cast<size_t>(where.line) % recent_.size()];
    if (recent.line == where.line && recent.file == where.file) return;
    recent = where;
    lines_.emplace(where.line, where.file);
  }

  uint64_t Digest() const {
    uint64_t digest = 0;
    for (const auto& [line, file] : lines_) {
      digest = (digest + line) * 0x9E3779B97F4A7C15U ^ std::hash<std::string_view>{}(file);
    }
    return digest;
  }

 private:
  std::array<SourceLine, 1021> recent_;
  std::set<std::pair<int, std::string_view>> lines_;
};

}  // namespace ascsim
