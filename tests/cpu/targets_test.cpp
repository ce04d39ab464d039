// The contract on each instruction set that this machine has, not only its best.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "core/names.h"
#include "lab/accuracy/sweep.h"
#include "lab/operate.h"

namespace ogive {
namespace {

// Those that give other code than a better one would.
std::vector<int64_t> TargetsHere() {
  std::vector<int64_t> targets;
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE4}) {
    if (HWY_ARCH_X86 && (hwy::SupportedTargets() & target) != 0) targets.push_back(target);
  }
  targets.push_back(HWY_STATIC_TARGET);
  return targets;
}

class EveryTarget : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(EveryTarget, KeepsTheContract) {
  const std::string name = GetParam() == HWY_AVX3 ? "AVX-512" : hwy::TargetName(GetParam());
  ASSERT_TRUE(Devices()[0].detail.starts_with(name)) << Devices()[0].detail;
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (info.output_count != 1) continue;
    for (const DType dtype : {DType::kFloat32, DType::kFloat16, DType::kBFloat16}) {
      for (const Accuracy accuracy : kAccuracies) {
        const auto evaluate = [&](std::span<const void* const> inputs, void* y, int64_t count) {
          lab::Operate(info, dtype, 1, count, inputs, y, {.accuracy = accuracy});
        };
        const uint64_t stride = dtype != DType::kFloat32 ? 1 : info.input_count == 1 ? 4099 : 32749;
        const lab::ErrorSummary errors = lab::Sweep(
                                             info, {info, Approximate::kNone, dtype, accuracy},
                                             {stride, lab::DefaultSecondInputs(info), 1},
                                             [&] { return evaluate; }, [](uint64_t, uint64_t) {})
                                             .errors;
        EXPECT_GE(errors.count, 65536);
        EXPECT_EQ(errors.outside, 0) << info.name << " " << Name(dtype) << " " << Name(accuracy)
                                     << " at " << errors.first_outside.value_or(lab::Result{}).x;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, EveryTarget, testing::ValuesIn(TargetsHere()),
                         [](const auto& test) { return std::string(hwy::TargetName(test.param)); });

}  // namespace
}  // namespace ogive
