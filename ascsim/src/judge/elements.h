// A tensor's elements as doubles, whatever its type. A complex element counts as two.
#pragma once

#include <cstddef>
#include <cstring>
#include <vector>

#include "ascsim/float16.h"
#include "ascsim/operands.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {

class Elements {
 public:
  explicit Elements(const op::Tensor& tensor)
      : type_(worker::TypeOf(tensor.type).element),
        width_(SizeOf(type_)),
        size_(static_cast<int64_t>(BytesOf(tensor) / width_)),
        data_(static_cast<std::byte*>(tensor.data)) {}

  int64_t size() const { return size_; }
  size_t width() const { return width_; }

  // Long cases are float32 or float16, so those take no call.
  double operator[](int64_t index) const {
    if (type_ == tensorio::ElementType::kFloat32) return Load<float>(index);
    if (type_ == tensorio::ElementType::kFloat16) return Load<half>(index);
    return ValueOf(type_, data_ + index * width_);
  }

  // A float is rounded to nearest. An integer is rounded down, and saturates.
  void Set(int64_t index, double value) const;
  // Sets a float to the value that is `units` representable ones further from zero.
  void Nudge(int64_t index, int units) const;
  // Repeats the first `count` elements to the end.
  void Repeat(int64_t count) const;

  bool HasBitsOf(const Elements& other, int64_t index) const {
    return std::memcmp(data_ + index * width_, other.data_ + index * width_, width_) == 0;
  }

 private:
  template <class T>
  T Load(int64_t index) const {
    T value;
    std::memcpy(&value, data_ + index * sizeof value, sizeof value);
    return value;
  }

  tensorio::ElementType type_;
  size_t width_;
  int64_t size_;
  std::byte* data_;
};

// Gives each tensor zeroed memory, which lasts as long as the result.
using Buffers = std::vector<std::vector<std::byte>>;
Buffers Allocate(std::vector<Operand>& operands);

}  // namespace ascsim::judge
