// What a kernel's host code decides, found by running it with no launch.
#pragma once

#include <vector>

#include "judge/case_runner.h"

namespace ascsim::judge {

// Runs the host code at every length of the axis. For each path that it can choose, returns the
// lengths at which that path's arguments are at their extremes; and the first at which it crashes.
std::vector<int64_t> ExtremeLengths(const CaseRunner& runner, const Axis& axis);

// Adds each of the problem's guesses for whose type a kernel.asc has code of its own. `notes` gets
// a warning if the usual float types are not all among them.
void AddClaimedTypes(const CaseRunner& runner, std::vector<Case>& starts,
                     std::vector<Finding>& notes);

}  // namespace ascsim::judge
