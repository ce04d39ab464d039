#include "library/matmul/feeder.h"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/cube/image.h"
#include "ascsim/cube/l1.h"
#include "ascsim/cube/operands.h"
#include "calls/copy/loops.h"
#include "calls/cube/fractals.h"
#include "calls/cube/state.h"

namespace ascsim::matmul {
namespace {

using AscendC::TPosition;

constexpr uint32_t kMostPanels = 32;
constexpr uint32_t kLongestNarrowPitch = 65535;
// The elements along k that one fractal of microscales covers.
constexpr uint32_t kMicroscalePair = 64;

uint16_t Field(uint64_t value) { return static_cast<uint16_t>(value); }

// Strips of `rows` rows from a matrix in the NZ layout, which is `all_rows` tall.
void CopyStrips(Call call, const LocalView& dst, uint32_t dst_rows, const GlobalView& src,
                uint64_t all_rows, uint64_t first_row, uint32_t rows, uint64_t first_strip,
                uint32_t strips, int64_t row_bytes = kBlockBytes) {
  CopyBytes(call, dst, Advanced(src, (first_strip * all_rows + first_row) * row_bytes),
            {1, strips, static_cast<uint64_t>(rows * row_bytes),
             static_cast<int64_t>(all_rows - rows) * row_bytes, (dst_rows - rows) * row_bytes});
}

}  // namespace

Feeder::Feeder(const Core& core, Call call, const Problem& problem, bool is_right, int64_t& l1_end)
    : is_right_(is_right),
      base_across_(is_right ? problem.tiling.baseN : problem.tiling.baseM),
      base_k_(problem.tiling.baseK) {
  const TCubeTiling& tiling = problem.tiling;
  const MatrixType& type = TypeIn(problem);
  const uint32_t bits = type.element.bits;
  // The way round that needs no transposing load needs no whole squares either.
  const bool is_by_columns = type.format == CubeFormat::COLUMN_MAJOR;
  const uint32_t side = type.may_transpose || is_right != is_by_columns ? SideOfSquare(bits) : 1;
  const uint64_t block_bytes = RoundUp(base_across_, side) * RoundUp(base_k_, side) * bits / 8;

  const uint32_t l0_bytes = core.chip().l0_operand_bytes;
  const TPosition l0 = is_right ? TPosition::B2 : TPosition::A2;
  RequireRoom(Core::Current(), call, SpaceOf(l0), 0, uint64_t{base_across_} * base_k_ * bits / 8);
  const bool is_double =
      (is_right ? tiling.dbL0B : tiling.dbL0A) != 1 && block_bytes <= l0_bytes / 2;
  for (uint32_t i = 0, bytes = is_double ? l0_bytes / 2 : l0_bytes; i * bytes < l0_bytes; ++i) {
    blocks_.emplace_back(l0, i * bytes, bytes, PIPE_MTE1, PIPE_M, 2 * i + (is_right ? 1 : 0));
  }
  if (SpaceOf(type.position) == Space::kL1) return;

  const auto depth = static_cast<uint32_t>(std::max(is_right ? tiling.depthB1 : tiling.depthA1, 1));
  // The kernel's own function copies one base block at a time.
  if ((is_right ? problem.description->copy_b : problem.description->copy_a) == nullptr) {
    step_k_ = std::clamp<int64_t>(is_right ? tiling.stepKb : tiling.stepKa, 1, depth);
  }
  matrix_bytes_ = block_bytes * step_k_;
  const uint32_t extra_bytes = MicroscalesIn(problem).is_set
                                   ? base_across_ * PartsOf(base_k_ * step_k_, kMicroscalePair) * 2
                                   : 0;
  // A sparse panel is half as large, which leaves room for its indices.
  if (IsSparse(problem)) matrix_bytes_ /= 2;
  const uint32_t bytes = block_bytes * step_k_ + extra_bytes;
  for (uint32_t i = 0; i < std::min(depth / step_k_, kMostPanels); ++i) {
    l1_end -= bytes;
    panels_.push_back(
        {{is_right ? TPosition::B1 : TPosition::A1, static_cast<uint32_t>(l1_end), bytes, PIPE_MTE2,
          PIPE_MTE1, static_cast<int32_t>(2 * i + (is_right ? 2 : 1))}});
  }
}

const MatrixType& Feeder::TypeIn(const Problem& problem) const {
  return is_right_ ? problem.description->b : problem.description->a;
}

const Matrix& Feeder::MatrixIn(const Problem& problem) const {
  return problem[is_right_ ? Input::kB : Input::kA];
}

const Matrix& Feeder::MicroscalesIn(const Problem& problem) const {
  return problem[is_right_ ? Input::kMicroscalesB : Input::kMicroscalesA];
}

uint32_t Feeder::AcrossIn(const Problem& problem) const {
  return is_right_ ? problem.tiling.singleCoreN : problem.tiling.singleCoreM;
}

bool Feeder::IsSparse(const Problem& problem) const {
  return is_right_ && problem[Input::kSparseIndices].is_set;
}

bool Feeder::Transposes(const Problem& problem) const {
  const bool is_by_columns = TypeIn(problem).format == CubeFormat::COLUMN_MAJOR;
  return (MatrixIn(problem).is_transposed != is_by_columns) != is_right_;
}

uint32_t Feeder::RowsInL1(const Problem& problem, const Window& window) const {
  return Transposes(problem) ? RoundUp(window.depth, SideOfSquare(TypeIn(problem).element.bits))
                             : RoundUp(window.across, kFractalRows);
}

void Feeder::CopyPanel(Call call, const Problem& problem, const LocalView& dst) const {
  const Matrix& matrix = MatrixIn(problem);
  const uint32_t bits = TypeIn(problem).element.bits;
  const TCubeTiling& tiling = problem.tiling;
  const uint32_t packing = IsSparse(problem) ? 2 : 1;
  struct Extent {
    uint64_t first, whole;
    uint32_t length;
  };
  Extent rows{window_.first_across, static_cast<uint64_t>(is_right_ ? tiling.N : tiling.M),
              window_.across};
  Extent columns{window_.first_k / packing,
                 static_cast<uint64_t>(is_right_ ? tiling.Kb : tiling.Ka) / packing,
                 window_.depth / packing};
  if (Transposes(problem)) std::swap(rows, columns);
  if (matrix.rows != 0) rows.whole = matrix.rows;
  if (matrix.columns != 0) columns.whole = matrix.columns;
  const uint32_t l1_rows = RowsInL1(problem, window_);

  if (TypeIn(problem).format == CubeFormat::NZ) {
    const uint64_t all_rows =
        RoundUp(rows.whole, Transposes(problem) ? SideOfSquare(bits) : kFractalRows);
    return CopyStrips(call, dst, l1_rows, matrix.global, all_rows, rows.first, rows.length,
                      columns.first / ColumnsOfFractal(bits), StripsFor(columns.length, bits));
  }
  // Elements of four bits travel in pairs.
  const uint32_t unit_bits = std::max(bits, 8U);
  const uint64_t pitch = columns.whole * bits / unit_bits;
  const GlobalView start =
      Advanced(matrix.global, (rows.first * columns.whole + columns.first) * bits / 8);
  AscendC::Nd2NzParams params(1, Field(rows.length), PartsOf(columns.length * bits, unit_bits), 0,
                              pitch, Field(l1_rows), 1, 0);
  if (pitch <= kLongestNarrowPitch || Core::Current().features().has_wide_nd2nz_fields) {
    return CopyToFractals(call, dst, start, unit_bits / 8, params);
  }
  if (!problem.description->fixed.cfg.intrinsicsCheck && rows.length > 1) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} is given a matrix {} whose rows are {} elements apart; the most is {}",
                     call.name, is_right_ ? 'B' : 'A', pitch, kLongestNarrowPitch),
         "set intrinsicsCheck in the MatmulConfig");
  }
  params.nValue = 1;
  params.srcDValue = params.dValue;
  for (uint64_t row = 0; row < rows.length; ++row) {
    CopyToFractals(call, dst.Advanced(row * kBlockBytes),
                   Advanced(start, row * pitch * unit_bits / 8), unit_bits / 8, params);
  }
}

