#include "judge/comparison.h"

#include <cmath>
#include <tuple>

#include "judge/elements.h"

namespace ascsim::judge {
namespace {

bool IsEarlier(const Element& one, const Element& other) {
  return std::tie(one.output, one.index) < std::tie(other.output, other.index);
}

Errors CompareTensor(size_t output, const op::Tensor& got, const op::Tensor& want,
                     const Tolerance& allowed, std::span<const double> doubt,
                     std::vector<WrongElement>* wrong) {
  const bool is_float = worker::TypeOf(got.type).is_float;
  const Elements results(got);
  const Elements expected(want);
  Errors errors{.count = results.size(), .first_outside = {}, .worst = {}};
  double worst = -1;
  for (int64_t index = 0; index < errors.count; ++index) {
    const double result = results[index];
    const double wanted = expected[index];
    const double error = std::abs(result - wanted);
    const double slack = doubt.empty() ? 0 : doubt[index];
    if (std::isinf(slack)) continue;
    const double tolerance = is_float ? allowed.atol + allowed.rtol * std::abs(wanted) + slack : 0;
    const auto element = [&] {
      return Element{output, index, {}, {}, result, wanted, tolerance, error / tolerance};
    };
    const bool holds = !is_float            ? results.HasBitsOf(expected, index)
                       : std::isnan(wanted) ? std::isnan(result)
                       : std::isinf(wanted) ? result == wanted
                                            : error <= tolerance;
    if (!holds && errors.outside++ == 0) errors.first_outside = element();
    if (!holds && wrong != nullptr)
      wrong->push_back({index, wanted, std::isfinite(tolerance) ? tolerance : 0});
    // The product spares a division for nearly every element.
    if (error > worst * tolerance && std::isfinite(error) && tolerance > 0 &&
        error / tolerance > worst) {
      worst = error / tolerance;
      errors.worst = element();
    }
  }
  return errors;
}

}  // namespace

void KeepWorse(Element& worst, const Element& other) {
  if (other.over_tolerance > worst.over_tolerance ||
      (other.over_tolerance == worst.over_tolerance && IsEarlier(other, worst))) {
    worst = other;
  }
}

void Errors::Merge(const Errors& other) {
  count += other.count;
  outside += other.outside;
  if (other.first_outside && (!first_outside || IsEarlier(*other.first_outside, *first_outside))) {
    first_outside = other.first_outside;
  }
  if (!worst) worst = other.worst;
  if (worst && other.worst) KeepWorse(*worst, *other.worst);
}

Errors Compare(const Operands& got, const Operands& want, size_t output, const Tolerance& allowed,
               std::span<const double> doubt, std::vector<WrongElement>* wrong) {
  const op::Tensor& result = *TensorsOf(got.outputs)[output];
  Errors errors =
      CompareTensor(output, result, *TensorsOf(want.outputs)[output], allowed, doubt, wrong);
  for (std::optional<Element>* found : {&errors.first_outside, &errors.worst}) {
    if (!found->has_value()) continue;
    Element& element = **found;
    for (const op::Tensor* input : TensorsOf(got.inputs)) {
      const Elements values(*input);
      element.inputs.push_back(values.size() > 0 ? values[element.index % values.size()] : 0);
    }
    element.index /= worker::TypeOf(result.type).parts;
    element.position = result.shape;
    int64_t rest = element.index;
    for (size_t axis = result.shape.size(); axis-- > 0; rest /= result.shape[axis]) {
      element.position[axis] = rest % result.shape[axis];
    }
  }
  return errors;
}

}  // namespace ascsim::judge
