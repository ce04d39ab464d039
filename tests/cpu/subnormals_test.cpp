// Operands and results at both ends of the range. Where subnormals are flushed, these take side
// paths.
#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "core/elements.h"
#include "core/names.h"
#include "formulas/contract.h"
#include "targets.h"

namespace ogive {
namespace {

using Bytes = std::vector<std::byte>;

// Either sign; a third near the smallest normal number, and the rest of every other kind.
Bytes Awkward(DType dtype, int64_t count, std::mt19937_64& random) {
  const double least = SmallestNormal(dtype);
  const double most = LargestFinite(dtype);
  std::uniform_real_distribution<double> unit;
  Bytes data(count * SizeOf(dtype));
  for (int64_t i = 0; i < count; ++i) {
    const double u = unit(random);
    const double kinds[] = {
        least * std::exp2(8 * u - 4),
        least * std::exp2(60 * u - 30),
        least * (1 + static_cast<double>(random() % 2)) * (1 + (u - 0.5) * 1e-6),
        std::pow(least, u),
        4 * u,
        std::exp2(10 * u),
        std::pow(most, u),
        most * (1 - u / 4),
        0};
    const double value = kinds[random() % std::size(kinds)];
    StoreElement(dtype, data.data(), i, random() % 2 == 0 ? value : -value);
  }
  return data;
}

struct Case {
  const OperatorInfo& info;
  DType dtype;
  Accuracy accuracy;
  std::vector<Bytes> inputs;

  std::vector<Bytes> Apply(int64_t first, int64_t count) const {
    std::vector<Bytes> outputs(info.output_count, Bytes(count * SizeOf(dtype)));
    std::vector<ConstView> read;
    std::vector<View> written;
    for (const Bytes& input : inputs)
      read.emplace_back(&input[first * SizeOf(dtype)], dtype, count);
    for (Bytes& output : outputs) written.emplace_back(output.data(), dtype, count);
    Run(info.op, read, written, {.accuracy = accuracy});
    return outputs;
  }
};

constexpr int64_t kCount = 3000;

template <class Check>
void ForEachCase(Check check) {
  std::mt19937_64 random(1);
  for (const OperatorInfo& info : kElementwiseOperators) {
    for (const DType dtype : {DType::kFloat32, DType::kBFloat16, DType::kFloat64}) {
      for (const Accuracy accuracy : kAccuracies) {
        SCOPED_TRACE(testing::Message()
                     << info.name << " " << Name(dtype) << " " << Name(accuracy));
        Case test{info, dtype, accuracy, {}};
        for (std::size_t k = 0; k < info.input_count; ++k)
          test.inputs.push_back(Awkward(dtype, kCount, random));
        check(test);
      }
    }
  }
}

class Subnormals : public OnEveryTarget {};

TEST_P(Subnormals, KeepTheContractInEveryOperand) {
  ForEachCase([](const Case& test) {
    const Contract contract(test.info.curve, test.info.form, test.dtype, test.accuracy);
    const std::vector<Bytes> outputs = test.Apply(0, kCount);
    for (int64_t i = 0; i < kCount; ++i) {
      std::vector<double> given;
      for (const Bytes& input : test.inputs)
        given.push_back(LoadElement(test.dtype, input.data(), i));
      for (std::size_t k = 0; k < outputs.size(); ++k) {
        // With one row, dbias is dx.
        const Expectation expected = contract.Expect(given, test.info.outputs[k].is_row ? 0 : k);
        const double got = LoadElement(test.dtype, outputs[k].data(), i);
        ASSERT_TRUE(contract.Holds(given, expected, got))
            << "output " << k << " at " << testing::PrintToString(given) << ": got " << got
            << ", want " << expected.want << " +- " << expected.tolerance;
      }
    }
  });
}

// Alone, an element takes a side path only for its own sake. Among these, nearly all do.
TEST_P(Subnormals, DoNotChangeTheirNeighboursBits) {
  ForEachCase([](const Case& test) {
    const std::vector<Bytes> together = test.Apply(0, kCount);
    for (int64_t i = 0; i < kCount; i += 3) {
      const std::vector<Bytes> alone = test.Apply(i, 1);
      for (std::size_t k = 0; k < alone.size(); ++k) {
        ASSERT_TRUE(
            std::equal(alone[k].begin(), alone[k].end(), &together[k][i * SizeOf(test.dtype)]))
            << "output " << k << " at " << LoadElement(test.dtype, test.inputs[0].data(), i);
      }
    }
  });
}

// The contract would allow zero for these.
TEST_P(Subnormals, AreKeptByThePreciseTier) {
  constexpr struct {
    Op op;
    float x, want;
  } kCases[] = {
      {Op::kErf, -1e-40f, -1.128373e-40f}, {Op::kGelu, 1e-40f, 5e-41f},
      {Op::kSilu, -1e-40f, -5e-41f},       {Op::kGelu, -13.5f, -1.055539e-40f},
      {Op::kSilu, -100, -3.720076e-42f},   {Op::kErfc, 9.5f, 3.769214e-41f},
      {Op::kNdtr, -13.5f, 7.818807e-42f},
  };
  for (const auto& [op, x, want] : kCases) {
    float y = 0;
    const ConstView input(&x, DType::kFloat32, 1);
    const View output(&y, DType::kFloat32, 1);
    ogive::Run(op, {&input, 1}, {&output, 1}, {.accuracy = Accuracy::kPrecise});
    EXPECT_NEAR(y, want, 2 * std::numeric_limits<float>::denorm_min()) << Describe(op).name;
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, Subnormals, testing::ValuesIn(OnEveryTarget::Here()),
                         OnEveryTarget::NameOf);

}  // namespace
}  // namespace ogive
