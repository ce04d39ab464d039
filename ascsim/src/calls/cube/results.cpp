// Fixpipe: from L0C's strips of 16 columns to global memory, L1 or, on 3510, a Unified Buffer.
#include "ascsim/cube/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/cube/fractals.h"
#include "calls/cube/quantization.h"
#include "calls/cube/state.h"

namespace ascsim {
namespace {

using AscendC::CO2Layout;

constexpr uint32_t kStripRowBytes = kFractalRows * sizeof(float);

// A rectangle of results, and how it is laid out where it goes. Strides are in bytes.
struct Part {
  uint64_t source;  // Its offset in L0C.
  uint64_t target;  // Its offset in dst.
  uint32_t rows;
  uint32_t columns;
  uint32_t first_column;
  int64_t source_strip_stride;
  uint32_t width;  // In dst, this many columns are next to each other.
  int64_t row_stride;
  int64_t strip_stride;

  uint64_t SourceOf(uint32_t row, uint32_t column) const {
    return source + row * kStripRowBytes + column / kFractalRows * source_strip_stride +
           column % kFractalRows * sizeof(float);
  }
};

struct Runs {
  uint64_t bytes;
  Axis axis;
};

class Mover {
 public:
  Mover(Core& core, Call call, const CubeOperand& src, const ResultMove& move)
      : core_(core),
        call_(call),
        src_(src),
        move_(move),
        element_bytes_(move.element.bits / 8),
        quantizer_(core, call, src.type, move) {}

  // One for each matrix of the batch.
  std::vector<Part> Parts() const;
  void ToGlobal(const GlobalView& dst, const Part& part);
  void ToL1(const LocalView& dst, const Part& part);
  void ToUnified(const LocalView& dst, const Part& whole);

 private:
  Part Whole() const;
  std::vector<Part> Split(Part whole) const;
  Runs RunsOf(const Part& part) const;
  Access OnChip(Space space, const LocalView& dst, const Part& part) const;
  bool Issue(const Part& whole, std::vector<Access> accesses, CopyWork work);
  void StoreOnChip(std::byte* start, const Part& part) const;

  // Calls store(offset, bytes, count, first poison) for each piece of each row.
  template <class Store>
  void ForEachConverted(const Part& part, Store store) const {
    const uint32_t piece = std::min(part.width, kFractalRows);
    for (uint32_t column = 0; column < part.columns; column += piece) {
      const size_t count = std::min(piece, part.columns - column);
      const uint64_t offset = part.target + column / part.width * part.strip_stride +
                              column % part.width * element_bytes_;
      for (uint32_t row = 0; row < part.rows; ++row) {
        alignas(float) std::byte converted[kStripRowBytes];
        const std::optional<size_t> poison =
            quantizer_.Convert(converted, core_.Memory(Space::kL0C) + part.SourceOf(row, column),
                               part.first_column + column, count);
        store(offset + row * part.row_stride, converted, count * element_bytes_, poison);
      }
    }
  }

