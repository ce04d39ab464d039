// How types, tiers and shapes are spelled in commands, bindings and messages.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/operators.h"
#include "ogive/ogive.hpp"

namespace ogive {

inline constexpr DType kDTypes[] = {DType::kFloat32, DType::kFloat16, DType::kBFloat16,
                                    DType::kFloat64};
inline constexpr Accuracy kAccuracies[] = {Accuracy::kFast, Accuracy::kStandard,
                                           Accuracy::kPrecise};

std::string_view Name(DType dtype);                     // "f32"
std::string_view Name(Accuracy accuracy);               // "standard"
std::string ShapeText(std::span<const int64_t> shape);  // "(256, 32)"
std::string InputNames(const OperatorInfo& info);       // "x, dy"

// Each throws an Error that lists the names it knows.
DType ParseDType(std::string_view name);
Accuracy ParseAccuracy(std::string_view name);
Approximate ParseApproximate(std::string_view name);
const OperatorInfo& ParseOperator(std::string_view name);
// For the commands that sweep, judge, export or time one value at a time.
const OperatorInfo& ParseElementwiseOperator(std::string_view name);

[[noreturn]] void ThrowInvalid(const std::string& message);
[[noreturn]] void ThrowUnavailable(const std::string& message);

}  // namespace ogive
