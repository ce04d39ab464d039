#include "library/matmul/schedule.h"

#include <fmt/format.h>

#include <algorithm>

#include "calls/copy/loops.h"
#include "calls/cube/fractals.h"

namespace ascsim::matmul {
namespace {

// The axes of a batch: B of them, each with `heads` matrices of S rows and D columns.
struct Layout {
  LayoutMode mode;
  uint64_t b, s, heads, d;

  bool is_interleaved() const { return mode == LayoutMode::BSNGD || mode == LayoutMode::SBNGD; }
  uint64_t pitch() const { return (mode == LayoutMode::SBNGD ? b : 1) * heads * d; }
  // In elements. `dense_size` is that of one matrix where they follow one another.
  uint64_t OffsetOf(uint64_t index, uint64_t dense_size) const {
    if (mode == LayoutMode::BSNGD) return index / heads * s * heads * d + index % heads * d;
    return index * (mode == LayoutMode::SBNGD ? d : dense_size);
  }
};

Layout LayoutOf(Call call, LayoutMode mode, int32_t b, int32_t s, int32_t heads, int32_t d) {
  const Layout layout{mode, static_cast<uint64_t>(b), static_cast<uint64_t>(s),
                      static_cast<uint64_t>(heads), static_cast<uint64_t>(d)};
  if (layout.is_interleaved() && std::min({b, s, heads, d}) < 1) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} has a tiling that does not give the batch's layout", call.name),
         "call SetALayout, SetBLayout and SetCLayout on the host");
  }
  return layout;
}

void Advance(Matrix& matrix, uint64_t bytes) {
  matrix.global = Advanced(matrix.global, bytes);
  matrix.local = matrix.local.Advanced(bytes);
}

void Select(Matrix& matrix, const MatrixType& type, const Layout& layout, uint64_t index,
            uint64_t rows, uint64_t columns, uint32_t stride) {
  if (type.format == CubeFormat::NZ) {
    rows = RoundUp(rows, kFractalRows);
    columns = RoundUp(columns, ColumnsOfFractal(type.element.bits));
  }
  if (matrix.columns != 0) columns = matrix.columns;
  Advance(matrix, (stride != 0 ? index * stride : layout.OffsetOf(index, rows * columns)) *
                      type.element.bits / 8);
  matrix.rows = rows;
  matrix.columns = layout.is_interleaved() ? layout.pitch() : columns;
}

}  // namespace

std::vector<Tile> TilesOf(const Problem& problem) {
  const TCubeTiling& tiling = problem.tiling;
  const MatmulConfig& config = problem.description->fixed.cfg;
  const Policy policy = problem.description->policy;
  const uint32_t down = PartsOf(tiling.singleCoreM, tiling.baseM);
  const uint32_t over = PartsOf(tiling.singleCoreN, tiling.baseN);
  const uint32_t deep = PartsOf(tiling.singleCoreK, tiling.baseK);
  const bool is_m_first = config.iterateOrder == IterateOrder::UNDEF
                              ? tiling.iterateOrder != 1
                              : config.iterateOrder == IterateOrder::ORDER_M;
  // The blocks of the operand that stays in L1 together are all visited at each step.
  const uint32_t group = std::max(is_m_first ? tiling.stepN : tiling.stepM, 1);
  const uint32_t slow_count = is_m_first ? over : down;
  const uint32_t k_step = config.isPartialOutput ? 1 : deep;

  std::vector<Tile> tiles;
  for (uint32_t first = 0; first < slow_count; first += group) {
    for (uint32_t fast = 0; fast < (is_m_first ? down : over); ++fast) {
      for (uint32_t slow = first; slow < std::min(first + group, slow_count); ++slow) {
        const uint32_t m = is_m_first ? fast : slow;
        const uint32_t n = is_m_first ? slow : fast;
        if ((policy == Policy::kUpperTriangle && m > n) ||
            (policy == Policy::kLowerTriangle && m < n))
          continue;
        for (uint32_t k = 0; k < deep; k += k_step) {
          tiles.push_back({m, n, k, k + k_step, LengthOfPart(tiling.singleCoreM, tiling.baseM, m),
                           LengthOfPart(tiling.singleCoreN, tiling.baseN, n)});
        }
      }
    }
  }
  return tiles;
}

std::vector<BatchMember> MembersOf(Call call, const Problem& problem, const Batch& batch,
                                   uint32_t loop) {
  const TCubeTiling& tiling = problem.tiling;
  const Description& description = *problem.description;
  const uint32_t count = std::max(batch.a, batch.b);
  if (std::min(batch.a, batch.b) == 0 || count % std::min(batch.a, batch.b) != 0) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} is given {} matrices A and {} matrices B", call.name, batch.a, batch.b),
         "make one count a multiple of the other");
  }
  if (batch.accumulates ||
      tiling.CLayoutInfoG < std::max(tiling.ALayoutInfoG, tiling.BLayoutInfoG)) {
    NotModelled({"a batch whose products are added up", call.where});
  }
  const Layout a = LayoutOf(call, description.a.layout, tiling.ALayoutInfoB, tiling.ALayoutInfoS,
                            tiling.ALayoutInfoN * tiling.ALayoutInfoG, tiling.ALayoutInfoD);
  const Layout b = LayoutOf(call, description.b.layout, tiling.BLayoutInfoB, tiling.BLayoutInfoS,
                            tiling.BLayoutInfoN * tiling.BLayoutInfoG, tiling.BLayoutInfoD);
  const Layout c = LayoutOf(call, description.c.layout, tiling.CLayoutInfoB, tiling.CLayoutInfoS1,
                            tiling.CLayoutInfoN * tiling.CLayoutInfoG, tiling.CLayoutInfoS2);
  const uint64_t m = tiling.singleCoreM;
  const uint64_t n = tiling.singleCoreN;
  const uint64_t k = tiling.singleCoreK;
  const uint64_t c_columns = description.c.format == CubeFormat::ND
                                 ? n
                                 : RoundUp(n, ColumnsOfFractal(description.c.element.bits));

  std::vector<BatchMember> members;
  for (uint64_t index = uint64_t{loop} * count; index < uint64_t{loop + 1} * count; ++index) {
    Problem one = problem;
    const bool turns_a = one[Input::kA].is_transposed;
    const bool turns_b = one[Input::kB].is_transposed;
    Select(one[Input::kA], description.a, a, index / (count / batch.a), turns_a ? k : m,
           turns_a ? m : k, batch.stride_a);
    Select(one[Input::kB], description.b, b, index / (count / batch.b), turns_b ? n : k,
           turns_b ? k : n, batch.stride_b);
    if (description.fixed.cfg.isBiasBatch)
      Advance(one[Input::kBias], index * n * description.bias.element.bits / 8);
    one.tiling.M = tiling.singleCoreM;
    one.c_columns = c.is_interleaved() ? c.pitch() : n;
    members.push_back({one, c.OffsetOf(index, m * c_columns) * description.c.element.bits / 8});
  }
  return members;
}

}  // namespace ascsim::matmul
