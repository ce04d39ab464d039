// Fixpipe: from L0C's strips of 16 columns to global memory or, on 3510, to a Unified Buffer.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "ascsim/cube/product.h"
#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/cube/fractals.h"
#include "core/block_memory.h"

namespace ascsim {
namespace {

using AscendC::CO2Layout;

constexpr uint32_t kStripRowBytes = kFractalRows * sizeof(float);

// A rectangle of results, and how it is laid out where it goes. Strides are in bytes.
struct CorePart {
  uint64_t source;  // Its offset in L0C.
  uint32_t rows;
  uint32_t columns;
  int64_t source_strip_stride;
  int64_t row_stride;
  int64_t strip_stride;

  uint64_t SourceOf(uint32_t row, uint32_t strip) const {
    return source + row * kStripRowBytes + strip * source_strip_stride;
  }
};

// Nothing if the call has no effect.
std::optional<CorePart> WholeOf(Core& core, Call call, const Operand& src, const ResultMove& move) {
  const ResultShape& shape = move.shape;
  if (!core.Runs(call, Unit::kCube) || shape.mSize == 0 || shape.nSize == 0) return std::nullopt;
  if (move.is_for_3510) Require3510(core, call, " with FixpipeParamsArch3510");
  if (src.type != Type::kFloat || shape.quantPre > F322BF16 || shape.isChannelSplit ||
      move.config.format == CO2Layout::COLUMN_MAJOR) {
    NotModelled({"Fixpipe that quantises, splits channels or transposes", call.where});
  }
  constexpr Type kTypeOfMode[] = {Type::kFloat, Type::kHalf, Type::kBfloat16};
  if (move.type != kTypeOfMode[shape.quantPre]) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("quantPre makes {} write {}, but dst holds {}", call.name,
                     Name(kTypeOfMode[shape.quantPre]), Name(move.type)),
         "set quantPre to NoQuant for float, F322F16 for half, or F322BF16 for bfloat16_t");
  }
  RequireRange(call, "nSize", shape.nSize, 0, 4095);
  RequireRange(call, "dstStride", shape.dstStride, 1, UINT32_MAX);
  const auto element = static_cast<int64_t>(SizeOf(move.type));
  CorePart whole{src.view.address,
                 shape.mSize,
                 shape.nSize,
                 int64_t{shape.srcStride} * kStripRowBytes,
                 shape.dstStride * element,
                 kFractalRows * element};
  if (move.config.format == CO2Layout::NZ) {
    whole.row_stride = kFractalRows * element;
    whole.strip_stride = shape.dstStride * (move.is_for_3510 ? element : kBlockBytes);
  }
  return whole;
}

struct Runs {
  uint64_t bytes;
  Axis axis;
};

Runs RunsOf(const CorePart& part, const ResultMove& move) {
  if (move.config.format == CO2Layout::NZ) {
    return {static_cast<uint64_t>(part.rows * part.row_stride),
            {FractalsFor(part.columns), part.strip_stride}};
  }
  return {part.columns * SizeOf(move.type), {part.rows, part.row_stride}};
}

// Issues the instruction. True if values are to follow.
bool Issue(Core& core, Call call, const Operand& src, const CorePart& whole, const ResultMove& move,
           std::vector<Access> accesses, CopyWork work) {
  accesses.push_back(GridIn(core, call, "src", false, Space::kL0C, src.view,
                            whole.source - src.view.address, uint64_t{whole.rows} * kStripRowBytes,
                            {FractalsFor(whole.columns), whole.source_strip_stride}));
  PassUnitFlags(core, call, accesses.back(), move.shape.unitFlag);
  Instruction instruction = InstructionOf(call, InstructionKind::kCopy, Pipe::kFix);
  instruction.accesses = accesses;
  instruction.copy = work;
  instruction.unit_flag = move.shape.unitFlag;
  core.Issue(instruction);
  return core.computes_values();
}

// Calls store(offset, bytes, count, first poison) for each row of each strip. Poison is a NaN whose
// leading bits survive a product; it is made whole again, so that it is known for what it is
// wherever it goes.
template <class Store>
void ForEachConverted(Core& core, const CorePart& part, const ResultMove& move, Store store) {
  const size_t element = SizeOf(move.type);
  for (uint32_t strip = 0; strip < FractalsFor(part.columns); ++strip) {
    const size_t count = std::min(kFractalRows, part.columns - strip * kFractalRows);
    for (uint32_t row = 0; row < part.rows; ++row) {
      float values[kFractalRows];
      alignas(float) std::byte converted[sizeof values];
      std::memcpy(values, core.Memory(Space::kL0C) + part.SourceOf(row, strip), sizeof values);
      for (float& value : values) value = move.shape.reluEn && value < 0 ? 0 : value;
      if (move.type == Type::kFloat) {
        std::memcpy(converted, values, sizeof values);
      } else {
        Convert(move.type, Type::kFloat, AscendC::RoundMode::CAST_RINT,
                (core.registers().control & CoreRegisters::kNoSaturation) == 0, converted, values,
                count);
      }
      std::optional<size_t> poison;
      for (size_t i = count; i-- > 0;) {
        if (std::bit_cast<uint32_t>(values[i]) >> 16 != 0xFFFF) continue;
        poison = i * element;
        std::fill_n(converted + i * element, element, kPoison);
      }
      store(row * part.row_stride + strip * part.strip_stride, converted, count * element, poison);
    }
  }
}

