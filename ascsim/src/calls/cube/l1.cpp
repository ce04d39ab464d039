// The copies that change a matrix between rows and fractals, and those between on-chip memories.
#include "ascsim/cube/l1.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/cube/fractals.h"
#include "calls/cube/on_chip.h"
#include "calls/cube/service.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

using AscendC::Nd2NzParams;

// Where the rows of a matrix go as strips of 32 bytes.
struct Strips {
  Strips(Core& core, Call call, Space space, const LocalView& dst, uint32_t element_bytes,
         const Nd2NzParams& params)
      : row_bytes(uint64_t{params.dValue} * element_bytes),
        rows{params.nValue, int64_t{params.dstNzNStride} * kBlockBytes},
        strips{static_cast<uint32_t>(RoundUp(row_bytes, kBlockBytes) / kBlockBytes),
               int64_t{params.dstNzC0Stride} * kBlockBytes},
        access(GridIn(core, call, "dst", true, space, dst, 0, kBlockBytes, rows, strips)),
        start(core.Memory(space) + dst.address) {
    if (access.repeats > 1 && access.run_stride == kBlockBytes &&
        access.repeat_stride < access.runs * kBlockBytes) {
      core.Report(FindingId::kOverlap, Severity::kError, call.where,
                  fmt::format("{} writes strips of dst over one another", call.name),
                  "make dstNzC0Stride at least nValue");
    }
  }

  // Only the first `present` bytes can be read. Zeros fill the last strip.
  void Store(uint32_t row, const std::byte* bytes, uint64_t present) const {
    std::byte* block = start + row * rows.stride;
    for (uint64_t at = 0; at < row_bytes; at += kBlockBytes, block += strips.stride) {
      if (at + kBlockBytes <= present) {
        std::memcpy(block, bytes + at, kBlockBytes);
        continue;
      }
      for (uint64_t i = 0; i < kBlockBytes; ++i) {
        block[i] = at + i < present ? bytes[at + i] : at + i < row_bytes ? kPoison : std::byte{0};
      }
    }
  }

  uint64_t row_bytes;
  Axis rows;
  Axis strips;
  Access access;
  std::byte* start;
};

// Calls copy(dst, offset of the source in bytes) for each matrix.
template <class Copy>
void ForEachMatrix(Core& core, Call call, const LocalView& dst, uint32_t element_bytes,
                   const Nd2NzParams& params, Copy copy) {
  if (params.nValue == 0 || params.dValue == 0) return;
  RequireRange(call, "ndNum", params.ndNum, 0, 4095);
  RequireRange(call, "nValue", params.nValue, 0, 16384);
  RequireRange(call, "dstNzC0Stride", params.dstNzC0Stride, 1, 16384);
  RequireRange(call, "dstNzNStride", params.dstNzNStride, 1, 16384);
  if (!core.features().has_wide_nd2nz_fields) {
    RequireRange(call, "dValue", params.dValue, 0, 65535);
    RequireRange(call, "srcDValue", params.srcDValue, 1, 65535);
    RequireRange(call, "srcNdMatrixStride", params.srcNdMatrixStride, 0, 65535);
    RequireRange(call, "dstNzMatrixStride", params.dstNzMatrixStride, 0, 65535);
  }
  for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    copy(dst.Advanced(matrix * params.dstNzMatrixStride * element_bytes),
         matrix * params.srcNdMatrixStride * element_bytes);
  }
}

void CopyRows(Core& core, Call call, const LocalView& dst, const GlobalView& src,
              uint32_t element_bytes, const Nd2NzParams& params) {
  const Strips to(core, call, core.is_cube() ? Space::kL1 : Space::kUnified, dst, element_bytes,
                  params);
  const uint64_t pitch = params.srcDValue * element_bytes;
  Access from = CopySide(Space::kGlobal, false, src.address, to.rows.count, to.row_bytes,
                         static_cast<int64_t>(pitch - to.row_bytes));
  const uint64_t limit = RequireInAllocation(core, call, from, src);
  const CopyWork work{.bypasses_l2 = src.bypasses_l2_on_read};
  if (!IssueCopy(core, call, Pipe::kMte2, to.access, from, work)) return;
  for (uint32_t row = 0; row < to.rows.count; ++row) {
    const uint64_t source = src.address + row * pitch;
    to.Store(row, reinterpret_cast<const std::byte*>(source),
             BytesBelow(limit, source, to.row_bytes));
  }
}

