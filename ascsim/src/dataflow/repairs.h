// Finds the line at fault in a wrong formula, by running the slices of some wrong elements again
// with one line changed. A change that puts all of them right points at its line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ascsim/explanation.h"
#include "checker/reporter.h"
#include "dataflow/slice.h"

namespace ascsim::dataflow {

struct Example {
  Slice slice;
  WrongElement element;
};

struct Repair {
  Step step;
  std::string text;
  bool adds_call = false;
};

// The likeliest first. It reads the launch's inputs.
std::vector<Repair> FindRepairs(const Tape& tape, const Reporter& buffers,
                                std::span<const Example> examples, int64_t row_length);

}  // namespace ascsim::dataflow
