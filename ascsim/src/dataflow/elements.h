// Elements of any type, as doubles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "checker/byte_ranges.h"
#include "model/computation.h"

namespace ascsim::dataflow {

template <class T>
T ElementAt(const std::byte* elements, size_t index = 0) {
  T element;
  std::memcpy(&element, elements + index * sizeof element, sizeof element);
  return element;
}

// The shadow calls these for every lane, in a unit too large for the compiler to inline them
// unbidden.
[[gnu::always_inline]] inline uint64_t BitsAt(const std::byte* at, size_t size) {
  if (size == 4) return ElementAt<uint32_t>(at);
  if (size == 2) return ElementAt<uint16_t>(at);
  uint64_t bits = 0;
  std::memcpy(&bits, at, size);
  return bits;
}

double DecodeRare(Type type, uint64_t bits);

[[gnu::always_inline]] inline double Decode(Type type, uint64_t bits) {
  if (type == Type::kFloat) return __builtin_bit_cast(float, static_cast<uint32_t>(bits));
  if (type == Type::kHalf) return static_cast<float>(half::FromBits(static_cast<uint16_t>(bits)));
  return DecodeRare(type, bits);
}

// Rounds to nearest, and saturates integers.
uint64_t Encode(Type type, double value);

// A lane of a mask is 0 or 1.
[[gnu::always_inline]] inline uint64_t BitsOfLane(const LaneArray& array, uint32_t lane) {
  if (!array.is_array()) return array.scalar;
  const uint32_t offset = array.OffsetOf(lane);
  if (array.size == 0) return std::to_integer<uint64_t>(array.bytes[offset / 8]) >> offset % 8 & 1;
  return BitsAt(array.bytes + offset, array.size);
}

[[gnu::always_inline]] inline double ValueOfLane(const LaneArray& array, uint32_t lane) {
  const uint64_t bits = BitsOfLane(array, lane);
  return array.size == 0 ? static_cast<double>(bits) : Decode(array.type, bits);
}

// NaN is the same as NaN.
inline bool IsSame(double a, double b) { return a == b || (a != a && b != b); }

// Scalar accesses have a size but no type.
inline Type LikelyType(size_t size) {
  return size == 4   ? Type::kFloat
         : size == 2 ? Type::kHalf
         : size == 1 ? Type::kInt8
                     : Type::kInt64;
}

// Bytes that hold lanes [begin, end) and perhaps others, counted from `array.bytes`.
ByteRange SpanOfStrided(const LaneArray& array, uint32_t begin, uint32_t end);

inline ByteRange SpanOf(const LaneArray& array, uint32_t begin, uint32_t end) {
  if (!array.is_linear() || array.size == 0) return SpanOfStrided(array, begin, end);
  return {begin * array.step, (end - 1) * array.step + array.size};
}

struct Limits {
  double lowest;
  double highest;
};
Limits LimitsOf(Type type);  // Of its finite values.

bool HoldsNonFinite(Type type, const std::byte* elements, size_t bytes);
// Of floating elements. NaN if one of them is.
double LargestMagnitude(Type type, const std::byte* elements, size_t bytes);
// NaN is outside any limits. A floating value that is on a limit may count as outside.
bool HoldsValueOutside(Limits limits, Type type, const std::byte* elements, size_t bytes);

std::string NumberText(double value);

}  // namespace ascsim::dataflow
