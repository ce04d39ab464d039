// The kernels of one architecture on the model, with the checker watching.
#include "ascend/kernels.h"

#include <gtest/gtest.h>

#include <cstring>
#include <iomanip>
#include <set>
#include <tuple>

#include "../ascend/every_kernel.h"
#include "acl/acl.h"
#include "ascsim/session.h"
#include "core/elements.h"
#include "lab/accuracy/sweep.h"
#include "lab/files/generate.h"

namespace ogive::ascend {
namespace {

using Bytes = std::vector<std::byte>;

constexpr uint64_t kContestLengths = 10240;

bool Is950() { return BuiltArchitecture() == Architecture::kDav3510; }

// Those of the listed SoCs, as the vendor's platform files give them.
std::vector<uint32_t> CoreCounts() {
  return Is950() ? std::vector<uint32_t>{56, 64, 72} : std::vector<uint32_t>{40, 48};
}

// Device memory with not a byte to spare, so that the model reports any access past it.
class DeviceBytes {
 public:
  explicit DeviceBytes(std::size_t size, const void* from = nullptr) {
    EXPECT_EQ(aclrtMalloc(&data_, size, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    if (from != nullptr) aclrtMemcpy(data_, size, from, size, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  ~DeviceBytes() { aclrtFree(data_); }
  DeviceBytes(const DeviceBytes&) = delete;
  DeviceBytes& operator=(const DeviceBytes&) = delete;

  void* data() const { return data_; }

 private:
  void* data_ = nullptr;
};

class Bench {
 public:
  explicit Bench(ascsim::SessionOptions options = {})
      : session_(OnLargestChip(std::move(options))) {
    aclInit(nullptr);
    aclrtSetDevice(0);
  }

  // Returns the findings, as text. Null operands stay unset, or unread. A third operand gets the
  // second one's values, and a second result goes after the first in `y`.
  std::string Launch(const NamedKernel& kernel, const Plan& plan, const void* x, const void* second,
                     void* y) {
    const Tiling& tiling = plan.tiling;
    const std::size_t size = tiling.count * SizeOf(kernel.dtype);
    const bool has_second = kernel.id.second != SecondOperand::kNone;
    const bool has_third = kernel.id.second == SecondOperand::kTwoFactors;
    const std::size_t second_size = !has_second ? 1
                                    : kernel.id.second == SecondOperand::kBias
                                        ? tiling.columns * SizeOf(kernel.dtype)
                                        : size;
    const DeviceBytes device_x(size, x);
    const DeviceBytes device_second(second_size, has_second ? second : nullptr);
    const DeviceBytes device_third(has_third ? size : 1, has_third ? second : nullptr);
    const DeviceBytes device_y(size);
    const DeviceBytes device_second_y(has_third ? size : 1);
    LaunchKernel(kernel.id,
                 {device_x.data(), device_second.data(), device_y.data(), tiling.count,
                  tiling.columns, device_third.data(), device_second_y.data()},
                 plan, nullptr);
    std::string text = aclrtSynchronizeStream(nullptr) == ACL_SUCCESS ? "" : "the launch failed\n";
    if (y != nullptr) aclrtMemcpy(y, size, device_y.data(), size, ACL_MEMCPY_DEVICE_TO_HOST);
    if (y != nullptr && has_third) {
      aclrtMemcpy(static_cast<std::byte*>(y) + size, size, device_second_y.data(), size,
                  ACL_MEMCPY_DEVICE_TO_HOST);
    }
    for (const ascsim::Finding& finding : session_.TakeReport().findings) text += Describe(finding);
    return text;
  }

 private:
  static ascsim::SessionOptions OnLargestChip(ascsim::SessionOptions options) {
    options.chip = Is950() ? "Ascend950PR_9599" : "Ascend910B2";
    return options;
  }

  ascsim::Session session_;
};

Plan PlanOf(const NamedKernel& kernel, uint64_t count, uint64_t columns, uint32_t cores) {
  return MakePlan(WorkloadOf(kernel.id, BuiltArchitecture()), count, columns,
                  ChipWith(BuiltArchitecture(), cores));
}

// One kernel's inputs and results. x repeats with a prime period and the second operand with
// another, so one short launch, held to the contract, gives the bits that every launch must give.
class Trial {
 public:
  explicit Trial(const NamedKernel& kernel) : kernel_(kernel), size_(SizeOf(kernel.dtype)) {
    x_ = Random(kPeriod, 1);
    second_ = Random(kSecondPeriod, 2);
    Extend(kPairs);
    table_.resize(kernel.info->output_count * kPairs * size_);
    EXPECT_EQ(bench_.Launch(kernel, PlanOf(kernel, kPairs, kPairs, 1), x_.data(), second_.data(),
                            table_.data()),
              "");
    const Contract contract(kernel.curve, kernel.info->form, kernel.dtype, kernel.accuracy);
    for (uint64_t i = 0; i < kPairs; ++i) {
      const double second = LoadElement(kernel.dtype, second_.data(), i);
      const double all[] = {LoadElement(kernel.dtype, x_.data(), i), second, second};
      const std::span inputs(all, kernel.info->input_count);
      for (std::size_t k = 0; k < kernel.info->output_count; ++k) {
        const double got = LoadElement(kernel.dtype, table_.data(), k * kPairs + i);
        EXPECT_TRUE(contract.Holds(inputs, contract.Expect(inputs, k), got))
            << kernel.Text() << all[0];
      }
      index_of_[i % kPeriod][i % kSecondPeriod] = i;
    }
  }

  testing::AssertionResult IsClean(const Plan& plan) {
    const uint64_t count = plan.tiling.count;
    const uint64_t row = kernel_.id.second == SecondOperand::kBias ? plan.tiling.columns : count;
    Extend(count);
    Bytes y(kernel_.info->output_count * count * size_);
    std::string fault = bench_.Launch(kernel_, plan, x_.data(), second_.data(), y.data());
    for (uint64_t i = 0, column = 0; i < count && fault.empty(); ++i) {
      const uint64_t pair = index_of_[i % kPeriod][column % kSecondPeriod];
      for (std::size_t k = 0; k < kernel_.info->output_count; ++k) {
        const std::byte* want = &table_[(k * kPairs + pair) * size_];
        const std::byte* got = &y[(k * count + i) * size_];
        if ((size_ == 4 ? std::memcmp(got, want, 4) : std::memcmp(got, want, 2)) != 0) {
          fault = "other bits at index " + std::to_string(i);
        }
      }
      column = column + 1 == row ? 0 : column + 1;
    }
    if (fault.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << kernel_.Text() << ", " << count << " elements in rows of "
                                       << row << " on " << plan.cores << " cores: " << fault;
  }

 private:
  static constexpr uint64_t kPeriod = 101;
  static constexpr uint64_t kSecondPeriod = 13;
  static constexpr uint64_t kPairs = kPeriod * kSecondPeriod;

  Bytes Random(uint64_t count, uint64_t seed) const {
    Bytes data(count * size_);
    lab::Generator({lab::Distribution::Kind::kUniform, -3, 3}, kernel_.dtype, seed)
        .Fill(data.data(), count);
    return data;
  }

  void Extend(uint64_t count) {
    for (Bytes* data : {&x_, &second_}) {
      while (data->size() < count * size_) {
        const std::size_t old = data->size();
        data->resize(2 * old);
        std::memcpy(data->data() + old, data->data(), old);
      }
    }
  }

  Bench bench_;
  const NamedKernel& kernel_;
  std::size_t size_;
  Bytes x_, second_, table_;
  uint64_t index_of_[kPeriod][kSecondPeriod] = {};
};

auto ShapeOf(const Plan& plan) {
  return std::tuple(plan.path, plan.cores, plan.tiling.even, plan.tiling.longer, plan.tiling.first,
                    plan.tiling.tile);
}

// A short tensor gets the same plan on most chips, and that launch is made once.
void TryLengths(uint64_t stride) {
  uint64_t phase = 0;
  for (const NamedKernel& kernel : EveryKernel()) {
    Trial trial(kernel);
    for (uint64_t count = 1 + (phase++ * 7) % stride; count <= kContestLengths; count += stride) {
      std::set<decltype(ShapeOf(Plan{}))> tried;
      for (const uint32_t cores : CoreCounts()) {
        const Plan plan = PlanOf(kernel, count, count, cores);
        if (!tried.insert(ShapeOf(plan)).second) continue;
        ASSERT_TRUE(trial.IsClean(plan));
      }
    }
  }
}

// The first lengths at which the path changes. Plans change only where a 512-byte line begins.
std::vector<uint64_t> PathThresholds(const NamedKernel& kernel, uint32_t cores) {
  std::vector<uint64_t> thresholds;
  constexpr uint64_t kMost = 1 << 21;
  for (uint64_t count = 128; count < kMost; count += 128) {
    const auto path_at = [&](uint64_t n) { return PlanOf(kernel, n, n, cores).path; };
    const Path before = path_at(count);
    if (path_at(count + 128) == before) continue;
    uint64_t first = count + 1;
    while (path_at(first) == before) ++first;
    thresholds.push_back(first);
  }
  return thresholds;
}

void TryThresholds(std::size_t stride) {
  std::size_t turn = 0;
  for (const NamedKernel& kernel : EveryKernel()) {
    Trial trial(kernel);
    for (const uint32_t cores : CoreCounts()) {
      if (turn++ % stride != 0) continue;
      const std::vector<uint64_t> thresholds = PathThresholds(kernel, cores);
      ASSERT_FALSE(thresholds.empty()) << kernel.Text();
      for (const uint64_t threshold : thresholds) {
        for (const uint64_t count : {threshold - 1, threshold}) {
          ASSERT_TRUE(trial.IsClean(PlanOf(kernel, count, count, cores)));
        }
      }
    }
  }
}

// Values are skipped, as they would not fit in memory; addresses and flags are still checked.
void TryWithoutValues(const NamedKernel& kernel, uint64_t count, uint32_t cores) {
  Bench bench({.chip = "", .compute_values = false});
  EXPECT_EQ(bench.Launch(kernel, PlanOf(kernel, count, count, cores), nullptr, nullptr, nullptr),
            "")
      << kernel.Text() << ", " << count << " elements";
}

TEST(Kernels, AreCleanAtASampleOfLengths) { TryLengths(257); }
TEST(Kernels, DISABLED_AreCleanAtEveryLength) { TryLengths(1); }

TEST(Kernels, AreCleanAtASampleOfThresholds) { TryThresholds(13); }
TEST(Kernels, DISABLED_AreCleanAtEveryThreshold) { TryThresholds(1); }

TEST(Kernels, DISABLED_AreCleanWhereReadsStartToBypassL2AndPast32Bits) {
  const NamedKernel kernel = EveryKernel().front();
  for (const uint32_t cores : CoreCounts()) {
    uint64_t cached = 1 << 22;
    for (uint64_t step = 1 << 26; step > 0; step /= 2) {
      if (PlanOf(kernel, cached + step, 1, cores).tiling.bypassing_cores == 0) cached += step;
    }
    TryWithoutValues(kernel, cached, cores);
    TryWithoutValues(kernel, cached + 1, cores);
  }
  TryWithoutValues(kernel, (uint64_t{1} << 32) + 1, CoreCounts().back());
}

// Two cores and short tiles reach every turn of the large path with little data.
TEST(Kernels, AreCleanWithAnyNumberOfTilesAndFullBuffers) {
  for (const NamedKernel& kernel : EveryKernel()) {
    Trial trial(kernel);
    const Workload work = WorkloadOf(kernel.id, BuiltArchitecture());
    for (uint64_t tiles = 2; tiles <= 7; ++tiles) {
      const uint64_t count = 512 * tiles - 3;
      ASSERT_TRUE(trial.IsClean(PlanWith(work, count, count, {2, tiles, 1, tiles % 2 == 0, 0})));
    }
    for (const uint64_t count : {work.capacity, 4 * work.capacity}) {
      ASSERT_TRUE(trial.IsClean(PlanWith(work, count, count, {1, 1, 0, false, 0})));
    }
    ASSERT_TRUE(trial.IsClean(PlanWith(work, 9001, 9001, {CoreCounts().front(), 1, 0, false, 0})));
  }
}

TEST(Kernels, AddABiasToRowsOfAnyWidth) {
  for (const NamedKernel& kernel : EveryKernel()) {
    if (kernel.id.second != SecondOperand::kBias || kernel.curve != Curve::kGelu) continue;
    Trial trial(kernel);
    const uint64_t capacity = WorkloadOf(kernel.id, BuiltArchitecture()).capacity;
    const std::pair<uint64_t, uint64_t> shapes[] = {
        {5000, 1}, {3001, 7}, {64, 16}, {2, 4096}, {50, 777}, {3, capacity}, {3, capacity + 1}};
    for (const auto& [rows, columns] : shapes) {
      for (const uint32_t cores : {1U, CoreCounts().back()}) {
        ASSERT_TRUE(trial.IsClean(PlanOf(kernel, rows * columns, columns, cores)));
      }
    }
  }
}

lab::ErrorSummary SweepWorstCase(const NamedKernel& kernel,
                                 std::optional<lab::Tolerance> tolerance) {
  const auto evaluate = [&](std::span<const void* const> inputs, void* output, int64_t count) {
    Bench bench({.chip = "", .check = false, .numerics = ascsim::Numerics::kWorstCase});
    EXPECT_EQ(bench.Launch(kernel, PlanOf(kernel, count, count, 1), inputs[0],
                           inputs.size() > 1 ? inputs[1] : nullptr, output),
              "");
  };
  const Approximate form =
      kernel.curve == Curve::kGeluTanh ? Approximate::kTanh : Approximate::kNone;
  const uint64_t stride = SizeOf(kernel.dtype) == 2 ? 1 : 8191;
  return lab::Sweep(
             *kernel.info, {*kernel.info, form, kernel.dtype, kernel.accuracy, tolerance},
             {stride, {-2.5}, 1}, [&] { return evaluate; }, [](uint64_t, uint64_t) {})
      .errors;
}

TEST(Kernels, KeepTheContractWhenExpAndDivErrAsFarAsTheyMay) {
  for (const NamedKernel& kernel : EveryKernel()) {
    if (kernel.info->output_count != 1) continue;  // The next test has it.
    const lab::ErrorSummary errors = SweepWorstCase(kernel, std::nullopt);
    EXPECT_GE(errors.count, 65536);
    EXPECT_EQ(errors.outside, 0) << kernel.Text() << ", first at " << std::setprecision(9)
                                 << errors.first_outside.value_or(lab::Result{}).x;
  }
}

TEST(Kernels, KeepTheContractInBothOfTwoResults) {
  for (const NamedKernel& kernel : EveryKernel()) {
    if (kernel.info->output_count != 2) continue;
    const std::size_t size = SizeOf(kernel.dtype);
    // Every 16-bit value. In float32 the stride is odd, and the infinities follow.
    const uint64_t count = size == 2 ? 1 << 16 : 1 << 19;
    Bytes x(count * size), second(count * size), y(2 * count * size);
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t bits = size == 2 ? i : i < 2 ? 0x7f800000 | i << 31 : i * 8191;
      std::memcpy(&x[i * size], &bits, size);
      StoreElement(kernel.dtype, second.data(), i, -0.75);
    }
    Bench bench({.chip = "", .check = false, .numerics = ascsim::Numerics::kWorstCase});
    ASSERT_EQ(
        bench.Launch(kernel, PlanOf(kernel, count, count, 1), x.data(), second.data(), y.data()),
        "");
    const Contract contract(kernel.curve, kernel.info->form, kernel.dtype, kernel.accuracy);
    for (uint64_t i = 0; i < 2 * count; ++i) {
      const double inputs[] = {LoadElement(kernel.dtype, x.data(), i % count), -0.75, -0.75};
      const double got = LoadElement(kernel.dtype, y.data(), i);
      ASSERT_TRUE(contract.Holds(inputs, contract.Expect(inputs, i / count), got))
          << kernel.Text() << ", result " << i / count << " at " << inputs[0] << ": " << got;
    }
  }
}

}  // namespace
}  // namespace ogive::ascend
