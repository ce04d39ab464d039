// Searches the model for the planner's thresholds.
#pragma once

#include "model.h"

namespace ogive::bench {

// Prints thresholds.h. To standard error goes how far its plans are from the best that the search
// met, with each uncertain parameter of the model at either end of its range.
void PrintThresholds(const Model& on_910b, const Model& on_950);

}  // namespace ogive::bench
