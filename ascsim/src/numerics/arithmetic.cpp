#include "numerics/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#include "numerics/float_functions.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

using AscendC::CMPMODE;
using enum Operation;

constexpr size_t kChunk = 512;  // Elements; temporaries of this length stay in the L1 cache.

constexpr bool IsUnary(Operation operation) { return operation < kAdd; }
constexpr bool ReadsDestination(Operation operation) { return operation >= kMulAddDst; }
constexpr bool IsInexact(Operation operation) {
  return (operation >= kExp && operation <= kReciprocal) || operation == kDiv;
}
constexpr bool IsBitwise(Operation operation) {
  return operation == kMove || operation == kNot || (operation >= kAnd && operation <= kXor);
}

template <class T>
T IntegerResult(Operation operation, T d, T a, T b) {
  // Sums and products wrap, so they are taken without a sign.
  const auto wide_a = static_cast<uint64_t>(+a);
  const auto wide_b = static_cast<uint64_t>(+b);
  const auto relu = [](uint64_t value) { return std::max(static_cast<T>(value), T{0}); };
  const auto divide = [](T x, T y) -> uint64_t {
    if (y == 0) return ~0ULL;
    return std::is_signed_v<T> && y == static_cast<T>(-1) ? 0 - static_cast<uint64_t>(x) : x / y;
  };
  const bool shifts_all_out = wide_b >= 8 * sizeof(T);
  const bool is_negative = std::max(a, T{0}) != a;
  switch (operation) {
    case kAbs:
      return is_negative ? 0 - wide_a : wide_a;
    case kNeg:
      return 0 - wide_a;
    case kRelu:
      return relu(wide_a);
    case kNot:
      return ~wide_a;
    case kReciprocal:
      return divide(1, a);
    case kAdd:
      return wide_a + wide_b;
    case kSub:
      return wide_a - wide_b;
    case kMul:
      return wide_a * wide_b;
    case kDiv:
      return divide(a, b);
    case kMax:
      return std::max(a, b);
    case kMin:
      return std::min(a, b);
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
    case kShiftLeft:
      return shifts_all_out ? 0 : wide_a << wide_b;
    case kShiftRight:
      return shifts_all_out ? static_cast<T>(is_negative ? -1 : 0) : a >> wide_b;
    case kShiftRightRounded:
      if (shifts_all_out) return 0;
      return (a >> wide_b) + (b == 0 ? 0 : a >> (wide_b - 1) & 1);
    case kAddRelu:
      return relu(wide_a + wide_b);
    case kSubRelu:
      return relu(wide_a - wide_b);
    case kMulAddDst:
      return wide_a * wide_b + d;
    case kFusedMulAdd:
      return wide_a * d + wide_b;
    case kFusedMulAddRelu:
      return relu(wide_a * d + wide_b);
    default:
      return a;
  }
}

void ComputeIntegers(Operation operation, Type type, void* dst, const void* a, const void* b,
                     size_t count) {
  VisitInteger(type, [&](auto tag) {
    using T = decltype(tag);
    T* d = static_cast<T*>(dst);
    for (size_t i = 0; i < count; ++i) {
      d[i] =
          IntegerResult(operation, d[i], static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]);
    }
  });
}

// Works on any bytes, so on floating types too.
void ComputeBits(Operation operation, void* dst, const void* first, const void* second,
                 size_t bytes) {
  auto* d = static_cast<uint8_t*>(dst);
  const auto* a = static_cast<const uint8_t*>(first);
  const auto* b = static_cast<const uint8_t*>(second);
  switch (operation) {
    case kNot:
      return Generate(d, bytes, [=](size_t i) { return ~a[i]; });
    case kAnd:
      return Generate(d, bytes, [=](size_t i) { return a[i] & b[i]; });
    case kOr:
      return Generate(d, bytes, [=](size_t i) { return a[i] | b[i]; });
    case kXor:
      return Generate(d, bytes, [=](size_t i) { return a[i] ^ b[i]; });
    default:
      std::memmove(d, a, bytes);
  }
}

