// Ranks source lines by how much rounding error each adds to some results. A line's part is what
// the result loses when that line alone rounds as it did in the kernel, and all else is exact.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ascsim/explanation.h"
#include "dataflow/slice.h"

namespace ascsim::dataflow {

// abs(value - exact) / max(abs(exact), floor), and no more than 1.
double RelativeError(double value, double exact, double floor = 0);

class Ranking {
 public:
  // Errors count against the result's exact size, or against `floor` if that is more. Gives the
  // relative error that went into scalar code on the way, which the result's shadow lacks.
  double Add(const Slice& slice, double floor);

  // The lines that add a hundredth or more, the worst first.
  std::vector<Remark> Remarks(const Tape& tape) const;

 private:
  struct Part {
    double error = 0;
    double worst = 0;  // Of one result, which `cause` is about.
    std::string cause;
    const Step* step = nullptr;
  };
  static void Credit(std::map<Line, Part>& parts, const Step& step, double error,
                     std::string cause);

  std::map<Line, Part> roundings_;
  std::map<Line, Part> cancellations_;  // They add no error, but magnify that of their operands.
  double total_ = 0;
};

}  // namespace ascsim::dataflow
