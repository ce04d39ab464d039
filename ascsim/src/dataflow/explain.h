#pragma once

#include <cstdint>

#include "ascsim/explanation.h"
#include "checker/reporter.h"
#include "dataflow/tape.h"

namespace ascsim::dataflow {

// Once the launch has ended. The output lies at `address`, and has at least one sample.
Explanation Explain(const Tape& tape, const Reporter& buffers, uint64_t address,
                    const WrongOutput& output);

}  // namespace ascsim::dataflow
