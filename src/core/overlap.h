// Whether strided views share memory. Interleaved views, such as the two halves of each row of a
// matrix, span the same addresses without sharing any, so comparing their ends is not enough.
#pragma once

#include <cstdint>

#include "ogive/view.hpp"

namespace ogive {

enum class Overlap : uint8_t {
  kNone,
  kSameView,  // Each element of one is the element with the same index in the other.
  kPartial,
  kUndecided,  // The search is bounded; only contrived strides exhaust it.
};

// Both views are non-empty and have one type.
Overlap OverlapOf(const ConstView& a, const ConstView& b);

// Whether two indices of one non-empty view name the same element. Never kSameView.
Overlap SelfOverlapOf(const ConstView& view);

}  // namespace ogive
