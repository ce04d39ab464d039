// linear-gelu on every device.
#include <gmock/gmock.h>

#include <cstring>

#include "linear_case.h"
#include "ogive/ogive.h"
#include "ogive/threads.hpp"

namespace ogive {
namespace {

using testing::HasSubstr;
using Axes = std::vector<int64_t>;

class Linear : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override {
    for (const DeviceInfo& device : Devices()) {
      if (device.name == GetParam() && !device.available) GTEST_SKIP() << device.detail;
    }
  }

  static bool IsAscend() { return GetParam() != "cpu" && GetParam() != "cuda"; }

  static void Check(LinearCase problem, Options options = {}) {
    Report report;
    options.device = GetParam();
    options.report = &report;
    problem.Check(options, ogive::Run);
    for (const Finding& finding : report.findings) ADD_FAILURE() << finding.message;
  }
};

TEST_P(Linear, HoldsForEveryTypeFormAndTier) {
  for (const DType dtype : kDTypes) {
    for (const Accuracy accuracy : kAccuracies) {
      if (IsAscend() && (SizeOf(dtype) != 2 || accuracy == Accuracy::kPrecise)) continue;
      for (const Approximate form : {Approximate::kNone, Approximate::kTanh}) {
        Check({{37, 150, 45}, dtype, true}, {.accuracy = accuracy, .approximate = form});
      }
    }
  }
}

TEST_P(Linear, HoldsOnRaggedAndEmptyShapes) {
  int turn = 0;
  for (const int64_t m : {0, 1, 2, 17, 129}) {
    for (const int64_t n : {0, 1, 15, 128, 263}) {
      for (const int64_t k : {0, 1, 16, 131, 769, 1025}) {
        const DType dtype = kDTypes[IsAscend() ? 1 + turn / 3 % 2 : turn / 3 % 4];
        Check({{m, n, k}, dtype, ++turn % 5 != 0});
      }
    }
  }
}

// Several jobs for each core, more than one band, jobs of every width, and rows past 16 bits.
TEST_P(Linear, HoldsWhereTheWorkIsCutUp) {
  for (const LinearShape shape : {LinearShape{4300, 300, 20},
                                  {130, 9001, 3},
                                  {3, 17000, 520},
                                  {3, 17000, 1100},
                                  {2200, 2100, 2},
                                  {2, 3, 66000}}) {
    Check({shape, DType::kFloat16, true});
  }
  if (!IsAscend()) Check({{2200, 2100, 2}, DType::kFloat32, true});
}

TEST_P(Linear, TakesStridesAndLeadingAxes) {
  constexpr DType kType = DType::kBFloat16;
  LinearCase problem({6, 5, 7}, kType, false);
  std::vector<uint16_t> transposed(35);
  for (int i = 0; i < 35; ++i)
    std::memcpy(&transposed[i % 7 * 5 + i / 7], &problem.weight[2 * i], 2);
  std::vector<uint16_t> spread(60, 7);
  LinearGelu({problem.x.data(), kType, Axes{2, 3, 7}},
             {transposed.data(), kType, Axes{5, 7}, Axes{1, 5}}, std::nullopt,
             {spread.data(), kType, Axes{2, 3, 5}, Axes{30, 10, 2}}, {.device = GetParam()});
  for (int i = 0; i < 30; ++i) {
    std::memcpy(&problem.y[2 * i], &spread[2 * i], 2);
    EXPECT_EQ(spread[2 * i + 1], 7);
  }
  problem.ExpectRight({});
}

TEST_P(Linear, KeepsANanToItsRow) {
  LinearCase problem({20, 20, 20}, DType::kFloat16, true);
  StoreElement(DType::kFloat16, problem.x.data(), 3 * 20 + 19, NAN);
  Check(problem);
}

INSTANTIATE_TEST_SUITE_P(, Linear, testing::Values("cpu", "cuda", "ascend", "sim:910b", "sim:950"),
                         [](const auto& test) {
                           std::string name(test.param);
                           std::erase(name, ':');
                           return name;
                         });

TEST(LinearOnCpu, HoldsOnAnyNumberOfThreads) {
  for (const int threads : {1, 3, 8}) {
    SetNumThreads(threads);
    for (const DType dtype : kDTypes)
      LinearCase({150, 333, 200}, dtype, true).Check({}, ogive::Run);
  }
  SetNumThreads(0);
}

TEST(LinearBound, IsTooTightForSumsRoundedTo16Bits) {
  const double x[] = {1, 0x1p-11};
  const double weight[] = {-3, -3};
  const Contract contract(Curve::kGelu, Form::kLinear, DType::kFloat16, Accuracy::kStandard);
  const auto sum = LinearSum(DType::kFloat16, x, weight, 3);
  EXPECT_EQ(sum[0], -3 * 0x1p-11);
  EXPECT_TRUE(contract.Holds(sum, contract.Expect(sum), -7.3157e-4));
  // The product rounds to -3 - 2^-9 in float16.
  EXPECT_FALSE(contract.Holds(sum, contract.Expect(sum), -9.75e-4));
}

std::string Refusal(const Axes& x, const Axes& weight, const Axes& bias, const Axes& y,
                    const Options& options = {}) {
  static float memory[4][64];
  const auto view = [](int i, const Axes& shape) {
    return View(memory[i], DType::kFloat32, shape);
  };
  try {
    LinearGelu(view(0, x), view(1, weight), view(2, bias), view(3, y), options);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(LinearErrors, NameBothShapes) {
  EXPECT_EQ(Refusal({2, 3}, {4, 3}, {4}, {2, 4}), "");
  EXPECT_THAT(Refusal({2, 3}, {3, 4}, {4}, {2, 4}),
              HasSubstr("x has shape (2, 3) and weight has shape (3, 4)"));
  EXPECT_THAT(Refusal({2, 3}, {4, 3}, {3}, {2, 4}),
              HasSubstr("bias has shape (3,) and weight has shape (4, 3)"));
  EXPECT_THAT(Refusal({2, 3}, {4, 3}, {4}, {4, 2}), HasSubstr("(4, 2) but must have (2, 4)"));
  EXPECT_THAT(Refusal({}, {4, 3}, {4}, {4}), HasSubstr("x has shape ()"));
  EXPECT_THAT(Refusal({int64_t{1} << 31, 0}, {0, 0}, {0}, {int64_t{1} << 31, 0}),
              HasSubstr("2^31"));
  EXPECT_THAT(Refusal({2, 3}, {4, 3}, {4}, {2, 4}, {.device = "sim:910b"}),
              HasSubstr("f16 and bf16, not f32"));
}

TEST(LinearInC, TakesNoBiasAndRefusesToWorkInPlace) {
  float x[] = {1, 2, 3, 4};
  const float weight[] = {1, 0, -1, 0};
  float y[4];
  const int64_t shape[] = {2, 2};
  const auto view = [&](const float* data) {
    return ogive_view{data, OGIVE_FLOAT32, 2, shape, nullptr};
  };
  const ogive_view views[] = {view(x), view(weight), view(y)};
  ASSERT_EQ(ogive_linear_gelu(&views[0], &views[1], nullptr, &views[2], nullptr), OGIVE_OK);
  EXPECT_THAT(y, testing::Pointwise(testing::FloatNear(1e-6),
                                    {0.8413447, -0.1586553, 2.9959503, -0.0040497}));
  EXPECT_EQ(ogive_run("linear-gelu", views, 2, views, 1, nullptr), OGIVE_INVALID_ARGUMENT);
  EXPECT_THAT(ogive_last_error(), HasSubstr("y overlaps x"));
  EXPECT_EQ(ogive_linear_gelu(views, nullptr, nullptr, &views[2], nullptr), OGIVE_INVALID_ARGUMENT);
  EXPECT_THAT(ogive_last_error(), HasSubstr("weight is a null pointer"));
}

}  // namespace
}  // namespace ogive
