#include "ascsim/library/erf.h"

#include "library/coefficients.h"
#include "library/common/run.h"

namespace ascsim::library {
namespace {

using Floats = Reg::RegTensor<float>;

Reg::RegTensor<uint32_t>& BitsIn(Floats& floats) {
  return reinterpret_cast<Reg::RegTensor<uint32_t>&>(floats);
}

// x P(x^2) / Q(x^2), of x clamped.
struct Rational {
  static constexpr size_t kTemporaries = 3;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [square, b, c] = temporaries;
    Mins(square, x, kErfClamp, n);
    Maxs(y, square, -kErfClamp, n);
    Mul(square, y, y, n);
    Horner(c, b, square, kErfP, n);
    Mul(b, y, c, n);
    Horner(c, y, square, kErfQ, n);
    Div(y, b, c, n);
  }
};

// Both share one run of multiply-adds, whose coefficients are selected lane by lane.
struct TwoPolynomials {
  static constexpr size_t kTemporaries = 5;

  void operator()(Floats& y, Floats& x, Temporaries<Floats, kTemporaries>& temporaries,
                  Reg::MaskReg& n) {
    auto& [a, argument, sum, d, e] = temporaries;
    Reg::MaskReg is_near;
    Abs(a, x, n);
    Mins(a, a, kErfFarClamp, n);
    Reg::Compares<float, AscendC::CMPMODE::LT>(is_near, a, kErfSplit, n);
    Mul(argument, x, x, n);
    Select(argument, argument, a, is_near);
    for (size_t power = std::size(kErfNear); power-- > 0;) {
      const bool is_first = power + 1 == std::size(kErfNear);
      Duplicate(d, kErfNear[power], n);
      Duplicate(e, kErfFar[power], n);
      Select(is_first ? sum : d, d, e, is_near);
      if (!is_first) MulDstAdd(sum, argument, d, n);
    }
    Neg(a, a, n);
    Select(a, x, a, is_near);
    MulDstAdd(sum, a, a, n);
    Exp(d, sum, n);
    Duplicate(e, 1.0F, n);
    Sub(d, e, d, n);
    Duplicate(e, -0.0F, n);
    And(BitsIn(e), BitsIn(x), BitsIn(e), n);
    Or(BitsIn(d), BitsIn(d), BitsIn(e), n);
    Select(y, sum, d, is_near);
  }
};

}  // namespace

void Erf(const Arguments& arguments, bool in_pieces) {
  constexpr Rules kRules{InPlace::kRefused, /*computes_in_float=*/true, RoundMode::CAST_ROUND};
  if (in_pieces) return RunFloatingInRegisters<TwoPolynomials>(arguments, kRules);
  RunFloating(arguments, kRules, Rational{});
}

}  // namespace ascsim::library
