// A bound on the size of the values in each of a core's latest tensors. Most calls are shown by it
// to make no infinity, and then their operands need not be kept, nor their results be scanned.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/computation.h"

namespace ascsim::dataflow {

class Magnitudes {
 public:
  // Before the computation: a bound on its results, if they are sure to be finite. With `may_scan`,
  // it looks at the sources of which too little is known.
  std::optional<double> Predict(const Computation& computation, bool may_scan);
  void Note(const LaneArray& array, uint32_t lanes, double bound);
  void Forget(uint64_t begin, uint64_t end);

 private:
  struct Known {
    uint64_t begin;
    uint64_t end;
    Type type;
    double bound;
  };

  double BoundOf(const LaneArray& array, uint32_t lanes, bool scans);

  std::vector<Known> known_;
};

}  // namespace ascsim::dataflow
