#include "judge/elements.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace ascsim::judge {
namespace {

template <class T>
void Store(std::byte* place, double value) {
  T element{};
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    element = value >= static_cast<double>(Limits::max())  ? Limits::max()
              : value > static_cast<double>(Limits::min()) ? static_cast<T>(std::floor(value))
                                                           : Limits::min();
  } else {
    element = static_cast<T>(value);
  }
  std::memcpy(place, &element, sizeof element);
}

}  // namespace

void Elements::Set(int64_t index, double value) const {
  using enum tensorio::ElementType;
  static constexpr std::pair<tensorio::ElementType, void (*)(std::byte*, double)> kStores[] = {
      {kFloat32, Store<float>},  {kFloat16, Store<half>},    {kBFloat16, Store<bfloat16_t>},
      {kFloat64, Store<double>}, {kBool, Store<bool>},       {kInt8, Store<int8_t>},
      {kInt16, Store<int16_t>},  {kInt32, Store<int32_t>},   {kInt64, Store<int64_t>},
      {kUInt8, Store<uint8_t>},  {kUInt16, Store<uint16_t>}, {kUInt32, Store<uint32_t>},
      {kUInt64, Store<uint64_t>}};
  for (const auto& [type, store] : kStores) {
    if (type == type_) return store(data_ + index * width_, value);
  }
  throw std::invalid_argument("the judge has no values of type " + std::string(Name(type_)));
}

void Elements::Nudge(int64_t index, int units) const {
  uint64_t bits = 0;  // Both of the hosts' architectures are little-endian.
  std::memcpy(&bits, data_ + index * width_, width_);
  bits += units;
  std::memcpy(data_ + index * width_, &bits, width_);
}

void Elements::Repeat(int64_t count) const {
  for (int64_t start = count; count > 0 && start < size_; start += count) {
    std::memcpy(data_ + start * width_, data_, std::min(count, size_ - start) * width_);
  }
}

Buffers Allocate(std::vector<Operand>& operands) {
  Buffers buffers;
  for (op::Tensor* tensor : TensorsOf(operands)) {
    tensor->data = buffers.emplace_back(std::max<size_t>(1, BytesOf(*tensor))).data();
  }
  return buffers;
}

}  // namespace ascsim::judge
