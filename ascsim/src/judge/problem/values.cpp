#include "judge/problem/values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "judge/elements.h"

namespace ascsim::judge {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

double Fraction(size_t tensor, int64_t place) {
  return static_cast<double>(Scrambled(tensor * kPeriod + place) >> 11) * 0x1p-53;
}

bool IsFloat(const op::Tensor& tensor) { return worker::TypeOf(tensor.type).is_float; }

void SetFloatFromAnywhere(const Elements& elements, ge::DataType type, int64_t at, int64_t number) {
  constexpr double kSpecials[] = {0.0, -0.0, 1,   -1,   kInfinity, -kInfinity, kNan,
                                  100, -100, 1e4, -1e4, 1e-4,      -1e-4,      0.5};
  const int64_t past = number - std::ssize(kSpecials);
  const uint64_t bits = Scrambled(number);
  if (past < 0) {
    elements.Set(at, kSpecials[number]);
  } else if (number < kSpecialValues) {  // The largest finite values.
    elements.Set(at, past == 0 ? kInfinity : -kInfinity);
    elements.Nudge(at, -1);
  } else if (elements.width() == 2) {
    const auto pattern = static_cast<uint16_t>(number * 40503);  // Odd, so it visits them all.
    elements.Set(at, type == ge::DT_BF16 ? static_cast<float>(bfloat16_t::FromBits(pattern))
                                         : static_cast<float>(half::FromBits(pattern)));
  } else if (number % 2 == 0) {
    elements.Set(at, std::bit_cast<float>(static_cast<uint32_t>(bits)));
  } else {
    elements.Set(at, 40 * Fraction(0, number) - 20);
  }
}

// Never zero, by which no card divides as NumPy does.
double IntegerFromAnywhere(const Elements& elements, int64_t number) {
  constexpr double kSpecials[] = {1, -1, kInfinity, -kInfinity};
  if (number < std::ssize(kSpecials)) return kSpecials[number];
  const uint64_t bits = Scrambled(number);
  const auto exponent = static_cast<int>((bits >> 1) % (8 * elements.width() - 1));
  return std::ldexp(1 + Fraction(1, number), exponent) * (bits % 2 == 0 ? 1 : -1);
}

}  // namespace

uint64_t Scrambled(uint64_t number) {
  for (int round = 0; round < 3; ++round) {
    number = (number + 1) * 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio.
    number ^= number >> 29;
  }
  return number;
}

void FillInRange(const StatedCase& stated, const std::vector<Operand>& inputs) {
  const std::vector<const op::Tensor*> tensors = TensorsOf(inputs);
  const std::vector<const StatedTensor*> ranges = TensorsIn(stated.inputs);
  for (size_t index = 0; index < tensors.size(); ++index) {
    const StatedTensor& range = *ranges[index];
    if (range.values) {
      std::ranges::copy(*range.values, static_cast<std::byte*>(tensors[index]->data));
      continue;
    }
    // A mask that is stated as [0, 1] is not meant to be all false.
    const bool is_mask = range.type == ge::DT_BOOL && range.low < range.high;
    const double low = is_mask ? 0 : range.low;
    const double high = is_mask ? 2 : range.high;
    const Elements elements(*tensors[index]);
    for (int64_t at = 0; at < std::min(elements.size(), kPeriod); ++at) {
      elements.Set(at, low + (high - low) * Fraction(index, at));
    }
    elements.Repeat(kPeriod);
  }
}

void FillWholeLine(const StatedCase& stated, int64_t first, const std::vector<Operand>& inputs) {
  FillInRange(stated, inputs);
  const std::vector<const op::Tensor*> tensors = TensorsOf(inputs);
  const std::vector<const StatedTensor*> ranges = TensorsIn(stated.inputs);
  const int64_t turns = std::ssize(tensors);
  for (int64_t index = 0; index < turns; ++index) {
    const op::Tensor& tensor = *tensors[index];
    if (ranges[index]->is_fixed || tensor.shape != tensors[0]->shape) continue;
    const Elements elements(tensor);
    for (int64_t at = 0; at < std::min(elements.size(), kPeriod); ++at) {
      if ((first + at) % turns != index) continue;
      const int64_t number = (first + at) / turns;
      if (IsFloat(tensor)) {
        SetFloatFromAnywhere(elements, tensor.type, at, number);
      } else if (tensor.type != ge::DT_BOOL) {
        const double value = IntegerFromAnywhere(elements, number);
        elements.Set(at, value);
        if (elements[at] == 0) elements.Set(at, -value);  // Unsigned.
      }
    }
    elements.Repeat(kPeriod);
  }
}

void FillEdgeRound(const StatedCase& stated, int64_t round, const std::vector<Operand>& inputs) {
  FillInRange(stated, inputs);
  const std::vector<const op::Tensor*> tensors = TensorsOf(inputs);
  if (tensors.empty()) return;
  const StatedTensor& range = *TensorsIn(stated.inputs)[0];
  const Elements elements(*tensors[0]);
  if (range.is_fixed || elements.size() == 0) return;
  const bool is_float = IsFloat(*tensors[0]);
  const double reach = std::max({std::abs(range.low), std::abs(range.high), 1e-30});
  const auto each = [&](const auto& change) {
    for (int64_t at = 0; at < elements.size(); ++at) elements.Set(at, change(elements[at]));
  };
  // Integers may be indices, so they stay inside their range.
  if (round == 0 || !is_float) {
    const double top = is_float ? range.high : std::max(range.low, range.high - 1);
    each([&](double value) { return 2 * value < range.low + top ? range.low : top; });
  } else if (round == 1) {
    each([&](double value) { return value * std::max(1.0, 120 / reach); });  // exp overflows.
  } else if (round == 2) {
    each([&](double value) { return value * std::min(1.0, 4e-3 / reach); });  // An epsilon counts.
  } else if (round == 3 && range.low <= 0 && range.high >= 0) {
    each([](double /*value*/) { return 0.0; });
  } else if (round == 4 && range.low < 0) {
    each([&](double value) { return std::max(range.low, -std::abs(value)); });
  } else if (round == 5) {
    elements.Set(elements.size() / 2, kNan);
  }
}

}  // namespace ascsim::judge
