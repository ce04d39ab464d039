// The vendor's names that the kernels use throughout.
#pragma once

#include "qualifiers.h"

namespace ogive::ascend {

using AscendC::GlobalTensor;
using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPosition;

}  // namespace ogive::ascend
