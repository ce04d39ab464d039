#include "judge/comparison.h"

#include <cmath>
#include <cstring>
#include <tuple>

#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

using tensorio::ElementType;

// Reads elements as doubles. Long cases are float32 or float16, so those take no call.
class Elements {
 public:
  explicit Elements(const op::Tensor& tensor)
      : type_(worker::TypeOf(tensor.type).element),
        size_(SizeOf(type_)),
        data_(static_cast<const std::byte*>(tensor.data)) {}

  double operator[](int64_t index) const {
    if (type_ == ElementType::kFloat32) return Load<float>(index);
    if (type_ == ElementType::kFloat16) return halves_[Load<uint16_t>(index)];
    return ValueOf(type_, data_ + index * size_);
  }

  bool HasBitsOf(const Elements& other, int64_t index) const {
    return std::memcmp(data_ + index * size_, other.data_ + index * size_, size_) == 0;
  }

 private:
  template <class T>
  T Load(int64_t index) const {
    T value;
    std::memcpy(&value, data_ + index * sizeof value, sizeof value);
    return value;
  }

  static const float* EveryHalf() {
    static const std::vector<float> values = [] {
      std::vector<float> all(1 << 16);
      for (uint32_t bits = 0; bits < all.size(); ++bits) {
        all[bits] = static_cast<float>(ValueOf(ElementType::kFloat16, &bits));
      }
      return all;
    }();
    return values.data();
  }

  ElementType type_;
  size_t size_;
  const std::byte* data_;
  const float* halves_ = EveryHalf();
};

bool IsEarlier(const Element& one, const Element& other) {
  return std::tie(one.output, one.index) < std::tie(other.output, other.index);
}

Errors CompareTensor(size_t output, const op::Tensor& got, const op::Tensor& want,
                     const Tolerance& allowed) {
  const bool is_float = worker::TypeOf(got.type).is_float;
  const Elements results(got);
  const Elements expected(want);
  Errors errors{.count = CountOf(got.shape), .first_outside = {}, .worst = {}};
  double worst = -1;
  for (int64_t index = 0; index < errors.count; ++index) {
    const double result = results[index];
    const double wanted = expected[index];
    const double error = std::abs(result - wanted);
    const double tolerance = is_float ? allowed.atol + allowed.rtol * std::abs(wanted) : 0;
    const auto element = [&] {
      return Element{output, index, {}, result, wanted, tolerance, error / tolerance};
    };
    const bool holds = !is_float            ? results.HasBitsOf(expected, index)
                       : std::isnan(wanted) ? std::isnan(result)
                       : std::isinf(wanted) ? result == wanted
                                            : error <= tolerance;
    if (!holds && errors.outside++ == 0) errors.first_outside = element();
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

std::vector<Errors> Compare(const Problem& problem, const Operands& got, const Operands& want) {
  const std::vector<const op::Tensor*> results = TensorsOf(got.outputs);
  const std::vector<const op::Tensor*> expected = TensorsOf(want.outputs);
  std::vector<Errors> all;
  for (size_t output = 0; output < results.size(); ++output) {
    Errors& errors = all.emplace_back(CompareTensor(output, *results[output], *expected[output],
                                                    problem.tolerance(results[output]->type)));
    for (std::optional<Element>* element : {&errors.first_outside, &errors.worst}) {
      if (!element->has_value()) continue;
      for (const op::Tensor* input : TensorsOf(got.inputs)) {
        const int64_t count = CountOf(input->shape);
        (*element)->inputs.push_back(count > 0 ? Elements(*input)[(*element)->index % count] : 0);
      }
    }
  }
  return all;
}

}  // namespace ascsim::judge