  Core& core_;
  Call call_;
  const CubeOperand& src_;
  const ResultMove& move_;
  int64_t element_bytes_;
  Quantizer quantizer_;
};

Part Mover::Whole() const {
  const ResultShape& shape = move_.shape;
  if (move_.is_for_3510) Require3510(core_, call_, " with FixpipeParamsArch3510");
  RequireRange(call_, "nSize", shape.nSize, 0, 4095);
  RequireRange(call_, "dstStride", shape.dstStride, 1, UINT32_MAX);
  if (shape.isChannelSplit &&
      (move_.config.format != CO2Layout::NZ || move_.element.type != CubeType::kFloat)) {
    Fail(FindingId::kUnsupportedOnChip, call_.where,
         fmt::format("{} splits channels only of float results in the NZ layout", call_.name));
  }
  Part whole{src_.view.address,
             0,
             shape.mSize,
             shape.nSize,
             0,
             int64_t{shape.srcStride} * kStripRowBytes,
             kFractalRows,
             shape.dstStride * element_bytes_,
             kFractalRows * element_bytes_};
  switch (move_.config.format) {
    case CO2Layout::ROW_MAJOR:
      break;
    case CO2Layout::COLUMN_MAJOR:
      Require3510(core_, call_, " by columns");
      whole.width = 1;
      whole.strip_stride = std::exchange(whole.row_stride, element_bytes_);
      break;
    case CO2Layout::NZ:
      if (shape.isChannelSplit || element_bytes_ == 1) whole.width = kBlockBytes / element_bytes_;
      whole.row_stride = whole.width * element_bytes_;
      whole.strip_stride = shape.dstStride * (move_.is_for_3510 ? element_bytes_ : kBlockBytes);
      break;
  }
  return whole;
}

std::vector<Part> Mover::Parts() const {
  Part part = Whole();
  std::vector<Part> parts;
  if (move_.config.format != CO2Layout::NZ) {
    const bool counts_rows = core_.features().result_batches_count_rows;
    for (uint32_t matrix = 0; matrix < move_.batch.ndNum; ++matrix) {
      parts.push_back(part);
      part.source +=
          uint64_t{move_.batch.srcNdStride} * (counts_rows ? kStripRowBytes : kResultFractalBytes);
      part.target += move_.batch.dstNdStride * element_bytes_;
    }
    return parts;
  }
  // Strips of bytes are merged in pairs, and an odd one stays as it is.
  if (part.width <= kFractalRows || FractalsFor(part.columns) % 2 == 0) return {part};
  Part last = part;
  last.first_column = part.columns = part.columns / part.width * part.width;
  last.columns -= part.columns;
  last.source = part.SourceOf(0, part.columns);
  last.target = part.columns / part.width * part.strip_stride;
  last.row_stride = last.width = kFractalRows;
  if (part.columns > 0) parts.push_back(part);
  parts.push_back(last);
  return parts;
}

Runs Mover::RunsOf(const Part& part) const {
  if (move_.config.format == CO2Layout::ROW_MAJOR) {
    return {static_cast<uint64_t>(part.columns * element_bytes_), {part.rows, part.row_stride}};
  }
  return {static_cast<uint64_t>(part.rows * part.row_stride),
          {(part.columns + part.width - 1) / part.width, part.strip_stride}};
}

// True if values are to follow.
bool Mover::Issue(const Part& whole, std::vector<Access> accesses, CopyWork work) {
  if (quantizer_.scaling() == Scaling::kByColumn) {
    const bool is_given = move_.scales != nullptr;
    const Access scales =
        GridIn(core_, call_, "the scales", false, is_given ? Space::kL1 : Space::kFixpipe,
               is_given ? *move_.scales : CubeStateOf(core_).result_scales, 0,
               move_.shape.nSize * sizeof(uint64_t), {1, 0});
    accesses.push_back(scales);
    quantizer_.UseScales(core_.Memory(scales.space) + scales.address);
  }
  accesses.push_back(GridIn(core_, call_, "src", false, Space::kL0C, src_.view,
                            whole.source - src_.view.address, uint64_t{whole.rows} * kStripRowBytes,
                            {FractalsFor(whole.columns), whole.source_strip_stride}));
  PassUnitFlags(core_, call_, accesses.back(), move_.shape.unitFlag);
  Instruction instruction = InstructionOf(call_, InstructionKind::kCopy, Pipe::kFix);
  instruction.accesses = accesses;
  instruction.copy = work;
  instruction.unit_flag = move_.shape.unitFlag;
  core_.Issue(instruction);
  return core_.computes_values();
}

void Mover::ToGlobal(const GlobalView& dst, const Part& part) {
  const auto [run_bytes, axis] = RunsOf(part);
  Access to = CopySide(Space::kGlobal, true, dst.address + part.target, axis.count, run_bytes,
                       axis.stride - static_cast<int64_t>(run_bytes));
  const uint64_t limit = RequireInAllocation(core_, call_, to, dst);
  if (!Issue(part, {to}, {dst.bypasses_l2_on_write, core_.registers().atomic.has_value()})) return;
  bool has_warned = false;
  ForEachConverted(part, [&](uint64_t offset, const std::byte* bytes, size_t count,
                             std::optional<size_t> poison) {
    const uint64_t address = dst.address + offset;
    StoreToGlobal(core_, address, bytes, BytesBelow(limit, address, count));
    if (!poison || std::exchange(has_warned, true)) return;
    core_.findings().ReportIfCopiedBack(
        address + *poison, element_bytes_,
        MakeFinding(
            FindingId::kUninitialized, Severity::kError, call_.where,
            fmt::format("{} writes results that come from memory which nothing wrote", call_.name),
            "check that the copies and LoadData cover all of m, n and k, and that the "
            "first Mmad of a block sets cmatrixInitVal",
            {core_.name()}));
  });
}

Access Mover::OnChip(Space space, const LocalView& dst, const Part& part) const {
  const auto [run_bytes, axis] = RunsOf(part);
  if (run_bytes % kBlockBytes != 0 || axis.stride % kBlockBytes != 0) {
    Fail(FindingId::kMisaligned, call_.where,
         fmt::format("{} writes rows of {} bytes, {} apart, but {} takes multiples of 32",
                     call_.name, run_bytes, axis.stride,
                     space == Space::kL1 ? "L1" : "the Unified Buffer"),
         "round nSize and dstStride up");
  }
  return GridIn(core_, call_, "dst", true, space, dst, part.target, run_bytes, axis);
}

void Mover::StoreOnChip(std::byte* start, const Part& part) const {
  ForEachConverted(part, [&](uint64_t offset, const std::byte* bytes, size_t count,
                             auto /*poison*/) { std::memcpy(start + offset, bytes, count); });
}

void Mover::ToL1(const LocalView& dst, const Part& part) {
  if (!Issue(part, {OnChip(Space::kL1, dst, part)}, {})) return;
  StoreOnChip(core_.Memory(Space::kL1) + dst.address, part);
}

// One part for each vector core that gets any.
std::vector<Part> Mover::Split(Part whole) const {
  RequireRange(call_, "dualDstCtl", move_.split, 0, 2);
  if (move_.split == 0) return {whole};
  const bool by_rows = move_.split == 1;
  if (move_.shape.quantPre != NoQuant || move_.shape.reluEn ||
      (by_rows ? whole.rows % 2 : whole.columns % (2 * kFractalRows)) != 0) {
    Fail(FindingId::kUnsupportedOnChip, call_.where,
         fmt::format("{} cannot split these {} x {} results between two vector cores", call_.name,
                     whole.rows, whole.columns),
         "dualDstCtl needs an even mSize, or an nSize that is a multiple of 32, and no conversion");
  }
  (by_rows ? whole.rows : whole.columns) /= 2;
  Part second = whole;
  second.source = by_rows ? whole.SourceOf(whole.rows, 0) : whole.SourceOf(0, whole.columns);
  return {whole, second};
}

void Mover::ToUnified(const LocalView& dst, const Part& whole) {
  const std::vector<Part> parts = Split(whole);
  std::vector<Access> accesses;
  for (const Part& part : parts) {
    Access to = OnChip(Space::kUnified, dst, part);
    to.core_in_block = 1 + (move_.split == 0 ? move_.vector_core : accesses.size());
    if (to.core_in_block > core_.launch().mix.vector) {
      Fail(FindingId::kUnsupportedOnChip, call_.where,
           fmt::format("{} writes to a vector core that the kernel does not start", call_.name),
           "mark the kernel __mix__(1, 2)");
    }
    accesses.push_back(to);
  }
  if (!Issue(whole, accesses, {})) return;
  for (size_t i = 0; i < parts.size(); ++i) {
    StoreOnChip(core_.block_memory().Unified(accesses[i].core_in_block) + dst.address, parts[i]);
  }
}

bool HasEffect(const Core& core, Call call, const ResultMove& move) {
  return core.Runs(call, Unit::kCube) && move.shape.mSize > 0 && move.shape.nSize > 0;
}

}  // namespace

void MoveResult(Call call, const GlobalView& dst, const CubeOperand& src, const ResultMove& move) {
  Core& core = Core::Current();
  if (!HasEffect(core, call, move)) return;
  Mover mover(core, call, src, move);
  for (const Part& part : mover.Parts()) mover.ToGlobal(dst, part);
}

void MoveResult(Call call, const LocalView& dst, const CubeOperand& src, const ResultMove& move) {
  Core& core = Core::Current();
  const bool is_to_l1 = SpaceOf(dst.position) == Space::kL1;
  if (!is_to_l1) Require3510(core, call, " into the Unified Buffer");
  if (!is_to_l1 && !move.config.isToUB) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} writes to the Unified Buffer, but its config says otherwise", call.name),
         "pass a FixpipeConfig whose isToUB is true");
  }
  if (!HasEffect(core, call, move)) return;
  Mover mover(core, call, src, move);
  for (const Part& part : mover.Parts())
    is_to_l1 ? mover.ToL1(dst, part) : mover.ToUnified(dst, part);
}