// The scales travel in pairs, as 16-bit elements of a matrix with a row for each pair along k.
void Feeder::CopyMicroscales(Call call, const Problem& problem, const LocalView& dst) const {
  const Matrix& scales = MicroscalesIn(problem);
  const TCubeTiling& tiling = problem.tiling;
  const uint64_t all_pairs = PartsOf(is_right_ ? tiling.Kb : tiling.Ka, kMicroscalePair);
  const uint64_t all_across = is_right_ ? tiling.N : tiling.M;
  const uint64_t first = window_.first_k / kMicroscalePair;
  const uint16_t pairs = Field(PartsOf(window_.depth, kMicroscalePair));
  if (TypeIn(problem).scale_format == CubeFormat::NZ) {
    CopyStrips(call, dst, pairs, scales.global, all_pairs, first, pairs,
               window_.first_across / kFractalRows, FractalsFor(window_.across));
  } else if (scales.is_transposed != is_right_) {
    CopyToFractals(call, dst,
                   Advanced(scales.global, (first * all_across + window_.first_across) * 2), 2,
                   AscendC::Nd2NzParams(1, pairs, window_.across, 0, all_across, pairs, 1, 0));
  } else {
    CopyToFractals(call, dst,
                   Advanced(scales.global, (window_.first_across * all_pairs + first) * 2), 2,
                   AscendC::Dn2NzParams(1, pairs, window_.across, 0, all_pairs, pairs, 1, 0));
  }
}

