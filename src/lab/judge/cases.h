// Chooses the cases for a kernel. Its tiling is a black box, so many lengths are probed, and those
// are kept at which it starts to do something new: another kernel, other lines, or a failure.
#pragma once

#include <span>
#include <vector>

#include "lab/judge/examiner.h"

namespace ogive::lab {

// `hints` are numbers from the source, which may be thresholds. In order of length.
std::vector<Case> ChooseCases(Examiner& examiner, DType dtype, int chip_cores,
                              std::span<const int64_t> hints);

void SortCases(std::vector<Case>& cases);

}  // namespace ogive::lab
