// Heads, tails, strides and sizes: each element is read from and written to the right place.
#include <cstring>
#include <random>
#include <vector>

#include "core/elements.h"
#include "core/layout.h"
#include "core/names.h"
#include "cuda/plan.h"
#include "formulas/contract.h"
#include "place.h"

namespace ogive::cuda {
namespace {

using Extents = std::vector<int64_t>;

struct Arrangement {
  const char* why;
  Extents shape;
  Extents input_strides;  // Empty means dense.
  Extents output_strides;
  int64_t input_offset;  // In elements from a 16-byte boundary.
  int64_t output_offset;
  bool has_packets;  // For bfloat16 geglu.
};

const Arrangement kArrangements[] = {
    {"one element", {1}, {}, {}, 0, 0, false},
    {"ends inside its head", {3}, {}, {}, 1, 1, false},
    {"exactly a packet", {8}, {}, {}, 0, 0, true},
    {"head, body and tail", {45}, {}, {}, 3, 3, true},
    {"a second block with one packet", {4104}, {}, {}, 0, 0, true},
    {"several blocks and a tail", {9001}, {}, {}, 1, 1, true},
    {"unequally misaligned", {1024}, {}, {}, 1, 0, false},
    {"rows of whole packets", {37, 40}, {}, {}, 0, 0, true},
    {"rows that split packets", {37, 33}, {}, {}, 0, 0, true},
    {"more rows than lanes", {3, 100, 8}, {}, {}, 0, 0, true},
    {"one column", {300, 1}, {}, {}, 0, 0, true},
    {"the left half of each row", {9, 16}, {32, 1}, {}, 0, 0, true},
    {"misaligned halves", {9, 16}, {32, 1}, {32, 1}, 1, 1, false},
    {"an odd pitch", {9, 16}, {17, 1}, {}, 0, 0, false},
    {"rows in reverse", {9, 16}, {-16, 1}, {}, 0, 0, true},
    {"all in reverse", {5, 24}, {-24, -1}, {}, 0, 0, false},
    {"a repeated row", {5, 24}, {0, 1}, {}, 0, 0, true},
    {"a transposed input", {16, 24}, {1, 16}, {}, 0, 0, false},
    {"a transposed pair", {16, 24}, {1, 16}, {1, 16}, 0, 0, true},
    {"gaps in the output", {7, 8}, {}, {16, 2}, 0, 0, false},
    {"four permuted axes", {2, 3, 5, 8}, {8, 16, 48, 1}, {}, 0, 0, true},
};

class Indexing : public AtEachPlace {
 protected:
  static constexpr int kSentinel = 0x5a;
  static constexpr int64_t kMargin = 10240;  // In elements; more than any arrangement spans.

  struct Operands {
    std::vector<ConstView> inputs;
    std::vector<View> outputs;
  };

  // Inputs hold the same values however they are arranged, unless they repeat a row.
  Operands Arrange(const OperatorInfo& info, DType dtype, const Arrangement& how) {
    Operands operands;
    std::mt19937 random(1);
    const std::size_t size = SizeOf(dtype);
    for (std::size_t k = 0; k < info.input_count + info.output_count; ++k) {
      const bool is_input = k < info.input_count;
      const bool is_row = (is_input ? info.inputs[k] : info.outputs[k - info.input_count]).is_row;
      const auto axes = [&](std::span<const int64_t> all) {
        return is_row && !all.empty() ? all.last(1) : all;
      };
      std::byte* memory = Allocate(2 * kMargin * size);
      std::memset(memory, kSentinel, 2 * kMargin * size);
      const View view(memory + (kMargin + (is_input ? how.input_offset : how.output_offset)) * size,
                      dtype, axes(how.shape),
                      axes(is_input ? how.input_strides : how.output_strides));
      if (!is_input) {
        operands.outputs.push_back(view);
        continue;
      }
      const int64_t count = CountOf(view.shape());
      std::vector<std::byte> dense(count * size);
      for (int64_t i = 0; i < count; ++i) {
        StoreElement(dtype, dense.data(), i, std::uniform_real_distribution(-3.0, 3.0)(random));
      }
      Scatter(dense.data(), 0, count, view);
      operands.inputs.emplace_back(view);
    }
    return operands;
  }

