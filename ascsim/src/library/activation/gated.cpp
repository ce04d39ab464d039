#include "ascsim/library/gated.h"

#include <cmath>
#include <numbers>

#include "library/common/run.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

// x / (1 + exp(-beta x))
struct SelfGated : OverwritesEarly {
  static constexpr size_t kTemporaries = 0;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& /*temporaries*/, N& n) const {
    Muls(y, x, -beta, n);
    Exp(y, y, n);
    Adds(y, y, 1.0F, n);
    Div(y, x, y, n);
  }

  float beta;
};

// Float has no scratch, so the vendor's calls work in the destination.
InPlace GateRule(const Arguments& arguments) {
  return arguments.dst.type == Type::kFloat ? InPlace::kSurvivedInRegisters : InPlace::kSurvived;
}

}  // namespace

void Swish(const Arguments& arguments, float beta) {
  RunFloating(arguments, {InPlace::kSurvivedInRegisters}, SelfGated{{}, beta});
}

void SwiGlu(const Arguments& arguments, float beta) {
  RequireTypes(arguments, kFloats);
  Map(arguments, GateRule(arguments), kSwiGLUTiles,
      [&](Sources x) { return x[0] * (x[1] / (Exp(x[1] * -beta) + 1)); });
}

// GELU's tanh form is x / (1 + exp(-2 sqrt(2/pi) (x + 0.044715 x^3))).
void GeGlu(const Arguments& arguments) {
  RequireTypes(arguments, kFloats);
  Map(arguments, GateRule(arguments), kGeGLUTiles, [](Sources x) {
    const double scale = -2 * std::sqrt(2 / std::numbers::pi);
    const Values exponent = MulAdd(x[1] * x[1], scale * 0.044715, scale) * x[1];
    return x[0] * (x[1] / (Exp(exponent) + 1));
  });
}

void ReGlu(const Arguments& arguments) {
  RequireTypes(arguments, kFloats | kBfloats);
  Map(arguments, InPlace::kSurvived, kReGluTiles,
      [](Sources x) { return x[0] * Apply(Operation::kRelu, x[1]); });
}

}  // namespace ascsim::library
