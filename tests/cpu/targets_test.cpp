#include "targets.h"

#include "core/names.h"
#include "lab/accuracy/sweep.h"
#include "lab/operate.h"

namespace ogive {
namespace {

class EveryTarget : public OnEveryTarget {};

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

INSTANTIATE_TEST_SUITE_P(Cpu, EveryTarget, testing::ValuesIn(OnEveryTarget::Here()),
                         OnEveryTarget::NameOf);

}  // namespace
}  // namespace ogive
