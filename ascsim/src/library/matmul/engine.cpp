#include "library/matmul/engine.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ascsim/matmul/matmul.h"
#include "calls/cube/fractals.h"
#include "calls/cube/quantization.h"
#include "calls/cube/service.h"
#include "calls/cube/state.h"
#include "core/state_watch.h"

namespace ascsim::matmul {
namespace {

using AscendC::CO2Layout;
using AscendC::TPosition;

// The manual asks for a barrier between products of fewer result fractals than this.
constexpr uint32_t kSelfOrderingFractals = 10;
constexpr uint32_t kBiasRowBytes = kFractalRows * sizeof(float);

CubeElement SumOf(const Problem& problem) {
  const CubeType type = problem.description->a.element.type;
  return {type == CubeType::kInt8 || type == CubeType::kInt4 ? CubeType::kInt32 : CubeType::kFloat,
          32};
}

void RequireBaseBlock(Call call, const Problem& problem) {
  const TCubeTiling& tiling = problem.tiling;
  const uint32_t unit =
      problem[Input::kMicroscalesA].is_set || problem[Input::kSparseIndices].is_set
          ? 64
          : ColumnsOfFractal(problem.description->a.element.bits);
  const bool is_one_block = tiling.baseK >= tiling.singleCoreK;
  if (tiling.baseM % kFractalRows == 0 && tiling.baseN % kFractalRows == 0 &&
      (tiling.baseK % unit == 0 || is_one_block)) {
    return;
  }
  Fail(FindingId::kMisaligned, call.where,
       fmt::format("{} has a base block of {} x {} x {}", call.name, tiling.baseM, tiling.baseN,
                   tiling.baseK),
       fmt::format("make baseM and baseN multiples of 16, and baseK one of {}", unit));
}

QuantMode_t ModeOf(Call call, const Problem& problem) {
  const CubeType from = SumOf(problem).type;
  const CubeType to = problem.description->c.element.type;
  const Scaling scaling = problem[Input::kScales].is_set ? Scaling::kByColumn
                          : problem.scale                ? Scaling::kOne
                                                         : Scaling::kNone;
  const std::optional<QuantMode_t> plain = ModeFor(from, to, Scaling::kNone);
  if (plain && (from == CubeType::kInt32 || !Core::Current().features().has_narrow_float_products))
    return *plain;
  if (const std::optional<QuantMode_t> mode = ModeFor(from, to, scaling)) return *mode;
  if (!ModeFor(from, to, Scaling::kOne)) {
    Fail(FindingId::kNotModelled, call.where,
         fmt::format("Matmul from {} into {} is not modelled",
                     Name(problem.description->a.element.type), Name(to)));
  }
  Fail(
      FindingId::kUnsupportedOnChip, call.where,
      fmt::format("{} has no scale with which to turn {} into {}", call.name, Name(from), Name(to)),
      "call SetQuantScalar or SetQuantVector first");
}

// Sets the layout and the strides, and gives the offset of the block in elements.
uint64_t PlaceIn(const Core& core, const Problem& problem, const Tile& tile, bool is_sequential,
                 ResultMove& move) {
  const MatrixType& c = problem.description->c;
  const uint64_t first_row = is_sequential ? 0 : uint64_t{tile.m} * problem.tiling.baseM;
  const uint64_t first_column = is_sequential ? 0 : uint64_t{tile.n} * problem.tiling.baseN;
  const uint64_t height = is_sequential ? tile.rows : problem.tiling.M;
  move.is_for_3510 = core.features().has_paths_to_unified;
  if (c.format == CubeFormat::NZ) {
    move.config.format = CO2Layout::NZ;
    move.shape.isChannelSplit = problem.description->fixed.cfg.isEnableChannelSplit;
    const uint32_t width = move.shape.isChannelSplit || c.element.bits == 8
                               ? ColumnsOfFractal(c.element.bits)
                               : kFractalRows;
    move.shape.nSize = RoundUp(tile.columns, std::min(width, kFractalRows));
    move.shape.dstStride =
        height * width / (move.is_for_3510 ? 1 : ColumnsOfFractal(c.element.bits));
    return first_column * height + first_row * width;
  }
  if (c.format == CubeFormat::COLUMN_MAJOR) {
    move.config.format = CO2Layout::COLUMN_MAJOR;
    move.shape.dstStride = height;
    return first_column * height + first_row;
  }
  if (c.format == CubeFormat::ND_ALIGN)
    move.shape.nSize = RoundUp(tile.columns, ColumnsOfFractal(c.element.bits));
  move.shape.dstStride = PitchOfC(problem, tile, is_sequential);
  return first_row * move.shape.dstStride + first_column;
}

// Halves the block between the two vector cores, and gives what is left of the offset.
uint64_t Split(const Problem& problem, const Tile& tile, bool is_sequential, ResultMove& move) {
  const bool by_columns = problem.description->policy == Policy::kSplitColumns;
  move.split = by_columns ? 2 : 1;
  if (by_columns) move.shape.dstStride /= 2;
  if (!by_columns) move.shape.mSize = RoundUp(tile.rows, 2);
  if (is_sequential) return 0;
  return uint64_t{tile.m} * problem.tiling.baseM / (by_columns ? 1 : 2) * move.shape.dstStride +
         uint64_t{tile.n} * problem.tiling.baseN / (by_columns ? 2 : 1);
}

void SetAtomicFor(Call call, uint8_t atomic, CubeElement element) {
  constexpr Operation kOperations[] = {Operation::kMove, Operation::kAdd, Operation::kMax,
                                       Operation::kMin};
  RequireRange(call, "enAtomic", atomic, 0, std::size(kOperations) - 1);
  const Type type = element.type == CubeType::kFloat   ? Type::kFloat
                    : element.type == CubeType::kInt32 ? Type::kInt32
                    : element.type == CubeType::kHalf  ? Type::kHalf
                    : element.bits == 16               ? Type::kBfloat16
                                                       : Type::kInt8;
  SetAtomic(call, kOperations[atomic], type);
}

void CallCopyOut(const Problem& problem, const Tile& tile, const GlobalView& dst,
                 const LocalView& src, const ResultMove& move) {
  const ResultShape& shape = move.shape;
  const AscendC::DataCopyOutParams params{
      .quantMode = shape.quantPre,
      .cBurstNum = static_cast<uint16_t>(FractalsFor(tile.columns)),
      .burstLen = static_cast<uint16_t>(tile.rows * kBiasRowBytes / kBlockBytes),
      .srcStride = static_cast<uint16_t>(shape.srcStride - tile.rows),
      .dstStride = shape.dstStride,
      .oriNSize = static_cast<uint16_t>(tile.columns),
      .quantScalar = shape.deqScalar,
      .curM = static_cast<int>(tile.m),
      .curN = static_cast<int>(tile.n)};
  problem.description->copy_out(reinterpret_cast<const void*>(dst.address),
                                AscendC::LocalTensor<int8_t>(src), &params, problem.info,
                                problem.data);
}

}  // namespace

uint64_t PitchOfC(const Problem& problem, const Tile& tile, bool is_sequential) {
  const MatrixType& c = problem.description->c;
  const uint64_t columns = is_sequential            ? tile.columns
                           : problem.c_columns != 0 ? problem.c_columns
                                                    : problem.tiling.N;
  return c.format == CubeFormat::ND_ALIGN ? RoundUp(columns, ColumnsOfFractal(c.element.bits))
                                          : columns;
}

void Engine::LayOut(Core& core, Call call, const Problem& problem) {
  const TCubeTiling& tiling = problem.tiling;
  const bool has_bias = problem[Input::kBias].is_set;
  const bool has_scales = problem[Input::kScales].is_set;
  std::vector<int64_t> layout = {reinterpret_cast<intptr_t>(problem.description),
                                 tiling.baseM,
                                 tiling.baseN,
                                 tiling.baseK,
                                 tiling.depthA1,
                                 tiling.depthB1,
                                 tiling.stepKa,
                                 tiling.stepKb,
                                 tiling.dbL0A,
                                 tiling.dbL0B,
                                 tiling.dbL0C,
                                 has_bias || tiling.isBias != 0,
                                 has_scales};
  if (layout == layout_) return;
  RequireBaseBlock(call, problem);
  Settle(core, call);
  OrderPipes(core, call, PIPE_FIX, PIPE_M);
  layout_ = std::move(layout);

  // The kernel's own buffers count up from the start of L1, so these count down from its end.
  const int64_t l1_bytes = core.chip().l1_bytes;
  int64_t l1_end = l1_bytes;
  left_.emplace(core, call, problem, false, l1_end);
  right_.emplace(core, call, problem, true, l1_end);
  const auto take = [&](uint32_t bytes, pipe_t reader) {
    l1_end -= bytes;
    return Buffer(TPosition::C1, static_cast<uint32_t>(l1_end), bytes, PIPE_MTE2, reader, 0);
  };
  const uint32_t side = SideOfSquare(problem.description->a.element.bits);
  const uint32_t columns = RoundUp(tiling.baseN, side);
  bias_in_l1_ = take(has_bias || tiling.isBias != 0 ? columns * sizeof(float) : 0, PIPE_MTE1);
  scales_ = take(has_scales ? columns * sizeof(uint64_t) : 0, PIPE_FIX);
  const LocalBuffer* own = core.BufferIn(std::max<int64_t>(l1_end, 0), l1_bytes, Space::kL1);
  const int64_t taken =
      own != nullptr ? own->address + own->bytes : CubeService::Of(core).queued_l1_bytes();
  if (l1_end < taken) {
    Fail(FindingId::kUbOverflow, call.where,
         fmt::format("{} needs {} bytes of L1 for its tiling, but {} are free", call.name,
                     l1_bytes - l1_end, l1_bytes - taken),
         "lower depthA1 and depthB1, or give SetBufferSpace the room that is left");
  }
  bias_table_ = Buffer(TPosition::C2, 0, core.chip().bias_bytes, PIPE_MTE1, PIPE_M, 4);

  const uint32_t l0c_bytes = core.chip().l0c_bytes;
  RequireRoom(core, call, Space::kL0C, 0,
              uint64_t{sizeof(float)} * tiling.baseM * tiling.baseN * std::max(tiling.dbL0C, 1));
  const bool is_double =
      tiling.dbL0C == 2 && RoundUp(tiling.baseM, side) * columns * sizeof(float) <= l0c_bytes / 2;
  results_.clear();
  for (uint32_t i = 0, bytes = is_double ? l0c_bytes / 2 : l0c_bytes; i * bytes < l0c_bytes; ++i) {
    results_.emplace_back(TPosition::CO1, i * bytes, bytes, PIPE_M, PIPE_FIX, i);
  }
  result_serials_.assign(results_.size(), 0);
}

LocalView Engine::LoadBias(Core& core, Call call, const Problem& problem, const Tile& tile) {
  const Matrix& bias = problem[Input::kBias];
  const CubeElement element = problem.description->bias.element;
  const uint32_t bytes = element.bits / 8;
  const uint64_t offset = uint64_t{tile.n} * problem.tiling.baseN * bytes;
  if (!bias.is_local) {
    bias_in_l1_.Acquire(core, call);
    CopyToFractals(call, bias_in_l1_.view(), Advanced(bias.global, offset), bytes,
                   AscendC::Nd2NzParams(1, 1, tile.columns, 0, tile.columns, 1, 1, 0));
    bias_in_l1_.HandOver(core, call);
  }
  bias_table_.Acquire(core, call);
  CopyToBiasTable(call, {SumOf(problem), bias_table_.view()},
                  {element, bias.is_local ? bias.local.Advanced(offset) : bias_in_l1_.view()},
                  {bytes, 1, RoundUp(tile.columns, kFractalRows) * bytes});
  if (!bias.is_local) bias_in_l1_.Release(core, call);
  bias_table_.HandOver(core, call);
  return bias_table_.view();
}

LocalView Engine::LoadScales(Core& core, Call call, const Problem& problem, const Tile& tile) {
  const Matrix& scales = problem[Input::kScales];
  const uint64_t offset = uint64_t{tile.n} * problem.tiling.baseN * sizeof(uint64_t);
  if (scales.is_local) return scales.local.Advanced(offset);
  scales_.Acquire(core, call);
  CopyToFractals(call, scales_.view(), Advanced(scales.global, offset), sizeof(uint64_t),
                 AscendC::Nd2NzParams(1, 1, tile.columns, 0, tile.columns, 1, 1, 0));
  scales_.HandOver(core, call);
  return scales_.view();
}

Sums Engine::Multiply(Core& core, Call call, const Problem& problem, const Tile& tile,
                      const Request& request) {
  LayOut(core, call, problem);
  const Description& description = *problem.description;
  const uint32_t side = SideOfSquare(description.a.element.bits);
  // A single row would be read as a plain vector.
  const uint32_t m = RoundUp(tile.rows, left_->Transposes(problem) ? side : kFractalRows);
  const uint32_t n = RoundUp(tile.columns, right_->Transposes(problem) ? side : kFractalRows);
  const bool has_unit_flags =
      request.moves_at_once && description.fixed.cfg.enUnitFlag &&
      description.copy_out == nullptr && !description.fixed.cfg.isEnableChannelSplit &&
      description.c.element.bits > 8 && m / kFractalRows == FractalsFor(tile.rows) &&
      n / kFractalRows == FractalsFor(tile.columns);
  Sums sums{tile, m, last_serial_ % results_.size(), has_unit_flags, ++last_serial_};
  if (request.onto != nullptr) sums.buffer = request.onto->buffer;
  if (request.results == nullptr) {
    results_[sums.buffer].Acquire(core, call);
    result_serials_[sums.buffer] = sums.serial;
    if (std::exchange(used_unit_flags_, has_unit_flags) && !has_unit_flags)
      OrderPipes(core, call, PIPE_FIX, PIPE_M);
  }
  if (problem.hf32) {
    SetHf32(call, *problem.hf32);
    SetHf32Ties(call, !problem.hf32_ties_go_to_zero);
    // A SetHF32(false) after the last product never gets here, so these count as restored.
    core.state().Set(CoreState::kHf32, call, /*to_default=*/true);
    core.state().Set(CoreState::kHf32Ties, call, /*to_default=*/true);
  }

  const CubeOperand results{
      SumOf(problem), request.results != nullptr ? *request.results : results_[sums.buffer].view()};
  const ProductForm form = problem[Input::kMicroscalesA].is_set    ? ProductForm::kMicroscaled
                           : problem[Input::kSparseIndices].is_set ? ProductForm::kSparse
                                                                   : ProductForm::kPlain;
  for (uint32_t k = tile.first_k; k < tile.end_k; ++k) {
    left_->Fetch(core, call, problem, tile.m, k);
    right_->Fetch(core, call, problem, tile.n, k);
    Buffer& left = left_->Load(core, call, problem, tile.rows, k);
    Buffer& right = right_->Load(core, call, problem, tile.columns, k);
    const bool starts = k == tile.first_k && !request.accumulates;
    const bool adds_bias = starts && k == 0 && problem[Input::kBias].is_set;
    const LocalView bias = adds_bias ? LoadBias(core, call, problem, tile) : LocalView{};

    AscendC::MmadParams params(m, n,
                               LengthOfPart(problem.tiling.singleCoreK, problem.tiling.baseK, k), 0,
                               adds_bias, starts && !adds_bias);
    if (has_unit_flags) params.unitFlag = k + 1 == tile.end_k ? kUnitFlagFlip : kUnitFlagKeep;
    params.kDirectionAlign = left_->Transposes(problem);
    if (m * n < kSelfOrderingFractals * kFractalRows * kFractalRows) DrainPipe(call, PIPE_M);
    ascsim::Multiply(call, form, results, {description.a.element, left.view()},
                     {description.b.element, right.view()}, adds_bias ? &bias : nullptr, params);
    left.Release(core, call);
    right.Release(core, call);
    if (adds_bias) bias_table_.Release(core, call);
  }
  return sums;
}

void Engine::Move(Core& core, Call call, const Problem& problem, const Sums& sums,
                  const Target& target) {
  if (sums.buffer >= results_.size() || result_serials_[sums.buffer] != sums.serial) {
    NotModelled({"GetTensorC after another Matmul object has used the cube", call.where});
  }
  const Description& description = *problem.description;
  const Tile& tile = sums.tile;
  ResultMove move{{static_cast<uint16_t>(tile.columns), static_cast<uint16_t>(tile.rows),
                   static_cast<uint16_t>(sums.stride), 0, description.fixed.cfg.enableRelu},
                  {CO2Layout::ROW_MAJOR, target.client.has_value()},
                  description.c.element};
  move.shape.quantPre = ModeOf(call, problem);
  move.shape.deqScalar = problem.scale.value_or(0);
  move.shape.unitFlag = sums.has_unit_flags ? kUnitFlagFlip : 0;
  move.vector_core = target.client.value_or(0);
  uint64_t offset = PlaceIn(core, problem, tile, target.is_sequential, move);
  if (target.client && description.a.is_shared && description.b.is_shared) {
    offset = Split(problem, tile, target.is_sequential, move);
  }
  offset *= description.c.element.bits / 8;
  const Matrix& by_column = problem[Input::kScales];
  const LocalView scales = by_column.is_set ? LoadScales(core, call, problem, tile) : LocalView{};
  if (by_column.is_set) move.scales = &scales;

  Buffer& results = results_[sums.buffer];
  if (!sums.has_unit_flags) results.HandOver(core, call);
  const CubeOperand src{SumOf(problem), results.view()};
  // Sequential blocks, and the results of successive calls, may land on one another.
  if (target.is_sequential || tile.m + tile.n == 0) DrainPipe(call, PIPE_FIX);
  if (target.atomic != 0) SetAtomicFor(call, target.atomic, description.c.element);
  if (target.place.is_local) {
    MoveResult(call, target.place.local.Advanced(offset), src, move);
  } else if (description.copy_out != nullptr) {
    CallCopyOut(problem, tile, Advanced(target.place.global, offset), src.view, move);
  } else {
    MoveResult(call, Advanced(target.place.global, offset), src, move);
  }
  if (target.atomic != 0) SetAtomicFor(call, 0, description.c.element);
  if (!sums.has_unit_flags) results.Release(core, call);
  if (by_column.is_set && !by_column.is_local) scales_.Release(core, call);
}

void Engine::Settle(Core& core, Call call) {
  if (!left_) return;
  left_->Settle(core, call);
  right_->Settle(core, call);
  for (Buffer* buffer : {&bias_in_l1_, &bias_table_, &scales_}) buffer->Acquire(core, call);
  for (Buffer& buffer : results_) buffer.Acquire(core, call);
}

}  // namespace ascsim::matmul
