#include "ascend/selection.h"

#include <optional>
#include <string>

#include "core/names.h"

namespace ogive::ascend {
namespace {

std::optional<Function> FunctionOf(Curve curve) {
  switch (curve) {
    case Curve::kErf:
      return Function::kErf;
    case Curve::kGelu:
      return Function::kGelu;
    case Curve::kGeluTanh:
      return Function::kGeluTanh;
    case Curve::kGeluQuick:
      return Function::kGeluQuick;
    case Curve::kSilu:
      return Function::kSilu;
    case Curve::kErfc:
    case Curve::kNdtr:
      break;
  }
  return std::nullopt;
}

std::optional<SecondOperand> SecondOperandOf(Form form) {
  switch (form) {
    case Form::kForward:
      return SecondOperand::kNone;
    case Form::kBias:
    case Form::kLinear:
      return SecondOperand::kBias;
    case Form::kBackward:
    case Form::kGate:
      return SecondOperand::kFactor;
    case Form::kGateBackward:
      return SecondOperand::kTwoFactors;
    case Form::kBiasBackward:
      break;
  }
  return std::nullopt;
}

Element ElementOf(DType dtype) {
  switch (dtype) {
    case DType::kFloat32:
      return Element::kFloat32;
    case DType::kFloat16:
      return Element::kFloat16;
    case DType::kBFloat16:
      return Element::kBFloat16;
    case DType::kFloat64:
      break;
  }
  ThrowUnavailable("the Ascend kernels take f32, f16 and bf16, not f64; f64 runs on the cpu");
}

// In float32 at `standard`. Where that kernel exists, so do the other types and the other tier.
std::optional<KernelId> FindKernel(Curve curve, Form form) {
  const std::optional<Function> function = FunctionOf(curve);
  const std::optional<SecondOperand> second = SecondOperandOf(form);
  if (!function || !second) return std::nullopt;
  const KernelId id = {*function, *second, Element::kFloat32, false, form == Form::kBackward};
  return WithOperator(id, [](auto) {}) ? std::optional(id) : std::nullopt;
}

}  // namespace

bool HasKernel(const OperatorInfo& info) { return FindKernel(info.curve, info.form).has_value(); }

KernelId SelectKernel(const OperatorInfo& info, Curve curve, DType dtype, Accuracy accuracy) {
  std::optional<KernelId> id = FindKernel(curve, info.form);
  if (!id) {
    ThrowUnavailable("there is no Ascend kernel for " + std::string(info.name) +
                     "; run it on the cpu device");
  }
  if (info.form == Form::kLinear && SizeOf(dtype) != 2) {
    ThrowUnavailable("the Ascend kernels of linear-gelu take f16 and bf16, not " +
                     std::string(Name(dtype)));
  }
  id->element = ElementOf(dtype);
  if (accuracy == Accuracy::kPrecise) {
    ThrowUnavailable("the Ascend kernels have no 'precise' accuracy; choose 'standard' or 'fast'");
  }
  id->is_fast = accuracy == Accuracy::kFast;
  return *id;
}

}  // namespace ogive::ascend
