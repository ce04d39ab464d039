// The contract, and the faults that libraries of this kind have shipped, on every device.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "core/elements.h"
#include "core/names.h"
#include "lab/accuracy/sweep.h"
#include "lab/files/generate.h"
#include "lab/operate.h"

namespace ogive {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

using Bytes = std::vector<std::byte>;
using Axes = std::vector<int64_t>;

struct Variant {
  const OperatorInfo& info;
  DType dtype;
  Options options;

  int64_t size() const { return static_cast<int64_t>(SizeOf(dtype)); }

  Bytes Random(int64_t count, uint64_t seed) const {
    Bytes data(count * size());
    lab::Generator({lab::Distribution::Kind::kUniform, -6, 6}, dtype, seed)
        .Fill(data.data(), count);
    return data;
  }

  Bytes Apply(const Bytes& x, const Bytes& second) const {
    Bytes y(x.size());
    const void* inputs[kMaxInputs] = {x.data(), second.data()};
    lab::Operate(info, dtype, 1, std::ssize(x) / size(), inputs, y.data(), options);
    return y;
  }

  void Apply(const ConstView& x, const ConstView& second, const View& y) const {
    const ConstView inputs[] = {x, second};
    Run(info.op, {inputs, info.input_count}, {&y, 1}, options);
  }
};

class EveryDevice : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override {
    for (const DeviceInfo& device : Devices()) {
      if (device.name == GetParam() && !device.available) GTEST_SKIP() << device.detail;
    }
  }

  static bool Offers(DType dtype, Accuracy accuracy) {
    return (dtype != DType::kFloat64 && accuracy != Accuracy::kPrecise) || GetParam() == "cpu" ||
           GetParam() == "cuda";
  }

  // False if the device refuses the operator, which it must do by name.
  static bool Offers(const OperatorInfo& info) {
    const float zero = 0;
    float y = 0;
    const void* inputs[kMaxInputs] = {&zero, &zero};
    try {
      lab::Operate(info, DType::kFloat32, 1, 1, inputs, &y, {.device = GetParam()});
      return true;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::kUnavailable) << error.what();
      EXPECT_THAT(error.what(), testing::HasSubstr(std::string(info.name)));
      return false;
    }
  }

  // Every one-output operator, GELU form, type and tier that the device offers.
  template <class Check>
  void ForEachVariant(Check check) {
    for (const OperatorInfo& info : kElementwiseOperators) {
      if (info.output_count != 1 || !Offers(info)) continue;
      for (const Approximate approximate : {Approximate::kNone, Approximate::kTanh}) {
        if (approximate == Approximate::kTanh && !HasTwoCurves(info)) continue;
        for (const DType dtype : kDTypes) {
          for (const Accuracy accuracy : kAccuracies) {
            if (!Offers(dtype, accuracy)) continue;
            SCOPED_TRACE(testing::Message()
                         << info.name << (approximate == Approximate::kTanh ? " tanh " : " ")
                         << Name(dtype) << " " << Name(accuracy));
            check(Variant{info, dtype, {accuracy, approximate, GetParam()}});
          }
        }
      }
    }
  }
};

TEST_P(EveryDevice, KeepsTheContractAtAll16BitAndASampleOfFloat32Inputs) {
  ForEachVariant([](const Variant& variant) {
    // float64 has its bounds in ULP on the cpu alone; tests/cuda holds a GPU to its own.
    if (variant.dtype == DType::kFloat64 && GetParam() != "cpu") return;
    const auto evaluate = [&](std::span<const void* const> inputs, void* output, int64_t count) {
      lab::Operate(variant.info, variant.dtype, 1, count, inputs, output, variant.options);
    };
    const uint64_t stride = variant.size() == 2                                    ? 1
                            : variant.size() == 4 && variant.info.input_count == 1 ? 2039
                                                                                   : 32749;
    const lab::ErrorSummary errors =
        lab::Sweep(
            variant.info,
            {variant.info, variant.options.approximate, variant.dtype, variant.options.accuracy},
            {stride, lab::DefaultSecondInputs(variant.info), 1}, [&] { return evaluate; },
            [](uint64_t, uint64_t) {})
            .errors;
    EXPECT_GE(errors.count, 65536);
    const lab::Result first = errors.first_outside.value_or(lab::Result{});
    EXPECT_EQ(errors.outside, 0) << std::setprecision(9) << "first at " << first.x << ", "
                                 << first.second << ": got " << first.got << ", want "
                                 << first.expected.want;
  });
}

