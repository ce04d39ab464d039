// The bounds-checked memory functions that tiling code uses.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memset_s(void* to, size_t capacity, int value, size_t bytes) {
  if (to == nullptr) return EINVAL;
  if (bytes > capacity) return ERANGE;
  std::memset(to, value, bytes);
  return EOK;
}

inline errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t bytes) {
  if (to == nullptr || from == nullptr) return EINVAL;
  if (bytes > capacity) return ERANGE;
  std::memmove(to, from, bytes);
  return EOK;
}
