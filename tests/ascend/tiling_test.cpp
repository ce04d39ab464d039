// Host tiling and buffer layout, by walking every core's tiles as a kernel would.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <utility>

#include "ascend/kernel/plan.h"
#include "ascend/kernel/tiles.h"
#include "every_kernel.h"

namespace ogive::ascend {
namespace {

constexpr Architecture kArchitectures[] = {Architecture::kDav2201, Architecture::kDav3510};

uint64_t Between(uint64_t low, uint64_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

// Every order of magnitude is as likely as any other, and powers of two and their neighbours more
// so.
uint64_t AnyLength(uint64_t most_bits) {
  const uint64_t power = uint64_t{1} << Between(0, most_bits);
  return Between(0, 1) == 0 ? Between(1, power) : std::max<uint64_t>(1, power + Between(0, 2) - 1);
}

Workload AnyWorkload() {
  static const std::vector<NamedKernel> kernels = EveryKernel();
  return WorkloadOf(kernels[Between(0, kernels.size() - 1)].id, kArchitectures[Between(0, 1)]);
}

uint32_t OnChip(const Workload& work, const Tiling& tiling, uint32_t length) {
  return work.element_bytes == 4 ? PaddedLength<4>(tiling, length)
                                 : PaddedLength<2>(tiling, length);
}

void CheckTile(const Workload& work, const Tiling& tiling, uint64_t start, uint32_t length,
               uint32_t first_length) {
  RC_ASSERT(length >= 1U && length <= tiling.tile);
  RC_ASSERT(OnChip(work, tiling, length) <= work.capacity);
  if (work.has_bias && tiling.whole_rows == 0) {
    RC_ASSERT(start % tiling.columns + length <= tiling.columns);
    return;
  }
  RC_ASSERT(length <= first_length);  // What every tile reads is filled for the first.
  if (tiling.whole_rows != 0) {
    RC_ASSERT(start % tiling.columns == 0U && length % tiling.columns == 0U);
    // The most runs in one copy.
    RC_ASSERT(tiling.columns * work.element_bytes % 32 == 0 || length / tiling.columns <= 4095U);
  } else {
    RC_ASSERT(start * work.element_bytes % 512 == 0U);
  }
}

// The tiles follow one another with no gap, so each element is in exactly one.
void CheckPlan(const Workload& work, const Plan& plan, uint64_t count, uint32_t most_cores) {
  RC_ASSERT(plan.cores >= 1U && plan.cores <= most_cores);
  RC_ASSERT(plan.tiling.cores == plan.cores && plan.blocks >= plan.cores &&
            plan.blocks <= most_cores);
  uint64_t done = 0;
  for (uint32_t core = 0; core < plan.cores; ++core) {
    RC_ASSERT(RangeStart(plan.tiling, core) == done);
    const uint64_t end = RangeStart(plan.tiling, core + 1);
    RC_ASSERT(done < end);
    const uint32_t first_length = TileLength(plan.tiling, done, end);
    do {
      const uint32_t length = TileLength(plan.tiling, done, end);
      CheckTile(work, plan.tiling, done, length, first_length);
      done += length;
    } while (plan.path == Path::kLarge && done < end);
  }
  RC_ASSERT(done == count);
}

TEST(AscendTiling, TakesEveryElementOnceWithinTheBuffers) {
  EXPECT_TRUE(rc::check([] {
    const Workload work = AnyWorkload();
    const uint64_t columns = AnyLength(17);
    const uint64_t count = columns * AnyLength(columns < 256 ? 14 : 6);
    const auto cores = static_cast<uint32_t>(Between(1, 72));
    CheckPlan(work, MakePlan(work, count, columns, {cores, AnyLength(28)}), count, cores);
  }));
}

TEST(AscendTiling, IsValidWithAnySettings) {
  EXPECT_TRUE(rc::check([] {
    const Workload work = AnyWorkload();
    const uint64_t columns = AnyLength(15);
    const uint64_t count = columns * AnyLength(6);
    const Settings settings = {static_cast<uint32_t>(Between(1, 72)), AnyLength(3), 0,
                               Between(0, 1) == 1, 0};
    CheckPlan(work, PlanWith(work, count, columns, settings), count, settings.cores);
  }));
}

TEST(AscendTiling, CountsPast32Bits) {
  constexpr uint64_t kOne = 1;
  const std::pair<uint64_t, uint64_t> shapes[] = {{1, (kOne << 31) + 1},
                                                  {1, (kOne << 32) + 1},
                                                  {(kOne << 20) + 1, 4099},
                                                  {3, (kOne << 32) + 5}};
  for (const Architecture architecture : kArchitectures) {
    for (const SecondOperand second : {SecondOperand::kNone, SecondOperand::kBias}) {
      const Workload work =
          WorkloadOf(KernelId{Function::kGelu, second, Element::kFloat16, true}, architecture);
      for (const auto& [rows, columns] : shapes) {
        for (const uint32_t cores : {1, 48}) {
          const Plan plan = MakePlan(work, rows * columns, columns, ChipWith(architecture, cores));
          EXPECT_NO_THROW(CheckPlan(work, plan, rows * columns, cores)) << rows << " x " << columns;
        }
      }
    }
  }
}

TEST(AscendTiling, LaunchesNothingForAnEmptyTensor) {
  for (const NamedKernel& kernel : EveryKernel()) {
    const Workload work = WorkloadOf(kernel.id, Architecture::kDav2201);
    for (const uint64_t columns : {0, 8}) {
      EXPECT_EQ(MakePlan(work, 0, columns, ChipWith(Architecture::kDav2201, 48)).blocks, 0);
    }
  }
}

// Five warm-ups must reach every core, each with the block that it will run when it is timed.
TEST(AscendTiling, LaunchesEnoughBlocksToKeepItsCodeWarm) {
  const Workload work = WorkloadOf(EveryKernel().front().id, Architecture::kDav2201);
  for (const uint32_t cores : {40, 48, 56, 64, 72}) {
    const Plan plan = MakePlan(work, 1, 1, ChipWith(Architecture::kDav2201, cores));
    EXPECT_EQ(plan.cores, 1);
    EXPECT_GE(5 * plan.blocks, cores);
    EXPECT_LE(4 * plan.blocks, cores);
    EXPECT_EQ(cores % plan.blocks, 0);
  }
}

TEST(AscendTiling, SplitsLargeTensorsEvenlyOverAllCores) {
  const Workload work =
      WorkloadOf(KernelId{Function::kGelu, SecondOperand::kNone, Element::kFloat32, true},
                 Architecture::kDav2201);
  constexpr uint64_t kLine = 128;
  const Plan plan =
      MakePlan(work, (48 * 10000 + 5) * kLine, 1, ChipWith(Architecture::kDav2201, 48));
  ASSERT_EQ(plan.path, Path::kLarge);
  ASSERT_EQ(plan.cores, 48);
  EXPECT_EQ(plan.tiling.bypassing_cores, 48);
  for (uint32_t core = 0; core < 48; ++core) {
    EXPECT_EQ(RangeStart(plan.tiling, core + 1) - RangeStart(plan.tiling, core),
              (core < 5 ? 10001 : 10000) * kLine)
        << core;
  }
}

}  // namespace
}  // namespace ogive::ascend
