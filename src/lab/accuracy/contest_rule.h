// The contest's tolerance for an element, and the share of elements that may miss it.
#pragma once

#include "lab/accuracy/errors.h"

namespace ogive::lab {

struct ContestRule {
  Tolerance tolerance;
  double mismatch_share;
};

inline ContestRule ContestRuleFor(DType dtype) {
  if (dtype == DType::kFloat32) return {{1e-4, 1e-4}, 1e-4};
  // No bfloat16 rule is known. Like float16's, this one allows one unit in the last place.
  return {dtype == DType::kFloat16 ? Tolerance{1e-3, 1e-3} : Tolerance{8e-3, 8e-3}, 1e-3};
}

}  // namespace ogive::lab
