// What an operator costs on a chip, for the planner.
#pragma once

#include <algorithm>
#include <cstdint>

#include "operator.h"
#include "plan.h"
#include "thresholds.h"

namespace ogive::ascend {

// The planner's copy of the timing model's figures, in cycles. A test holds it to the model's.
struct ChipCosts {
  uint32_t group_bits;           // 2^group_bits cores start together.
  double write_bytes_per_cycle;  // This is for one core,
  double l2_bytes_per_cycle;     // and these two for all together.
  double hbm_bytes_per_cycle;
  uint32_t start_up;  // Of a vector instruction on the 910B, and of a vector function on the 950.
  uint64_t l2_bytes;  // On most chips of the family.
};

constexpr ChipCosts kCosts910B = {2, 101, 3300, 806, 22, uint64_t{192} << 20};
constexpr ChipCosts kCosts950 = {0, 80, 3300, 1000, 50, uint64_t{128} << 20};

constexpr const ChipCosts& CostsOf(Architecture architecture) {
  return architecture == Architecture::kDav3510 ? kCosts950 : kCosts910B;
}

constexpr const Thresholds& ThresholdsOf(Architecture architecture) {
  return architecture == Architecture::kDav3510 ? kThresholds950 : kThresholds910B;
}

struct Chip {
  uint32_t cores;  // Vector cores that the launch may use.
  uint64_t l2_bytes;
};

// For a caller that is told only the number of cores.
constexpr Chip ChipWith(Architecture architecture, uint32_t cores) {
  return {cores, CostsOf(architecture).l2_bytes};
}

template <class Op, Architecture kArchitecture>
Workload WorkloadOf(const Thresholds& thresholds = ThresholdsOf(kArchitecture)) {
  constexpr bool kIs950 = kArchitecture == Architecture::kDav3510;
  constexpr ChipCosts kCosts = CostsOf(kArchitecture);
  constexpr Needs kNeeds = Op::Formula::kNeeds;
  constexpr uint32_t kSources = 1 + Op::kFactors;
  constexpr uint32_t kResults = Op::kHasTwoResults ? 2 : 1;
  constexpr uint32_t kOthers = Op::kFactors + (Op::kHasBias ? 1 : 0);
  constexpr uint32_t kCasts = Op::kIsWidened ? 1 + kOthers + kResults : 0;
  constexpr uint32_t kOtherSteps = kOthers + (kResults - 1) + kCasts;
  constexpr double kBytes = Op::kElementBytes;
  const double copy = kSources * kBytes / thresholds.read_bytes_per_cycle +
                      kResults * kBytes / kCosts.write_bytes_per_cycle;
  // An instruction covers 256 bytes at a time, and the 950 issues two a cycle.
  constexpr double kLanes = kNeeds.in_half ? 128 : 64;
  constexpr double kCompute =
      (kIs950 ? (kNeeds.steps + kOtherSteps) / 2.0 : kNeeds.cycles + kOtherSteps) / kLanes;
  constexpr uint32_t kStartUps = kCosts.start_up * (kIs950 ? 1 : kNeeds.steps + kOtherSteps);
  const double least_tile = kCompute > 1.5 * copy ? 1 : thresholds.copy_bound_tile;
  // Only with the 950's three slots do short tiles keep enough reads from HBM in flight.
  constexpr double kHbmRate = kIs950 ? kCosts.hbm_bytes_per_cycle / (kSources * kBytes) : 0;
  return {Op::kElementBytes,
          kSources,
          kResults,
          BuffersOf<Op, kArchitecture>::kCapacity,
          kCosts.group_bits,
          static_cast<float>(thresholds.group_cost),
          static_cast<float>(thresholds.head_start),
          static_cast<float>(std::max(kStartUps * thresholds.start_up_share, least_tile)),
          static_cast<float>(copy),
          static_cast<float>(kCompute),
          static_cast<float>(kCosts.l2_bytes_per_cycle / ((kSources + kResults) * kBytes)),
          static_cast<float>(kHbmRate),
          Op::kHasBias};
}

// `columns` is the length of the last axis. Only an operator with a bias reads it.
inline Plan MakePlan(const Workload& work, uint64_t count, uint64_t columns, const Chip& chip) {
  return PlanWith(work, count, columns, ChooseSettings(work, count, chip.cores, chip.l2_bytes));
}

}  // namespace ogive::ascend
