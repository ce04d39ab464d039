// The contract on the cpu device alone, with no test library, so that a cross compiler can build
// it.
#include <bit>
#include <cstdio>
#include <vector>

#include "core/backends.h"
#include "core/elements.h"
#include "core/names.h"
#include "formulas/contract.h"

namespace ogive {
namespace {

int64_t CountFailures(const OperatorInfo& info, DType dtype, Accuracy accuracy) {
  constexpr int64_t kCount = 1 << 16;
  std::vector<uint32_t> x(kCount), second(kCount), y(kCount);
  for (int64_t i = 0; i < kCount; ++i) {
    // Every 16-bit value, or float32 values of every magnitude, the infinities among them.
    const auto high = static_cast<uint16_t>(i);
    const uint32_t low = i % 128 == 0 ? 0 : i * 40503 % 65536;
    const double value = dtype == DType::kFloat32 ? std::bit_cast<float>(uint32_t{high} << 16 | low)
                                                  : LoadElement(dtype, &high, 0);
    StoreElement(dtype, x.data(), i, value);
    StoreElement(dtype, second.data(), i, -0.8125);
  }
  const ConstView inputs[] = {{x.data(), dtype, kCount}, {second.data(), dtype, kCount}};
  const View output(y.data(), dtype, kCount);
  const Options options{.accuracy = accuracy};
  cpu::Run(Validate(info.op, {inputs, info.input_count}, {&output, 1}, options));

  const Contract contract(info.curve, info.form, dtype, accuracy);
  int64_t failures = 0;
  for (int64_t i = 0; i < kCount; ++i) {
    const double both[] = {LoadElement(dtype, x.data(), i), -0.8125};
    const std::span operands(both, info.input_count);
    const double got = LoadElement(dtype, y.data(), i);
    if (contract.Holds(operands, contract.Expect(operands), got) || failures++ > 0) continue;
    std::printf("%s %s %s at %a: got %a\n", info.name.data(), Name(dtype).data(),
                Name(accuracy).data(), both[0], got);
  }
  return failures;
}

}  // namespace
}  // namespace ogive

int main() {
  using namespace ogive;
  int64_t failures = 0;
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (info.output_count != 1) continue;
    for (const DType dtype : {DType::kFloat32, DType::kFloat16, DType::kBFloat16}) {
      for (const Accuracy accuracy : kAccuracies) failures += CountFailures(info, dtype, accuracy);
    }
  }
  std::printf("%s: %ld results outside the contract\n", cpu::Devices()[0].detail.c_str(), failures);
  return failures == 0 ? 0 : 1;
}
