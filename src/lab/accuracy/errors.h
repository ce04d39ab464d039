// How results are held against the reference, for verify, sweep and judge alike.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include "formulas/contract.h"

namespace ogive::lab {

// abs(got - want) <= atol + rtol * abs(want), with NaN matching NaN.
struct Tolerance {
  double rtol = 0;
  double atol = 0;
};

// A tier's contract, or a plain tolerance around the same reference.
class Standard {
 public:
  Standard(const OperatorInfo& info, Approximate approximate, DType dtype, Accuracy accuracy,
           std::optional<Tolerance> tolerance = std::nullopt)
      : contract_(CurveOf(info, approximate), info.form, dtype, accuracy),
        dtype_(dtype),
        tolerance_(tolerance) {}

  DType dtype() const { return dtype_; }
  Expectation Expect(std::span<const double> inputs) const;
  bool Holds(std::span<const double> inputs, const Expectation& expected, double got) const;
  // As Contract::HoldsAtEach, but a plain tolerance has no such short cut and gives false.
  bool SurelyHoldsAtEach(std::span<const double> x, double second, const double* got,
                         Expectation* expected) const {
    return !tolerance_ && contract_.HoldsAtEach(x, second, got, expected);
  }

 private:
  Contract contract_;
  DType dtype_;
  std::optional<Tolerance> tolerance_;
};

struct Result {
  int64_t index = 0;
  double x = 0;
  double second = 0;  // The second input, if the operator has one.
  double got = 0;
  Expectation expected{};

  double error() const { return std::abs(got - expected.want); }
};

// The largest error by one measure, and where it first occurs.
struct Worst {
  double value = -1;  // Negative until a result has been seen.
  Result at;

  // The product spares a division for nearly every result.
  bool IsBeaten(double error, double unit) const {
    return error > value * unit && error / unit > value;
  }
  void Offer(double error, double unit, const Result& result) {
    if (IsBeaten(error, unit)) *this = {error / unit, result};
  }
  void Merge(const Worst& other);
};

struct ErrorSummary {
  int64_t count = 0;
  int64_t outside = 0;
  std::optional<Result> first_outside;

  // The rest covers the results that are finite and ought to be.
  int64_t finite = 0;
  double error_sum = 0;
  Worst absolute;
  Worst scaled;    // Over max(1, abs(want)).
  Worst relative;  // This and `ulp` leave out results that ought to be zero or subnormal.
  Worst ulp;
  Worst of_tolerance;

  // Returns the result as judged.
  Result Add(const Standard& standard, int64_t index, std::span<const double> inputs, double got);
  void Merge(const ErrorSummary& other);

  double mean_error() const { return finite == 0 ? 0 : error_sum / static_cast<double>(finite); }
  double share_outside() const {
    return count == 0 ? 0 : static_cast<double>(outside) / static_cast<double>(count);
  }
};

}  // namespace ogive::lab
