#pragma once

#include <cstdint>

#include "checker/reporter.h"
#include "dataflow/ranking.h"

namespace ascsim::dataflow {

// Looks at each stored element's error, and ranks the lines for as many as it can afford.
class StoredErrors {
 public:
  // False if the elements come of values that the shadow skipped, so that they do not count.
  bool Add(const Tape& tape, Batch batch, bool may_have_gaps);
  // The finding `rounding-error`. `skipped` values of the launch were not followed.
  void Report(const Tape& tape, uint64_t skipped, Reporter& reporter) const;

 private:
  Ranking ranking_;
  uint64_t work_ = 0;
  uint64_t count_ = 0;
  double sum_ = 0;
  double worst_ = 0;
  double lost_ = 0;
};

}  // namespace ascsim::dataflow
