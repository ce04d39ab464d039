#include "ascsim/library/erf.h"
#include "library/coefficients.h"
#include "library/common/run.h"

namespace ascsim::library {
namespace {

// With s the sign of x, erfc(x) = s erfc(|x|) + 1 - s. y holds s until the end.
struct ScaledRational {
  static constexpr size_t kTemporaries = 5;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [a, b, c, d, e] = temporaries;
    Mins(y, x, kErfcClamp, n);
    Maxs(y, y, -kErfcClamp, n);
    Abs(a, y, n);
    Adds(a, a, 0x1p-62F, n);
    Div(y, y, a, n);
    Mins(b, a, kErfcClamp, n);
    Horner(d, c, b, kErfcP, n);
    Horner(c, e, b, kErfcQ, n);
    Div(c, d, c, n);
    Mul(a, a, a, n);
    Muls(a, a, -1.0F, n);
    Exp(a, a, n);
    Mul(c, a, c, n);
    Muls(b, y, -1.0F, n);
    Adds(b, b, 1.0F, n);
    Mul(c, c, y, n);
    Add(y, c, b, n);
  }
};

}  // namespace

void Erfc(const Arguments& arguments) {
  RunFloating(arguments, {.computes_in_float = true, .narrowing = RoundMode::CAST_ROUND},
              ScaledRational{});
}

}  // namespace ascsim::library