TEST_P(EveryDevice, GetsKnownTrapsRight) {
  constexpr struct {
    const char* why;
    Op op;
    double x, want;
  } kCases[] = {
      {"inf must not meet a zero factor", Op::kGelu, kInf, kInf},
      {"nor -inf", Op::kGelu, -kInf, -0.0},
      {"inf in the tanh form", Op::kGeluTanh, kInf, kInf},
      {"-inf in the tanh form", Op::kGeluTanh, -kInf, -0.0},
      {"fits overshoot here", Op::kErf, 3.9004288, 0.99999994},
      {"past the usual clamp", Op::kErf, 4.5, 1},
      {"1 + erf cancels", Op::kGelu, -5.5, -1.04442594e-7},
      {"1 + erf is zero", Op::kGelu, -6, -5.91952587e-9},
      {"deep in the tail", Op::kGelu, -10, -7.61985302e-23},
      {"underflow", Op::kGelu, -100, -0.0},
      {"a subnormal", Op::kGelu, 1e-40, 5e-41},
      {"x^2 overflows float16", Op::kGeluTanhBackward, 256, 1},
      {"on both sides", Op::kGeluTanhBackward, -256, 0},
      {"the slope at inf", Op::kGeluBackward, kInf, 1},
      {"the slope at -inf", Op::kGeluBackward, -kInf, 0},
      {"exp(-x) overflows", Op::kSilu, -100, -3.72007598e-42},
      {"the far tail", Op::kSilu, -80, -1.44388111e-33},
      {"-inf over inf", Op::kSilu, -kInf, -0.0},
      {"the scale is inside the sigmoid only", Op::kGeluQuick, 1, 0.845795766},
      {"inf times a zero density", Op::kSiluBackward, kInf, 1},
      {"on both sides", Op::kGeluQuickBackward, -kInf, 0},
      {"1 - erf is zero", Op::kErfc, 9, 4.13703175e-37},
      {"1 + erf is zero", Op::kNdtr, -12, 1.77648211e-33},
  };
  ForEachVariant([&](const Variant& variant) {
    if (variant.dtype == DType::kFloat64) return;  // The values have nine digits.
    for (const auto& test : kCases) {
      if (test.op != variant.info.op) continue;
      Bytes x(variant.size());
      Bytes dy(variant.size());
      StoreElement(variant.dtype, x.data(), 0, test.x);
      StoreElement(variant.dtype, dy.data(), 0, 1);
      const double got = LoadElement(variant.dtype, variant.Apply(x, dy).data(), 0);
      const Contract contract(variant.info.curve, variant.info.form, variant.dtype,
                              variant.options.accuracy);
      const double both[] = {test.x, 1};
      const std::span inputs(both, variant.info.input_count);
      EXPECT_TRUE(contract.Holds(inputs, {test.want, contract.Expect(inputs).tolerance}, got))
          << test.why << ": got " << got;
    }
  });
}

TEST_P(EveryDevice, NanStaysInItsOwnLanes) {
  ForEachVariant([](const Variant& variant) {
    constexpr int64_t kCount = 259;
    Bytes x = variant.Random(kCount, 1);
    const auto is_planted = [](int64_t i) { return i == 5 || i == kCount - 2; };
    for (int64_t i = 0; i < kCount; ++i) {
      if (is_planted(i)) StoreElement(variant.dtype, x.data(), i, kNan);
    }
    const Bytes y = variant.Apply(x, variant.Random(kCount, 2));
    for (int64_t i = 0; i < kCount; ++i) {
      ASSERT_EQ(std::isnan(LoadElement(variant.dtype, y.data(), i)), is_planted(i)) << i;
    }
  });
}

