#include "lab/accuracy/errors.h"

#include <algorithm>

#include "core/elements.h"

namespace ogive::lab {

Expectation Standard::Expect(std::span<const double> inputs) const {
  Expectation expected = contract_.Expect(inputs);
  if (!tolerance_) return expected;
  // As in the contest and in numpy.allclose on a golden file, the reference has the output's type.
  double rounded = 0;
  StoreElement(dtype_, &rounded, 0, expected.want);
  expected.want = LoadElement(dtype_, &rounded, 0);
  expected.tolerance = tolerance_->atol + tolerance_->rtol * std::abs(expected.want);
  return expected;
}

bool Standard::Holds(std::span<const double> inputs, const Expectation& expected,
                     double got) const {
  if (!tolerance_) return contract_.Holds(inputs, expected, got);
  if (std::isnan(expected.want)) return std::isnan(got);
  if (std::isinf(expected.want)) return got == expected.want;
  return std::abs(got - expected.want) <= expected.tolerance;
}

void Worst::Merge(const Worst& other) {
  if (other.value > value || (other.value == value && other.at.index < at.index)) *this = other;
}

Result ErrorSummary::Add(const Standard& standard, int64_t index, std::span<const double> inputs,
                         double got) {
  const Result result{index, inputs[0], inputs.size() > 1 ? inputs[1] : 0, got,
                      standard.Expect(inputs)};
  ++count;
  if (!standard.Holds(inputs, result.expected, got) && outside++ == 0) first_outside = result;

  const double error = result.error();
  if (!std::isfinite(error)) return result;
  ++finite;
  error_sum += error;
  const double magnitude = std::abs(result.expected.want);
  absolute.Offer(error, 1, result);
  scaled.Offer(error, std::max(1.0, magnitude), result);
  if (result.expected.tolerance > 0) of_tolerance.Offer(error, result.expected.tolerance, result);
  if (magnitude >= SmallestNormal(standard.dtype())) {
    relative.Offer(error, magnitude, result);
    ulp.Offer(error, UlpAt(standard.dtype(), magnitude), result);
  }
  return result;
}

void ErrorSummary::Merge(const ErrorSummary& other) {
  count += other.count;
  outside += other.outside;
  if (other.first_outside &&
      (!first_outside || other.first_outside->index < first_outside->index)) {
    first_outside = other.first_outside;
  }
  finite += other.finite;
  error_sum += other.error_sum;
  for (const auto measure :
       {&ErrorSummary::absolute, &ErrorSummary::scaled, &ErrorSummary::relative, &ErrorSummary::ulp,
        &ErrorSummary::of_tolerance}) {
    (this->*measure).Merge(other.*measure);
  }
}

}  // namespace ogive::lab
