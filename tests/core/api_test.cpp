// What the C++ and C interfaces accept and refuse.
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <utility>

#include "core/operators.h"
#include "ogive/ogive.h"
#include "ogive/ogive.hpp"

namespace ogive {
namespace {

constexpr DType kF32 = DType::kFloat32;
using Axes = std::vector<int64_t>;

TEST(Api, ReleasedOperatorCodesStay) {
  constexpr std::string_view kReleased[] = {"erf",
                                            "gelu",
                                            "gelu-tanh",
                                            "erf-backward",
                                            "gelu-backward",
                                            "gelu-tanh-backward",
                                            "bias-gelu",
                                            "geglu",
                                            "bias-gelu-backward",
                                            "geglu-backward",
                                            "linear-gelu"};
  for (std::size_t code = 0; code < std::size(kReleased); ++code) {
    EXPECT_EQ(Describe(static_cast<Op>(code)).name, kReleased[code]);
  }
}

TEST(Api, EachShorthandRunsItsOwnOperator) {
  constexpr struct {
    void (*in_cpp)(const ConstView&, const View&, const Options&);
    ogive_status (*in_c)(const ogive_view*, const ogive_view*, const ogive_options*);
    double at_one;
  } kCases[] = {{Erf, ogive_erf, 0.842700793},
                {Gelu, ogive_gelu, 0.841344746},
                {GeluTanh, ogive_gelu_tanh, 0.841191991},
                {GeluQuick, ogive_gelu_quick, 0.845795766},
                {Silu, ogive_silu, 0.731058579},
                {Erfc, ogive_erfc, 0.157299207},
                {Ndtr, ogive_ndtr, 0.841344746}};
  const double x[] = {1};
  const double up[] = {-2};
  double y[] = {0};
  const auto view = [](const double* data) {
    return ogive_view{data, OGIVE_FLOAT64, 0, nullptr, nullptr};
  };
  const ogive_view views[] = {view(x), view(up), view(y)};
  for (const auto& test : kCases) {
    test.in_cpp(x, y, {});
    EXPECT_NEAR(std::exchange(y[0], 0), test.at_one, 1e-9);
    EXPECT_EQ(test.in_c(&views[0], &views[2], nullptr), OGIVE_OK);
    EXPECT_NEAR(std::exchange(y[0], 0), test.at_one, 1e-9);
  }
  Swiglu(x, up, y);
  EXPECT_NEAR(std::exchange(y[0], 0), -1.462117157, 1e-9);
  EXPECT_EQ(ogive_swiglu(&views[0], &views[1], &views[2], nullptr), OGIVE_OK);
  EXPECT_NEAR(y[0], -1.462117157, 1e-9);
  EXPECT_THROW(Silu(x, y, {.approximate = Approximate::kTanh}), Error);
}

TEST(Api, TakesContainersAsTheyAre) {
  const std::vector<float> x = {1};
  std::array<float, 1> y{};
  Gelu(x, y);
  EXPECT_NEAR(y[0], 0.841344746, 5e-7);
  double in_place[] = {0.5};
  Erf(in_place, in_place);
  EXPECT_NEAR(in_place[0], 0.5204998778130465, 2e-16);
}

TEST(Api, RefusesBadCallsByName) {
  static float a[16];
  static float b[16];
  const auto bias_gelu = [](const ConstView& x, const ConstView& bias, const View& y) {
    const ConstView inputs[] = {x, bias};
    ogive::Run(Op::kBiasGelu, inputs, {&y, 1});
  };
  const struct {
    std::function<void()> call;
    const char* message;
  } cases[] = {
      {[] {
         Gelu({a, kF32, 8}, {a + 1, kF32, 8});
       },
       "gelu: y overlaps x in part"},
      {[] {
         Gelu({a, kF32, Axes{4, 4}}, {a, kF32, Axes{4, 4}, Axes{1, 4}});
       },
       "y overlaps x in part"},
      {[] {
         Gelu(a, {b, kF32, Axes{16}, Axes{0}});
       },
       "y overlaps itself"},
      {[] {
         Erf({a, kF32, Axes{2, 3}}, {b, kF32, Axes{3, 2}});
       },
       "y has shape (3, 2) but must have (2, 3)"},
      {[] {
         Erf(a, {b, DType::kFloat16, 16});
       },
       "y is f16 but x is f32"},
      {[] {
         Erf({a, static_cast<DType>(27), 16}, b);
       },
       "x has unknown dtype code 27"},
      {[] {
         Erf({a, kF32, -1}, b);
       },
       "negative extent"},
      {[] {
         Erf({a, kF32, Axes{1LL << 40, 1LL << 40}}, b);
       },
       "more than 2^56 elements"},
      {[] {
         Erf({a, kF32, Axes{16}, Axes{INT64_MIN}}, b);
       },
       "span over 2^56"},
      {[] {
         Erf({a, kF32, Axes{4, 4}, Axes{1}}, b);
       },
       "but strides (1,)"},
      {[] {
         Erf({nullptr, kF32, 16}, b);
       },
       "x has no data pointer"},
      {[] { Erf(a, b, {.approximate = Approximate::kTanh}); }, "only GELU has a tanh"},
      {[] { Erf(a, b, {.device = "tpu"}); }, "unknown device 'tpu'"},
      {[] { Erf(a, b, {.device = "sim:910z"}); }, "910z"},
      {[] { Erf(a, b, {.memory = Memory::kDevice}); }, "host memory only"},
      {[] { ogive::Run(Op::kGeglu, {}, {}); }, "takes 2 input(s)"},
      {[] { ogive::Run(static_cast<Op>(99), {}, {}); }, "unknown operator code 99"},
      {[&] {
         bias_gelu({a, kF32, Axes{2, 3}}, {a, kF32, 2}, {b, kF32, Axes{2, 3}});
       },
       "bias has shape (2,) but must have (3,)"},
      {[&] { bias_gelu(a, b, b); }, "y overlaps bias"},
  };
  for (const auto& test : cases) {
    try {
      test.call();
      ADD_FAILURE() << "accepted: " << test.message;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::kInvalidArgument) << error.what();
      EXPECT_NE(std::string_view(error.what()).find(test.message), std::string_view::npos)
          << error.what();
    }
  }
}

TEST(CApi, ComputesAndReportsFailureAsAStatus) {
  float data[] = {1, 3};
  float result = 0;
  const ogive_view inputs[] = {{data, OGIVE_FLOAT32, 0, nullptr, nullptr},
                               {data + 1, OGIVE_FLOAT32, 0, nullptr, nullptr}};
  const ogive_view y = {&result, OGIVE_FLOAT32, 0, nullptr, nullptr};
  ASSERT_EQ(ogive_gelu_tanh(inputs, &y, nullptr), OGIVE_OK);
  EXPECT_NEAR(result, 0.841191991, 5e-7);
  ASSERT_EQ(ogive_run("geglu", inputs, 2, &y, 1, nullptr), OGIVE_OK);
  EXPECT_NEAR(result, 3 * 0.841344746, 2e-6);

  const auto expect = [](ogive_status status, ogive_status wanted, std::string_view message) {
    EXPECT_EQ(status, wanted) << message;
    EXPECT_NE(std::string_view(ogive_last_error()).find(message), message.npos)
        << ogive_last_error();
  };
  const ogive_view shapeless = {data, OGIVE_FLOAT32, 2, nullptr, nullptr};
  ogive_options precise_on_ascend{};
  precise_on_ascend.accuracy = OGIVE_ACCURACY_PRECISE;
  precise_on_ascend.device = "sim:910b";
  expect(ogive_erf(nullptr, &y, nullptr), OGIVE_INVALID_ARGUMENT, "x is a null pointer");
  expect(ogive_erf(&shapeless, &y, nullptr), OGIVE_INVALID_ARGUMENT, "x has no shape");
  expect(ogive_run("relu", inputs, 1, &y, 1, nullptr), OGIVE_INVALID_ARGUMENT,
         "unknown operator 'relu'");
  expect(ogive_run("geglu", inputs, -1, &y, 1, nullptr), OGIVE_INVALID_ARGUMENT, "not -1 and 1");
  expect(ogive_set_num_threads(-1), OGIVE_INVALID_ARGUMENT, "-1");
  expect(ogive_gelu(inputs, &y, &precise_on_ascend), OGIVE_UNAVAILABLE, "precise");
}

}  // namespace
}  // namespace ogive
