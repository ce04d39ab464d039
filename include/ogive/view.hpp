#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>

namespace ogive {

enum class DType { kFloat32, kFloat16, kBFloat16, kFloat64 };

constexpr std::size_t SizeOf(DType dtype) {
  return dtype == DType::kFloat64 ? 8 : dtype == DType::kFloat32 ? 4 : 2;
}

// A tensor in somebody else's memory, at any alignment. The view borrows its shape and strides too.
template <class Void>
class BasicView {
 public:
  BasicView() = default;

  // Strides count elements and may be negative; none means dense and row-major. An empty shape is
  // a 0-d tensor of one element.
  BasicView(Void* data, DType dtype, std::span<const std::int64_t> shape,
            std::span<const std::int64_t> strides = {})
      : data_(data), shape_(shape), strides_(strides), dtype_(dtype), is_flat_(false) {}

  // A dense row of `count` elements.
  BasicView(Void* data, DType dtype, std::int64_t count)
      : data_(data), flat_count_(count), dtype_(dtype) {}

  // A std::vector, std::array, std::span or C array of float or double.
  template <class Range,
            class T = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>>
  requires std::is_convertible_v<T*, Void*> &&
      (std::is_same_v<const T, const float> || std::is_same_v<const T, const double>)BasicView(
          Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): a view has no size()
      : BasicView(std::data(range), sizeof(T) == 4 ? DType::kFloat32 : DType::kFloat64,
                  static_cast<std::int64_t>(std::size(range))) {}

  // A writable view can be read.
  template <class Other>
  requires std::is_const_v<Void> && std::is_same_v<Other, void> BasicView(
      const BasicView<Other>& view)
      : data_(view.data_),
        shape_(view.shape_),
        strides_(view.strides_),
        flat_count_(view.flat_count_),
        dtype_(view.dtype_),
        is_flat_(view.is_flat_) {}

  Void* data() const { return data_; }
  DType dtype() const { return dtype_; }
  // A dense row's shape is stored in the view, so the span must not outlive this object.
  std::span<const std::int64_t> shape() const {
    return is_flat_ ? std::span(&flat_count_, 1) : shape_;
  }
  std::span<const std::int64_t> strides() const { return strides_; }

 private:
  template <class>
  friend class BasicView;

  Void* data_ = nullptr;
  std::span<const std::int64_t> shape_;
  std::span<const std::int64_t> strides_;
  std::int64_t flat_count_ = 0;
  DType dtype_ = DType::kFloat32;
  bool is_flat_ = true;
};

using View = BasicView<void>;
using ConstView = BasicView<const void>;

}  // namespace ogive
