#pragma once

#include <algorithm>
#include <string>
#include <typeindex>
#include <vector>

#include "ascend/selection.h"
#include "core/names.h"

namespace ogive::ascend {

struct NamedKernel {
  const OperatorInfo* info;
  Curve curve;
  DType dtype;
  Accuracy accuracy;
  KernelId id;

  std::string Text() const {
    return std::string(info->name) + (curve != info->curve ? " tanh " : " ") +
           std::string(Name(dtype)) + " " + std::string(Name(accuracy));
  }
};

// Each compiled kernel once, under the strictest tier that it serves.
inline std::vector<NamedKernel> EveryKernel() {
  std::vector<NamedKernel> kernels;
  std::vector<std::type_index> seen;
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (!HasKernel(info)) continue;
    const bool has_two_forms = HasTwoCurves(info);
    for (const Curve curve : {info.curve, has_two_forms ? Curve::kGeluTanh : info.curve}) {
      for (const DType dtype : {DType::kFloat32, DType::kFloat16, DType::kBFloat16}) {
        for (const Accuracy accuracy : {Accuracy::kStandard, Accuracy::kFast}) {
          const KernelId id = SelectKernel(info, curve, dtype, accuracy);
          WithOperator(id, [&](auto op) {
            if (std::count(seen.begin(), seen.end(), typeid(op)) != 0) return;
            seen.emplace_back(typeid(op));
            kernels.push_back({&info, curve, dtype, accuracy, id});
          });
        }
      }
    }
  }
  return kernels;
}

}  // namespace ogive::ascend
