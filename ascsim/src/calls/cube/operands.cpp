#include "ascsim/cube/operands.h"

#include <fmt/format.h>

#include <cstring>

#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/cube/state.h"
#include "calls/cube/transposition.h"

namespace ascsim {
namespace {

constexpr int64_t Fractals(int64_t count) { return count * kFractalBytes; }

// Issues the instruction, and then calls move(start of the source, start of the destination).
template <class Move>
void Load(Core& core, Call call, const LocalView& dst, const FractalGrid& to, const LocalView& src,
          const FractalGrid& from, Move move) {
  if (from.rows.count == 0 || from.columns.count == 0) return;
  const Access written = to.In(core, call, true, OperandSpaceOf(dst), dst);
  const Access read = from.In(core, call, false, Space::kL1, src);
  if (!IssueCopy(core, call, Pipe::kMte1, written, read, {})) return;
  move(core.Memory(Space::kL1) + read.address, core.Memory(written.space) + written.address);
}

void LoadAsIs(Core& core, Call call, const LocalView& dst, const FractalGrid& to,
              const LocalView& src, const FractalGrid& from) {
  Load(core, call, dst, to, src, from, [&](std::byte* source, std::byte* target) {
    CopyFractals(from.rows.count, from.columns.count, from.At(source), to.At(target));
  });
}

// In both grids a row is one square, and its columns are the fractals that make it up.
void LoadSquares(Core& core, Call call, const LocalView& dst, const FractalGrid& to,
                 const CubeOperand& src, const FractalGrid& from) {
  const uint32_t side = SideOfSquare(src.bits);
  Load(core, call, dst, to, src.view, from, [&](std::byte* source, std::byte* target) {
    for (uint32_t square = 0; square < from.rows.count; ++square) {
      // A square's fractals lie in one row or one column, so one of the two indices is zero.
      TransposeFractals(
          src.bits, FractalsFor(side), StripsFor(side, src.bits),
          [&](uint32_t row, uint32_t column) { return from.At(source)(square, row + column); },
          [&](uint32_t row, uint32_t column) { return to.At(target)(square, row + column); });
    }
  });
}

uint32_t FractalsInSquare(Call call, uint32_t bits) {
  RequireRange(call, "elements of bits", bits, 4, 32);
  return FractalsFor(SideOfSquare(bits)) * StripsFor(SideOfSquare(bits), bits);
}

void LoadSquares(Core& core, Call call, const LocalView& dst, const CubeOperand& src,
                 const AscendC::LoadData2dTransposeParams& params, int64_t source_unit,
                 int64_t source_gap_in_square) {
  if (params.addrMode != 0) NotModelled({"LoadDataWithTranspose with addrMode", call.where});
  if (OperandSpaceOf(dst) == Space::kL0A && (core.features().left_operand_is_nz || src.bits == 4)) {
    Fail(
        FindingId::kUnsupportedOnChip, call.where,
        fmt::format("{} cannot write {} to L0A on {}", call.name, Name(src.type), core.chip().name),
        "on dav-3510, use LoadData with LoadData2DParamsV2 and ifTranspose");
  }
  const uint32_t parts = FractalsInSquare(call, src.bits);
  LoadSquares(
      core, call, dst,
      {{params.repeatTimes, Fractals(1 + params.dstGap)}, {parts, Fractals(1 + params.dstFracGap)}},
      src,
      {{params.repeatTimes, Fractals(params.srcStride * source_unit)},
       {parts, Fractals(1 + source_gap_in_square)},
       static_cast<uint64_t>(Fractals(params.startIndex * source_unit))});
}

FractalGrid SourceOf(Call call, const AscendC::LoadData2DParams& params) {
  if (params.addrMode != 0) NotModelled({"LoadData with addrMode", call.where});
  return {{params.repeatTimes, Fractals(params.srcStride)},
          {1, 0},
          static_cast<uint64_t>(Fractals(params.startIndex))};
}

FractalGrid SourceOf(const Core& core, Call call, const AscendC::LoadData2DParamsV2& params) {
  Require3510(core, call, " with LoadData2DParamsV2");
  RequireRange(call, "mStep", params.mStep, 0, 255);
  RequireRange(call, "kStep", params.kStep, 0, 255);
  if (params.srcStride < 0) NotModelled({"LoadData with a negative srcStride", call.where});
  return {{params.mStep, Fractals(1)},
          {params.kStep, Fractals(params.srcStride)},
          static_cast<uint64_t>(
              Fractals(int64_t{params.kStartPosition} * params.srcStride + params.mStartPosition))};
}

// `to` and `from` each have one axis of runs, which are `run_bytes` long.
void LoadFromGlobal(Core& core, Call call, const LocalView& dst, Axis to, const GlobalView& src,
                    uint64_t offset, Axis from, uint64_t run_bytes, bool transposes) {
  if (transposes) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} cannot transpose on the way from global memory", call.name),
         "load into L1 first");
  }
  if (from.count == 0 || run_bytes == 0) return;
  const bool is_l0 = core.features().fills_l0 && SpaceOf(dst.position) != Space::kL1;
  const Access written = GridIn(core, call, "dst", true, is_l0 ? OperandSpaceOf(dst) : Space::kL1,
                                dst, 0, run_bytes, to);
  Access read = CopySide(Space::kGlobal, false, src.address + offset, from.count, run_bytes,
                         from.stride - static_cast<int64_t>(run_bytes));
  const uint64_t limit = RequireInAllocation(core, call, read, src);
  if (!IssueCopy(core, call, Pipe::kMte2, written, read,
                 {.bypasses_l2 = src.bypasses_l2_on_read})) {
    return;
  }
  for (uint32_t run = 0; run < from.count; ++run) {
    const uint64_t source = read.address + run * from.stride;
    std::memcpy(core.Memory(written.space) + written.address + run * to.stride,
                reinterpret_cast<const void*>(source), BytesBelow(limit, source, run_bytes));
  }
}

