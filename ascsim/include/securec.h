// The bounds-checked memory functions that tiling code uses.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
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

inline errno_t strcpy_s(char* to, size_t capacity, const char* from) {
  return from != nullptr ? memcpy_s(to, capacity, from, std::strlen(from) + 1) : EINVAL;
}

inline errno_t strcat_s(char* to, size_t capacity, const char* from) {
  if (to == nullptr) return EINVAL;
  const size_t used = strnlen(to, capacity);
  return strcpy_s(to + used, capacity - used, from);
}

// -1 if the text does not fit.
template <class... Values>
int sprintf_s(char* to, size_t capacity, const char* format, Values... values) {
  const int length = std::snprintf(to, capacity, format, values...);
  return length >= 0 && static_cast<size_t>(length) < capacity ? length : -1;
}

inline int vsnprintf_s(char* to, size_t capacity, size_t most, const char* format, va_list values) {
  if (most < capacity) capacity = most + 1;
  const int length = std::vsnprintf(to, capacity, format, values);
  return length >= 0 && static_cast<size_t>(length) < capacity ? length : -1;
}

template <class... Values>
int snprintf_s(char* to, size_t capacity, size_t most, const char* format, Values... values) {
  return sprintf_s(to, most < capacity ? most + 1 : capacity, format, values...);
}
