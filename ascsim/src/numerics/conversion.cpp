#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "numerics/arithmetic.h"
#include "numerics/vectorized.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace ascsim {
namespace {

using AscendC::RoundMode;
__extension__ using Int128 = __int128;

#if defined(__x86_64__)
// Every processor with AVX2 has F16C. These return how many elements they converted.
[[gnu::target("avx2,f16c")]] size_t WidenWithF16c(float* dst, const uint16_t* src, size_t count) {
  for (size_t i = 0; i + 8 <= count; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(src + i));
    _mm256_storeu_ps(dst + i, _mm256_cvtph_ps(halves));
  }
  return count / 8 * 8;
}

[[gnu::target("avx2,f16c")]] size_t NarrowWithF16c(uint16_t* dst, const float* src, size_t count) {
  const __m256 quiet_nan_bits = _mm256_castsi256_ps(_mm256_set1_epi32(0x7FFFFFFF));
  for (size_t i = 0; i + 8 <= count; i += 8) {
    __m256 values = _mm256_loadu_ps(src + i);
    // The same NaN as the scalar conversion gives.
    const __m256 is_nan = _mm256_cmp_ps(values, values, _CMP_UNORD_Q);
    values = _mm256_or_ps(values, _mm256_and_ps(is_nan, quiet_nan_bits));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(dst + i),
                     _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
  }
  return count / 8 * 8;
}
#endif

double RoundToWhole(double value, RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return std::floor(value);
    case RoundMode::CAST_CEIL:
      return std::ceil(value);
    case RoundMode::CAST_ROUND:
      return std::round(value);
    case RoundMode::CAST_TRUNC:
      return std::trunc(value);
    case RoundMode::CAST_ODD:
      return std::trunc(value) == value ? value : 2 * std::floor(value / 2) + 1;
    case RoundMode::CAST_NONE:
    case RoundMode::CAST_RINT:
    case RoundMode::CAST_HYBRID:
    case RoundMode::UNKNOWN:
      break;
  }
  return std::nearbyint(value);
}

struct Format {
  int fraction_bits;
  int least_exponent;
  double largest;
};

Format FormatOf(Type type) {
  if (type == Type::kHalf) return {10, -14, 65504};
  if (type == Type::kBfloat16) return {7, -126, 0x1.FEp127};
  return {23, -126, 0x1.FFFFFEp127};
}

double RoundToFormat(double value, Format format, RoundMode mode) {
  if (!std::isfinite(value)) return value;
  const int exponent = static_cast<int>(std::bit_cast<uint64_t>(value) >> 52 & 0x7FF) - 1023;
  const int unit_exponent = std::max(exponent, format.least_exponent) - format.fraction_bits;
  const auto unit = std::bit_cast<double>(static_cast<uint64_t>(unit_exponent + 1023) << 52);
  const double rounded = RoundToWhole(value / unit, mode) * unit;
  if (std::abs(rounded) <= format.largest) return rounded;
  const bool stops = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                     mode == (value > 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL);
  return std::copysign(stops ? format.largest : HUGE_VAL, value);
}

// Rounded to odd, which a second rounding to a narrower format cannot tell from exact.
double ToDouble(Int128 value) {
  const auto magnitude = static_cast<uint64_t>(value < 0 ? -value : value);
  const uint64_t dropped = magnitude >> 53 != 0 ? magnitude & 0x7FF : 0;
  const auto rounded = static_cast<double>((magnitude - dropped) | (dropped != 0 ? 0x800 : 0));
  return value < 0 ? -rounded : rounded;
}

constexpr size_t kChunk = 256;

// One chunk of any type: `reals` hold floating types and `wholes` integers.
struct Chunk {
  double reals[kChunk];
  Int128 wholes[kChunk];
};

void Load(Type type, const void* src, size_t count, Chunk& chunk) {
  if (!IsFloating(type)) {
    return VisitInteger(type, [&](auto tag) {
      std::copy_n(static_cast<const decltype(tag)*>(src), count, chunk.wholes);
    });
  }
  float wide[kChunk];
  if (type != Type::kFloat)
    Widen(type == Type::kHalf, wide, static_cast<const uint16_t*>(src), count);
  std::copy_n(type == Type::kFloat ? static_cast<const float*>(src) : wide, count, chunk.reals);
}

void StoreInteger(Type type, bool saturate, const Chunk& chunk, void* dst, size_t count) {
  VisitInteger(type, [&](auto tag) {
    using Limits = std::numeric_limits<decltype(tag)>;
    for (size_t i = 0; i < count; ++i) {
      const Int128 value = chunk.wholes[i];
      static_cast<decltype(tag)*>(dst)[i] = static_cast<decltype(tag)>(
          saturate ? std::clamp<Int128>(value, Limits::min(), Limits::max()) : value);
    }
  });
}

