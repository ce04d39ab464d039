#include "ascsim/library/layouts.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "library/common/host.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

using AscendC::TransposeType;

constexpr TypeSet kPaddable = kTypes16And32 & ~kBfloats;

// dav-2201 pads unaligned rows through two transposed copies, of 16 elements at a time or more.
ScratchBytes PadScratch(uint64_t count) {
  return {2 * 16 * kBlockBytes, 2 * RoundUp(count, 16) * kBlockBytes};
}

// Attention's B samples of N heads, each with S rows of D elements. The model's tiling keeps these
// where the vendor's does, whichever the kind.
struct Heads {
  Heads(TransposeType kind, const ConfusionTransposeTiling& tiling)
      : b(tiling.param1), n(tiling.param2), d(tiling.param3) {
    s = kind <= TransposeType::TRANSPOSE_NZ2NZ_0213         ? tiling.param4
        : kind == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N ? tiling.param9
                                                            : tiling.param6 * kStripColumns;
  }

  size_t b, n, d;
  size_t s;  // With its padding.
};

ScratchBytes PermuteScratch(TransposeType kind, uint64_t rows, uint64_t size) {
  const uint64_t fractal = size * kStripColumns * kStripColumns;
  if (kind == TransposeType::TRANSPOSE_TYPE_NONE || kind >= TransposeType::TRANSPOSE_ND2ND_ONLY)
    return 0;
  if (kind > TransposeType::TRANSPOSE_NZ2NZ_0213) return 2 * fractal;
  return {fractal, CeilDiv(rows, kStripColumns) * fractal};
}

struct Cell {
  size_t matrix, row, column;
};

// Which element of a stack of matrices the i-th is.
Cell CellAt(size_t i, size_t rows, size_t columns, bool is_nz) {
  const size_t within = i % (rows * columns);
  if (!is_nz) return {i / (rows * columns), within / columns, within % columns};
  const size_t strip = rows * kStripColumns;
  return {i / (rows * columns), within % strip / kStripColumns,
          within / strip * kStripColumns + within % kStripColumns};
}

// The source is NZ, with a matrix for each head or, if the call splits it, for each sample.
Values PermuteHeads(Routine& routine, const Site& site, const Operand& src, TransposeType kind,
                    const Heads& x) {
  using enum TransposeType;
  const size_t head = RoundUp(x.d, kStripColumns);
  const size_t hidden = RoundUp(x.n * x.d, kStripColumns);
  const bool splits = kind == TRANSPOSE_NZ2NZ_012_WITH_N || kind == TRANSPOSE_NZ2ND_012_WITH_N;
  const bool joins = kind == TRANSPOSE_NZ2ND_012_WITHOUT_N || kind == TRANSPOSE_NZ2NZ_012_WITHOUT_N;
  const bool to_nz = kind == TRANSPOSE_NZ2NZ_0213 || kind == TRANSPOSE_NZ2NZ_012_WITH_N ||
                     kind == TRANSPOSE_NZ2NZ_012_WITHOUT_N;
  if (kind == TRANSPOSE_NZ2NZ_0213 && x.n % kStripColumns != 0)
    NotModelled(
        {"Transpose as NZ2NZ_0213 with an N that is not a multiple of 16", site.call.where});
  const auto rows = static_cast<uint32_t>(x.b * x.s);
  const auto of_head = [&](size_t matrix, size_t row, size_t column) {
    return matrix * x.s * head + PlaceInNz(row, column, x.s);
  };
  const Values from =
      routine.Read("src", src, {rows, static_cast<uint32_t>(splits ? hidden : x.n * head)});
  return Rearrange(VectorClass::kShuffle, from, rows, joins ? hidden : x.n * head, [&](size_t i) {
    if (splits) {
      const auto [matrix, row, column] = CellAt(i, x.s, head, to_nz);
      return column >= x.d
                 ? kNoSource
                 : matrix / x.n * x.s * hidden + PlaceInNz(row, matrix % x.n * x.d + column, x.s);
    }
    if (joins) {
      const auto [sample, row, column] = CellAt(i, x.s, hidden, to_nz);
      return column >= x.n * x.d ? kNoSource
                                 : of_head(sample * x.n + column / x.d, row, column % x.d);
    }
    const auto [matrix, which, column] = CellAt(i, x.n, head, to_nz);
    return of_head(matrix / x.s * x.n + which, matrix % x.s, column);
  });
}