void CopyColumns(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                 uint32_t element_bytes, const Nd2NzParams& params) {
  const Strips to(core, call, Space::kL1, dst, element_bytes, params);
  const uint64_t pitch = params.srcDValue * element_bytes;
  const uint64_t column_bytes = uint64_t{params.nValue} * element_bytes;
  Access from = CopySide(Space::kGlobal, false, src.address, params.dValue, column_bytes,
                         static_cast<int64_t>(pitch - column_bytes));
  const uint64_t limit = RequireInAllocation(core, call, from, src);
  const CopyWork work{.bypasses_l2 = src.bypasses_l2_on_read};
  if (!IssueCopy(core, call, Pipe::kMte2, to.access, from, work)) return;
  std::vector<std::byte> values(to.row_bytes);
  for (uint32_t row = 0; row < to.rows.count; ++row) {
    std::ranges::fill(values, kPoison);
    for (uint64_t column = 0; column < params.dValue; ++column) {
      const uint64_t source = src.address + column * pitch + row * element_bytes;
      std::memcpy(&values[column * element_bytes], reinterpret_cast<const void*>(source),
                  BytesBelow(limit, source, element_bytes));
    }
    to.Store(row, values.data(), to.row_bytes);
  }
}

// Both sides of a copy between two on-chip memories, after which values are to follow if it is
// true.
bool IssueRuns(Core& core, Call call, Pipe pipe, const LocalView& dst, const LocalView& src,
               const CopyShape& shape, uint32_t widening = 1) {
  const auto side = [&](const LocalView& view, bool is_write, uint64_t run_bytes, int64_t gap) {
    return GridIn(core, call, is_write ? "dst" : "src", is_write, SpaceOf(view.position), view, 0,
                  run_bytes, {shape.runs, static_cast<int64_t>(run_bytes) + gap});
  };
  return shape.runs > 0 && shape.run_bytes > 0 &&
         IssueCopy(core, call, pipe,
                   side(dst, true, shape.run_bytes * widening, shape.destination_gap),
                   side(src, false, shape.run_bytes, shape.source_gap), {});
}

void CopyRuns(Core& core, Call call, Pipe pipe, const LocalView& dst, const LocalView& src,
              const CopyShape& shape) {
  if (!IssueRuns(core, call, pipe, dst, src, shape)) return;
  for (uint64_t run = 0; run < shape.runs; ++run) {
    std::memcpy(core.Memory(SpaceOf(dst.position)) + dst.address +
                    run * (shape.run_bytes + shape.destination_gap),
                core.Memory(SpaceOf(src.position)) + src.address +
                    run * (shape.run_bytes + shape.source_gap),
                shape.run_bytes);
  }
}

// The copies into the bias table and the Fixpipe buffer count in units of their own.
CopyShape InUnitsOf(Call call, uint32_t unit_bytes, CopyShape shape) {
  if (shape.runs > 1) NotModelled({"DataCopy of several blocks to C2 or C2PIPE2GM", call.where});
  const uint64_t blocks = shape.run_bytes / kBlockBytes;
  shape.run_bytes = blocks * (shape.counts_blocks ? unit_bytes : kBlockBytes);
  return shape;
}

// False if the copy is not the vector core's own to make.
bool HasPathToL1(Core& core, Call call) {
  if (!core.Runs(call, Unit::kVector)) return false;
  if (core.features().has_paths_to_unified && core.launch().mix.cube > 0) return true;
  Fail(FindingId::kUnsupportedOnChip, call.where,
       fmt::format("{} has no path from the Unified Buffer to L1 in this kernel", call.name),
       core.features().has_paths_to_unified ? "mark the kernel __mix__(1, 2)"
                                            : "on dav-2201, copy into a TSCM queue after "
                                              "REGIST_MATMUL_OBJ, or through global memory");
}

}  // namespace

