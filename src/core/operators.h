// The one table of operators. It feeds validation, the CLI, the bindings, tests and benchmarks.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/curves.h"
#include "ogive/ogive.hpp"

namespace ogive {

// An operator is a curve f used in a form. Back ends are written over these two axes.
enum class Form : uint8_t {
  kForward,       // y = f(x)
  kBackward,      // dx = f'(x) * dy
  kBias,          // y = f(x + bias)
  kGate,          // y = f(gate) * up
  kBiasBackward,  // dx = f'(x + bias) * dy; dbias = dx summed over the rows in a fixed order
  kGateBackward,  // dgate = f'(gate) * up * dy; dup = f(gate) * dy
  kLinear,        // y = f(x * weight^T + bias); the only form that is not elementwise
};

inline constexpr std::size_t kMaxInputs = 3;
inline constexpr std::size_t kMaxOutputs = 2;

struct OperandInfo {
  std::string_view name;
  bool is_row = false;  // Has the length of the first input's last axis, instead of its shape.
};

struct OperatorInfo {
  Op op;
  std::string_view name;
  Curve curve;  // Approximate::kTanh turns kGelu into kGeluTanh.
  Form form;
  std::size_t input_count;
  std::size_t output_count;
  std::array<OperandInfo, kMaxInputs> inputs;
  std::array<OperandInfo, kMaxOutputs> outputs;

  constexpr bool is_elementwise() const { return form != Form::kLinear; }
  // A linear layer may lack its bias.
  constexpr std::size_t least_inputs() const { return input_count - (form == Form::kLinear); }
};

// clang-format off
inline constexpr OperatorInfo kOperators[] = {
  {Op::kErf,               "erf",                 Curve::kErf,       Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
  {Op::kGelu,              "gelu",                Curve::kGelu,      Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
  {Op::kGeluTanh,          "gelu-tanh",           Curve::kGeluTanh,  Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
  {Op::kErfBackward,       "erf-backward",        Curve::kErf,       Form::kBackward,     2, 1, {{{"x"}, {"dy"}}},                 {{{"dx"}}}},
  {Op::kGeluBackward,      "gelu-backward",       Curve::kGelu,      Form::kBackward,     2, 1, {{{"x"}, {"dy"}}},                 {{{"dx"}}}},
  {Op::kGeluTanhBackward,  "gelu-tanh-backward",  Curve::kGeluTanh,  Form::kBackward,     2, 1, {{{"x"}, {"dy"}}},                 {{{"dx"}}}},
  {Op::kBiasGelu,          "bias-gelu",           Curve::kGelu,      Form::kBias,         2, 1, {{{"x"}, {"bias", true}}},         {{{"y"}}}},
  {Op::kGeglu,             "geglu",               Curve::kGelu,      Form::kGate,         2, 1, {{{"gate"}, {"up"}}},              {{{"y"}}}},
  {Op::kBiasGeluBackward,  "bias-gelu-backward",  Curve::kGelu,      Form::kBiasBackward, 3, 2, {{{"x"}, {"bias", true}, {"dy"}}}, {{{"dx"}, {"dbias", true}}}},
  {Op::kGegluBackward,     "geglu-backward",      Curve::kGelu,      Form::kGateBackward, 3, 2, {{{"gate"}, {"up"}, {"dy"}}},      {{{"dgate"}, {"dup"}}}},
  {Op::kLinearGelu,        "linear-gelu",         Curve::kGelu,      Form::kLinear,       3, 1, {{{"x"}, {"weight"}, {"bias"}}},   {{{"y"}}}},
  {Op::kGeluQuick,         "gelu-quick",          Curve::kGeluQuick, Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
  {Op::kSilu,              "silu",                Curve::kSilu,      Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
  {Op::kGeluQuickBackward, "gelu-quick-backward", Curve::kGeluQuick, Form::kBackward,     2, 1, {{{"x"}, {"dy"}}},                 {{{"dx"}}}},
  {Op::kSiluBackward,      "silu-backward",       Curve::kSilu,      Form::kBackward,     2, 1, {{{"x"}, {"dy"}}},                 {{{"dx"}}}},
  {Op::kSwiglu,            "swiglu",              Curve::kSilu,      Form::kGate,         2, 1, {{{"gate"}, {"up"}}},              {{{"y"}}}},
  {Op::kSwigluBackward,    "swiglu-backward",     Curve::kSilu,      Form::kGateBackward, 3, 2, {{{"gate"}, {"up"}, {"dy"}}},      {{{"dgate"}, {"dup"}}}},
  {Op::kErfc,              "erfc",                Curve::kErfc,      Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
  {Op::kNdtr,              "ndtr",                Curve::kNdtr,      Form::kForward,      1, 1, {{{"x"}}},                         {{{"y"}}}},
};
// clang-format on

constexpr const OperatorInfo& Describe(Op op) { return kOperators[static_cast<std::size_t>(op)]; }

static_assert(
    [] {
      for (const OperatorInfo& info : kOperators) {
        if (&Describe(info.op) != &info || Describe(info.curve).curve != info.curve) return false;
      }
      return true;
    }(),
    "each row of kOperators must stand at its enumerator's value, and its curve needs a row");

inline constexpr auto kElementwiseOperators = [] {
  constexpr auto kPick = [](const OperatorInfo& info) { return info.is_elementwise(); };
  std::array<OperatorInfo, std::count_if(std::begin(kOperators), std::end(kOperators), kPick)>
      picked{};
  std::copy_if(std::begin(kOperators), std::end(kOperators), picked.begin(), kPick);
  return picked;
}();

// Null for an unknown name.
constexpr const OperatorInfo* FindOperator(std::string_view name) {
  for (const OperatorInfo& info : kOperators) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

// Whether Approximate::kTanh gives this operator a curve that no other operator's name gives it.
constexpr bool HasTwoCurves(const OperatorInfo& info) {
  return info.curve == Curve::kGelu && info.form != Form::kForward && info.form != Form::kBackward;
}

constexpr Curve CurveOf(const OperatorInfo& info, Approximate approximate) {
  const bool to_tanh = approximate == Approximate::kTanh && info.curve == Curve::kGelu;
  return to_tanh ? Curve::kGeluTanh : info.curve;
}

}  // namespace ogive
