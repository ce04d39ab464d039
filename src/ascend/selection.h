#pragma once

#include <string_view>

#include "ascend/catalog.h"
#include "core/operators.h"

namespace ogive::ascend {

bool HasKernel(const OperatorInfo& info);

// Throws an Error that names the operator, type or tier if no Ascend kernel serves it.
KernelId SelectKernel(const OperatorInfo& info, Curve curve, DType dtype, Accuracy accuracy);

// `chip` is a SoC name, "910b" or "950". Whether it exists is not checked.
inline Architecture ArchitectureOf(std::string_view chip) {
  return chip.find("950") != chip.npos ? Architecture::kDav3510 : Architecture::kDav2201;
}

}  // namespace ogive::ascend
