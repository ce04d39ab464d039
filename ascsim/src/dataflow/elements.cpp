#include "dataflow/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

#include "numerics/arithmetic.h"
#include "numerics/vectorized.h"

namespace ascsim::dataflow {
namespace {

template <class Bits, class Part, class Combine>
Bits Fold(size_t count, Part part, Combine combine) {
  Bits all = 0;
  const auto loop = [&] {
    Bits sum = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) sum = combine(sum, part(i));
    all = sum;
  };
#if defined(__x86_64__)
  if (HasAvx2()) {
    RunWithAvx2(loop);
    return all;
  }
#endif
  loop();
  return all;
}

// The bits of part(0) | part(1) | ...
template <class Bits, class Part>
Bits Union(size_t count, Part part) {
  return Fold<Bits>(count, part, [](Bits a, Bits b) { return static_cast<Bits>(a | b); });
}

// Without their signs, floating values order as their bits do, and NaN comes last.
template <class Bits>
Bits LargestBits(const std::byte* elements, size_t bytes) {
  constexpr Bits kAllButSign = std::numeric_limits<Bits>::max() / 2;
  return Fold<Bits>(
      bytes / sizeof(Bits),
      [=](size_t i) { return static_cast<Bits>(ElementAt<Bits>(elements, i) & kAllButSign); },
      [](Bits a, Bits b) { return std::max(a, b); });
}

// Adding one to an exponent of all ones carries into the sign.
template <class Bits>
bool HoldsTopExponent(const std::byte* elements, size_t bytes, Bits exponent) {
  const auto one = static_cast<Bits>(exponent & -exponent);
  const Bits carries = Union<Bits>(bytes / sizeof(Bits), [=](size_t i) {
    return static_cast<Bits>((ElementAt<Bits>(elements, i) & exponent) + one);
  });
  return carries >> (8 * sizeof(Bits) - 1) != 0;
}

// Floating values order as their bits do, on each side of zero.
template <class Bits>
bool HoldsFloatOutside(const std::byte* elements, size_t bytes, Bits lowest, Bits highest) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  return Union<Bits>(bytes / sizeof(Bits), [=](size_t i) {
           const Bits bits = ElementAt<Bits>(elements, i);
           return static_cast<Bits>(bits >= ((bits & kSign) != 0 ? lowest : highest));
         }) != 0;
}

bool IsInteger(Type type) { return type <= Type::kUint64; }

}  // namespace

double DecodeRare(Type type, uint64_t bits) {
  if (type == Type::kBfloat16)
    return static_cast<float>(bfloat16_t::FromBits(static_cast<uint16_t>(bits)));
  auto value = static_cast<double>(bits);
  if (IsInteger(type))
    VisitInteger(type, [&](auto tag) { value = static_cast<decltype(tag)>(bits); });
  return value;
}

uint64_t Encode(Type type, double value) {
  if (type == Type::kFloat) return BitsOf(static_cast<float>(value));
  if (type == Type::kHalf) return BitsOf(half(value));
  if (type == Type::kBfloat16) return BitsOf(bfloat16_t(value));
  if (std::isnan(value) || !IsInteger(type)) return 0;
  const Limits limits = LimitsOf(type);
  const double whole = std::nearbyint(std::clamp(value, limits.lowest, limits.highest));
  uint64_t bits = 0;
  VisitInteger(type, [&](auto tag) {
    using T = decltype(tag);
    bits = BitsOf(whole >= limits.highest ? std::numeric_limits<T>::max() : static_cast<T>(whole));
  });
  return bits;
}

ByteRange SpanOfStrided(const LaneArray& array, uint32_t begin, uint32_t end) {
  uint64_t low = array.OffsetOf(begin);
  uint64_t high = array.OffsetOf(end - 1);
  if (!array.is_linear()) {
    // Strides may be zero, so the farthest lane is at the end of some block or repeat.
    const uint32_t first_repeat = begin / array.repeat_lanes;
    const uint32_t last_repeat = (end - 1) / array.repeat_lanes;
    low = uint64_t{first_repeat} * array.repeat_stride;
    const uint32_t within = (end - 1) % array.repeat_lanes;
    if (within >= array.block_lanes)
      high = std::max<uint64_t>(high, array.OffsetOf(end - 2 - within % array.block_lanes));
    if (last_repeat > first_repeat)
      high = std::max<uint64_t>(high, array.OffsetOf(end - 2 - within));
  }
  return array.size == 0 ? ByteRange{low / 8, high / 8 + 1} : ByteRange{low, high + array.size};
}

Limits LimitsOf(Type type) {
  if (type == Type::kHalf) return {-65504, 65504};
  Limits limits{-FLT_MAX, FLT_MAX};
  if (!IsInteger(type)) return limits;
  VisitInteger(type, [&](auto tag) {
    using Range = std::numeric_limits<decltype(tag)>;
    limits = {static_cast<double>(Range::min()), static_cast<double>(Range::max())};
  });
  return limits;
}

bool HoldsNonFinite(Type type, const std::byte* elements, size_t bytes) {
  if (type == Type::kFloat) return HoldsTopExponent<uint32_t>(elements, bytes, 0x7F800000);
  if (type == Type::kHalf) return HoldsTopExponent<uint16_t>(elements, bytes, 0x7C00);
  return type == Type::kBfloat16 && HoldsTopExponent<uint16_t>(elements, bytes, 0x7F80);
}

double LargestMagnitude(Type type, const std::byte* elements, size_t bytes) {
  return Decode(type, type == Type::kFloat ? LargestBits<uint32_t>(elements, bytes)
                                           : LargestBits<uint16_t>(elements, bytes));
}

bool HoldsValueOutside(Limits limits, Type type, const std::byte* elements, size_t bytes) {
  if (IsFloating(type)) {
    const uint64_t lowest = Encode(type, std::min(limits.lowest, -0.25));
    const uint64_t highest = Encode(type, limits.highest);
    return type == Type::kFloat ? HoldsFloatOutside<uint32_t>(elements, bytes, lowest, highest)
                                : HoldsFloatOutside<uint16_t>(elements, bytes, lowest, highest);
  }
  bool holds = false;
  if (!IsInteger(type)) return holds;
  VisitInteger(type, [&](auto tag) {
    using T = decltype(tag);
    const auto lowest = static_cast<T>(Encode(type, limits.lowest));
    const auto highest = static_cast<T>(Encode(type, limits.highest));
    holds = Union<uint32_t>(bytes / sizeof(T), [=](size_t i) {
              const T value = ElementAt<T>(elements, i);
              return static_cast<uint32_t>(value < lowest || value > highest);
            }) != 0;
  });
  return holds;
}

std::string NumberText(double value) {
  return std::isnan(value) ? "NaN" : fmt::format("{:.6g}", value);
}

}  // namespace ascsim::dataflow
