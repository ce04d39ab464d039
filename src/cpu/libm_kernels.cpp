// What needs FMA to be done in SIMD, for processors without it: one element at a time, by the C
// library.
#include <cmath>
#include <cstring>
#include <type_traits>

#include "cpu/kernels.h"
#include "formulas/reference.h"

namespace ogive::cpu {
namespace {

// Multiplies significands and adds exponents, so that no partial product leaves double's range.
double Product(double a, double b, double c) {
  const double partial = a * b;
  if (std::isnormal(partial) || !std::isfinite(b) || !std::isfinite(c)) return partial * c;
  int b_exponent = 0;
  int c_exponent = 0;
  const double significand = a * std::frexp(b, &b_exponent) * std::frexp(c, &c_exponent);
  return std::ldexp(significand, b_exponent + c_exponent);
}

template <class T, Curve kCurve, Form kForm>
void Loop(const Pointers& operands, int64_t count, Stores /*stores*/) {
  const auto value = [](double x) {
    return std::is_same_v<T, double> ? reference::ExtendedValue(kCurve, x)
                                     : reference::Value(kCurve, x);
  };
  for (int64_t i = 0; i < count; ++i) {
    const auto read = [&](int operand) {
      T element;
      std::memcpy(&element, operands[operand] + i * sizeof(T), sizeof(T));
      return element;
    };
    const auto write = [&](int operand, T element) {
      std::memcpy(operands[operand] + i * sizeof(T), &element, sizeof(T));
    };
    const T x = read(0);
    if constexpr (kForm == Form::kForward) {
      write(1, value(x));
    } else if constexpr (kForm == Form::kBackward) {
      write(2, reference::Slope(kCurve, x) * read(1));
    } else if constexpr (kForm == Form::kBias) {
      write(2, value(x + read(1)));
    } else if constexpr (kForm == Form::kGate) {
      write(2, value(x) * read(1));
    } else if constexpr (kForm == Form::kBiasBackward) {
      write(3, reference::Slope(kCurve, x + read(1)) * read(2));
    } else {
      static_assert(kForm == Form::kGateBackward);
      const T dy = read(2);
      write(3, Product(reference::Slope(kCurve, x), read(1), dy));
      write(4, value(x) * dy);
    }
  }
}

template <class T>
struct Loops {
  template <Curve kCurve, Form kForm>
  static constexpr Kernel Of() {
    return {Loop<T, kCurve, kForm>};
  }
};

}  // namespace

Kernel LibmKernel(Curve curve, Form form, DType dtype) {
  static constexpr KernelTable kFloat32 = KernelTable::From<Loops<float>>();
  static constexpr KernelTable kFloat64 = KernelTable::From<Loops<double>>();
  return (dtype == DType::kFloat64 ? kFloat64 : kFloat32).At(curve, form);
}

}  // namespace ogive::cpu