// Axis i of the result is axis order[i] of the source.
Values PermuteThreeAxes(Routine& routine, const Operand& src, std::array<uint32_t, 3> shape,
                        std::array<size_t, 3> order) {
  const Values from = routine.Read("src", src, {shape[0] * shape[1], shape[2]});
  const std::array<size_t, 3> strides{size_t{shape[1]} * shape[2], shape[2], 1};
  const uint32_t middle = shape[order[1]];
  const uint32_t last = shape[order[2]];
  return Rearrange(VectorClass::kShuffle, from, shape[order[0]] * middle, last, [&](size_t i) {
    return i / last / middle * strides[order[0]] + i / last % middle * strides[order[1]] +
           i % last * strides[order[2]];
  });
}

// One of the cube's formats, in which channels come in groups of 16. So do the samples of weights,
// which are FRACTAL_Z_3D: {D, C1, H W, N1 N0, C0}. The other is NDC1HWC0.
struct CubeFormat {
  CubeFormat(Ncdhw shape, AscendC::TransDataConfig config)
      : x(shape),
        is_source(config.dstFormat == AscendC::DataFormat::NCDHW),
        is_fractal((is_source ? config.srcFormat : config.dstFormat) ==
                   AscendC::DataFormat::FRACTAL_Z_3D) {}

  size_t plane() const { return size_t{x.h} * x.w; }
  size_t padded_plane() const { return RoundUp(plane(), kStripColumns); }
  size_t samples() const { return is_fractal ? RoundUp(x.n, kStripColumns) : x.n; }
  size_t groups() const { return CeilDiv(x.c, kStripColumns); }
  size_t blocks() const { return samples() * x.d * groups() * plane(); }

  size_t PlaceOf(size_t n, size_t c, size_t d, size_t in_plane) const {
    const size_t within_sample = (d * groups() + c / kStripColumns) * plane() + in_plane;
    const size_t block =
        is_fractal ? within_sample * samples() + n : n * (blocks() / samples()) + within_sample;
    return block * kStripColumns + c % kStripColumns;
  }

  uint64_t ScratchBytes() const {
    const uint64_t depth = x.d * padded_plane() * sizeof(half);
    const uint64_t sample = groups() * kStripColumns * depth;
    if (!is_fractal) return sample + (is_source ? 2 * kRepeatBytes : depth);
    if (!is_source)
      return samples() * sample + std::max(x.c * depth, x.d * plane() * samples() * sizeof(half));
    return samples() * sample * (x.n % kStripColumns == 0 && x.c % kStripColumns == 0 ? 1 : 2);
  }

  Ncdhw x;
  bool is_source;
  bool is_fractal;
};

}  // namespace

void ConvertFormat(const Site& site, const Operand& dst, const Operand& src,
                   AscendC::TransDataConfig config, Ncdhw shape) {
  using enum AscendC::DataFormat;
  constexpr TypeSet kTypes16 = kIntegers16 | kBfloats | SetOf(Type::kHalf);
  RequireTypes(site, src.type, kTypes16, kTypes16);
  const CubeFormat cube(shape, config);
  const auto [plain, other] = cube.is_source ? std::pair(config.dstFormat, config.srcFormat)
                                             : std::pair(config.srcFormat, config.dstFormat);
  if (plain != NCDHW || (other != NDC1HWC0 && other != FRACTAL_Z_3D))
    Refuse(site, FindingId::kUnsupportedOnChip,
           "converts NCDHW to or from NDC1HWC0 or FRACTAL_Z_3D");
  Perform(site, InPlace::kRefused, [&](Routine& routine) {
    if (!HasRegisters()) routine.NeedScratch(cube.ScratchBytes());
    const Layout planes(shape.n * shape.c * shape.d, cube.plane(), cube.padded_plane());
    const Layout blocks(cube.blocks(), kStripColumns);
    const Values from = routine.Read("src", src, cube.is_source ? blocks : planes);
    const Layout to = cube.is_source ? planes : blocks;
    const auto place_in_cube = [&](size_t i) {
      const size_t row = i / planes.columns;
      return cube.PlaceOf(row / shape.d / shape.c, row / shape.d % shape.c, row % shape.d,
                          i % planes.columns);
    };
    std::vector<size_t> sources(routine.Allocate(src.type, to.rows, to.columns).size(), kNoSource);
    for (size_t i = 0; i < size_t{planes.rows} * planes.columns; ++i)
      cube.is_source ? sources[i] = place_in_cube(i) : sources[place_in_cube(i)] = i;
    routine.Write("dst", dst,
                  Rearrange(VectorClass::kShuffle, from, to.rows, to.columns,
                            [&](size_t i) { return sources[i]; }),
                  to);
  });
}

