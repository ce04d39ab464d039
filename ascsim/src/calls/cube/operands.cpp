#include "ascsim/cube/operands.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/cube/fractals.h"

namespace ascsim {
namespace {

// Every form of LoadData moves a grid of fractals. Strides are in bytes.
struct FractalGrid {
  uint32_t rows;
  uint32_t columns;
  uint64_t source_offset;
  int64_t source_row_stride;
  int64_t source_column_stride;
  int64_t row_stride;
  int64_t column_stride;
  bool transposes;
};

void CopyTransposed(std::byte* to, const std::byte* from) {
  for (size_t row = 0; row < kFractalRows; ++row) {
    for (size_t column = 0; column < kFractalRows; ++column) {
      std::memcpy(to + column * kBlockBytes + row * 2, from + row * kBlockBytes + column * 2, 2);
    }
  }
}

void Load(Core& core, Call call, const Operand& dst, const Operand& src, const FractalGrid& grid) {
  if (grid.rows == 0 || grid.columns == 0) return;
  if (grid.transposes && SizeOf(src.type) != 2) {
    NotModelled({"a transposing LoadData of other than 16-bit elements", call.where});
  }
  const Space space = SpaceOf(dst.view.position) == Space::kL0B ? Space::kL0B : Space::kL0A;
  const Access to = GridIn(core, call, "dst", true, space, dst.view, 0, kFractalBytes,
                           {grid.rows, grid.row_stride}, {grid.columns, grid.column_stride});
  const Access from =
      GridIn(core, call, "src", false, Space::kL1, src.view, grid.source_offset, kFractalBytes,
             {grid.rows, grid.source_row_stride}, {grid.columns, grid.source_column_stride});
  if (!IssueCopy(core, call, Pipe::kMte1, to, from, {})) return;
  for (uint32_t row = 0; row < grid.rows; ++row) {
    for (uint32_t column = 0; column < grid.columns; ++column) {
      std::byte* fractal =
          core.Memory(space) + to.address + row * grid.row_stride + column * grid.column_stride;
      const std::byte* source = core.Memory(Space::kL1) + from.address +
                                row * grid.source_row_stride + column * grid.source_column_stride;
      if (grid.transposes) {
        CopyTransposed(fractal, source);
      } else {
        std::memcpy(fractal, source, kFractalBytes);
      }
    }
  }
}

void CopyMatrix(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                uint32_t element_bytes, const AscendC::Nd2NzParams& params) {
  const uint64_t row_bytes = uint64_t{params.dValue} * element_bytes;
  const uint64_t pitch = params.srcDValue * element_bytes;
  const Axis rows{params.nValue, int64_t{params.dstNzNStride} * kBlockBytes};
  const Axis strips{static_cast<uint32_t>(RoundUp(row_bytes, kBlockBytes) / kBlockBytes),
                    int64_t{params.dstNzC0Stride} * kBlockBytes};
  const Access to = GridIn(core, call, "dst", true, Space::kL1, dst, 0, kBlockBytes, rows, strips);
  if (to.repeats > 1 && to.run_stride == kBlockBytes && to.repeat_stride < to.runs * kBlockBytes) {
    core.Report(FindingId::kOverlap, Severity::kError, call.where,
                fmt::format("{} writes strips of dst over one another", call.name),
                "make dstNzC0Stride at least nValue");
  }
  Access from = CopySide(Space::kGlobal, false, src.address, rows.count, row_bytes,
                         static_cast<int64_t>(pitch - row_bytes));
  const uint64_t limit = RequireInAllocation(core, call, from, src);
  const CopyWork work{.bypasses_l2 = src.bypasses_l2_on_read};
  if (!IssueCopy(core, call, Pipe::kMte2, to, from, work)) return;

  for (uint32_t row = 0; row < rows.count; ++row) {
    const uint64_t source = src.address + row * pitch;
    const uint64_t present = BytesBelow(limit, source, row_bytes);
    std::byte* block = core.Memory(Space::kL1) + dst.address + row * rows.stride;
    for (uint64_t at = 0; at < row_bytes; at += kBlockBytes, block += strips.stride) {
      const auto* bytes = reinterpret_cast<const std::byte*>(source + at);
      if (at + kBlockBytes <= present) {
        std::memcpy(block, bytes, kBlockBytes);
        continue;
      }
      for (uint64_t i = 0; i < kBlockBytes; ++i) {
        block[i] = at + i < present ? bytes[i] : at + i < row_bytes ? kPoison : std::byte{0};
      }
    }
  }
}

}  // namespace

void CopyToFractals(Call call, const LocalView& dst, const GlobalView& src, uint32_t element_bytes,
                    const AscendC::Nd2NzParams& params) {
  Core& core = Core::Current();
  if (SpaceOf(dst.position) == Space::kUnified) {
    NotModelled({"an ND-to-NZ copy into the Unified Buffer", call.where});
  }
  if (!core.Runs(call, Unit::kCube) || params.nValue == 0 || params.dValue == 0) return;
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
    GlobalView from = src;
    from.address += matrix * params.srcNdMatrixStride * element_bytes;
    CopyMatrix(core, call, dst.Advanced(matrix * params.dstNzMatrixStride * element_bytes), from,
               element_bytes, params);
  }
}

