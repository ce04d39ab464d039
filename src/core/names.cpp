#include "core/names.h"

#include <utility>

namespace ogive {
namespace {

template <class T, std::size_t kCount, class NameOf>
const T& Parse(std::string_view what, std::string_view name, const T (&choices)[kCount],
               NameOf name_of) {
  for (const T& choice : choices) {
    if (name_of(choice) == name) return choice;
  }
  std::string known;
  for (const T& choice : choices) known.append(known.empty() ? "" : ", ").append(name_of(choice));
  ThrowInvalid("unknown " + std::string(what) + " '" + std::string(name) + "'; choose from " +
               known);
}

}  // namespace

std::string_view Name(DType dtype) {
  constexpr std::string_view kNames[] = {"f32", "f16", "bf16", "f64"};
  return kNames[static_cast<int>(dtype)];
}

std::string_view Name(Accuracy accuracy) {
  constexpr std::string_view kNames[] = {"standard", "fast", "precise"};
  return kNames[static_cast<int>(accuracy)];
}

std::string ShapeText(std::span<const int64_t> shape) {
  std::string text;
  for (const int64_t extent : shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

std::string InputNames(const OperatorInfo& info) {
  std::string text(info.inputs[0].name);
  for (std::size_t i = 1; i < info.input_count; ++i) {
    text.append(i < info.least_inputs() ? ", " : ", optional ").append(info.inputs[i].name);
  }
  return text;
}

DType ParseDType(std::string_view name) {
  constexpr std::pair<std::string_view, DType> kLongNames[] = {{"float32", DType::kFloat32},
                                                               {"float16", DType::kFloat16},
                                                               {"bfloat16", DType::kBFloat16},
                                                               {"float64", DType::kFloat64}};
  for (const auto& [long_name, dtype] : kLongNames) {
    if (long_name == name) return dtype;
  }
  return Parse("dtype", name, kDTypes, [](DType dtype) { return Name(dtype); });
}

Accuracy ParseAccuracy(std::string_view name) {
  return Parse("accuracy", name, kAccuracies, [](Accuracy accuracy) { return Name(accuracy); });
}

Approximate ParseApproximate(std::string_view name) {
  constexpr Approximate kChoices[] = {Approximate::kNone, Approximate::kTanh};
  return Parse("approximation", name, kChoices,
               [](Approximate choice) { return choice == Approximate::kTanh ? "tanh" : "none"; });
}

const OperatorInfo& ParseOperator(std::string_view name) {
  return Parse("operator", name, kOperators, [](const OperatorInfo& info) { return info.name; });
}

const OperatorInfo& ParseElementwiseOperator(std::string_view name) {
  const OperatorInfo& info = ParseOperator(name);
  if (info.is_elementwise()) return info;
  ThrowInvalid(std::string(name) + " is not elementwise, so only run and verify take it");
}

void ThrowInvalid(const std::string& message) { throw Error(ErrorCode::kInvalidArgument, message); }

void ThrowUnavailable(const std::string& message) { throw Error(ErrorCode::kUnavailable, message); }

}  // namespace ogive
