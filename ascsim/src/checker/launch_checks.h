// The checks that need every core's footprint. They run when the launch ends.
#pragma once

#include <vector>

#include "checker/footprint.h"
#include "checker/global_flags.h"
#include "checker/reporter.h"

namespace ascsim {

void FindCoreConflicts(Reporter& reporter, std::vector<Footprint>& footprints,
                       const FlagBoard& flags);

// Only for a launch that computes values: stores through raw pointers show only in them.
void FindUnwrittenOutputs(Reporter& reporter, const std::vector<Footprint>& footprints);

}  // namespace ascsim