void LoadFractals(Call call, const Operand& dst, const Operand& src,
                  const AscendC::LoadData2DParams& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  if (params.addrMode != 0) NotModelled({"LoadData with addrMode", call.where});
  const int64_t gap = core.features().load_data_takes_gap ? params.dstGap : 0;
  Load(core, call, dst, src,
       {params.repeatTimes, 1, uint64_t{params.startIndex} * kFractalBytes,
        int64_t{params.srcStride} * kFractalBytes, 0, (1 + gap) * kFractalBytes, 0,
        params.ifTranspose});
}

void LoadFractals(Call call, const Operand& dst, const Operand& src,
                  const AscendC::LoadData2DParamsV2& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  Require3510(core, call, " with LoadData2DParamsV2");
  RequireRange(call, "mStep", params.mStep, 0, 255);
  RequireRange(call, "kStep", params.kStep, 0, 255);
  if (params.srcStride < 0) NotModelled({"LoadData with a negative srcStride", call.where});
  const int64_t source_stride = int64_t{params.srcStride} * kFractalBytes;
  const int64_t stride = int64_t{params.dstStride} * kFractalBytes;
  Load(core, call, dst, src,
       {params.mStep, params.kStep,
        params.kStartPosition * source_stride + uint64_t{params.mStartPosition} * kFractalBytes,
        kFractalBytes, source_stride, params.ifTranspose ? stride : kFractalBytes,
        params.ifTranspose ? kFractalBytes : stride, params.ifTranspose});
}

void LoadFractals(Call call, const Operand& dst, const Operand& src, const ImageWindow& params) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  const bool is_padded = std::ranges::any_of(params.padList, [](uint8_t pad) { return pad > 0; });
  if (!core.features().loads_image_windows || SizeOf(src.type) != 2 || is_padded ||
      params.filterW * params.filterH != 1 || params.strideW * params.strideH != 1 ||
      params.filterSizeW || params.filterSizeH || params.kStartPt % kFractalRows != 0) {
    NotModelled({"LoadData3D, other than of a 16-bit matrix on dav-2201,", call.where});
  }
  const uint32_t rows = FractalsFor(params.mExtension);
  const uint32_t columns = FractalsFor(params.kExtension);
  const int64_t strip_bytes = int64_t{params.l1H} * params.l1W * kBlockBytes;
  // L0B holds each fractal by columns, whatever enTranspose says.
  const bool is_right = SpaceOf(dst.view.position) == Space::kL0B;
  const bool turns_grid = params.enTranspose && !is_right;
  Load(core, call, dst, src,
       {rows, columns,
        params.kStartPt / kFractalRows * strip_bytes + uint64_t{params.mStartPt} * kBlockBytes,
        kFractalBytes, strip_bytes, int64_t{turns_grid ? 1 : columns} * kFractalBytes,
        int64_t{turns_grid ? rows : 1} * kFractalBytes, is_right || params.enTranspose});
}

}  // namespace ascsim
