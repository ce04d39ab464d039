// The one-line changes that are tried. Each function tries all of its kind at one step.
#pragma once

#include <cstdint>

#include "checker/reporter.h"
#include "dataflow/repair_search.h"

namespace ascsim::dataflow {

// call_changes.cpp: what is computed.
void TryOtherCall(RepairSearch& search, const Target& target);
void TryOtherLibraryCall(RepairSearch& search, const Target& target);
void TryOtherScalar(RepairSearch& search, const Target& target);
void TryMissingCall(RepairSearch& search, const Target& target);
// Those that take a second tensor or a number that is far off, which cost more to look for.
void TryMissingBinaryCall(RepairSearch& search, const Target& target);

// operand_changes.cpp: on which tensors.
void TryOtherSource(RepairSearch& search, const Target& target);
void TryOtherDestination(RepairSearch& search, const Target& target);

// index_changes.cpp: on which elements. The output has rows of `row_length`.
void TryOtherAddress(RepairSearch& search, const Target& target, const Reporter& buffers,
                     int64_t row_length);
void TryLongerReduction(RepairSearch& search, const Target& target, int64_t row_length);

}  // namespace ascsim::dataflow
