// Ogive's kernels beside the examples and the floor, with their times and errors.
#pragma once

#include "floor.h"
#include "model.h"

namespace ogive::bench {

// A table for each forward operator that has an example on this chip. A quick one leaves out the
// largest length and samples float32 more thinly.
void PrintComparison(Model& model, Floor& floor, bool quick);

}  // namespace ogive::bench
