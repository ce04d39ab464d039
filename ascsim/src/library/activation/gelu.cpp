#include "ascsim/library/gelu.h"

#include "library/common/run.h"

namespace ascsim::library {
namespace {

struct Divides {
  // May overwrite `divisor`.
  template <class T>
  void Divide(LocalTensor<T>& dst, LocalTensor<T>& dividend, LocalTensor<T>& divisor,
              uint32_t n) const {
    if (!uses_reciprocal) return Div(dst, dividend, divisor, n);
    Reciprocal(divisor, divisor, n);
    Mul(dst, dividend, divisor, n);
  }

  template <class V>
  void Divide(V& dst, V& dividend, V& divisor, Reg::MaskReg& n) const {
    Div(dst, dividend, divisor, n);
  }

  bool uses_reciprocal = false;
};

// x exp(min(u, 0)) / (1 + exp(-|u|)) with u = 2 sqrt(2/pi) (x + 0.044715 x^3).
struct TanhForm : Divides {
  static constexpr size_t kTemporaries = 2;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [a, b] = temporaries;
    Mul(a, x, x, n);
    Mul(b, x, a, n);
    Muls(a, b, 0.044715F, n);
    Add(b, x, a, n);
    Muls(a, b, 1.5957691F, n);
    Mins(b, a, 0.0F, n);
    Exp(b, b, n);
    Abs(a, a, n);
    Muls(a, a, -1.0F, n);
    Exp(a, a, n);
    Adds(a, a, 1.0F, n);
    Divide(a, x, a, n);
    Mul(y, a, b, n);
  }
};

// Defined as x / (1 + exp(-1.702 x)).
struct SigmoidForm : Divides {
  static constexpr size_t kTemporaries = 1;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [a] = temporaries;
    Muls(a, x, -1.702F, n);
    Exp(a, a, n);
    Adds(a, a, 1.0F, n);
    Divide(y, x, a, n);
  }
};

// Defined as x (1/2 + sign(x) (1/2 - 0.1444 (min(0.7071 |x|, 1.769) - 1.769)^2)).
struct QuadraticForm : Divides {
  static constexpr size_t kTemporaries = 3;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [a, b, c] = temporaries;
    Muls(a, x, 0.7071F, n);
    Abs(a, a, n);
    Mins(a, a, 1.769F, n);
    Adds(a, a, -1.769F, n);
    Mul(a, a, a, n);
    Muls(a, a, -0.1444F, n);
    Adds(a, a, 0.5F, n);
    Adds(b, x, 1e-12F, n);
    Abs(c, b, n);
    Divide(b, b, c, n);
    Mul(a, a, b, n);
    Adds(a, a, 0.5F, n);
    Mul(y, x, a, n);
  }
};

template <class Form>
void RunForm(const Arguments& arguments, GeluOptions options) {
  RunFloating(arguments, {InPlace::kAllowed, options.computes_in_float},
              Form{{options.uses_reciprocal}});
}

}  // namespace

void Gelu(const Arguments& arguments, GeluOptions options) {
  RunForm<TanhForm>(arguments, options);
}

void FasterGelu(const Arguments& arguments, GeluOptions options) {
  RunForm<SigmoidForm>(arguments, options);
}

void FasterGeluV2(const Arguments& arguments, GeluOptions options) {
  RunForm<QuadraticForm>(arguments, options);
}

}  // namespace ascsim::library
