// One element of each floating-point instruction, written without branches or calls so that the
// compiler can vectorise the loops around them.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace ascsim {

// NaN on either side wins, and -0 is below +0.
inline float Maximum(float a, float b) {
  const auto both = std::bit_cast<float>(std::bit_cast<uint32_t>(a) & std::bit_cast<uint32_t>(b));
  const float ordered = a > b ? a : b;  // b when either is NaN.
  return std::isnan(a) ? a : a == b ? both : ordered;
}

inline float Minimum(float a, float b) { return -Maximum(-a, -b); }

// To 1e-11 relative, so it nearly always rounds to the nearest float. With x = n ln 2 + r and
// |r| <= ln(2)/2, the Taylor series of exp(r) stops at r^9, and 2^n goes into the exponent field.
inline double ExpOfFloat(float argument) {
  const float above = argument < -110.0F ? -110.0F : argument;  // These keep NaN.
  const double x = above > 90.0F ? 90.0F : above;
  constexpr double kShift = 0x1.8p52;  // Adding it leaves a whole number in the low bits.
  const double shifted = x * 1.4426950408889634 + kShift;
  const double r = x - (shifted - kShift) * 0.6931471805599453;
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
  const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const double high = 1.0 / 40320 + r * (1.0 / 362880);
  const auto scale = std::bit_cast<double>((std::bit_cast<uint64_t>(shifted) + 1023) << 52);
  return (low + r4 * (middle + r4 * high)) * scale;
}

// The middle of the interval that holds x, of the 2^bits intervals in its binade.
inline double IntervalMiddle(double x, int bits) {
  const uint64_t half = 1ULL << (51 - bits);
  const auto middle = std::bit_cast<double>((std::bit_cast<uint64_t>(x) & ~(2 * half - 1)) | half);
  return x == 0 || !std::isfinite(x) ? x : middle;
}

inline double RoundToNineBits(double x) {
  constexpr uint64_t kHalf = 1ULL << 43;
  return std::bit_cast<double>((std::bit_cast<uint64_t>(x) + kHalf) & ~(2 * kHalf - 1));
}

// dav-2201 looks these two up in small tables. The rule is inferred: it gives each digit of the
// sample outputs in the vendor's manual.
inline float CoarseReciprocal(float x) {
  return std::isnan(x) ? x : static_cast<float>(RoundToNineBits(1 / IntervalMiddle(x, 8)));
}

inline float CoarseRsqrt(float x) {
  const double root = 1 / std::sqrt(IntervalMiddle(x, 7));
  return static_cast<float>(std::isnan(root) ? root : RoundToNineBits(root));
}

// The other one of the two floats around `exact`, as bits; the same if there is only one.
template <class Bits>
Bits FartherNeighbour(Bits bits, float nearest, double exact) {
  const bool is_inexact = nearest != exact && nearest != 0 && std::isfinite(nearest);
  const int step = std::abs(nearest) < std::abs(exact) ? 1 : -1;
  return static_cast<Bits>(bits + (is_inexact ? step : 0));
}

// a * b + c for 16-bit operands, rounded to odd so that narrowing it rounds only once.
inline float FusedToOdd(float a, float b, float c) {
  const double product = static_cast<double>(a) * b;
  const double sum = product + c;
  const double c_part = sum - product;
  const double lost = (product - (sum - c_part)) + (c - c_part);
  const auto nearest = static_cast<float>(sum);
  const double remainder = (sum - nearest) + lost;
  const auto bits = std::bit_cast<uint32_t>(nearest);
  const bool stays = remainder == 0 || (bits & 1) != 0 || !std::isfinite(nearest) || nearest == 0;
  const int step = (remainder > 0) == (nearest > 0) ? 1 : -1;
  return std::bit_cast<float>(bits + (stays ? 0 : step));
}

}  // namespace ascsim
