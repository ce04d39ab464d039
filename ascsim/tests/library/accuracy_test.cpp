// Each function against MPFR, from one end of its range to the other.
#include <gtest/gtest.h>
#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "acl/acl.h"
#include "ascsim/float16.h"
#include "ascsim/session.h"
#include "functions.h"

namespace {

constexpr double kHuge = FLT_MAX;
constexpr double kNormal = FLT_MIN;  // Of the type at hand: the chips flush what is below it.

int LogGamma(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  int sign = 0;
  return mpfr_lgamma(y, &sign, x, rounding);
}

int Silu(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_neg(y, x, rounding);
  mpfr_exp(y, y, rounding);
  mpfr_add_ui(y, y, 1, rounding);
  return mpfr_div(y, x, y, rounding);
}

template <auto kFunction>
double Truth(double a, double b) {
  constexpr int kBits = 48;
  MPFR_DECL_INIT(y, kBits);
  MPFR_DECL_INIT(first, kBits);
  MPFR_DECL_INIT(second, kBits);
  mpfr_set_d(first, a, MPFR_RNDN);
  mpfr_set_d(second, b, MPFR_RNDN);
  if constexpr (std::is_invocable_v<decltype(kFunction), mpfr_ptr, mpfr_srcptr, mpfr_rnd_t>) {
    kFunction(y, first, MPFR_RNDN);
  } else {
    kFunction(y, first, second, MPFR_RNDN);
  }
  return mpfr_get_d(y, MPFR_RNDN);
}

struct Case {
  const char* name;
  Function function;
  double (*truth)(double, double);
  double from, to, floor, float_ulps, half_ulps;
};

#define CASE(name, call, truth, ...) {#name, Function::k##name, Truth<truth>, __VA_ARGS__},
const Case kCases[] = {FUNCTIONS(CASE)};
#undef CASE

struct Format {
  int precision;
  double smallest_normal;
  double largest;
};
template <class T>
constexpr Format kFormat =
    std::is_same_v<T, half> ? Format{11, 0x1p-14, 65504} : Format{24, FLT_MIN, FLT_MAX};

// Numbers the values of T in order.
template <class T>
using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
template <class T>
constexpr int64_t kSignBit = int64_t{1} << (8 * sizeof(T) - 1);

template <class T>
int64_t Ordinal(double value) {
  const int64_t bits = std::bit_cast<Bits<T>>(T(static_cast<float>(value)));
  return bits < kSignBit<T> ? bits : kSignBit<T> - bits;
}

template <class T>
T AtOrdinal(int64_t ordinal) {
  return std::bit_cast<T>(static_cast<Bits<T>>(ordinal < 0 ? kSignBit<T> - ordinal : ordinal));
}

// Half are spread over the representable values of the range. The others are spread evenly over all
// of it, and over the part within 12 of zero.
template <class T>
T Input(const Case& row, int64_t i) {
  constexpr int64_t kQuarter = kInputs / 4;
  const double from =
      std::max(row.from, row.from == kNormal ? kFormat<T>.smallest_normal : -kFormat<T>.largest);
  const double to = std::min(row.to, row.to < 0 ? -kFormat<T>.smallest_normal : kFormat<T>.largest);
  if (i < 2 * kQuarter) {
    const int64_t first = Ordinal<T>(from);
    return AtOrdinal<T>(first + (Ordinal<T>(to) - first) * i / (2 * kQuarter - 1));
  }
  const double reach = i < 3 * kQuarter ? kHuge : 12;
  const double share = (static_cast<double>(i % kQuarter) + 0.5) / kQuarter;
  return static_cast<float>(std::lerp(std::max(from, -reach), std::min(to, reach), share));
}

template <class T>
double UlpsOff(double got, double truth, double floor) {
  const double rounded = static_cast<float>(T(static_cast<float>(truth)));
  if (got == rounded && std::isinf(got)) return 0;
  if (std::isnan(got) || std::isnan(truth))
    return std::isnan(got) == std::isnan(truth) ? 0 : HUGE_VAL;
  const double size = std::max({std::abs(truth), floor, kFormat<T>.smallest_normal});
  return std::abs(got - truth) / std::ldexp(1, std::ilogb(size) + 1 - kFormat<T>.precision);
}

template <class T>
void Check(const Case& row, double bound) {
  std::vector<T> arrays(size_t{3} * kInputs);
  T* const y = arrays.data();
  T* const a = y + kInputs;
  T* const b = a + kInputs;
  for (uint32_t i = 0; i < kInputs; ++i) {
    a[i] = Input<T>(row, i);
    b[i] = static_cast<float>(i * 37 % 1001) / 125 - 4;
  }

  ascsim::Session session({});
  const size_t bytes = arrays.size() * sizeof(T);
  void* device = nullptr;
  ASSERT_EQ(aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  aclrtMemcpy(device, bytes, y, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  Launch(row.function, std::is_same_v<T, half>, static_cast<uint8_t*>(device));
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(y, bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(device);
  for (const ascsim::Finding& finding : session.TakeReport().findings) {
    // The inputs go past each function's domain on purpose.
    if (finding.id != ascsim::FindingId::kNonFinite) ADD_FAILURE() << Describe(finding);
  }

  double worst = 0;
  uint32_t at = 0;
  for (uint32_t i = 0; i < kInputs; ++i) {
    const double off = UlpsOff<T>(float(y[i]), row.truth(float(a[i]), float(b[i])), row.floor);
    if (off <= worst) continue;
    worst = off;
    at = i;
  }
  EXPECT_LE(worst, bound) << sizeof(T) << " bytes: " << float(a[at]) << " and " << float(b[at])
                          << " give " << float(y[at]);
}

class Accuracy : public testing::TestWithParam<Case> {};

TEST_P(Accuracy, IsWithinItsBound) {
  ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  Check<float>(GetParam(), GetParam().float_ulps);
  Check<half>(GetParam(), GetParam().half_ulps);
}

INSTANTIATE_TEST_SUITE_P(Library, Accuracy, testing::ValuesIn(kCases),
                         [](const auto& row) { return row.param.name; });

}  // namespace