void CopyToFractals(Call call, const LocalView& dst, const GlobalView& src, uint32_t element_bytes,
                    const Nd2NzParams& params) {
  Core& core = Core::Current();
  if (IsForService(core, dst)) {
    return CubeService::Of(core).Fill(core, call, dst, [=](const LocalView& to) {
      CopyToFractals(call, to, src, element_bytes, params);
    });
  }
  if (!core.Runs(call, SpaceOf(dst.position) == Space::kUnified ? Unit::kVector : Unit::kCube)) {
    return;
  }
  ForEachMatrix(core, call, dst, element_bytes, params, [&](const LocalView& to, uint64_t offset) {
    CopyRows(core, call, to, Advanced(src, offset), element_bytes, params);
  });
}

void CopyToFractals(Call call, const LocalView& dst, const GlobalView& src, uint32_t element_bytes,
                    const AscendC::Dn2NzParams& params) {
  Core& core = Core::Current();
  if (IsForService(core, dst)) {
    return CubeService::Of(core).Fill(core, call, dst, [=](const LocalView& to) {
      CopyToFractals(call, to, src, element_bytes, params);
    });
  }
  if (!core.Runs(call, Unit::kCube)) return;
  Require3510(core, call, " with Dn2NzParams");
  const Nd2NzParams shape(params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride,
                          params.srcDValue, params.dstNzC0Stride, params.dstNzNStride,
                          params.dstNzMatrixStride);
  ForEachMatrix(core, call, dst, element_bytes, shape, [&](const LocalView& to, uint64_t offset) {
    CopyColumns(core, call, to, Advanced(src, offset), element_bytes, shape);
  });
}

void CopyToFractals(Call call, const LocalView& dst, const LocalView& src, uint32_t element_bytes,
                    const Nd2NzParams& params) {
  Core& core = Core::Current();
  if (IsForService(core, dst)) {
    return CopyToFractals(call, dst, CubeService::Of(core).Stage(core, call, src), element_bytes,
                          params);
  }
  if (!HasPathToL1(core, call)) return;
  ForEachMatrix(core, call, dst, element_bytes, params,
                [&](const LocalView& part, uint64_t offset) {
                  const Strips to(core, call, Space::kL1, part, element_bytes, params);
                  const auto pitch = static_cast<int64_t>(params.srcDValue * element_bytes);
                  const Access from = GridIn(core, call, "src", false, Space::kUnified, src, offset,
                                             to.row_bytes, {to.rows.count, pitch});
                  if (!IssueCopy(core, call, Pipe::kMte3, to.access, from, {})) return;
                  for (uint32_t row = 0; row < to.rows.count; ++row) {
                    to.Store(row, core.unified() + from.address + row * pitch, to.row_bytes);
                  }
                });
}

void CopyFromFractals(Call call, const GlobalView& dst, const LocalView& src,
                      uint32_t element_bytes, const AscendC::Nz2NdParamsFull& params) {
  // Here a strip is 16 elements wide whatever their size, and each takes a copy of its own.
  const uint64_t strip_row_bytes = uint64_t{kFractalRows} * element_bytes;
  const auto gap = static_cast<int64_t>(params.dstDStride * element_bytes - strip_row_bytes);
  for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (uint64_t strip = 0; strip < params.dValue / kFractalRows; ++strip) {
      const uint64_t row =
          matrix * params.srcNdMatrixStride * kFractalRows + strip * params.srcNStride;
      CopyBytes(call,
                Advanced(dst, matrix * params.dstNdMatrixStride * element_bytes +
                                  strip * strip_row_bytes),
                src.Advanced(row * strip_row_bytes),
                {element_bytes, params.nValue, strip_row_bytes, 0, gap});
    }
  }
}

