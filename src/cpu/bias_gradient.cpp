#include "cpu/bias_gradient.h"

#include <algorithm>
#include <vector>

#include "core/elements.h"
#include "core/layout.h"
#include "cpu/parallel.h"
#include "cpu/plan.h"
#include "cpu/walk.h"

namespace ogive::cpu {
namespace {

// The matrix is cut into slabs of rows and strips of columns. A task sums one strip of one slab
// from top to bottom, and the slabs' sums are then added in order.
constexpr int64_t kStripColumns = 2048;
constexpr int64_t kMaxSlabs = 256;
constexpr int64_t kMinSlabRows = 64;  // Keeps the slabs' sums far smaller than the matrix.
constexpr int64_t kMinSlabElements = 1 << 16;

int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

void StoreBiasGradient(const Call& call, int64_t column, double sum) {
  const View& dbias = call.outputs[1];
  const int64_t stride = dbias.strides().empty() ? 1 : dbias.strides()[0];
  const auto size = static_cast<int64_t>(SizeOf(call.dtype));
  StoreElement(call.dtype, static_cast<std::byte*>(dbias.data()) + column * stride * size, 0, sum);
}

}  // namespace

void RunBiasGradient(const Call& call) {
  const int64_t columns = call.columns();
  if (call.count == 0) {
    for (int64_t column = 0; column < columns; ++column) StoreBiasGradient(call, column, 0);
    return;
  }
  const int64_t rows = call.count / columns;
  const int64_t slab_rows =
      std::max({kMinSlabRows, DivideUp(kMinSlabElements, columns), DivideUp(rows, kMaxSlabs)});
  const int64_t slabs = DivideUp(rows, slab_rows);
  const int64_t strips = DivideUp(columns, kStripColumns);
  std::vector<double> slab_sums(slabs > 1 ? slabs * columns : 0);

  const Plan plan(call);
  const Layout layout(call, Layout::Order::kLogical);
  const Pointers origins = OriginsOf(call);
  const auto sum_tile = [&](int64_t tile) {
    const int64_t slab = tile / strips;
    const int64_t top = slab * slab_rows;
    const int64_t bottom = std::min(top + slab_rows, rows);
    const int64_t left = tile % strips * kStripColumns;
    const int64_t width = std::min(kStripColumns, columns - left);
    double totals[kStripColumns];
    std::fill_n(totals, width, 0.0);
    ColumnSums sums{totals, width};
    if (strips == 1) Walk(plan, layout, origins, top * columns, bottom * columns, &sums);
    for (int64_t row = top; strips > 1 && row < bottom; ++row) {
      Walk(plan, layout, origins, row * columns + left, row * columns + left + width, &sums);
    }
    if (slabs > 1) std::copy_n(totals, width, &slab_sums[slab * columns + left]);
    for (int64_t i = 0; slabs == 1 && i < width; ++i) StoreBiasGradient(call, left + i, totals[i]);
  };
  if (call.count >= 2 * plan.grain()) {
    ParallelFor(slabs * strips, sum_tile);
  } else {
    for (int64_t tile = 0; tile < slabs * strips; ++tile) sum_tile(tile);
  }

  if (slabs == 1) return;
  for (int64_t slab = 1; slab < slabs; ++slab) {
    for (int64_t i = 0; i < columns; ++i) slab_sums[i] += slab_sums[slab * columns + i];
  }
  for (int64_t i = 0; i < columns; ++i) StoreBiasGradient(call, i, slab_sums[i]);
}

}  // namespace ogive::cpu
