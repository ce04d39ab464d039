// Holds the planner's table of costs to the timing model, by timing kernels on it.
#include <gtest/gtest.h>

#include "acl/acl.h"
#include "ascend/kernels.h"
#include "ascsim/session.h"

namespace ogive::ascend {
namespace {

using ascsim::CacheState;
using ascsim::ModelledTime;

constexpr KernelId kGelu = {Function::kGelu, SecondOperand::kNone, Element::kFloat32, true};
// It reads 8 bytes an element and writes 4, and its arithmetic keeps up with that.
constexpr KernelId kErfBackward = {Function::kErf, SecondOperand::kFactor, Element::kFloat32, true,
                                   true};

class Costs : public testing::Test {
 protected:
  ModelledTime Time(const KernelId& id, uint64_t count, const Settings& settings,
                    CacheState cache = CacheState::kWarm) const {
    ascsim::Session session({.chip = is_950_ ? "950" : "910b",
                             .check = false,
                             .time = true,
                             .compute_values = false,
                             .cache = cache});
    aclInit(nullptr);
    aclrtSetDevice(0);
    Operands at = {nullptr, nullptr, nullptr, count, count};
    for (void** tensor : {&at.x, &at.second, &at.y}) {
      aclrtMalloc(tensor, 4 * count, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    LaunchKernel(id, at, PlanWith(WorkloadOf(id, BuiltArchitecture()), count, count, settings),
                 nullptr);
    for (void* tensor : {at.x, at.second, at.y}) aclrtFree(tensor);
    return session.TakeReport().launches.at(0).time.value();
  }

  // How much longer the second took.
  double Cycles(double first_us, double second_us) const {
    return (second_us - first_us) * (is_950_ ? 1650 : 1800);
  }

  const bool is_950_ = BuiltArchitecture() == Architecture::kDav3510;
  const uint32_t cores_ = is_950_ ? 64 : 48;
  const ChipCosts& table_ = CostsOf(BuiltArchitecture());
};

TEST_F(Costs, OfStartingCoresRiseOnceForEachGroup) {
  const auto task_us = [&](uint32_t cores) {
    return Time(kGelu, 128 * cores, {cores, 1, 0, false, 0}).task_us;
  };
  const uint32_t group = 1U << table_.group_bits;
  EXPECT_NEAR(Cycles(task_us(1), task_us(group)), 0, 10);
  EXPECT_GT(Cycles(task_us(group), task_us(group + 1)), 20);
}

TEST_F(Costs, OfOneCoresWritesAreWithin5Percent) {
  const ModelledTime small = Time(kGelu, 2048, {1, 1, 0, false, 0});
  const ModelledTime large = Time(kGelu, 6144, {1, 1, 0, false, 0});
  constexpr double kBytes = 4 * 4096;
  EXPECT_NEAR(kBytes / Cycles(small.mte3_us, large.mte3_us) / table_.write_bytes_per_cycle, 1,
              0.05);
}

TEST_F(Costs, OfL2AndHbmAreWithin5Percent) {
  constexpr uint64_t kCount = 4 << 20;
  const auto cycles_for_more = [&](CacheState cache) {
    return Cycles(Time(kErfBackward, kCount, {cores_, 16, 0, false, 0}, cache).task_us,
                  Time(kErfBackward, 2 * kCount, {cores_, 32, 0, false, 0}, cache).task_us);
  };
  EXPECT_NEAR(12 * kCount / cycles_for_more(CacheState::kWarm) / table_.l2_bytes_per_cycle, 1,
              0.05);
  EXPECT_NEAR(8 * kCount / cycles_for_more(CacheState::kCold) / table_.hbm_bytes_per_cycle, 1,
              0.05);
}

TEST_F(Costs, OfStartingOnATileAreWithin20Percent) {
  const double once = Time(kGelu, 6144, {1, 1, 0, false, 0}).vec_us;
  const double twice = Time(kGelu, 6144, {1, 2, 0, false, 0}).vec_us;
  const uint32_t start_ups = is_950_ ? 1 : GeluFormulas::Fast::kNeeds.steps;
  EXPECT_NEAR(Cycles(once, twice) / start_ups / table_.start_up, 1, 0.2);
}

}  // namespace
}  // namespace ogive::ascend
