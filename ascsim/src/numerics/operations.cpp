#include "numerics/operations.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <type_traits>

#include "numerics/float_functions.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

// A formula takes (a), (a, b) or (a, b, d).
template <class Formula, class A, class B>
auto Apply(const A& a, const B& b, const B& d) {
  if constexpr (std::is_invocable_v<Formula, A>) {
    return Formula{}(a);
  } else if constexpr (std::is_invocable_v<Formula, A, B>) {
    return Formula{}(a, b);
  } else {
    return Formula{}(a, b, d);
  }
}

template <class Formula>
constexpr IntegerLoop Integers(Formula /*formula*/) {
  return [](Type type, void* dst, const void* a, const void* b, size_t count) {
    VisitInteger(type, [&](auto tag) {
      using T = decltype(tag);
      T* const d = static_cast<T*>(dst);
      for (size_t i = 0; i < count; ++i) {
        d[i] = Apply<Formula>(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i], d[i]);
      }
    });
  };
}

// For formulas that treat every bit alike.
template <class Formula>
constexpr IntegerLoop Bits(Formula /*formula*/) {
  return [](Type type, void* dst, const void* first, const void* second, size_t count) {
    auto* d = static_cast<uint8_t*>(dst);
    const auto* a = static_cast<const uint8_t*>(first);
    const auto* b = static_cast<const uint8_t*>(second);
    Generate(d, count * SizeOf(type), [=](size_t i) { return Apply<Formula>(a[i], b[i], d[i]); });
  };
}

template <class Formula>
void RunExact(const FloatArrays& arrays) {
  float* const d = arrays.d;
  const float* const a = arrays.a;
  const float* const b = arrays.b;
  const float scalar = arrays.scalar;
  if (b != nullptr) {
    Generate(d, arrays.count, [=](size_t i) {
      const float first = a[i];
      const float second = b[i];
      return Apply<Formula>(first, second, d[i]);
    });
  } else {
    Generate(d, arrays.count, [=](size_t i) { return Apply<Formula>(a[i], scalar, d[i]); });
  }
}

// In the worst case the formula gets `a` as a double, so that its result shows which way it rounds.
template <class Formula>
void RunInexact(const FloatArrays& arrays) {
  const float* const a = arrays.a;
  const float* const b = arrays.b;
  const float smallest = arrays.mode.flushes_subnormals ? arrays.smallest_normal : 0;
  const auto flush = [=](float x) { return std::abs(x) < smallest ? std::copysign(0.0F, x) : x; };
  if (!arrays.mode.worst_case) {
    return Generate(arrays.d, arrays.count, [=](size_t i) {
      return flush(static_cast<float>(Apply<Formula>(flush(a[i]), flush(b[i]), 0.0F)));
    });
  }
  Generate(arrays.d, arrays.count, [=](size_t i) {
    const double exact = Apply<Formula>(static_cast<double>(flush(a[i])), flush(b[i]), 0.0F);
    const auto nearest = static_cast<float>(exact);
    return flush(
        std::bit_cast<float>(FartherNeighbour(std::bit_cast<uint32_t>(nearest), nearest, exact)));
  });
}

template <class Formula>
constexpr FloatLoop Exact(Formula /*formula*/) {
  return {RunExact<Formula>};
}

template <class Formula>
constexpr FloatLoop Inexact(Formula /*formula*/) {
  return {RunInexact<Formula>, false};
}

template <class Fine, class Coarse>
constexpr FloatLoop FineOrCoarse(Fine /*fine*/, Coarse /*coarse*/) {
  return {[](const FloatArrays& arrays) {
            (arrays.mode.coarse_reciprocal ? RunExact<Coarse> : RunInexact<Fine>)(arrays);
          },
          false};
}

template <class Fused, class InTwoSteps>
constexpr FloatLoop MultiplyAdd(Fused /*fused*/, InTwoSteps /*in_two_steps*/) {
  return {[](const FloatArrays& arrays) {
    (arrays.mode.fuses_multiply_add ? RunExact<Fused> : RunExact<InTwoSteps>)(arrays);
  }};
}

// Sums and products of integers wrap, so they are taken without a sign.
template <class T>
constexpr uint64_t Wide(T value) {
  return static_cast<uint64_t>(+value);
}

template <class T>
T Rectified(uint64_t wrapped) {
  return std::max(static_cast<T>(wrapped), T{0});
}

template <class T>
bool IsNegative(T value) {
  return std::max(value, T{0}) != value;
}

template <class T>
uint64_t Quotient(T a, T b) {
  if (b == 0) return ~0ULL;
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 - Wide(a) : a / b;
}

template <class T>
bool ShiftsAllOut(T distance) {
  return Wide(distance) >= 8 * sizeof(T);
}

constexpr FloatLoop kScalesDestination =
    MultiplyAdd([](float a, float b, float d) { return std::fma(d, a, b); },
                [](float a, float b, float d) { return d * a + b; });

}  // namespace

// A case that gives a row which lasts.
#define ROW(name, ...)                               \
  case Operation::name: {                            \
    static constexpr OperationRow kRow{__VA_ARGS__}; \
    return kRow;                                     \
  }