// For the buffers beside L0A and L0B, whose races are those of the operand that they belong to.
bool IssueRead(Core& core, Call call, const Access& read) {
  Instruction instruction = InstructionOf(call, InstructionKind::kCopy, Pipe::kMte1);
  instruction.accesses = {&read, 1};
  core.Issue(instruction);
  return core.computes_values();
}

}  // namespace

void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2DParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  const FractalGrid from = SourceOf(call, params);
  const int64_t gap = core.features().load_data_takes_gap ? params.dstGap : 0;
  const FractalGrid to{{params.repeatTimes, Fractals(1 + gap)}, {1, 0}};
  if (!params.ifTranspose) return LoadAsIs(core, call, dst, to, src.view, from);
  if (src.bits != 16) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} with LoadData2DParams transposes only 16-bit elements", call.name),
         "use LoadDataWithTranspose");
  }
  LoadSquares(core, call, dst, to, src, from);
}

void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2DParamsV2& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  const FractalGrid from = SourceOf(core, call, params);
  FractalGrid to{{params.mStep, Fractals(1)}, {params.kStep, Fractals(params.dstStride)}};
  if (!params.ifTranspose) return LoadAsIs(core, call, dst, to, src.view, from);

  FractalsInSquare(call, src.bits);
  const uint32_t rows = params.mStep * kFractalRows;
  const uint32_t columns = params.kStep * ColumnsOfFractal(src.bits);
  if (rows % SideOfSquare(src.bits) != 0 || columns % SideOfSquare(src.bits) != 0) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} transposes {} in squares of {}, but is given {} x {} elements", call.name,
                     Name(src.type), SideOfSquare(src.bits), rows, columns),
         "round mStep and kStep up");
  }
  to.rows.count = FractalsFor(columns);
  to.columns.count = StripsFor(rows, src.bits);
  Load(core, call, dst, to, src.view, from, [&](std::byte* source, std::byte* target) {
    TransposeFractals(src.bits, params.mStep, params.kStep, from.At(source), to.At(target));
  });
}

