#pragma once

#include "core/call.h"

namespace ogive::cpu {

// Form::kBiasBackward. dbias is the sum, in double, of dx before it is narrowed to a 16-bit type.
// The order of that sum depends on the shape alone, never on strides or threads.
void RunBiasGradient(const Call& call);

}  // namespace ogive::cpu
