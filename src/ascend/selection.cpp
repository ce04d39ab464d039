#include "ascend/selection.h"

#include <optional>
#include <string>

#include "core/names.h"

namespace ogive::ascend {
namespace {

std::optional<Function> FunctionOf(Curve curve, bool is_slope) {
  switch (curve) {
    case Curve::kErf:
      return is_slope ? Function::kErfSlope : Function::kErf;
    case Curve::kGelu:
      return is_slope ? Function::kGeluSlope : Function::kGelu;
    case Curve::kGeluTanh:
      return is_slope ? Function::kGeluTanhSlope : Function::kGeluTanh;
    case Curve::kGeluQuick:
    case Curve::kSilu:
    case Curve::kErfc:
    case Curve::kNdtr:
      break;
  }
  return std::nullopt;
}

}  // namespace

bool HasKernel(const OperatorInfo& info) {
  return info.output_count == 1 && FunctionOf(info.curve, false).has_value();
}

KernelId SelectKernel(const OperatorInfo& info, Curve curve, DType dtype, Accuracy accuracy) {
  const std::optional<Function> function = FunctionOf(curve, info.form == Form::kBackward);
  if (info.output_count != 1 || !function) {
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
  return {*function,
          info.form == Form::kForward             ? Second::kNone
          : info.form == Form::kBias || is_linear ? Second::kBias
                                                  : Second::kFactor,
          dtype == DType::kFloat32   ? Element::kFloat32
          : dtype == DType::kFloat16 ? Element::kFloat16
                                     : Element::kBFloat16,
          accuracy == Accuracy::kFast};
}

}  // namespace ogive::ascend