ResultMove MoveFor(Call call, CubeElement element, const AscendC::DataCopyCO12DstParams& params) {
  if (params.reluPre > 1 || params.clipReluPre != 0 || params.eltWiseOp != 0) {
    NotModelled({"DataCopy out of L0C with more than a plain ReLU", call.where});
  }
  ResultMove move{
      {params.nSize, params.mSize, params.srcStride, params.dstStride, params.reluPre == 1},
      {params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, true},
      element};
  move.shape.quantPre = params.quantPre;
  move.shape.unitFlag = params.unitFlag;
  move.shape.isChannelSplit = params.channelSplit;
  if (Core& core = Core::Current(); core.is_cube()) {
    const Scaling scaling = ScalingOf(params.quantPre);
    if (scaling == Scaling::kOne) core.state().Use(CoreState::kResultScale, call);
    if (scaling == Scaling::kByColumn) core.state().Use(CoreState::kResultScales, call);
    if (params.nz2ndEn) core.state().Use(CoreState::kResultBatch, call);
    move.shape.deqScalar = CubeStateOf(core).result_scale;
    move.batch = CubeStateOf(core).result_batch;
  }
  return move;
}

void SetResultScale(Call call, uint64_t scale) {
  ChangeCubeState(call, CoreState::kResultScale, false,
                  [&](CubeState& state) { state.result_scale = scale; });
}

void SetResultScales(Call call, const LocalView& scales, bool clears_unit_flags) {
  ChangeCubeState(call, CoreState::kResultScales, false, [&](CubeState& state) {
    state.result_scales = scales;
    if (clears_unit_flags) Core::Current().block_memory().unit_flags.reset();
  });
}

void SetResultBatch(Call call, const AscendC::Nz2NdParams& batch) {
  ChangeCubeState(call, CoreState::kResultBatch, false,
                  [&](CubeState& state) { state.result_batch = batch; });
}

}  // namespace ascsim
