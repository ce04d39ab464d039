// Written by `ogive-bench-ascend --tune`, which searches the model for them.
#pragma once

namespace ogive::ascend {

// They set the lengths at which the planner takes more cores and more tiles. Costs are in cycles.
struct Thresholds {
  double group_cost;
  double head_start;
  double read_bytes_per_cycle;  // Of one core: between the rates from L2 and from HBM.
  double copy_bound_tile;       // What a tile costs where the copies set the pace.
  double start_up_share;        // A tile's cost against that of starting its vector work.
};

constexpr Thresholds kThresholds910B = {216, 216, 80, 150, 1};
constexpr Thresholds kThresholds950 = {12, 24, 80, 75, 0.75};

}  // namespace ogive::ascend