// Rows that are aligned already keep their place, and only their spare columns are filled.
void Pad(const Site& site, const Operand& dst, const Operand& src, AscendC::PadParams params,
         const PadTiling& tiling) {
  RequireTypes(site, src.type, kPaddable, kPaddable);
  const uint32_t width = RoundUp(tiling.srcWidth, BlockOf(SizeOf(src.type)));
  const bool is_aligned = width == tiling.srcWidth;
  Perform(site, is_aligned ? InPlace::kAllowed : InPlace::kRefused, [&](Routine& routine) {
    const uint32_t left = params.leftPad;
    const uint32_t end = left + (is_aligned ? tiling.srcOriWidth : tiling.srcWidth);
    RequireRange(site, "a srcWidth", tiling.srcWidth, 1, UINT32_MAX);
    if (is_aligned) RequireRange(site, "aligned rows and a leftPad", left, 0, 0);
    RequireRange(site, "a padded width", int64_t{end} + params.rightPad, 1, width);
    if (!is_aligned && !HasRegisters())
      routine.NeedScratch(PadScratch(uint64_t{tiling.srcHeight} * tiling.srcWidth));
    const Values x = routine.Read("src", src, {tiling.srcHeight, tiling.srcWidth});
    const uint32_t written = is_aligned ? width : end + params.rightPad;
    const Values moved = Rearrange(
        is_aligned ? VectorClass::kMove : VectorClass::kShuffle, x, x.rows, written, [&](size_t i) {
          const size_t column = i % written - left;
          return column < x.columns ? i / written * x.columns + column : kNoSource;
        });
    const Values column = Indices(routine, Type::kInt32, written);
    const Values is_padding =
        (column < left) | ((column > end - 1.0) & (column < end + params.rightPad));
    routine.Write("dst", dst, Select(is_padding, params.padValue, moved), {x.rows, written, width});
  });
}

void UnPad(const Site& site, const Operand& dst, const Operand& src, AscendC::UnPadParams params,
           const UnPadTiling& tiling) {
  RequireTypes(site, src.type, kPaddable, kPaddable);
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    RequireWholeBlocks(site, "a srcWidth", tiling.srcWidth, src.type);
    RequireRange(site, "a rightPad", params.rightPad, 0, int64_t{tiling.srcWidth} - 1);
    routine.Write(
        "dst", dst,
        routine.Read("src", src,
                     {tiling.srcHeight, tiling.srcWidth - params.rightPad, tiling.srcWidth}));
  });
}

void PermuteAxes(const Site& site, const Operand& dst, const Operand& src, TransposeType kind,
                 const ConfusionTransposeTiling& tiling) {
  using enum TransposeType;
  if (kind == TRANSPOSE_ND2NZ_WITH_INTLV)
    NotModelled({"Transpose as ND2NZ_WITH_INTLV", site.call.where});
  const bool has_three_axes = kind >= TRANSPOSE_ND2ND_021;
  if (kind == TRANSPOSE_TYPE_NONE || (kind > TRANSPOSE_ND2ND_ONLY && !has_three_axes)) {
    Refuse(site, FindingId::kUnsupportedOnChip,
           fmt::format("with a tiling does not take the TransposeType {}", static_cast<int>(kind)));
  }
  RequireTypes(site, src.type, has_three_axes ? 0 : kPaddable,
               has_three_axes ? kAllTypes & ~kIntegers64 : kPaddable);
  Perform(site, InPlace::kRefused, [&](Routine& routine) {
    if (has_three_axes) {
      using Order = std::array<size_t, 3>;
      const Order order = kind == TRANSPOSE_ND2ND_021   ? Order{0, 2, 1}
                          : kind == TRANSPOSE_ND2ND_102 ? Order{1, 0, 2}
                                                        : Order{2, 1, 0};
      routine.Write(
          "dst", dst,
          PermuteThreeAxes(routine, src, {tiling.param0, tiling.param1, tiling.param2}, order));
    } else if (kind == TRANSPOSE_ND2ND_ONLY) {
      if (tiling.param1 % kStripColumns != 0 || tiling.param2 % kStripColumns != 0)
        Refuse(site, FindingId::kMisaligned,
               "as ND2ND_ONLY takes multiples of 16 rows and columns");
      routine.Write("dst", dst,
                    Transpose(routine.Read("src", src, {tiling.param1, tiling.param2})));
    } else {
      const Heads heads(kind, tiling);
      RequireRange(site, "a tiling with a head", heads.d, 1, UINT32_MAX);
      if (!HasRegisters()) routine.NeedScratch(PermuteScratch(kind, heads.s, SizeOf(src.type)));
      routine.Write("dst", dst, PermuteHeads(routine, site, src, kind, heads));
    }
  });
}

}  // namespace ascsim::library