// The instructions that have an error allowance. `smallest` is the least normal number of the
// kernel's type if subnormals are flushed, else 0.
void ComputeInexact(Operation operation, ArithmeticMode mode, float smallest, float* d,
                    const float* a, const float* b, size_t count) {
  const auto flush = [=](float x) { return std::abs(x) < smallest ? std::copysign(0.0F, x) : x; };
  const auto run = [&](auto function) {
    if (!mode.worst_case) {
      return Generate(d, count, [=](size_t i) {
        return flush(static_cast<float>(function(flush(a[i]), flush(b[i]))));
      });
    }
    Generate(d, count, [=](size_t i) {
      const double exact = function(static_cast<double>(flush(a[i])), flush(b[i]));
      const auto nearest = static_cast<float>(exact);
      return flush(
          std::bit_cast<float>(FartherNeighbour(std::bit_cast<uint32_t>(nearest), nearest, exact)));
    });
  };
  switch (operation) {
    case kExp:
      return run([](auto x, float) { return ExpOfFloat(static_cast<float>(x)); });
    case kLn:
      return run([](double x, float) { return std::log(x); });
    case kSqrt:
      return run([](auto x, float) { return std::sqrt(x); });
    case kDiv:
      return run([](auto x, float y) { return x / y; });
    case kRsqrt:
      if (mode.coarse_reciprocal)
        return Generate(d, count, [=](size_t i) { return CoarseRsqrt(a[i]); });
      return run([](double x, float) { return 1 / std::sqrt(x); });
    default:
      if (mode.coarse_reciprocal)
        return Generate(d, count, [=](size_t i) { return CoarseReciprocal(a[i]); });
      return run([](auto x, float) { return 1 / x; });
  }
}

// `b(i)` gives the second source, so that a scalar one needs no array.
template <class Second>
void ComputeExact(Operation operation, bool fused, float* d, const float* a, Second b,
                  size_t count) {
  const auto run = [&](auto element) { Generate(d, count, element); };
  switch (operation) {
    case kAbs:
      return run([=](size_t i) { return std::abs(a[i]); });
    case kNeg:
      return run([=](size_t i) { return -a[i]; });
    case kRelu:
      return run([=](size_t i) { return Maximum(a[i], 0); });
    case kAdd:
      return run([=](size_t i) { return a[i] + b(i); });
    case kSub:
      return run([=](size_t i) { return a[i] - b(i); });
    case kMul:
      return run([=](size_t i) { return a[i] * b(i); });
    case kMax:
      return run([=](size_t i) { return Maximum(a[i], b(i)); });
    case kMin:
      return run([=](size_t i) { return Minimum(a[i], b(i)); });
    case kLeakyRelu:
      return run([=](size_t i) {
        const float scaled = a[i] * b(i);
        return a[i] > 0 ? a[i] : scaled;
      });
    case kAddRelu:
      return run([=](size_t i) { return Maximum(a[i] + b(i), 0); });
    case kSubRelu:
      return run([=](size_t i) { return Maximum(a[i] - b(i), 0); });
    case kMulAddDst:
      if (fused) return run([=](size_t i) { return std::fma(a[i], b(i), d[i]); });
      return run([=](size_t i) { return a[i] * b(i) + d[i]; });
    default:
      if (fused) return run([=](size_t i) { return std::fma(d[i], a[i], b(i)); });
      return run([=](size_t i) { return d[i] * a[i] + b(i); });
  }
}

void ComputeFloats(Operation operation, ArithmeticMode mode, float smallest_normal, float* d,
                   const float* a, const float* b, size_t count) {
  if (IsInexact(operation)) {
    return ComputeInexact(operation, mode, mode.flushes_subnormals ? smallest_normal : 0, d, a, b,
                          count);
  }
  ComputeExact(
      operation, mode.fuses_multiply_add, d, a, [=](size_t i) { return b[i]; }, count);
}

// Float has more than twice their precision, so rounding to it first changes no result of one step.
void Compute16BitChunk(Operation operation, bool is_half, ArithmeticMode mode, uint16_t* dst,
                       const uint16_t* first, const uint16_t* second, size_t count) {
  float d[kChunk];
  float a[kChunk];
  float b[kChunk];
  Widen(is_half, a, first, count);
  if (!IsUnary(operation)) Widen(is_half, b, second, count);
  if (ReadsDestination(operation)) {
    Widen(is_half, d, dst, count);
    const float* factor = operation == kMulAddDst ? b : d;
    const float* addend = operation == kMulAddDst ? d : b;
    if (mode.fuses_multiply_add) {
      Generate(d, count, [&](size_t i) { return FusedToOdd(a[i], factor[i], addend[i]); });
    } else {
      ComputeFloats(kMul, mode, 0, a, a, factor, count);
      Narrow(is_half, dst, a, count);
      Widen(is_half, a, dst, count);
      ComputeFloats(kAdd, mode, 0, d, a, addend, count);
    }
    return Narrow(is_half, dst, d, count);
  }
  const bool takes_farther = std::exchange(mode.worst_case, false) && IsInexact(operation);
  ComputeFloats(operation, mode, is_half ? 0x1p-14F : 0x1p-126F, d, a, IsUnary(operation) ? a : b,
                count);
  Narrow(is_half, dst, d, count);
  if (!takes_farther) return;
  Widen(is_half, a, dst, count);
  for (size_t i = 0; i < count; ++i) dst[i] = FartherNeighbour(dst[i], a[i], d[i]);
}

