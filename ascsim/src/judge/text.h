#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/types.h"

namespace ascsim::judge {

inline std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

// 64-bit FNV-1a. Stored logs depend on it.
inline uint64_t Digest(std::string_view text, uint64_t hash = 0xcbf29ce484222325) {
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

bool IsUtf8(const std::string& text);

// In our spelling, NumPy's or the setters'. Throws std::invalid_argument, listing the types.
ge::DataType ParseType(std::string_view text);

}  // namespace ascsim::judge