TEST_P(EveryDevice, BitsDoNotDependOnIndexLengthOrAlignment) {
  ForEachVariant([](const Variant& variant) {
    constexpr int64_t kLong = 150'001;  // Enough for several threads or cores.
    const int64_t size = variant.size();
    const Bytes x = variant.Random(kLong, 1);
    const Bytes second = variant.Random(kLong, 2);
    const Bytes whole = variant.Apply(x, second);
    for (const int64_t count : {1, 2, 33, 1024, 10'241}) {
      // One element, then one byte, into an allocation; with untouched bytes on both sides.
      for (const int64_t shift : {size, int64_t{1}}) {
        const int64_t from = (kLong - count - 3) * size;
        Bytes shifted(shift + count * size);
        std::memcpy(&shifted[shift], &x[from], count * size);
        Bytes y(shift + count * size + 64, std::byte{0x5a});
        Bytes wanted = y;
        std::memcpy(&wanted[shift], &whole[from], count * size);
        variant.Apply({&shifted[shift], variant.dtype, count},
                      {&second[from], variant.dtype, count}, {&y[shift], variant.dtype, count});
        ASSERT_TRUE(y == wanted) << count << " elements, shifted by " << shift;
      }
    }
  });
}

TEST_P(EveryDevice, StridedAndInPlaceViewsMatchTheirDenseCopies) {
  const struct {
    const char* why;
    Axes shape, strides;
    int64_t start;
  } cases[] = {
      {"the left half of each row", {2, 2}, {4, 1}, 0},
      {"transposed", {37, 21}, {1, 37}, 0},
      {"reversed, every other one", {3, 100}, {-200, -2}, 599},
  };
  ForEachVariant([&](const Variant& variant) {
    for (const auto& test : cases) {
      const int64_t size = variant.size();
      const int64_t columns = test.shape[1];
      const auto at = [&](int64_t i) {
        return (test.start + i / columns * test.strides[0] + i % columns * test.strides[1]) * size;
      };
      const int64_t count = test.shape[0] * columns;
      const bool is_bias = variant.info.inputs[1].is_row;
      Bytes memory = variant.Random(1000, 1);
      const Bytes second = variant.Random(count, 2);
      Bytes dense_x(count * size);
      Bytes dense_second(count * size);
      for (int64_t i = 0; i < count; ++i) {
        std::memcpy(&dense_x[i * size], &memory[at(i)], size);
        std::memcpy(&dense_second[i * size], &second[(is_bias ? i % columns : i) * size], size);
      }
      const Bytes dense_y = variant.Apply(dense_x, dense_second);

      const View view(&memory[at(0)], variant.dtype, test.shape, test.strides);
      const ConstView other = is_bias ? ConstView(second.data(), variant.dtype, columns)
                                      : ConstView(second.data(), variant.dtype, test.shape);
      Bytes y(count * size);
      variant.Apply(view, other, {y.data(), variant.dtype, test.shape});
      ASSERT_TRUE(y == dense_y) << test.why;

      Bytes wanted = memory;
      for (int64_t i = 0; i < count; ++i) std::memcpy(&wanted[at(i)], &dense_y[i * size], size);
      variant.Apply(view, other, view);
      ASSERT_TRUE(memory == wanted) << test.why << ", in place";
    }
  });
}

TEST_P(EveryDevice, TakesEmptyAndZeroDimensionalTensorsAndAnyRank) {
  Report report;
  const Options options{.device = GetParam(), .report = &report};
  for (const Axes& shape : {Axes{0}, Axes{0, 8}, Axes{8, 0}}) {
    Gelu({nullptr, DType::kFloat32, shape}, {nullptr, DType::kFloat32, shape}, options);
    EXPECT_EQ(report.modelled.value_or(ModelledTime{}).task_us, 0) << "nothing may be launched";
  }
  for (const Axes& shape : {Axes{}, Axes(100, 1)}) {
    float value = 1;
    const View view(&value, DType::kFloat32, shape);
    Gelu(view, view, options);
    EXPECT_NEAR(value, 0.841344746, 5e-7);
  }
}

TEST_P(EveryDevice, RefusesExactlyWhatItDoesNotOffer) {
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (info.output_count != 1) continue;
    EXPECT_EQ(Offers(info), GetParam() == "cpu" || !Describe(info.curve).is_cpu_only) << info.name;
  }
  for (const DType dtype : kDTypes) {
    for (const Accuracy accuracy : kAccuracies) {
      double zero = 0;
      const View view(&zero, dtype, 1);
      try {
        Erf(view, view, {.accuracy = accuracy, .device = GetParam()});
        EXPECT_TRUE(Offers(dtype, accuracy)) << Name(dtype) << " " << Name(accuracy);
      } catch (const Error& error) {
        EXPECT_FALSE(Offers(dtype, accuracy)) << error.what();
        EXPECT_EQ(error.code(), ErrorCode::kUnavailable) << error.what();
      }
    }
  }
}

TEST_P(EveryDevice, WorksInAChildThatWasForkedDuringACall) {
  if (GetParam() == "cuda" || GetParam() == "ascend") GTEST_SKIP() << "drivers do not survive fork";
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "nor does AddressSanitizer's allocator";
#endif
  const auto erf_is_right = [device = GetParam()] {
    float value = 1;
    const View view(&value, DType::kFloat32, 1);
    Erf(view, view, {.device = device});
    return std::abs(value - 0.84270079F) < 5e-7F;
  };
  const std::jthread busy([&](const std::stop_token& token) {
    while (!token.stop_requested()) erf_is_right();
  });
  ASSERT_TRUE(erf_is_right());
  for (int children = 0; children < 40; ++children) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(erf_is_right() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Contract, EveryDevice,
                         testing::Values("cpu", "sim:910b", "sim:950", "cuda", "ascend"),
                         [](const auto& test) {
                           std::string name(test.param);
                           std::replace(name.begin(), name.end(), ':', '_');
                           return name;
                         });

}  // namespace
}  // namespace ogive
