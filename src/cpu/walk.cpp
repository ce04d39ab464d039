#include "cpu/walk.h"

#include <algorithm>
#include <cstring>

namespace ogive::cpu {
namespace {

// Shorter rows are packed together, since each would end in a mostly empty step.
constexpr int64_t kLongRow = 128;

// Strides count elements.
template <int64_t kSize>
void CopyElements(const std::byte* from, int64_t from_stride, std::byte* to, int64_t to_stride,
                  int64_t count) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_stride * kSize, from + i * from_stride * kSize, kSize);
  }
}

void Copy(int64_t size, const std::byte* from, int64_t from_stride, std::byte* to,
          int64_t to_stride, int64_t count) {
  if (from_stride == 1 && to_stride == 1) {
    std::memcpy(to, from, count * size);
  } else {
    const auto copy = size == 2 ? CopyElements<2> : size == 4 ? CopyElements<4> : CopyElements<8>;
    copy(from, from_stride, to, to_stride, count);
  }
}

class Walker {
 public:
  Walker(const Plan& plan, const Layout& layout, const Pointers& origins, ColumnSums* sums)
      : plan_(plan),
        layout_(layout),
        origins_(origins),
        strides_(layout.inner_strides()),
        size_(plan.element_size()),
        sums_(sums) {}

  void WalkLongRows(int64_t begin, int64_t end) {
    const bool is_dense = std::all_of(strides_.begin(), strides_.begin() + plan_.operand_count(),
                                      [](int64_t stride) { return stride == 1; });
    layout_.ForEachRun(begin, end, [&](const Layout::Offsets& at, int64_t length) {
      const int64_t block = is_dense ? length : kBlockBytes / size_;
      for (int64_t done = 0; done < length; done += block) {
        ApplyToPartOfRow(at, done, std::min(block, length - done));
      }
    });
  }

  void WalkShortRows(int64_t begin, int64_t end) {
    Pointers packed{};
    for (int k = 0; k < plan_.operand_count(); ++k) packed[k] = buffers_[k];
    for (const int64_t block = kBlockBytes / size_; begin < end; begin += block) {
      const int64_t stop = std::min(begin + block, end);
      int64_t filled = 0;
      layout_.ForEachRun(begin, stop, [&](const Layout::Offsets& at, int64_t length) {
        for (int k = 0; k < plan_.input_count(); ++k) {
          Copy(size_, Address(k, at[k]), strides_[k], buffers_[k] + filled * size_, 1, length);
        }
        filled += length;
      });
      plan_.Apply(packed, filled, sums_);
      int64_t drained = 0;
      layout_.ForEachRun(begin, stop, [&](const Layout::Offsets& at, int64_t length) {
        for (int k = plan_.input_count(); k < plan_.operand_count(); ++k) {
          Copy(size_, buffers_[k] + drained * size_, 1, Address(k, at[k]), strides_[k], length);
        }
        drained += length;
      });
    }
  }

 private:
  std::byte* Address(int operand, int64_t offset) const {
    return origins_[operand] + offset * size_;
  }

  // Only the operands that are not dense go through a buffer.
  void ApplyToPartOfRow(const Layout::Offsets& row, int64_t first, int64_t count) {
    Pointers in_place{};
    Pointers dense{};
    for (int k = 0; k < plan_.operand_count(); ++k) {
      in_place[k] = Address(k, row[k] + first * strides_[k]);
      dense[k] = strides_[k] == 1 ? in_place[k] : buffers_[k];
      if (k < plan_.input_count() && strides_[k] != 1) {
        Copy(size_, in_place[k], strides_[k], dense[k], 1, count);
      }
    }
    plan_.Apply(dense, count, sums_);
    for (int k = plan_.input_count(); k < plan_.operand_count(); ++k) {
      if (strides_[k] != 1) Copy(size_, dense[k], 1, in_place[k], strides_[k], count);
    }
  }

  alignas(64) std::byte buffers_[Layout::kMaxOperands][kBlockBytes];
  const Plan& plan_;
  const Layout& layout_;
  const Pointers& origins_;
  const Layout::Offsets& strides_;
  int64_t size_;
  ColumnSums* sums_;
};

}  // namespace

void Walk(const Plan& plan, const Layout& layout, const Pointers& origins, int64_t begin,
          int64_t end, ColumnSums* sums) {
  Walker walker(plan, layout, origins, sums);
  if (layout.rank == 1 || layout.shape[layout.rank - 1] >= kLongRow) {
    walker.WalkLongRows(begin, end);
  } else {
    walker.WalkShortRows(begin, end);
  }
}

}  // namespace ogive::cpu
