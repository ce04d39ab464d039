#pragma once

#include <vector>

#include "chips/timing_parameters.h"
#include "timing/core_replay.h"
#include "timing/launch_profile.h"
#include "timing/program.h"

namespace ascsim {

// Runs every block on `profile.cores` cores from the cache state `profile.cache`. Fills in the task
// time, the memory floor, the blocks and the timeline.
std::vector<StepTotals> Replay(const Program& program, const TimingParameters& parameters,
                               LaunchProfile& profile);

}  // namespace ascsim
