// Each curve as its definition is written, in MPFR.
#pragma once

#include <mpfr.h>

#include "core/curves.h"

namespace ogive {

class BigFloat {
 public:
  explicit BigFloat(mpfr_prec_t bits, double value = 0) {
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  ~BigFloat() { mpfr_clear(value_); }
  BigFloat(const BigFloat&) = delete;
  BigFloat& operator=(const BigFloat&) = delete;

  operator mpfr_ptr() { return value_; }

 private:
  mpfr_t value_;
};

// y = f(x), to nearly y's precision in the tails too. y and x are distinct.
inline void Define(Curve curve, mpfr_ptr y, mpfr_ptr x) {
  BigFloat t(mpfr_get_prec(y));
  const auto normal_distribution = [&] {
    mpfr_sqrt_ui(t, 2, MPFR_RNDN);
    mpfr_div(y, x, t, MPFR_RNDN);
    mpfr_neg(y, y, MPFR_RNDN);
    mpfr_erfc(y, y, MPFR_RNDN);
    mpfr_div_ui(y, y, 2, MPFR_RNDN);
  };
  const auto x_times_sigmoid_of_y = [&] {
    mpfr_neg(y, y, MPFR_RNDN);
    mpfr_exp(y, y, MPFR_RNDN);
    mpfr_add_ui(y, y, 1, MPFR_RNDN);
    mpfr_div(y, x, y, MPFR_RNDN);
  };
  switch (curve) {
    case Curve::kErf:
      mpfr_erf(y, x, MPFR_RNDN);
      return;
    case Curve::kErfc:
      mpfr_erfc(y, x, MPFR_RNDN);
      return;
    case Curve::kNdtr:
      return normal_distribution();
    case Curve::kGelu:
      normal_distribution();
      mpfr_mul(y, y, x, MPFR_RNDN);
      return;
    case Curve::kGeluTanh:
      mpfr_set_str(t, "0.044715", 10, MPFR_RNDN);
      mpfr_pow_ui(y, x, 3, MPFR_RNDN);
      mpfr_fma(y, y, t, x, MPFR_RNDN);
      mpfr_const_pi(t, MPFR_RNDN);
      mpfr_ui_div(t, 2, t, MPFR_RNDN);
      mpfr_sqrt(t, t, MPFR_RNDN);
      mpfr_mul(y, y, t, MPFR_RNDN);
      // (1 + tanh(y)) / 2 would cancel; it is sigmoid(2 y).
      mpfr_mul_ui(y, y, 2, MPFR_RNDN);
      return x_times_sigmoid_of_y();
    case Curve::kGeluQuick:
      mpfr_set_str(t, "1.702", 10, MPFR_RNDN);
      mpfr_mul(y, x, t, MPFR_RNDN);
      return x_times_sigmoid_of_y();
    case Curve::kSilu:
      mpfr_set(y, x, MPFR_RNDN);
      return x_times_sigmoid_of_y();
  }
}

}  // namespace ogive
