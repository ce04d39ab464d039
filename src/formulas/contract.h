// The accuracy contract of docs/accuracy.md, as code: for given inputs, the true result and how far
// from it a tier may be. `verify`, `sweep`, the judge and every back end's tests use this alone.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "core/operators.h"

namespace ogive {

struct Expectation {
  double want;
  double tolerance;  // On abs(got - want).
};

class Contract {
 public:
  Contract(Curve curve, Form form, DType dtype, Accuracy accuracy)
      : curve_(curve), form_(form), dtype_(dtype), accuracy_(accuracy) {}

  // For one element of each input, in the operator's order. dbias is a sum, so it has no entry
  // here. Form::kLinear takes what LinearSum gives.
  Expectation Expect(std::span<const double> inputs, std::size_t output = 0) const;

  // Whether `got` keeps the contract: the tolerance, the special values and the range.
  bool Holds(std::span<const double> inputs, const Expectation& expected, double got) const;

  // Expect and Holds for many first inputs and one second input, at a fraction of their cost.
  bool HoldsAtEach(std::span<const double> x, double second, const double* got,
                   Expectation* expected) const;

 private:
  Expectation ValueAt(double x) const;
  Expectation SlopeAt(double x) const;
  Expectation Rounded(Expectation exact) const;
  double Sum(double x, double bias) const;

  Curve curve_;
  Form form_;
  DType dtype_;
  Accuracy accuracy_;
};

// One element of x * weight^T + bias, and how far from it a sum in any order may end up.
std::array<double, 2> LinearSum(DType dtype, std::span<const double> x,
                                std::span<const double> weight, double bias);

// The gap between neighbouring values of `dtype` at the magnitude of `value`.
double UlpAt(DType dtype, double value);
double SmallestNormal(DType dtype);
double LargestFinite(DType dtype);

}  // namespace ogive