const OperationRow& RowOf(Operation operation) {
  using enum Inputs;
  using Cost = VectorClass;
  // clang-format off
  switch (operation) {
    ROW(kMove, .inputs = kA, .cost = Cost::kMove,
        .integers = Bits([](uint8_t a) { return a; }),
        .cost_with_scalar = Cost::kDuplicate)
    ROW(kNot, kA, Cost::kAdd, Bits([](uint8_t a) { return ~a; }))
    ROW(kAnd, kAAndB, Cost::kAdd, Bits([](uint8_t a, uint8_t b) { return a & b; }))
    ROW(kOr, kAAndB, Cost::kAdd, Bits([](uint8_t a, uint8_t b) { return a | b; }))
    ROW(kXor, kAAndB, Cost::kAdd, Bits([](uint8_t a, uint8_t b) { return a ^ b; }))
    ROW(kShiftLeft, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return ShiftsAllOut(b) ? 0 : Wide(a) << b; }))
    ROW(kShiftRight, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return ShiftsAllOut(b) ? -int{IsNegative(a)} : a >> b; }))
    ROW(kShiftRightRounded, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) {
          return ShiftsAllOut(b) ? 0 : (a >> b) + (b == 0 ? 0 : a >> (b - 1) & 1);
        }))
    ROW(kAbs, kA, Cost::kAdd,
        Integers([](auto a) { return IsNegative(a) ? 0 - Wide(a) : Wide(a); }),
        Exact([](float a) { return std::abs(a); }))
    ROW(kNeg, kA, Cost::kAdd,
        Integers([](auto a) { return 0 - Wide(a); }),
        Exact([](float a) { return -a; }))
    ROW(kRelu, kA, Cost::kAdd,
        Integers([](auto a) { return Rectified<decltype(a)>(Wide(a)); }),
        Exact([](float a) { return Maximum(a, 0); }))
    ROW(kExp, kA, Cost::kExp, nullptr,
        Inexact([](auto a) { return ExpOfFloat(static_cast<float>(a)); }))
    ROW(kLn, kA, Cost::kLn, nullptr, Inexact([](double a) { return std::log(a); }))
    ROW(kSqrt, kA, Cost::kSqrt, nullptr, Inexact([](auto a) { return std::sqrt(a); }))
    ROW(kRsqrt, kA, Cost::kReciprocal, nullptr,
        FineOrCoarse([](double a) { return 1 / std::sqrt(a); },
                     [](float a) { return CoarseRsqrt(a); }))
    ROW(kReciprocal, kA, Cost::kReciprocal,
        Integers([](auto a) { return Quotient<decltype(a)>(1, a); }),
        FineOrCoarse([](auto a) { return 1 / a; }, [](float a) { return CoarseReciprocal(a); }))
    ROW(kAdd, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return Wide(a) + Wide(b); }),
        Exact([](float a, float b) { return a + b; }))
    ROW(kSub, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return Wide(a) - Wide(b); }),
        Exact([](float a, float b) { return a - b; }))
    ROW(kMul, kAAndB, Cost::kMul,
        Integers([](auto a, auto b) { return Wide(a) * Wide(b); }),
        Exact([](float a, float b) { return a * b; }))
    ROW(kDiv, kAAndB, Cost::kDiv,
        Integers([](auto a, auto b) { return Quotient(a, b); }),
        Inexact([](auto a, float b) { return a / b; }))
    ROW(kMax, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return std::max(a, b); }),
        Exact([](float a, float b) { return Maximum(a, b); }))
    ROW(kMin, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return std::min(a, b); }),
        Exact([](float a, float b) { return Minimum(a, b); }))
    ROW(kLeakyRelu, kAAndB, Cost::kMul, nullptr,
        Exact([](float a, float b) {
          const float scaled = a * b;
          return a > 0 ? a : scaled;
        }))
    ROW(kAddRelu, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return Rectified<decltype(a)>(Wide(a) + Wide(b)); }),
        Exact([](float a, float b) { return Maximum(a + b, 0); }))
    ROW(kSubRelu, kAAndB, Cost::kAdd,
        Integers([](auto a, auto b) { return Rectified<decltype(a)>(Wide(a) - Wide(b)); }),
        Exact([](float a, float b) { return Maximum(a - b, 0); }))
    ROW(kMulAddDst, .inputs = kATimesBPlusD, .cost = Cost::kMulAddDst,
        .integers = Integers([](auto a, auto b, auto d) { return Wide(a) * Wide(b) + Wide(d); }),
        .floats = MultiplyAdd([](float a, float b, float d) { return std::fma(a, b, d); },
                              [](float a, float b, float d) { return a * b + d; }),
        .cost_with_scalar = Cost::kAxpy)
    ROW(kFusedMulAdd, kDTimesAPlusB, Cost::kFusedMulAdd,
        Integers([](auto a, auto b, auto d) { return Wide(d) * Wide(a) + Wide(b); }),
        kScalesDestination)
    ROW(kFusedMulAddRelu, kDTimesAPlusB, Cost::kFusedMulAdd,
        Integers([](auto a, auto b, auto d) {
          return Rectified<decltype(a)>(Wide(d) * Wide(a) + Wide(b));
        }),
        kScalesDestination, /*then_relu=*/true)
  }
  // clang-format on
  throw std::logic_error("an operation has no row");
}

}  // namespace ascsim
