// The library calls against their documented formulas, computed by the C library in double.
#pragma once

#include <cmath>

#include "on_core.h"

namespace library {

using namespace AscendC;
using namespace on_core;

template <class T, class Call>
void ExpectClose(Call call, double (*truth)(double), double bound, uint32_t scratch_bytes = 16384) {
  OnCore([&] {
    constexpr uint32_t kCount = 1001;
    std::vector<float> inputs(kCount);
    for (uint32_t i = 0; i < kCount; ++i) inputs[i] = (i - 500.0f) / 64;
    const auto x = Holding<T>(inputs);
    const auto y = Fresh<T>();
    call(y, x, LocalTensor<uint8_t>(TPosition::VECCALC, 65536, scratch_bytes), kCount);
    const std::vector<float> got = Values(y, kCount);
    for (uint32_t i = 0; i < kCount; ++i) {
      const double want = truth(inputs[i]);
      ASSERT_NEAR(got[i], want, bound * std::max(1.0, std::abs(want))) << "at " << inputs[i];
    }
  });
}

#define CALL(Name) [](auto... operands) { Name(operands...); }

inline double Logistic(double x) { return 1 / (1 + std::exp(-x)); }
inline double ExactGelu(double x) { return x * std::erfc(-x / std::sqrt(2)) / 2; }
inline double TanhGelu(double x) {
  return x * Logistic(2 * std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x));
}

TEST(Library, GeluIsTheTanhForm) {
  ExpectClose<float>(CALL(Gelu), TanhGelu, 1e-6);
  ExpectClose<half>(CALL(Gelu), TanhGelu, 2e-3);
}

TEST(Library, TheFasterGelusAreAsRoughAsDocumented) {
  const auto sigmoid_form = [](double x) { return x * Logistic(1.702 * x); };
  ExpectClose<float>(CALL(FasterGelu), sigmoid_form, 1e-6);
  ExpectClose<float>(CALL(FasterGeluV2), ExactGelu, 2e-2);
}

TEST(Library, ErfAndErfc) {
  ExpectClose<float>(CALL(Erf), std::erf, 5e-7);
  ExpectClose<half>(CALL(Erf), std::erf, 3e-4);
  ExpectClose<float>(CALL(Erfc), std::erfc, 1e-6);
}

TEST(Library, TanhAndSigmoid) {
  ExpectClose<float>(CALL(Tanh), std::tanh, 5e-7);
  ExpectClose<float>(CALL(Sigmoid), Logistic, 5e-7);
}

TEST(Library, TheLeastScratchOnlyMeansMorePasses) {
  ExpectClose<float>(CALL(Erf), std::erf, 5e-7, 768);
}

#undef CALL

}  // namespace library