template <class T>
void CompareAs(CMPMODE mode, uint8_t* results, const T* a, const T* b, size_t count) {
  // Bits 0 to 3 say whether the mode accepts less, equal, greater and unordered.
  constexpr uint8_t kAccepts[] = {0b0001, 0b0100, 0b0010, 0b0011, 0b0110, 0b1101};
  const uint8_t accepts = kAccepts[static_cast<int>(mode)];
  Generate(results, count, [=](size_t i) {
    const int order = a[i] < b[i] ? 1 : a[i] == b[i] ? 2 : a[i] > b[i] ? 4 : 8;
    return (accepts & order) != 0;
  });
}

}  // namespace

size_t SizeOf(Type type) {
  constexpr uint8_t kSizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 1};
  return kSizes[static_cast<int>(type)];
}

std::string_view Name(Type type) {
  constexpr std::string_view kNames[] = {"int8_t",  "uint8_t",    "int16_t", "uint16_t",
                                         "int32_t", "uint32_t",   "int64_t", "uint64_t",
                                         "half",    "bfloat16_t", "float",   "this type"};
  return kNames[static_cast<int>(type)];
}

bool CanCompute(Operation operation, Type type) {
  if (type == Type::kOther) return false;
  if (IsFloating(type)) return operation < kShiftLeft || operation > kShiftRightRounded;
  return operation != kLeakyRelu && (operation < kExp || operation > kRsqrt);
}

void Compute(Operation operation, Type type, ArithmeticMode mode, void* dst, const void* a,
             const void* b, size_t count) {
  if (IsUnary(operation)) b = a;
  if (IsBitwise(operation)) return ComputeBits(operation, dst, a, b, count * SizeOf(type));
  if (!IsFloating(type)) return ComputeIntegers(operation, type, dst, a, b, count);
  if (type == Type::kFloat) {
    ComputeFloats(operation, mode, 0x1p-126F, static_cast<float*>(dst),
                  static_cast<const float*>(a), static_cast<const float*>(b), count);
  } else {
    for (size_t done = 0; done < count; done += kChunk) {
      Compute16BitChunk(operation, type == Type::kHalf, mode, static_cast<uint16_t*>(dst) + done,
                        static_cast<const uint16_t*>(a) + done,
                        static_cast<const uint16_t*>(b) + done, std::min(kChunk, count - done));
    }
  }
  if (operation == kFusedMulAddRelu) Compute(kRelu, type, mode, dst, dst, dst, count);
}

void ComputeWithScalar(Operation operation, Type type, ArithmeticMode mode, void* dst,
                       const void* a, uint64_t scalar, size_t count) {
  if (type == Type::kFloat && !IsBitwise(operation) && !IsInexact(operation) &&
      operation != kFusedMulAddRelu) {
    const auto b = std::bit_cast<float>(static_cast<uint32_t>(scalar));
    return ComputeExact(
        operation, mode.fuses_multiply_add, static_cast<float*>(dst), static_cast<const float*>(a),
        [=](size_t) { return b; }, count);
  }
  uint64_t spread[kChunk];
  Fill(type, spread, scalar, std::min(kChunk, count));
  for (size_t done = 0; done < count; done += kChunk) {
    const size_t offset = done * SizeOf(type);
    Compute(operation, type, mode, static_cast<std::byte*>(dst) + offset,
            static_cast<const std::byte*>(a) + offset, spread, std::min(kChunk, count - done));
  }
}

void Fill(Type type, void* dst, uint64_t scalar, size_t count) {
  VisitBySize(SizeOf(type), [&](auto tag) {
    using Bits = decltype(tag);
    Generate(static_cast<Bits*>(dst), count, [=](size_t) { return static_cast<Bits>(scalar); });
  });
}

void CompareElements(CMPMODE mode, Type type, uint8_t* results, const void* a, const void* b,
                     size_t count) {
  const auto compare = [&](auto tag) {
    using T = decltype(tag);
    CompareAs(mode, results, static_cast<const T*>(a), static_cast<const T*>(b), count);
  };
  if (!IsFloating(type)) return VisitInteger(type, compare);
  if (type == Type::kFloat) return compare(float{});
  float wide_a[kChunk];
  float wide_b[kChunk];
  for (size_t done = 0; done < count; done += kChunk) {
    const size_t length = std::min(kChunk, count - done);
    Widen(type == Type::kHalf, wide_a, static_cast<const uint16_t*>(a) + done, length);
    Widen(type == Type::kHalf, wide_b, static_cast<const uint16_t*>(b) + done, length);
    CompareAs(mode, results + done, wide_a, wide_b, length);
  }
}

}  // namespace ascsim