void Feeder::CopyIndices(Call call, const Problem& problem, const LocalView& dst) const {
  constexpr uint32_t kDepthOfStrip = 2 * ColumnsOfFractal(8);
  const uint32_t rows = RowsInL1(problem, window_);
  CopyStrips(call, dst, rows, problem[Input::kSparseIndices].global,
             RoundUp(problem.tiling.N, kFractalRows), window_.first_across, rows,
             window_.first_k / kDepthOfStrip, PartsOf(window_.depth, kDepthOfStrip),
             kBlockBytes / kBytesPerSparseIndex);
}

void Feeder::Fetch(Core& core, Call call, const Problem& problem, uint32_t across, uint32_t k) {
  const Matrix& matrix = MatrixIn(problem);
  if (matrix.is_local != panels_.empty()) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} is given a matrix {} that is not where its MatmulType says", call.name,
                     is_right_ ? 'B' : 'A'));
  }
  const uint32_t depth = panels_.empty() ? problem.tiling.singleCoreK : base_k_ * step_k_;
  const uint32_t index = k * base_k_ / depth;
  window_ = {across * base_across_, index * depth,
             LengthOfPart(AcrossIn(problem), base_across_, across),
             LengthOfPart(problem.tiling.singleCoreK, depth, index)};
  if (panels_.empty()) return;

  const std::tuple contents(problem.serial, across, index);
  const auto found = std::ranges::find(panels_, contents, &Panel::contents);
  Panel* panel = found != panels_.end() ? &*found : &panels_[next_panel_++ % panels_.size()];
  if (current_ != nullptr && (panel != current_ || found == panels_.end())) {
    current_->buffer.Release(core, call);
  }
  current_ = panel;
  if (found != panels_.end()) return;

  panel->contents = contents;
  panel->buffer.Acquire(core, call);
  is_fresh_ = true;
  const LocalView& dst = panel->buffer.view();
  if (const CopyIn copy = is_right_ ? problem.description->copy_b : problem.description->copy_a) {
    const auto ordered = [&](uint32_t a, uint32_t b) {
      return is_right_ ? std::pair<int, int>(b, a) : std::pair<int, int>(a, b);
    };
    const auto [row, column] = ordered(across, index);
    const auto [rows, columns] = ordered(window_.across, window_.depth);
    copy(AscendC::LocalTensor<int8_t>(dst), reinterpret_cast<const void*>(matrix.global.address),
         row, column, rows, columns, problem.info, problem.data);
  } else {
    CopyPanel(call, problem, dst);
  }
  if (IsSparse(problem)) CopyIndices(call, problem, dst.Advanced(matrix_bytes_));
  if (MicroscalesIn(problem).is_set && !MicroscalesIn(problem).is_local) {
    CopyMicroscales(call, problem, dst.Advanced(matrix_bytes_));
  }
}

