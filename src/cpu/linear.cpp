// linear-gelu: the BLAS makes one block of the product at a time, and bias and GELU follow while
// that is still in the last-level cache.
#include "cpu/linear.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/elements.h"
#include "core/layout.h"
#include "cpu/blas.h"
#include "cpu/parallel.h"
#include "cpu/plan.h"

namespace ogive::cpu {
namespace {

// The BLAS packs both operands anew for each block, which costs more than a nearer cache saves.
constexpr int64_t kBlockElements = 1 << 21;
// 16-bit operands are widened in pieces, so that the room for them stays small.
constexpr int64_t kWidenedDepth = 768;
constexpr int64_t kLongestWidenedSide = 2048;

int64_t Ceiling(int64_t a, int64_t b) { return (a + b - 1) / b; }

// The view's own memory if it is dense and aligned, and otherwise room for a copy.
class Dense {
 public:
  explicit Dense(const ConstView& view) : count_(CountOf(view.shape())) {
    const std::size_t size = SizeOf(view.dtype());
    if (!IsDense(view) || reinterpret_cast<uintptr_t>(view.data()) % size != 0) {
      copy_.resize(count_ * size);
    }
    data_ = copy_.empty() ? static_cast<std::byte*>(const_cast<void*>(view.data())) : copy_.data();
  }

  std::byte* data() const { return data_; }
  void Fill(const ConstView& from) const {
    if (!copy_.empty()) Gather(from, 0, count_, data_);
  }
  void Drain(const View& to) const {
    if (!copy_.empty()) Scatter(data_, 0, count_, to);
  }

 private:
  int64_t count_;
  std::vector<std::byte> copy_;
  std::byte* data_;
};

struct Block {
  int64_t rows;
  int64_t columns;
};

// Halves the longer side each time, since square blocks repack the least.
Block Cut(const LinearShape& shape, int64_t longest_side) {
  Block block{shape.m, shape.n};
  while (block.rows * block.columns > kBlockElements ||
         std::max(block.rows, block.columns) > longest_side) {
    int64_t& side = block.rows > block.columns ? block.rows : block.columns;
    side = Ceiling(side, 2 * kMaxStep) * kMaxStep;
  }
  return block;
}

template <class Visit>
void ForEachRow(int64_t rows, int64_t columns, const Visit& visit) {
  const int64_t step = Ceiling(1 << 16, columns);
  ParallelFor(Ceiling(rows, step), [&](int64_t task) {
    for (int64_t row = task * step; row < std::min(rows, (task + 1) * step); ++row) visit(row);
  });
}

// T is the type of the sums.
template <class T>
class Linear {
 public:
  explicit Linear(const Call& call)
      : shape_(call.linear_shape()),
        dtype_(call.dtype),
        is_widened_(SizeOf(dtype_) < sizeof(T)),
        block_(Cut(shape_, is_widened_ ? kLongestWidenedSide : kBlockElements)),
        x_(call.inputs[0]),
        weight_(call.inputs[1]),
        y_(call.outputs[0]),
        bias_(shape_.n),
        bias_gelu_(Call{Describe(Op::kBiasGelu), call.curve,
                        sizeof(T) == 8 ? DType::kFloat64 : DType::kFloat32, call.inputs.first(2),
                        call.outputs, block_.columns, true, call.options}) {
    x_.Fill(call.inputs[0]);
    weight_.Fill(call.inputs[1]);
    if (call.inputs.size() < 3) return;
    const Dense bias(call.inputs[2]);
    bias.Fill(call.inputs[2]);
    for (int64_t i = 0; i < shape_.n; ++i) bias_[i] = LoadElement(dtype_, bias.data(), i);
  }

  void Run(const View& y) const {
    const int64_t operands = (block_.rows + block_.columns) * std::min(shape_.k, kWidenedDepth);
    const auto room = std::make_unique_for_overwrite<T[]>(
        is_widened_ ? block_.rows * block_.columns + operands : 0);
    const Blas blas;
    for (int64_t left = 0; left < shape_.n; left += block_.columns) {
      for (int64_t top = 0; top < shape_.m; top += block_.rows)
        RunBlock(blas, top, left, room.get());
    }
    y_.Drain(y);
  }

 private:
  void RunBlock(const Blas& blas, int64_t top, int64_t left, T* room) const {
    Matrix<T> sums{room, std::min(block_.rows, shape_.m - top),
                   std::min(block_.columns, shape_.n - left), block_.columns};
    if (!is_widened_) {
      sums.data = reinterpret_cast<T*>(y_.data()) + top * shape_.n + left;
      sums.stride = shape_.n;
    }
    const int64_t step = is_widened_ ? kWidenedDepth : shape_.k;
    for (int64_t done = 0; done < shape_.k; done += step) {
      const int64_t depth = std::min(step, shape_.k - done);
      T* spare = is_widened_ ? room + block_.rows * block_.columns : nullptr;
      const Matrix<const T> x = Part(x_, top, sums.rows, done, depth, spare);
      blas.Multiply(sums, x, Part(weight_, left, sums.columns, done, depth, spare), done > 0);
    }
    ForEachRow(sums.rows, sums.columns, [&](int64_t i) {
      T* row = sums.data + i * sums.stride;
      if (shape_.k == 0) std::fill_n(row, sums.columns, 0);
      auto* bytes = reinterpret_cast<std::byte*>(row);
      bias_gelu_.Apply({bytes, reinterpret_cast<std::byte*>(const_cast<T*>(&bias_[left])), bytes},
                       sums.columns);
      if (is_widened_) Narrow(row, y_.data() + ((top + i) * shape_.n + left) * 2, sums.columns);
    });
  }

  // Takes what it needs from the front of `spare`.
  Matrix<const T> Part(const Dense& matrix, int64_t first, int64_t rows, int64_t done,
                       int64_t depth, T*& spare) const {
    const std::byte* from = matrix.data() + (first * shape_.k + done) * SizeOf(dtype_);
    if (!is_widened_) return {reinterpret_cast<const T*>(from), rows, depth, shape_.k};
    const Matrix<const T> part{spare, rows, depth, depth};
    ForEachRow(rows, depth,
               [&](int64_t row) { Widen(from + row * shape_.k * 2, spare + row * depth, depth); });
    spare += rows * depth;
    return part;
  }

  const Conversion& conversion() const {
    return dtype_ == DType::kFloat16 ? BestSimdKernels().float16 : BestSimdKernels().bfloat16;
  }

  void Widen(const std::byte* from, T* to, int64_t count) const {
    const int64_t whole = count & -kMaxStep;
    conversion().widen(from, reinterpret_cast<float*>(to), whole);
    for (int64_t i = whole; i < count; ++i) to[i] = LoadElement(dtype_, from, i);
  }

  void Narrow(const T* from, std::byte* to, int64_t count) const {
    const int64_t whole = count & -kMaxStep;
    conversion().narrow(reinterpret_cast<const float*>(from), to, whole);
    for (int64_t i = whole; i < count; ++i) StoreElement(dtype_, to, i, from[i]);
  }

  LinearShape shape_;
  DType dtype_;
  bool is_widened_;
  Block block_;
  Dense x_, weight_, y_;
  std::vector<T> bias_;
  Plan bias_gelu_;
};

}  // namespace

void RunLinear(const Call& call) {
  if (call.dtype == DType::kFloat64) return Linear<double>(call).Run(call.outputs[0]);
  Linear<float>(call).Run(call.outputs[0]);
}

}  // namespace ogive::cpu
