#include "ascend/selection.h"

#include <string>

#include "core/names.h"

namespace ogive::ascend {
namespace {

Function FunctionOf(Curve curve, bool is_slope) {
  if (curve == Curve::kErf) return is_slope ? Function::kErfSlope : Function::kErf;
  if (curve == Curve::kGelu) return is_slope ? Function::kGeluSlope : Function::kGelu;
  return is_slope ? Function::kGeluTanhSlope : Function::kGeluTanh;
}

}  // namespace

KernelId SelectKernel(const OperatorInfo& info, Curve curve, DType dtype, Accuracy accuracy) {
  if (info.output_count != 1) {
    ThrowUnavailable("there is no Ascend kernel for " + std::string(info.name) +
                     "; run it on the cpu device");
  }
  const bool is_linear = info.form == Form::kLinear;
  if (is_linear && SizeOf(dtype) != 2) {
    ThrowUnavailable("the Ascend kernels of linear-gelu take f16 and bf16, not " +
                     std::string(Name(dtype)));
  }
  if (dtype == DType::kFloat64) {
    ThrowUnavailable("the Ascend kernels take f32, f16 and bf16, not f64; f64 runs on the cpu");
  }
  if (accuracy == Accuracy::kPrecise) {
    ThrowUnavailable("the Ascend kernels have no 'precise' accuracy; choose 'standard' or 'fast'");
  }
  return {FunctionOf(curve, info.form == Form::kBackward),
          info.form == Form::kForward             ? Second::kNone
          : info.form == Form::kBias || is_linear ? Second::kBias
                                                  : Second::kFactor,
          dtype == DType::kFloat32   ? Element::kFloat32
          : dtype == DType::kFloat16 ? Element::kFloat16
                                     : Element::kBFloat16,
          accuracy == Accuracy::kFast};
}

}  // namespace ogive::ascend