  static std::vector<double> Values(const ConstView& view) {
    std::vector<double> values(CountOf(view.shape()));
    std::vector<std::byte> dense(values.size() * SizeOf(view.dtype()));
    Gather(view, 0, std::ssize(values), dense.data());
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      values[i] = LoadElement(view.dtype(), dense.data(), i);
    }
    return values;
  }

  static void ExpectRightValues(const OperatorInfo& info, const Operands& operands) {
    const DType dtype = operands.inputs[0].dtype();
    const Contract contract(info.curve, info.form, dtype, Accuracy::kStandard);
    std::vector<std::vector<double>> inputs;
    for (const ConstView& view : operands.inputs) inputs.push_back(Values(view));
    for (std::size_t k = 0; k < info.output_count; ++k) {
      const bool is_sum = info.outputs[k].is_row;
      const std::vector<double> got = Values(operands.outputs[k]);
      std::vector<Expectation> expected(got.size());
      for (std::size_t i = 0; i < inputs[0].size(); ++i) {
        std::vector<double> element;
        element.reserve(inputs.size());
        for (const auto& input : inputs) element.push_back(input[i % input.size()]);
        const Expectation term = contract.Expect(element, is_sum ? 0 : k);
        // dbias adds unrounded terms, so in every type each is as good as a float32's.
        expected[i % got.size()].want += term.want;
        expected[i % got.size()].tolerance += is_sum ? 1e-6 * std::abs(element[2]) : term.tolerance;
      }
      for (std::size_t i = 0; i < got.size(); ++i) {
        const double rounding = is_sum ? UlpAt(dtype, got[i]) / 2 : 0;
        // The bounds in ULP for float64 are the cpu's. A GPU has its math library's accuracy.
        if (dtype == DType::kFloat64) expected[i].tolerance += 4e-15;
        ASSERT_NEAR(got[i], expected[i].want, expected[i].tolerance + rounding) << "element " << i;
      }
    }
  }

  static void ExpectNothingElseWritten(const View& view, int64_t offset) {
    const std::size_t size = SizeOf(view.dtype());
    const std::vector<std::byte> sentinels(2 * kMargin * size, std::byte{kSentinel});
    Scatter(sentinels.data(), 0, CountOf(view.shape()), view);
    const std::byte* memory = static_cast<std::byte*>(view.data()) - (kMargin + offset) * size;
    EXPECT_EQ(std::memcmp(memory, sentinels.data(), sentinels.size()), 0);
  }

