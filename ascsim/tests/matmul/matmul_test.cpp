// The Matmul class against a product taken with plain loops, with the checker on. The operands are
// small whole numbers, so every sum is exact in any order.
#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "ascsim/float16.h"
#include "ascsim/session.h"
#include "kernels.h"
#include "tiling/tiling_api.h"

namespace {

using matmul_tiling::DataType;
constexpr auto kGlobal = matmul_tiling::TPosition::GM;
constexpr auto kRows = matmul_tiling::CubeFormat::ND;
constexpr Types kAllTypes[] = {Types::kHalfToFloat, Types::kBfloat16, Types::kFloat,
                               Types::kInt8ToInt32, Types::kInt8ToHalf};

struct Elements {
  DataType in, sum, out;
};

Elements ElementsOf(Types types) {
  using enum DataType;
  constexpr Elements kElements[] = {{DT_FLOAT16, DT_FLOAT, DT_FLOAT},
                                    {DT_BF16, DT_FLOAT, DT_BF16},
                                    {DT_FLOAT, DT_FLOAT, DT_FLOAT},
                                    {DT_INT8, DT_INT32, DT_INT32},
                                    {DT_INT8, DT_INT32, DT_FLOAT16}};
  return kElements[static_cast<int>(types)];
}

std::string Encoded(DataType type, const std::vector<float>& values) {
  std::string bytes;
  const auto add = [&](auto value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const float value : values) {
    if (type == DataType::DT_FLOAT) add(value);
    if (type == DataType::DT_FLOAT16) add(half(value));
    if (type == DataType::DT_BF16) add(bfloat16_t(value));
    if (type == DataType::DT_INT8) add(static_cast<int8_t>(value));
    if (type == DataType::DT_INT32) add(static_cast<int32_t>(value));
  }
  return bytes;
}

struct Case {
  Types types = Types::kHalfToFloat;
  Form form = Form::kAll;
  bool is_mixed = false;
  int m = 80, n = 96, k = 64;
  bool transposes_a = false, transposes_b = false, has_bias = true;
  int cores = 2;
  int base = 32;  // -1 leaves the base block to the host's tiling.
  void (*adjust)(TCubeTiling&) = nullptr;
};

TCubeTiling TilingOf(const Case& c) {
  const Elements elements = ElementsOf(c.types);
  matmul_tiling::MultiCoreMatmulTiling tiler;
  tiler.SetDim(c.cores);
  tiler.SetAType(kGlobal, kRows, elements.in, c.transposes_a);
  tiler.SetBType(kGlobal, kRows, elements.in, c.transposes_b);
  tiler.SetCType(kGlobal, kRows, elements.out);
  tiler.SetBiasType(kGlobal, kRows, elements.sum);
  tiler.SetOrgShape(c.m, c.n, c.k);
  tiler.SetShape(c.m, c.n, c.k);
  tiler.EnableBias(c.has_bias);
  tiler.SetFixSplit(c.base, c.base, c.base);
  TCubeTiling tiling;
  EXPECT_EQ(tiler.GetTiling(tiling), 0);
  if (c.adjust != nullptr) c.adjust(tiling);
  return tiling;
}

struct Outcome {
  bool is_right;
  std::string findings;
  double cube_us;
};

Outcome Multiplied(const Case& c) {
  ascsim::SessionOptions options;
  options.chip = kChip;
  options.time = true;
  ascsim::Session session(options);
  EXPECT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
  std::minstd_rand random(c.m * c.n + c.k);
  const auto drawn = [&](int count) {
    std::vector<float> values(count);
    for (float& value : values) value = static_cast<float>(random() % 7) - 3;
    return values;
  };
  const std::vector<float> a = drawn(c.m * c.k), b = drawn(c.k * c.n), bias = drawn(c.n);
  std::vector<float> want;
  for (int i = 0; i < c.m * c.n; ++i) {
    const int row = i / c.n, column = i % c.n;
    float sum = c.has_bias ? bias[column] : 0;
    for (int k = 0; k < c.k; ++k) {
      sum += a[c.transposes_a ? k * c.m + row : row * c.k + k] *
             b[c.transposes_b ? column * c.k + k : k * c.n + column];
    }
    want.push_back(sum * (c.types == Types::kInt8ToHalf ? kScale : 1) *
                   (c.form == Form::kTwiceWithAtomics ? 2 : 1));
  }

  std::vector<void*> allocations;
  const auto upload = [&](const std::string& bytes) {
    void*& device = allocations.emplace_back();
    aclrtMalloc(&device, bytes.size(), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(device, bytes.size(), bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE);
    return static_cast<uint8_t*>(device);
  };
  const Elements elements = ElementsOf(c.types);
  const std::string wanted = Encoded(elements.out, want);
  std::string got(wanted.size(), 1);
  const Arrays arrays{upload(Encoded(elements.in, a)), upload(Encoded(elements.in, b)),
                      upload(Encoded(elements.sum, bias)), upload(got),
                      upload(std::string(1 << 17, 1))};
  Launch(c.types, c.is_mixed, arrays, {TilingOf(c), c.form, c.transposes_a, c.transposes_b});
  aclrtSynchronizeDevice();
  aclrtMemcpy(got.data(), got.size(), arrays.c, got.size(), ACL_MEMCPY_DEVICE_TO_HOST);
  for (void* allocation : allocations) aclrtFree(allocation);

  const ascsim::SessionReport report = session.TakeReport();
  const std::optional<ascsim::ModelledTime>& time = report.launches.at(0).time;
  Outcome outcome{got == wanted, "", time ? time->cube_us : 0};
  for (const ascsim::Finding& finding : report.findings) outcome.findings += Describe(finding);
  return outcome;
}

void ExpectRight(const Case& c) {
  SCOPED_TRACE(testing::Message() << "types " << static_cast<int>(c.types) << ", form "
                                  << static_cast<int>(c.form) << (c.is_mixed ? ", mixed, " : ", ")
                                  << c.m << " x " << c.n << " x " << c.k << ", transposes "
                                  << c.transposes_a << c.transposes_b << ", base " << c.base);
  const Outcome outcome = Multiplied(c);
  EXPECT_TRUE(outcome.is_right);
  EXPECT_EQ(outcome.findings, "");
}

TEST(Matmul, TakesEveryTypeEitherWayRoundWithTails) {
  std::minstd_rand random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (const Types types : kAllTypes) {
    for (int i = 0; i < 16; ++i) {
      ExpectRight({types, up_to(2) == 1 ? Form::kAll : Form::kEachBlock, i / 8 == 1,
                   i == 0 ? 1 : up_to(100), up_to(100), up_to(150), i % 2 == 1, i / 2 % 2 == 1,
                   up_to(2) == 1, up_to(4), i / 4 % 2 == 1 ? 32 : -1});
    }
  }
}

TEST(Matmul, GivesTheSameInEveryForm) {
  for (const Types types : {Types::kHalfToFloat, Types::kInt8ToInt32}) {
    for (const bool is_mixed : {false, true}) {
      ExpectRight({types, Form::kTwiceWithAtomics, is_mixed});
      ExpectRight({types, Form::kHalvesOfK, is_mixed, 32, 64, 128});
    }
    for (const Form form : {Form::kAllThenWait, Form::kEachBlockToUnified, Form::kAheadToUnified,
                            Form::kLeftFromUnified, Form::kLeftFromL1}) {
      ExpectRight({types, form, true, 150, 104});
    }
    ExpectRight({.types = types,
                 .form = Form::kBatchOfTwo,
                 .is_mixed = true,
                 .has_bias = false,
                 .cores = 1});
  }
}

TEST(Matmul, FollowsATilingThatTheHostHasChanged) {
  for (const auto adjust :
       {+[](TCubeTiling& t) {
          t.depthA1 = t.depthB1 = t.stepKa = t.stepKb = t.dbL0A = t.dbL0C = 1;
        },
        +[](TCubeTiling& t) { t.stepKa = 2, t.depthA1 = 4, t.stepKb = 1, t.depthB1 = 2; },
        +[](TCubeTiling& t) { t.iterateOrder = 1, t.stepM = 2, t.depthA1 *= 2; }}) {
    ExpectRight({.k = 200, .cores = 1, .adjust = adjust});
  }
}

TEST(Matmul, ReportsItsMisuseAtTheKernelsLine) {
  const std::pair<Case, const char*> cases[] = {
      {{.form = Form::kResultBeforeIterate}, "GetTensorC has no result to get"},
      {{.form = Form::kWaitForNothing, .is_mixed = true}, "[deadlock]"},
      {{.form = Form::kReadBeforeWait, .is_mixed = true}, "[race]"},
      {{.adjust = [](TCubeTiling& t) { t.baseM = 24; }}, "[misaligned]"},
      {{.adjust = [](TCubeTiling& t) { t.baseK = 0; }}, "in base blocks of 32 x 32 x 0"},
      {{.adjust = [](TCubeTiling& t) { t.baseM = t.baseN = 512; }}, "needs L0C up to byte"},
      {{.adjust = [](TCubeTiling& t) { t.stepKa = t.depthA1 = 300; }},
       "bytes of L1 for its tiling"},
      {{.adjust = [](TCubeTiling& t) { t.Ka *= 2; }}, "[out-of-bounds]"}};
  for (const auto& [c, text] : cases) {
    const std::string findings = Multiplied(c).findings;
    EXPECT_NE(findings.find(text), std::string::npos) << text << " is not in: " << findings;
    EXPECT_NE(findings.find("kernels.asc:"), std::string::npos) << findings;
  }
}

// The manual gives the cube twice half's rate for int8_t, and at most a quarter of it for float.
TEST(Matmul, KeepsTheCubeBusyForAsLongAsItsTypeTakes) {
  const auto cube_us = [](Types types) {
    return Multiplied({.types = types, .m = 128, .n = 128, .k = 256, .cores = 1, .base = -1})
        .cube_us;
  };
  const double of_half = cube_us(Types::kHalfToFloat);
  EXPECT_NEAR(cube_us(Types::kInt8ToInt32) / of_half, 0.5, 0.1);
  EXPECT_GT(cube_us(Types::kFloat) / of_half, 3.5);
}

TEST(MatmulTiling, KeepsTheDocumentedLimits) {
  ascsim::SessionOptions options;
  options.chip = kChip;
  const ascsim::Session session(options);
  const int64_t l0c_bytes = std::string(kChip) == "950" ? 262144 : 131072;
  std::minstd_rand random(2);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int i = 0; i < 300; ++i) {
    const Case c{kAllTypes[i % 5], Form::kAll,    false, up_to(5000), up_to(5000), up_to(5000),
                 up_to(2) == 1,    up_to(2) == 1, true,  up_to(48),   -1};
    const TCubeTiling t = TilingOf(c);
    const auto bytes = static_cast<int64_t>(Encoded(ElementsOf(c.types).in, {0}).size());
    SCOPED_TRACE(testing::Message() << c.m << " x " << c.n << " x " << c.k << " on " << c.cores);
    EXPECT_EQ(t.usedCoreNum, ((c.m - 1) / t.singleCoreM + 1) * ((c.n - 1) / t.singleCoreN + 1));
    EXPECT_LE(t.usedCoreNum, c.cores);
    EXPECT_EQ(t.singleCoreK, c.k);
    EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK * bytes % 32, 0);
    EXPECT_LE(t.baseM * t.baseK * bytes * t.dbL0A, 65536);
    EXPECT_LE(t.baseN * t.baseK * bytes * t.dbL0B, 65536);
    EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, l0c_bytes);
    EXPECT_LE((t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * bytes + t.baseN * 4, 524288);
  }
}

TEST(MatmulTiling, RefusesWhatCannotFit) {
  matmul_tiling::MatmulApiTiling tiler;
  TCubeTiling tiling;
  EXPECT_EQ(tiler.GetTiling(tiling), -1);
  tiler.SetShape(1024, 1024, 64);
  EXPECT_EQ(tiler.GetTiling(tiling), 0);
  EXPECT_EQ(tiler.SetFixSplit(24, 32), -1);
  tiler.SetFixSplit(512, 512);
  EXPECT_EQ(tiler.GetTiling(tiling), -1);
}

}  // namespace
