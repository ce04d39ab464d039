// Chooses the cases for a kernel. Its tiling is a black box, so many lengths are probed, and those
// are kept at which it starts to do something new: another kernel, other lines, or a failure.
#pragma once

#include <span>
#include <vector>

#include "judge/case_runner.h"

namespace ascsim::judge {

// `hints` are numbers from the source, which may be thresholds. All the cases are legal.
std::vector<Case> ProbeForCases(CaseRunner& runner, std::span<const Case> starts,
                                std::span<const int64_t> hints, const Progress& progress);

}  // namespace ascsim::judge