  static Plan PlanOf(Op op, const Operands& operands) {
    const Options options;
    return MakePlan(Validate(op, operands.inputs, operands.outputs, options));
  }
};

TEST_P(Indexing, EveryArrangementIsRightAndWritesNothingElse) {
  for (const Arrangement& how : kArrangements) {
    for (const DType dtype : kDTypes) {
      for (const OperatorInfo& info : kElementwiseOperators) {
        if (Describe(info.curve).is_cpu_only) continue;
        SCOPED_TRACE(testing::Message() << how.why << ", " << info.name << ", " << Name(dtype));
        const Operands operands = Arrange(info, dtype, how);
        if (info.op == Op::kGeglu && dtype == DType::kBFloat16) {
          EXPECT_EQ(PlanOf(info.op, operands).packets > 0, how.has_packets);
        }
        RunHere(info.op, operands.inputs, operands.outputs);
        ExpectRightValues(info, operands);
        for (const View& view : operands.outputs) ExpectNothingElseWritten(view, how.output_offset);
        FreeAll();
      }
    }
  }
}

TEST_P(Indexing, PacketsSingleElementsAndInPlaceGiveTheSameBits) {
  const Arrangement aligned{"", {150, 48}, {}, {}, 0, 0, true};
  const Arrangement transposed{"", {150, 48}, {1, 150}, {}, 0, 0, false};
  for (const DType dtype : kDTypes) {
    for (const OperatorInfo& info : kElementwiseOperators) {
      if (Describe(info.curve).is_cpu_only) continue;
      SCOPED_TRACE(testing::Message() << info.name << ", " << Name(dtype));
      Operands wide = Arrange(info, dtype, aligned);
      wide.outputs[0] = View(const_cast<void*>(wide.inputs[0].data()), dtype, aligned.shape);
      const Operands narrow = Arrange(info, dtype, transposed);
      ASSERT_EQ(PlanOf(info.op, wide).singles, 0);
      ASSERT_EQ(PlanOf(info.op, narrow).packets, 0);
      RunHere(info.op, wide.inputs, wide.outputs);
      RunHere(info.op, narrow.inputs, narrow.outputs);
      for (std::size_t k = 0; k < info.output_count; ++k) {
        EXPECT_TRUE(Values(wide.outputs[k]) == Values(narrow.outputs[k]));
      }
      FreeAll();
    }
  }
}

TEST_P(Indexing, AnEmptyTensorLaunchesNothingButStillClearsDbias) {
  for (const Extents& shape : {Extents{0}, Extents{0, 8}, Extents{8, 0}}) {
    const Arrangement how{"", shape, {},   shape.size() == 2 ? Extents{16, 2} : Extents{},
                          0,  0,     false};
    for (const OperatorInfo& info : kElementwiseOperators) {
      if (Describe(info.curve).is_cpu_only) continue;
      const Operands operands = Arrange(info, DType::kFloat32, how);
      const bool has_dbias = info.form == Form::kBiasBackward && shape.back() > 0;
      EXPECT_EQ(PlanOf(info.op, operands).blocks, has_dbias ? 1 : 0);
      RunHere(info.op, operands.inputs, operands.outputs);
      if (has_dbias) {
        EXPECT_EQ(Values(operands.outputs[1]), std::vector<double>(8, 0.0));
      }
      for (const View& view : operands.outputs) ExpectNothingElseWritten(view, 0);
    }
  }
}

TEST_P(Indexing, WhatAKernelCannotWalkIsRefused) {
  const auto fault = [&](const ConstView& x, const View& y) -> std::string {
    try {
      RunHere(Op::kErf, {&x, 1}, {&y, 1});
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  };
  const auto f32 = DType::kFloat32;
  std::byte* x = Allocate(4 << 13);
  std::byte* y = Allocate(4 << 13);
  EXPECT_EQ(fault({x + 1, f32, 4}, {y, f32, 4}),
            "cuda needs device data aligned to its 4-byte elements");
  std::memset(x, 0, 4 << 13);
  for (const int rank : {kMaxAxes, kMaxAxes + 1}) {
    const Extents shape(rank, 2);
    Extents reversed(rank);
    for (int axis = 0; axis < rank; ++axis) reversed[axis] = 1 << axis;
    const std::string message = fault({x, f32, shape, reversed}, {y, f32, shape});
    EXPECT_TRUE(message.ends_with(rank > kMaxAxes ? "contiguous" : "accepted")) << message;
  }
}

INSTANTIATE_TEST_SUITE_P(, Indexing, testing::Values(Place::kHost, Place::kGpu),
                         AtEachPlace::NameOf);

TEST(Divisor, AgreesWithDivisionAtEverySize) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200000; ++round) {
    const int64_t power = int64_t{1} << round % 57;
    const int64_t d = round % 3 == 0 ? power : power + static_cast<int64_t>(random() % power);
    const auto n = static_cast<int64_t>(random() >> (1 + random() % 63));
    for (const int64_t near : {n, n / d * d, std::max<int64_t>(0, n / d * d - 1)}) {
      ASSERT_EQ(Divisor(d).Divide(near), near / d) << near << " / " << d;
    }
  }
}

// Nothing is dereferenced, so the tensors need not exist.
TEST(Plan, ReachesPast32Bits) {
  constexpr int64_t kRows = (int64_t{1} << 29) + 1;
  const Extents shape{kRows, 16};
  const Extents halves{32, 1};
  auto* x = reinterpret_cast<Half*>(uintptr_t{1} << 40);
  auto* y = reinterpret_cast<Half*>(uintptr_t{2} << 40);
  const ConstView input(x, DType::kFloat16, shape, halves);
  const View output(y, DType::kFloat16, shape);
  const Options options;
  const Plan plan = MakePlan(Validate(Op::kGelu, {&input, 1}, {&output, 1}, options));
  EXPECT_EQ(plan.packets, 2 * kRows);
  EXPECT_EQ(plan.blocks, (int64_t{1} << 21) + 1);
  Half* at[2];
  plan.Locate(16 * kRows - 1, at);
  EXPECT_EQ(at[0] - x, 32 * (kRows - 1) + 15);
  EXPECT_EQ(at[1] - y, 16 * kRows - 1);
}

}  // namespace
}  // namespace ogive::cuda