void StoreFloating(Type type, RoundMode mode, bool saturate, const Chunk& chunk, void* dst,
                   size_t count) {
  const Format format = FormatOf(type);
  float exact[kChunk];
  for (size_t i = 0; i < count; ++i) {
    double value = RoundToFormat(chunk.reals[i], format, mode);
    if (saturate && type != Type::kFloat) {
      value = std::isnan(value) ? 0 : std::clamp(value, -format.largest, format.largest);
    }
    exact[i] = static_cast<float>(value);
  }
  if (type == Type::kFloat) {
    std::memcpy(dst, exact, count * sizeof(float));
  } else {
    Narrow(type == Type::kHalf, static_cast<uint16_t*>(dst), exact, count);
  }
}

void ConvertChunk(Type to, Type from, RoundMode mode, bool saturate, void* dst, const void* src,
                  size_t count) {
  Chunk chunk;
  Load(from, src, count, chunk);
  for (size_t i = 0; i < count; ++i) {
    double& real = chunk.reals[i];
    if (!IsFloating(from)) {
      if (IsFloating(to)) real = ToDouble(chunk.wholes[i]);
    } else if (to == from) {
      real = RoundToWhole(real, mode);
    } else if (!IsFloating(to)) {
      const double whole = std::isnan(real) ? 0 : RoundToWhole(real, mode);
      chunk.wholes[i] = static_cast<Int128>(std::clamp(whole, -0x1p65, 0x1p65));
    }
  }
  if (IsFloating(to)) {
    StoreFloating(to, mode, saturate, chunk, dst, count);
  } else {
    StoreInteger(to, saturate || IsFloating(from), chunk, dst, count);
  }
}

}  // namespace

void Widen(bool is_half, float* dst, const uint16_t* src, size_t count) {
  if (!is_half) {
    return Generate(dst, count, [=](size_t i) -> float { return bfloat16_t::FromBits(src[i]); });
  }
  size_t done = 0;
#if defined(__x86_64__)
  if (HasAvx2()) done = WidenWithF16c(dst, src, count);
#endif
  for (size_t i = done; i < count; ++i) {
    const bool is_nan = (src[i] & 0x7FFF) > 0x7C00;  // F16C makes every NaN quiet.
    dst[i] = half::FromBits(is_nan ? src[i] | 0x200 : src[i]);
  }
}

void Narrow(bool is_half, uint16_t* dst, const float* src, size_t count) {
  if (!is_half) {
    return Generate(dst, count, [=](size_t i) {
      const auto bits = std::bit_cast<uint32_t>(src[i]);
      const uint32_t rounded = bits + 0x7FFF + (bits >> 16 & 1);
      return static_cast<uint16_t>((std::isnan(src[i]) ? bits | 0x7FFF0000 : rounded) >> 16);
    });
  }
  size_t done = 0;
#if defined(__x86_64__)
  if (HasAvx2()) done = NarrowWithF16c(dst, src, count);
#endif
  for (size_t i = done; i < count; ++i) dst[i] = half(src[i]).bits();
}

void SaturateHalves(void* values, size_t count) {
  auto* bits = static_cast<uint16_t*>(values);
  for (size_t i = 0; i < count; ++i) {
    const int magnitude = bits[i] & 0x7FFF;
    if (magnitude >= 0x7C00) bits[i] = magnitude == 0x7C00 ? bits[i] - 1 : 0;
  }
}

void Convert(Type to, Type from, RoundMode rounding, bool saturate, void* dst, const void* src,
             size_t count) {
  const auto is_16_bit = [](Type type) { return type == Type::kHalf || type == Type::kBfloat16; };
  const bool is_nearest = rounding == RoundMode::CAST_NONE || rounding == RoundMode::CAST_RINT;
  if (to == Type::kFloat && is_16_bit(from)) {
    return Widen(from == Type::kHalf, static_cast<float*>(dst), static_cast<const uint16_t*>(src),
                 count);
  }
  if (from == Type::kFloat && is_16_bit(to) && is_nearest && !saturate && dst != src) {
    return Narrow(to == Type::kHalf, static_cast<uint16_t*>(dst), static_cast<const float*>(src),
                  count);
  }
  for (size_t done = 0; done < count; done += kChunk) {
    ConvertChunk(to, from, rounding, saturate, static_cast<std::byte*>(dst) + done * SizeOf(to),
                 static_cast<const std::byte*>(src) + done * SizeOf(from),
                 std::min(kChunk, count - done));
  }
}

}  // namespace ascsim
