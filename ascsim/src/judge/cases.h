// Chooses the cases for a kernel. Its tiling is a black box, so many lengths are probed, and those
// are kept at which it starts to do something new: another kernel, other lines, or a failure.
#pragma once

#include <span>
#include <vector>

#include "judge/case_runner.h"

namespace ascsim::judge {

// `hints` are numbers from the source, which may be thresholds. In order of length.
std::vector<Case> ProbeForCases(CaseRunner& runner, ge::DataType type, int chip_cores,
                                std::span<const int64_t> hints);

}  // namespace ascsim::judge