namespace AscendC {

using ascsim::library::AxisOf;
using ascsim::library::kStripColumns;
using ascsim::library::RoundUp;

bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                               const TensorShape& src_shape, const TensorShape& dst_shape,
                               TensorDataType /*type*/, const TransDataConfig& config,
                               ASCSIM_MOST_LEAST) {
  const TensorShape& shape = config.dstFormat == DataFormat::NCDHW ? dst_shape : src_shape;
  if (shape.GetDimNum() != 5) return false;
  most = least = ascsim::library::CubeFormat({AxisOf(shape, 0), AxisOf(shape, 1), AxisOf(shape, 2),
                                              AxisOf(shape, 3), AxisOf(shape, 4)},
                                             config)
                     .ScratchBytes();
  return true;
}

void GetPadMaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/, ASCSIM_MOST_LEAST) {
  ascsim::library::PadScratch(shape.GetShapeSize()).Give(most, least);
}

void PadTilingFunc(const TensorShape& shape, const TensorShape& unpadded,
                   uint32_t /*scratch_bytes*/, uint32_t /*element_bytes*/, ASCSIM_OUT(PadTiling)) {
  out.Set({AxisOf(shape, 0), AxisOf(shape, 1), AxisOf(unpadded, 1)});
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                           const TensorShape& /*shape*/, uint32_t /*element_bytes*/,
                           ASCSIM_MOST_LEAST) {
  most = least = 0;
}

void UnPadTilingFunc(const TensorShape& shape, uint32_t /*scratch_bytes*/,
                     uint32_t /*element_bytes*/, ASCSIM_OUT(UnPadTiling)) {
  out.Set({AxisOf(shape, 0), AxisOf(shape, 1)});
}

void GetTransposeMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t kind, ASCSIM_MOST_LEAST) {
  ascsim::library::PermuteScratch(static_cast<TransposeType>(kind), AxisOf(shape, 2), element_bytes)
      .Give(most, least);
}

// The shape is {B, N, S, D}, or that of the matrix or of the three axes.
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t /*scratch_bytes*/,
                            uint32_t element_bytes, uint32_t number,
                            ASCSIM_OUT(ConfusionTransposeTiling)) {
  const auto kind = static_cast<TransposeType>(number);
  if (kind >= TransposeType::TRANSPOSE_ND2ND_021) {
    return shape.GetDimNum() == 2 ? out.Set({1, AxisOf(shape, 0), AxisOf(shape, 1)})
                                  : out.Set({AxisOf(shape, 0), AxisOf(shape, 1), AxisOf(shape, 2)});
  }
  tiling::ConfusionTransposeTiling planned{ascsim::library::BlockOf(element_bytes),
                                           AxisOf(shape, 0), AxisOf(shape, 1), AxisOf(shape, 3)};
  const uint32_t rows = RoundUp(AxisOf(shape, 2), kStripColumns);
  if (kind <= TransposeType::TRANSPOSE_NZ2NZ_0213) {
    planned.param3 = RoundUp(planned.param3, kStripColumns);
    planned.param4 = rows;
  } else if (kind == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N) {
    planned.param9 = rows;
  } else {
    planned.param6 = rows / kStripColumns;
  }
  out.Set(planned);
}

void GetConfusionTransposeMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t kind, ASCSIM_MOST_LEAST) {
  GetTransposeMaxMinTmpSize(shape, element_bytes, kind, most, least);
}

void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                                     uint32_t element_bytes, uint32_t kind,
                                     ASCSIM_OUT(ConfusionTransposeTiling)) {
  GetTransposeTilingInfo(shape, scratch_bytes, element_bytes, kind, out);
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                                         uint32_t element_bytes,
                                         ASCSIM_OUT(ConfusionTransposeTiling)) {
  GetTransposeTilingInfo(shape, scratch_bytes, element_bytes,
                         static_cast<uint32_t>(TransposeType::TRANSPOSE_ND2ND_ONLY), out);
}

}  // namespace AscendC
