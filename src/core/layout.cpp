#include "core/layout.h"

#include <cstdlib>
#include <cstring>

namespace ogive {
namespace {

// Yields a view's strides from the last axis to the first, whether it states them or not.
class StridesFromLast {
 public:
  StridesFromLast() = default;
  explicit StridesFromLast(const ConstView& view) : view_(view), axis_(view.shape().size()) {}

  int64_t Next() {
    if (axis_ == 0) return 0;  // A row operand repeats along the axes that it lacks.
    --axis_;
    const int64_t stride = view_.strides().empty() ? dense_stride_ : view_.strides()[axis_];
    dense_stride_ *= view_.shape()[axis_];
    return stride;
  }

 private:
  ConstView view_;
  std::size_t axis_ = 0;
  int64_t dense_stride_ = 1;
};

template <class Copy>
void ForEachStretch(const ConstView& view, int64_t begin, int64_t end, Copy copy) {
  if (begin >= end) return;
  const Layout layout(view);
  const auto size = static_cast<int64_t>(SizeOf(view.dtype()));
  const int64_t stride = layout.inner_strides()[0];
  int64_t done = 0;
  layout.ForEachRun(begin, end, [&](const Layout::Offsets& at, int64_t length) {
    const int64_t step = stride == 1 ? length : 1;
    for (int64_t i = 0; i < length; i += step) {
      copy((at[0] + i * stride) * size, (done + i) * size, step * size);
    }
    done += length;
  });
}

}  // namespace

Layout::Layout(const Call& call, Order order) {
  StridesFromLast operands[kMaxOperands];
  for (const ConstView& view : call.inputs) operands[operand_count++] = StridesFromLast(view);
  for (const View& view : call.outputs) operands[operand_count++] = StridesFromLast(view);
  const std::span<const int64_t> extents = call.inputs[0].shape();
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    Offsets axis_strides{};
    for (int k = 0; k < operand_count; ++k) axis_strides[k] = operands[k].Next();
    Append(extents[axis], axis_strides);
  }
  if (order == Order::kMemory) {
    const std::size_t output = call.inputs.size();
    for (int sorted = 1; sorted < rank; ++sorted) {
      for (int i = sorted; i > 0 && std::abs(strides[i][output]) < std::abs(strides[i - 1][output]);
           --i) {
        std::swap(shape[i], shape[i - 1]);
        std::swap(strides[i], strides[i - 1]);
      }
    }
  }
  MergeAxes();
}

Layout::Layout(const ConstView& view) : operand_count(1) {
  StridesFromLast view_strides(view);
  for (std::size_t axis = view.shape().size(); axis-- > 0;) {
    Append(view.shape()[axis], {view_strides.Next()});
  }
  MergeAxes();
}

void Layout::Append(int64_t extent, const Offsets& axis_strides) {
  if (extent == 1) return;
  shape[rank] = extent;
  strides[rank++] = axis_strides;
}

// Takes the axes innermost first, and leaves them innermost last.
void Layout::MergeAxes() {
  int last = 0;
  if (rank == 0) {
    shape[0] = 1;
    strides[0].fill(1);
  }
  for (int axis = 1; axis < rank; ++axis) {
    bool continues = true;
    for (int k = 0; k < operand_count; ++k) {
      continues = continues && strides[axis][k] == strides[last][k] * shape[last];
    }
    if (continues) {
      shape[last] *= shape[axis];
    } else {
      shape[++last] = shape[axis];
      strides[last] = strides[axis];
    }
  }
  rank = last + 1;
  std::reverse(shape, shape + rank);
  std::reverse(strides, strides + rank);
}

int64_t CountOf(std::span<const int64_t> shape) {
  // Unsigned, because the other extents of an empty tensor may overflow before the zero is met.
  uint64_t count = 1;
  for (const int64_t extent : shape) count *= static_cast<uint64_t>(extent);
  return static_cast<int64_t>(count);
}

bool IsDense(const ConstView& view) {
  if (view.strides().empty() || CountOf(view.shape()) == 0) return true;
  int64_t dense_stride = 1;
  for (std::size_t axis = view.shape().size(); axis-- > 0;) {
    if (view.shape()[axis] != 1 && view.strides()[axis] != dense_stride) return false;
    dense_stride *= view.shape()[axis];
  }
  return true;
}

void Gather(const ConstView& from, int64_t begin, int64_t end, void* dense) {
  ForEachStretch(from, begin, end, [&](int64_t in_view, int64_t in_dense, int64_t bytes) {
    std::memcpy(static_cast<std::byte*>(dense) + in_dense,
                static_cast<const std::byte*>(from.data()) + in_view, bytes);
  });
}

void Scatter(const void* dense, int64_t begin, int64_t end, const View& to) {
  ForEachStretch(to, begin, end, [&](int64_t in_view, int64_t in_dense, int64_t bytes) {
    std::memcpy(static_cast<std::byte*>(to.data()) + in_view,
                static_cast<const std::byte*>(dense) + in_dense, bytes);
  });
}

}  // namespace ogive
