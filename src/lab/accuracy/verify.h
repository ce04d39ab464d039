#pragma once

#include <string>

#include "lab/accuracy/errors.h"
#include "lab/files/operands.h"
#include "lab/progress.h"

namespace ogive::lab {

// Holds every element of the file `output` against the reference. Indices are row-major.
ErrorSummary VerifyFiles(const OperatorInfo& info, Operands& operands, const std::string& output,
                         const Standard& standard, const Progress& progress);

}  // namespace ogive::lab
