#pragma once

#include "core/call.h"

namespace ogive::cpu {

// For Form::kLinear.
void RunLinear(const Call& call);

}  // namespace ogive::cpu