void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2dTransposeParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  LoadSquares(core, call, dst, src, params, FractalsInSquare(call, src.bits), 0);
}

void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2dTransposeParamsV2& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  Require3510(core, call, " with LoadData2dTransposeParamsV2");
  if (src.bits == 32) NotModelled({"LoadDataWithTranspose V2 of 32-bit elements", call.where});
  LoadSquares(core, call, dst, src, params, 1, params.srcFracGap);
}

void LoadFractals(Call call, const LocalView& dst, const GlobalView& src,
                  const AscendC::LoadData2DParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  const FractalGrid from = SourceOf(call, params);
  LoadFromGlobal(core, call, dst, {params.repeatTimes, Fractals(1 + params.dstGap)}, src,
                 from.offset, from.rows, kFractalBytes, params.ifTranspose);
}

void LoadFractals(Call call, const LocalView& dst, const GlobalView& src,
                  const AscendC::LoadData2DParamsV2& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  const FractalGrid from = SourceOf(core, call, params);
  LoadFromGlobal(core, call, dst, {params.kStep, Fractals(params.dstStride)}, src, from.offset,
                 from.columns, Fractals(params.mStep), params.ifTranspose);
}

void LoadMicroscales(Call call, const LocalView& dst, const LocalView& src,
                     const AscendC::LoadData2DMxParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube) || params.xStep == 0 || params.yStep == 0) return;
  Require3510(core, call, " with LoadData2DMxParams");
  auto& scales = CubeStateOf(core).microscales[OperandSpaceOf(dst) == Space::kL0B ? 1 : 0];
  const uint64_t start = dst.address / kBytesPerMicroscale;
  const uint64_t run_bytes = uint64_t{params.yStep} * kBlockBytes;
  const uint64_t pitch = uint64_t{params.dstStride} * kBlockBytes;
  const uint64_t end = start + (params.xStep - 1) * pitch + run_bytes;
  if (end > scales.size()) {
    Fail(FindingId::kOutOfBounds, call.where,
         fmt::format("{} writes scales up to byte {} of a buffer that has {}", call.name, end,
                     scales.size()),
         "check xStep, yStep and dstStride");
  }
  const Axis rows{params.xStep, int64_t{params.srcStride} * kBlockBytes};
  const Access read = GridIn(
      core, call, "srcMx", false, Space::kL1, src,
      params.xStartPosition * rows.stride + params.yStartPosition * kBlockBytes, run_bytes, rows);
  if (!IssueRead(core, call, read)) return;
  for (uint32_t row = 0; row < rows.count; ++row) {
    std::memcpy(&scales[start + row * pitch],
                core.Memory(Space::kL1) + read.address + row * rows.stride, run_bytes);
  }
}

void LoadSparseFractals(Call call, const LocalView& dst, const LocalView& src,
                        const LocalView& indices, const AscendC::LoadData2DParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube) || params.repeatTimes == 0) return;
  const auto offset = static_cast<uint64_t>(Fractals(params.startIndex));
  const FractalGrid to{{params.repeatTimes, Fractals(1)}, {1, 0}};
  to.In(core, call, true, Space::kL0B, dst);
  LoadAsIs(core, call, dst, to, src, {to.rows, to.columns, offset});
  const Access read =
      GridIn(core, call, "idx", false, Space::kL1, indices, offset / kBytesPerSparseIndex,
             Fractals(params.repeatTimes) / kBytesPerSparseIndex, {1, 0});
  if (!IssueRead(core, call, read)) return;
  std::memcpy(&CubeStateOf(core).sparse_indices[dst.address / kBytesPerSparseIndex],
              core.Memory(Space::kL1) + read.address, read.run_bytes);
}

}  // namespace ascsim
