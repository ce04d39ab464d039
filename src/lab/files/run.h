#pragma once

#include <string>

#include "lab/files/operands.h"
#include "lab/progress.h"

namespace ogive::lab {

// Writes the operator's result to `output`, which may be an input and is untouched on failure.
// Returns the seconds spent in the operator alone.
double RunOnFiles(const OperatorInfo& info, Operands& operands, const std::string& output,
                  const Options& options, const Progress& progress);

}  // namespace ogive::lab