void CopyToBiasTable(Call call, const CubeOperand& dst, const CubeOperand& src, CopyShape shape) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  const bool widens = src.type == CubeType::kHalf || src.type == CubeType::kBfloat16;
  if (SpaceOf(dst.view.position) != Space::kBias || SpaceOf(src.view.position) != Space::kL1 ||
      (widens ? dst.type != CubeType::kFloat : dst.type != src.type || src.bits != 32)) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} cannot copy {} in {} to {} in {}", call.name, Name(src.type),
                     NameOf(SpaceOf(src.view.position)), Name(dst.type),
                     NameOf(SpaceOf(dst.view.position))),
         "the bias table takes float or int32_t from L1, and widens half to float");
  }
  if (src.type == CubeType::kBfloat16) Require3510(core, call, " of a bfloat16_t bias");
  shape = InUnitsOf(call, core.features().bias_copy_bytes, shape);
  if (!widens) return CopyRuns(core, call, Pipe::kMte1, dst.view, src.view, shape);
  if (!IssueRuns(core, call, Pipe::kMte1, dst.view, src.view, shape, 2)) return;
  Widen(src.type == CubeType::kHalf,
        reinterpret_cast<float*>(core.Memory(Space::kBias) + dst.view.address),
        reinterpret_cast<const uint16_t*>(core.Memory(Space::kL1) + src.view.address),
        shape.run_bytes / 2);
}

void CopyBetweenMemories(Core& core, Call call, const LocalView& dst, const LocalView& src,
                         CopyShape shape) {
  const Space to = SpaceOf(dst.position);
  const Space from = SpaceOf(src.position);
  if (from == Space::kUnified && to == Space::kL1) {
    if (IsForService(core, dst)) {
      return CopyBytes(call, dst, CubeService::Of(core).Stage(core, call, src), shape);
    }
    shape.run_bytes -= shape.run_bytes % kBlockBytes;
    if (HasPathToL1(core, call)) CopyRuns(core, call, Pipe::kMte3, dst, src, shape);
  } else if (from == Space::kL1 && to == Space::kBias) {
    const CubeElement element{shape.element_bytes == 4 ? CubeType::kFloat : CubeType::kOther,
                              static_cast<uint8_t>(shape.element_bytes * 8)};
    CopyToBiasTable(call, {element, dst}, {element, src}, shape);
  } else if (from == Space::kL1 && to == Space::kFixpipe) {
    if (!core.Runs(call, Unit::kCube)) return;
    // The vendor's samples put no barrier between this and the Fixpipe that reads it.
    core.Issue(InstructionOf(call, InstructionKind::kBarrier, Pipe::kFix));
    CopyRuns(core, call, Pipe::kFix, dst, src,
             InUnitsOf(call, core.features().scale_copy_bytes, shape));
    core.Issue(InstructionOf(call, InstructionKind::kBarrier, Pipe::kFix));
  } else {
    Fail(FindingId::kNotModelled, call.where,
         fmt::format("{} from {} to {} is not modelled", call.name, NameOf(from), NameOf(to)));
  }
}

void FillBlocks(Call call, const CubeOperand& dst,
                const AscendC::InitConstValueParams<uint64_t>& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube) || params.repeatTimes == 0 || params.blockNum == 0) return;
  const Space given = SpaceOf(dst.view.position);
  const bool is_l0 = core.features().fills_l0 && (given == Space::kL0A || given == Space::kL0B);
  if (dst.bits != 16 && dst.bits != 32) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} takes only elements of 16 and 32 bits", call.name),
         "reinterpret the tensor as uint16_t");
  }
  const int64_t unit = is_l0 ? kFractalBytes : kBlockBytes;
  const Axis repeats{params.repeatTimes, (params.blockNum + params.dstGap) * unit};
  const Access to = GridIn(core, call, "dst", true, is_l0 ? given : Space::kL1, dst.view, 0,
                           params.blockNum * unit, repeats);
  Instruction instruction =
      InstructionOf(call, InstructionKind::kCopy, is_l0 ? Pipe::kMte1 : Pipe::kMte2);
  instruction.accesses = {&to, 1};
  core.Issue(instruction);
  for (uint32_t repeat = 0; repeat < repeats.count && core.computes_values(); ++repeat) {
    Fill(dst.bits == 16 ? Type::kUint16 : Type::kUint32,
         core.Memory(to.space) + to.address + repeat * repeats.stride, params.initValue,
         to.run_bytes * 8 / dst.bits);
  }
}

}  // namespace ascsim
