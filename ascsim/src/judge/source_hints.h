// The numbers in a kernel's source. Its thresholds, for lengths and for values, are among them.
#pragma once

#include <cstdint>
#include <vector>

#include "judge/sources.h"

namespace ascsim::judge {

std::vector<int64_t> LengthsIn(const Sources& sources, const NamedValues& macros);

// An input value: `value` in the input's type, moved by `units` in its last place.
struct SourceValue {
  double value = 0;
  int units = 0;
};

// The constants and their neighbours, the nearest first. A threshold may be on x, on x squared, or
// on x scaled as for erf, so each is also taken back through those.
std::vector<SourceValue> ValuesIn(const Sources& sources, const NamedValues& macros);

}  // namespace ascsim::judge
