// Logarithms, and the hyperbolic functions and their inverses.
#include <numbers>

#include "ascsim/library/exponential.h"
#include "library/common/run.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

constexpr float kLn2 = std::numbers::ln2_v<float>;

struct ScaledLogarithm {
  static constexpr size_t kTemporaries = 0;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& /*temporaries*/, N& n) const {
    Ln(y, x, n);
    if (factor != 1) Muls(y, y, factor, n);
  }

  float factor;
};

// exp(x) / 2 plus or minus exp(-x) / 2. Halving inside the exponential keeps it finite for longer.
struct Hyperbolic {
  static constexpr size_t kTemporaries = 1;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [rising] = temporaries;
    Adds(rising, x, -kLn2, n);
    Exp(rising, rising, n);
    if (is_odd && !HasRegisters()) {
      Muls(y, x, -1.0F, n);
      Adds(y, y, -kLn2, n);
      Exp(y, y, n);
    } else {
      Duplicate(y, 0.25F, n);
      Div(y, y, rising, n);
    }
    is_odd ? Sub(y, rising, y, n) : Add(y, rising, y, n);
  }

  bool is_odd;
};

}  // namespace

void Log(const Arguments& arguments) { RunFloating(arguments, {}, ScaledLogarithm{1}); }

void Log2(const Arguments& arguments) {
  RunFloating(arguments, {.computes_in_float = true},
              ScaledLogarithm{std::numbers::log2e_v<float>});
}

void Log10(const Arguments& arguments) {
  RunFloating(arguments, {.computes_in_float = HasRegisters()},
              ScaledLogarithm{std::numbers::log10e_v<float>});
}

void Sinh(const Arguments& arguments) {
  RunFloating(arguments, {.computes_in_float = true}, Hyperbolic{true});
}

void Cosh(const Arguments& arguments) {
  RunFloating(arguments, {.computes_in_float = true}, Hyperbolic{false});
}

// The inverses are their defining formulas. So, like the vendor's, they cancel near their zeros.
void Asinh(const Arguments& arguments) {
  MapFloats(arguments, InPlace::kSurvived, kAsinhTiles, [](const Values& x) {
    const Values size = Ln(Abs(x) + Sqrt(MulAdd(x, x, 1)));
    return Select(x < 0, -size, size);
  });
}

void Acosh(const Arguments& arguments) {
  MapFloats(arguments, InPlace::kSurvived, kAcoshTiles,
            [](const Values& x) { return Ln(x + Sqrt((x - 1) * (x + 1))); });
}

void Atanh(const Arguments& arguments) {
  MapFloats(arguments, InPlace::kSurvived, kAtanhTiles,
            [](const Values& x) { return Ln((1 + x) / (1 - x)) * 0.5; });
}

}  // namespace ascsim::library