// `block` is counted from the start of `src`.
void Feeder::LoadBlock(const Core& core, Call call, const Problem& problem, const LocalView& dst,
                       const LocalView& src, uint32_t l1_rows, const Window& block) const {
  const CubeElement element = TypeIn(problem).element;
  const bool transposes = Transposes(problem);
  const uint32_t c0 = ColumnsOfFractal(element.bits);
  const uint32_t side = SideOfSquare(element.bits);
  const uint32_t first_row = transposes ? block.first_k : block.first_across;
  const uint32_t first_column = transposes ? block.first_across : block.first_k;
  const uint32_t rows =
      transposes ? RoundUp(block.depth, side) : RoundUp(block.across, kFractalRows);
  const uint32_t columns = transposes ? RoundUp(block.across, side) : RoundUp(block.depth, c0);
  const CubeOperand from{
      element, src.Advanced((uint64_t{first_column} / c0 * l1_rows + first_row) * kBlockBytes)};
  const uint32_t strip_fractals = l1_rows / kFractalRows;

  if (core.features().left_operand_is_nz) {
    LoadFractals(call, dst, from,
                 AscendC::LoadData2DParamsV2(0, 0, Field(rows / kFractalRows), Field(columns / c0),
                                             static_cast<int32_t>(strip_fractals),
                                             Field((transposes ? columns : rows) / kFractalRows),
                                             transposes, 0));
  } else if (transposes && element.bits < 16) {
    // A row of squares along n for each k, or along k for each m.
    const uint32_t parts = side / kFractalRows;
    const uint32_t down = rows / side;
    const uint32_t over = columns / side;
    for (uint32_t i = 0; i < (is_right_ ? down : over); ++i) {
      const uint32_t squares = is_right_ ? over : down;
      LoadFractals(
          call, dst.Advanced(uint64_t{i} * squares * parts * kFractalBytes),
          {element, from.view.Advanced(uint64_t{i} * (is_right_ ? side : l1_rows) * kBlockBytes)},
          is_right_ ? AscendC::LoadData2dTransposeParams(0, squares, Field(l1_rows / side),
                                                         Field(parts - 1), 0)
                    : AscendC::LoadData2dTransposeParams(0, squares, 1, 0, Field(down - 1)));
    }
  } else if (transposes || !is_right_) {
    ImageWindow image{{{}, 1, Field(l1_rows)}, Field(columns), Field(columns), Field(rows)};
    image.enTranspose = transposes;
    LoadImage(call, dst, from, image);
  } else {
    const uint32_t across = rows / kFractalRows;
    const uint32_t strips = columns / c0;
    const uint32_t together = across == strip_fractals && across * strips <= UINT8_MAX ? strips : 1;
    for (uint32_t strip = 0; strip < strips; strip += together) {
      LoadFractals(call, dst.Advanced(uint64_t{strip} * across * kFractalBytes), from,
                   AscendC::LoadData2DParams(Field(strip * strip_fractals), across * together, 1, 0,
                                             0, false, 0));
    }
  }
}

Buffer& Feeder::Load(Core& core, Call call, const Problem& problem, uint32_t width, uint32_t k) {
  if (std::exchange(is_fresh_, false)) current_->buffer.HandOver(core, call);
  Buffer& buffer = blocks_[next_block_++ % blocks_.size()];
  buffer.Acquire(core, call);
  const bool is_resident = panels_.empty();
  const Window whole{0, 0, AcrossIn(problem), static_cast<uint32_t>(problem.tiling.singleCoreK)};
  const Window block{is_resident ? window_.first_across : 0, k * base_k_ - window_.first_k, width,
                     LengthOfPart(whole.depth, base_k_, k)};
  const LocalView& src = is_resident ? MatrixIn(problem).local : current_->buffer.view();
  const uint32_t l1_rows = RowsInL1(problem, is_resident ? whole : window_);
  if (IsSparse(problem)) {
    const uint32_t fractals = l1_rows / kFractalRows;
    LoadSparseFractals(
        call, buffer.view(), src, src.Advanced(matrix_bytes_),
        AscendC::LoadData2DParams(Field(StripsFor(block.first_k / 2, 8) * fractals),
                                  StripsFor(block.depth / 2, 8) * fractals, 0, 0, 0, false, 0));
  } else {
    LoadBlock(core, call, problem, buffer.view(), src, l1_rows, block);
  }
  if (const Matrix& scales = MicroscalesIn(problem); scales.is_set) {
    if (is_resident && !scales.is_local) {
      NotModelled({"Matmul of a matrix in L1 whose scales are elsewhere", call.where});
    }
    const Window& held = scales.is_local ? whole : window_;
    const uint32_t pairs = PartsOf(block.depth, kMicroscalePair);
    LoadMicroscales(call, buffer.view(),
                    scales.is_local ? scales.local : src.Advanced(matrix_bytes_),
                    AscendC::LoadData2DMxParams(
                        Field((window_.first_across - held.first_across) / kFractalRows),
                        Field((k * base_k_ - held.first_k) / kMicroscalePair), FractalsFor(width),
                        pairs, Field(PartsOf(held.depth, kMicroscalePair)), Field(pairs)));
  }
  buffer.HandOver(core, call);
  return buffer;
}

void Feeder::Settle(Core& core, Call call) {
  if (current_ != nullptr) std::exchange(current_, nullptr)->buffer.Release(core, call);
  for (Panel& panel : panels_) {
    panel.buffer.Acquire(core, call);
    panel.contents = {};
  }
  for (Buffer& block : blocks_) block.Acquire(core, call);
}

}  // namespace ascsim::matmul
