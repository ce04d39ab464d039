#include "ascsim/library/tanh.h"

#include "library/coefficients.h"
#include "library/common/run.h"

namespace ascsim::library {
namespace {

using Floats = Reg::RegTensor<float>;

// dst = (exp(2a) - 1) / (exp(2a) + 1). Overwrites a.
template <class V, class N>
void TanhByExp(V& dst, V& a, N& n) {
  Muls(a, a, 2.0F, n);
  Exp(a, a, n);
  Adds(dst, a, -1.0F, n);
  Adds(a, a, 1.0F, n);
  Div(dst, dst, a, n);
}

// The clamp keeps the exponential finite.
struct Clamped {
  static constexpr size_t kTemporaries = 1;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& temporaries, N& n) const {
    auto& [a] = temporaries;
    Mins(a, x, 8.8F, n);
    Maxs(a, a, -8.8F, n);
    TanhByExp(y, a, n);
  }
};

// A polynomial near zero, where the other form cancels.
struct Compensated {
  static constexpr size_t kTemporaries = 3;

  void operator()(Floats& y, Floats& x, Temporaries<Floats, kTemporaries>& temporaries,
                  Reg::MaskReg& n) {
    auto& [a, near, far] = temporaries;
    Reg::MaskReg is_near;
    Mul(a, x, x, n);
    Muls(near, a, kTanhNear[3], n);
    Adds(near, near, kTanhNear[2], n);
    MulDstAdd(near, a, second, n);
    MulDstAdd(near, a, first, n);
    Mul(near, near, a, n);
    MulDstAdd(near, x, x, n);
    Mins(a, x, 20.0F, n);
    TanhByExp(far, a, n);
    Abs(a, x, n);
    Reg::Compares<float, AscendC::CMPMODE::LT>(is_near, a, kTanhSplit, n);
    Select(y, near, far, is_near);
  }

  Compensated() {
    Duplicate(first, kTanhNear[0]);
    Duplicate(second, kTanhNear[1]);
  }

  Floats first, second;  // Coefficients: MulDstAdd takes no scalar.
};

}  // namespace

void Tanh(const Arguments& arguments, bool in_pieces) {
  constexpr Rules kRules{.computes_in_float = true};
  if (in_pieces) return RunFloatingInRegisters<Compensated>(arguments, kRules);
  RunFloating(arguments, kRules, Clamped{});
}

}  // namespace ascsim::library
