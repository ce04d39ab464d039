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

Tile NextTile(const Workload& work, const Tiling& tiling, Slice& slice) {
  if (work.second != Second::kBias) return TakeTile<4, false>(tiling, slice);
  return work.element_bytes == 4 ? TakeTile<4, true>(tiling, slice)
                                 : TakeTile<2, true>(tiling, slice);
}

void CheckTile(const Workload& work, const Tiling& tiling, const Tile& tile, const Tile& first) {
  RC_ASSERT(tile.rows >= 1U && tile.width >= 1U && tile.width <= tile.pitch);
  RC_ASSERT(tile.rows * tile.pitch <= work.capacity);
  RC_ASSERT(tile.rows <= 4095U);  // The most runs in one copy.
  if (work.second == Second::kBias && tiling.whole_rows == 0) {
    RC_ASSERT(tile.offset % tiling.columns + tile.width <= tiling.columns);
    RC_ASSERT(tile.width <= tiling.tile);
    return;
  }
  // What every tile reads is filled for the first.
  RC_ASSERT(tile.rows * tile.pitch <= first.rows * first.pitch);
  if (tiling.whole_rows != 0) {
    RC_ASSERT(tile.offset % tiling.columns == 0U && tile.rows * tile.width % tiling.columns == 0U);
  } else {
    RC_ASSERT(tile.offset * work.element_bytes % 512 == 0U);
  }
}

// The tiles follow one another with no gap, so each element is in exactly one.
void CheckPlan(const Workload& work, const Plan& plan, uint64_t count, uint32_t most_cores) {
  RC_ASSERT(plan.cores >= 1U && plan.cores <= most_cores);
  uint64_t done = 0;
  for (uint32_t core = 0; core < plan.cores; ++core) {
    Slice slice = plan.path == Path::kDirect ? SliceOf<Path::kDirect>(plan.tiling, core)
                                             : SliceOf<Path::kLarge>(plan.tiling, core);
    Tile first{};
    do {
      RC_ASSERT(slice.begin < slice.end);
      const Tile tile = NextTile(work, plan.tiling, slice);
      if (first.rows == 0) first = tile;
      RC_ASSERT(tile.offset == done);
      CheckTile(work, plan.tiling, tile, first);
      done += uint64_t{tile.rows} * tile.width;
    } while (plan.path == Path::kLarge && slice.begin < slice.end);
  }
  RC_ASSERT(done == count);
}

TEST(AscendTiling, TakesEveryElementOnceWithinTheBuffers) {
  EXPECT_TRUE(rc::check([] {
    const Workload work = AnyWorkload();
    const uint64_t columns = AnyLength(17);
    const uint64_t count = columns * AnyLength(columns < 256 ? 14 : 6);
    const auto cores = static_cast<uint32_t>(Between(1, 72));
    CheckPlan(work, MakePlan(work, count, columns, ChipWith(work.architecture, cores)), count,
              cores);
  }));
}

TEST(AscendTiling, IsValidWithAnySettings) {
  EXPECT_TRUE(rc::check([] {
    const Workload work = AnyWorkload();
    const uint64_t columns = AnyLength(15);
    const uint64_t count = columns * AnyLength(6);
    const Settings settings = {static_cast<uint32_t>(Between(1, 72)), AnyLength(3), 0,
                               Between(0, 1) == 1};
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
    for (const Second second : {Second::kNone, Second::kBias}) {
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
      EXPECT_EQ(MakePlan(work, 0, columns, ChipWith(work.architecture, 48)).cores, 0);
    }
  }
}

TEST(AscendTiling, DealsLargeTensorsEvenlyToAllCores) {
  const Workload work = WorkloadOf(
      KernelId{Function::kGelu, Second::kNone, Element::kFloat32, true}, Architecture::kDav2201);
  constexpr uint64_t kLine = 128;
  const Plan plan = MakePlan(work, (48 * 10000 + 5) * kLine, 1, ChipWith(work.architecture, 48));
  ASSERT_EQ(plan.path, Path::kLarge);
  ASSERT_EQ(plan.cores, 48);
  EXPECT_EQ(plan.tiling.bypassing_cores, 48);
  for (uint32_t core = 0; core < 48; ++core) {
    const Slice slice = SliceOf<Path::kLarge>(plan.tiling, core);
    EXPECT_EQ(slice.end - slice.begin, (core < 5 ? 10001 : 10000) * kLine) << core;
  }
}

}  // namespace
}  // namespace ogive::ascend
