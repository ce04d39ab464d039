#pragma once

#include "ascend/catalog.h"
#include "core/operators.h"

namespace ogive::ascend {

// Throws an Error that names the operator, type or tier if no Ascend kernel serves it.
KernelId SelectKernel(const OperatorInfo& info, Curve curve, DType dtype, Accuracy accuracy);

}  // namespace ogive::ascend
