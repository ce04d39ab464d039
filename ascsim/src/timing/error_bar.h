// How far a card may be from the model, for each kind of launch. docs/ascsim-timing.md says how
// many of the timings that no parameter comes from lie inside.
#pragma once

#include <algorithm>

#include "timing/launch_profile.h"

namespace ascsim {

struct KernelKind {
  const char* name;
  double error_share;
};

inline KernelKind KindOf(const LaunchProfile& launch) {
  constexpr double kShortLaunchUs = 20;
  const ModelledTime& time = launch.time;
  const auto fetches = [&](const BlockProfile& block) {
    return block.fetch_us > time.task_us / 10;
  };
  if (std::ranges::any_of(launch.blocks, fetches)) return {"a launch on cold cores", 0.3};
  if (time.task_us < kShortLaunchUs) return {"a short launch", 0.3};
  if (time.scalar_us > std::max({time.vec_us, time.cube_us, time.mte2_us, time.mte3_us})) {
    return {"scalar code", 0.2};
  }
  if (std::max(time.vec_us, time.cube_us) > 0.8 * time.task_us) return {"vector or cube work", 0.1};
  return {"copies", 0.15};
}

inline double ErrorBarUs(const LaunchProfile& launch) {
  return KindOf(launch).error_share * launch.time.task_us;
}

}  // namespace ascsim