void MoveToGlobal(Core& core, Call call, const GlobalView& dst, const Operand& src,
                  const CorePart& part, const ResultMove& move) {
  const auto [run_bytes, axis] = RunsOf(part, move);
  Access to = CopySide(Space::kGlobal, true, dst.address, axis.count, run_bytes,
                       axis.stride - static_cast<int64_t>(run_bytes));
  const uint64_t limit = RequireInAllocation(core, call, to, dst);
  const CopyWork work{dst.bypasses_l2_on_write, core.registers().atomic.has_value()};
  if (!Issue(core, call, src, part, move, {to}, work)) return;
  bool has_warned = false;
  const auto store = [&](uint64_t offset, const std::byte* bytes, size_t count,
                         std::optional<size_t> poison) {
    const uint64_t address = dst.address + offset;
    StoreToGlobal(core, address, bytes, BytesBelow(limit, address, count));
    if (!poison || std::exchange(has_warned, true)) return;
    core.findings().ReportIfCopiedBack(
        address + *poison, SizeOf(move.type),
        MakeFinding(
            FindingId::kUninitialized, Severity::kError, call.where,
            fmt::format("{} writes results that come from memory which nothing wrote", call.name),
            "check that the copies and LoadData cover all of m, n and k, and that the "
            "first Mmad of a block sets cmatrixInitVal",
            {core.name()}));
  };
  ForEachConverted(core, part, move, store);
}

// One part for each vector core that gets any.
std::vector<CorePart> Split(Call call, CorePart whole, const ResultMove& move) {
  RequireRange(call, "dualDstCtl", move.split, 0, 2);
  if (move.split == 0) return {whole};
  const bool by_rows = move.split == 1;
  if (move.shape.quantPre != NoQuant || move.shape.reluEn ||
      (by_rows ? whole.rows % 2 : whole.columns % (2 * kFractalRows)) != 0) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} cannot split these {} x {} results between two vector cores", call.name,
                     whole.rows, whole.columns),
         "dualDstCtl needs an even mSize, or an nSize that is a multiple of 32, and no conversion");
  }
  (by_rows ? whole.rows : whole.columns) /= 2;
  CorePart second = whole;
  second.source =
      by_rows ? whole.SourceOf(whole.rows, 0) : whole.SourceOf(0, FractalsFor(whole.columns));
  return {whole, second};
}

void MoveToUnified(Core& core, Call call, const LocalView& dst, const Operand& src,
                   const CorePart& whole, const ResultMove& move) {
  const std::vector<CorePart> parts = Split(call, whole, move);
  std::vector<Access> accesses;
  for (const CorePart& part : parts) {
    const auto [run_bytes, axis] = RunsOf(part, move);
    if (run_bytes % kBlockBytes != 0 || axis.stride % kBlockBytes != 0) {
      Fail(FindingId::kMisaligned, call.where,
           fmt::format("{} writes rows of {} bytes, {} apart, but the Unified Buffer takes "
                       "multiples of 32",
                       call.name, run_bytes, axis.stride),
           "round nSize and dstStride up");
    }
    Access to = GridIn(core, call, "dst", true, Space::kUnified, dst, 0, run_bytes, axis);
    to.core_in_block = 1 + (move.split == 0 ? move.vector_core : accesses.size());
    if (to.core_in_block > core.launch().mix.vector) {
      Fail(FindingId::kUnsupportedOnChip, call.where,
           fmt::format("{} writes to a vector core that the kernel does not start", call.name),
           "mark the kernel __mix__(1, 2)");
    }
    accesses.push_back(to);
  }
  if (!Issue(core, call, src, whole, move, accesses, {})) return;
  for (size_t i = 0; i < parts.size(); ++i) {
    std::byte* start = core.block_memory().Unified(accesses[i].core_in_block) + dst.address;
    ForEachConverted(core, parts[i], move,
                     [&](uint64_t offset, const std::byte* bytes, size_t count, auto /*poison*/) {
                       std::memcpy(start + offset, bytes, count);
                     });
  }
}

// Calls visit(part, destination offset in bytes) for each matrix of the batch.
template <class Visit>
void ForEachMatrix(Core& core, Call call, const Operand& src, const ResultMove& move, Visit visit) {
  std::optional<CorePart> part = WholeOf(core, call, src, move);
  const uint32_t matrices = move.config.format == CO2Layout::NZ ? 1 : move.batch.ndNum;
  for (uint64_t matrix = 0; part && matrix < matrices; ++matrix) {
    visit(*part, matrix * move.batch.dstNdStride * SizeOf(move.type));
    part->source += uint64_t{move.batch.srcNdStride} *
                    (move.is_for_3510 ? kStripRowBytes : kResultFractalBytes);
  }
}

}  // namespace

void MoveResult(Call call, const GlobalView& dst, const Operand& src, const ResultMove& move) {
  Core& core = Core::Current();
  ForEachMatrix(core, call, src, move, [&](const CorePart& part, uint64_t offset) {
    GlobalView to = dst;
    to.address += offset;
    MoveToGlobal(core, call, to, src, part, move);
  });
}

void MoveResult(Call call, const LocalView& dst, const Operand& src, const ResultMove& move) {
  Core& core = Core::Current();
  if (SpaceOf(dst.position) == Space::kL1) NotModelled({"Fixpipe into L1", call.where});
  Require3510(core, call, " into the Unified Buffer");
  if (!move.config.isToUB) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} writes to the Unified Buffer, but its config says otherwise", call.name),
         "pass a FixpipeConfig whose isToUB is true");
  }
  ForEachMatrix(core, call, src, move, [&](const CorePart& part, uint64_t offset) {
    MoveToUnified(core, call, dst.Advanced(offset), src, part, move);
  });
}

}  // namespace ascsim
