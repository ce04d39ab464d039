#include "ascsim/library/quantization.h"

#include <fmt/format.h>

#include "library/common/host.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

using AscendC::QuantizePolicy;

constexpr TypeSet kReals = kFloats | kBfloats;
constexpr TypeSet kInt8 = SetOf(Type::kInt8);

// How many rows and columns share a scale.
struct Group {
  uint32_t rows;
  uint32_t columns;
};

// A scale or an offset, in a shape that spreads over x.
Values ReadFactor(const char* name, Operand factor, const Values& x, Group group) {
  Routine& routine = *x.routine;
  const auto rows = static_cast<uint32_t>(CeilDiv(x.rows, group.rows));
  const auto columns = static_cast<uint32_t>(CeilDiv(x.columns, group.columns));
  Layout layout(rows, columns);
  if (factor.type == Type::kUint64) {  // Its low half is a float.
    factor.type = Type::kFloat;
    layout = {rows * columns, 1, 2};
  }
  Values read = Cast(x.type, routine.Read(name, factor, layout));
  if (factor.kind == Operand::kScalar) return read;
  Values factors = Reshape(read, rows, columns);
  if ((rows == 1 || rows == x.rows) && (columns == 1 || columns == x.columns)) return factors;
  return Rearrange(VectorClass::kGather, factors, x.rows, x.columns, [&](size_t i) {
    return i / x.columns / group.rows * columns + i % x.columns / group.columns;
  });
}

// x scale + offset when quantising, and (x + offset) scale on the way back, in the type `working`.
void Rescale(Routine& routine, const Scaling& scaling, Conversion conversion, Type working,
             Layout from, Layout to, Group group, RoundMode rounding = RoundMode::CAST_RINT) {
  if (from.rows == 0 || from.columns == 0) return;
  const bool has_offset = scaling.offset.kind != Operand::kAbsent;
  const bool quantizes = conversion == Conversion::kQuantize;
  Values x = Cast(working, routine.Read("src", scaling.src, from));
  if (has_offset && !quantizes) x = x + ReadFactor("offset", scaling.offset, x, group);
  x = x * ReadFactor("scale", scaling.scale, x, group);
  if (has_offset && quantizes) x = x + ReadFactor("offset", scaling.offset, x, group);
  routine.Write("dst", scaling.dst, Cast(scaling.dst.type, x, rounding), to);
}

Group GroupOf(const Site& site, const ScaledMatrix& matrix) {
  switch (matrix.policy) {
    case QuantizePolicy::PER_TENSOR:
      return {matrix.rows, matrix.columns};
    case QuantizePolicy::PER_CHANNEL:
      return {matrix.rows, 1};
    case QuantizePolicy::PER_TOKEN:
      return {1, matrix.columns};
    case QuantizePolicy::PER_GROUP:
      break;
  }
  if (matrix.group == 0 || matrix.group % 32 != 0) {
    Refuse(site, FindingId::kMisaligned,
           fmt::format("is given a groupSize of {}, which must be a multiple of 32", matrix.group));
  }
  return matrix.groups_columns ? Group{1, matrix.group} : Group{matrix.group, 1};
}

ScratchBytes QuantScratch(uint64_t count) {
  return {2 * kRepeatBytes, RoundUp(count * sizeof(half), kBlockBytes)};
}

// The scales as float, and one row of products or all of them.
ScratchBytes DequantScratch(uint64_t rows, uint64_t columns) {
  const uint64_t fixed = kRepeatBytes + kBlockBytes + columns * sizeof(float);
  return {fixed + columns * sizeof(float), fixed + rows * columns * sizeof(float)};
}

// For a result of bfloat16_t, which is computed in float. `rows` is the source's.
ScratchBytes AntiQuantScratch(uint64_t count, uint64_t rows, uint64_t scales, bool is_transposed) {
  if (scales == 1) return {4 * kRepeatBytes, count * sizeof(float)};
  return is_transposed ? 80 * scales * sizeof(float)
                       : 2 * scales * sizeof(float) + rows * kRepeatBytes;
}

}  // namespace

void ConvertByPolicy(const Scaling& scaling, Conversion conversion, const ScaledMatrix& matrix,
                     RoundMode rounding) {
  Require3510(Core::Current(), scaling.call, " with a policy");
  const bool quantizes = conversion == Conversion::kQuantize;
  const TypeSet sources = quantizes ? kReals
                          : conversion == Conversion::kDequantize
                              ? SetOf(Type::kInt32, Type::kFloat)
                              : kInt8;
  RequireTypes(scaling, scaling.src.type, 0, sources);
  RequireTypes(scaling, scaling.dst.type, 0, quantizes ? kInt8 : kReals);
  RequireTypes(scaling, scaling.scale.type, 0,
               kReals | (conversion == Conversion::kDequantize ? SetOf(Type::kUint64) : 0));
  Perform(scaling, quantizes ? InPlace::kAllowed : InPlace::kSurvived, [&](Routine& routine) {
    RequireWholeBlocks(scaling, "an n", matrix.columns, scaling.src.type);
    const Layout rows(matrix.rows, matrix.columns);
    const bool is_half =
        quantizes && scaling.src.type == Type::kHalf && scaling.scale.type == Type::kHalf;
    Rescale(routine, scaling, conversion, is_half ? Type::kHalf : Type::kFloat, rows, rows,
            GroupOf(scaling, matrix), rounding);
  });
}

// In half, whatever the source's type.
void AscendQuant(const Scaling& scaling, uint32_t channels, uint32_t count) {
  RequireTypes(scaling, scaling.src.type, kFloats, kReals);
  RequireTypes(scaling, scaling.dst.type, kInt8, kInt8);
  Perform(scaling, InPlace::kAllowed, [&](Routine& routine) {
    if (count == 0) return;
    if (scaling.scale.kind == Operand::kTensor &&
        (channels == 0 || channels % 32 != 0 || count % channels != 0)) {
      Refuse(scaling, FindingId::kMisaligned,
             fmt::format("is given {} scales for {} elements", channels, count),
             "the scales are a multiple of 32, and the elements a multiple of the scales");
    }
    if (!HasRegisters()) routine.NeedScratch(QuantScratch(count));
    const Layout rows(count / channels, channels);
    Rescale(routine, scaling, Conversion::kQuantize, Type::kHalf, rows, rows, {rows.rows, 1});
  });
}

void AscendDequant(const Scaling& scaling, AscendC::DequantParams shape,
                   AscendC::DeQuantMode mode) {
  const TypeSet results =
      scaling.scale.type == Type::kUint64 ? SetOf(Type::kHalf) : kBfloats | SetOf(Type::kFloat);
  constexpr TypeSet kScales = kBfloats | SetOf(Type::kFloat, Type::kUint64);
  RequireTypes(scaling, scaling.scale.type, kScales, kScales);
  RequireTypes(scaling, scaling.dst.type, results, results);
  Perform(scaling, InPlace::kSurvived, [&](Routine& routine) {
    auto [rows, pitch, count] = shape;
    const uint32_t block = BlockOf(SizeOf(scaling.dst.type));
    RequireWholeBlocks(scaling, "an n", pitch, Type::kInt32);
    RequireRange(scaling, "a calCount", count, 1, pitch);
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && rows == 1 && count % block == 0 &&
        pitch % count == 0) {
      rows = pitch / count;
      pitch = count;
    }
    if (!HasRegisters()) routine.NeedScratch(DequantScratch(rows, pitch));
    Rescale(routine, scaling, Conversion::kDequantize, Type::kFloat, {rows, count, pitch},
            {rows, count, static_cast<uint32_t>(RoundUp(pitch, block))}, {rows, 1});
  });
}

// The source is K by N or, transposed, N by K, and the scales are of groups along K.
void AscendAntiQuant(const Scaling& scaling, uint32_t count, uint32_t k, bool is_transposed,
                     const AscendC::AntiQuantShapeInfo& shape,
                     const AscendC::ShapeInfo& shape_of_scale) {
  constexpr TypeSet kResults = kBfloats | SetOf(Type::kHalf);
  RequireTypes(scaling, scaling.src.type, kInt8, kInt8);
  RequireTypes(scaling, scaling.dst.type, kResults, kResults);
  Perform(scaling, InPlace::kRefused, [&](Routine& routine) {
    RequireRange(scaling, "a k", k, 1, count);
    const Layout rows = is_transposed ? Layout(count / k, k) : Layout(k, count / k);
    uint32_t groups = 1;
    if (scaling.scale.kind == Operand::kTensor) {
      groups = is_transposed ? shape.scaleWidth : shape.scaleHeight;
      if (groups == 0) groups = shape_of_scale.shape[is_transposed ? 1 : 0];
      if (groups == 0 || k % groups != 0) {
        Refuse(scaling, FindingId::kOutOfBounds,
               fmt::format("cannot cut a k of {} into {} groups", k, groups),
               "pass an AntiQuantShapeInfo, or call SetShapeInfo on the scales");
      }
    }
    const bool is_half = scaling.dst.type == Type::kHalf && !HasRegisters();
    if (!is_half && !HasRegisters()) {
      const uint64_t scales = scaling.scale.kind == Operand::kTensor ? count / k : 1;
      routine.NeedScratch(AntiQuantScratch(count, rows.rows, scales, is_transposed));
    }
    Rescale(routine, scaling, Conversion::kAntiQuantize, is_half ? Type::kHalf : Type::kFloat, rows,
            rows, is_transposed ? Group{1, k / groups} : Group{k / groups, 1});
  });
}

}  // namespace ascsim::library

namespace AscendC {

using namespace ascsim::library;

#define SIZES_OF_SCALING(Quant, Dequant)                                                    \
  void Get##Quant##MaxMinTmpSize(const TensorShape& shape, uint32_t, ASCSIM_MOST_LEAST) {   \
    QuantScratch(shape.GetShapeSize()).Give(most, least);                                   \
  }                                                                                         \
  void Get##Quant##TmpBufferFactorSize(uint32_t& tiles, uint32_t& extra_bytes) {            \
    tiles = 2;                                                                              \
    extra_bytes = 0;                                                                        \
  }                                                                                         \
  void Get##Dequant##MaxMinTmpSize(const TensorShape& shape, uint32_t, ASCSIM_MOST_LEAST) { \
    DequantScratch(Rows(shape).count, Rows(shape).length).Give(most, least);                \
  }                                                                                         \
  /* The vendor's counts its extra in floats. */                                            \
  void Get##Dequant##TmpBufferFactorSize(const TensorShape& shape, uint32_t& tiles,         \
                                         uint32_t& extra_bytes) {                           \
    tiles = shape.GetDimNum() == 1 ? 2 : 1;                                                 \
    extra_bytes = DequantScratch(0, 0).least / sizeof(float) + AxisOf(shape, 1);            \
  }
SIZES_OF_SCALING(AscendQuant, AscendDequant)
SIZES_OF_SCALING(Quantize, Dequantize)
#undef SIZES_OF_SCALING

void GetAscendAntiQuantMaxMinTmpSize(const TensorShape& shape, const TensorShape& scale_shape,
                                     bool is_transposed, TensorDataType /*src_type*/,
                                     TensorDataType dst_type, ASCSIM_MOST_LEAST) {
  (dst_type == ge::DT_FLOAT16 ? 0
                              : AntiQuantScratch(shape.GetShapeSize(), AxisOf(shape, 0),
                                                 scale_shape.GetShapeSize(), is_transposed))
      .Give(most, least);
}

uint32_t GetAscendAntiQuantMaxTmpSize(ASCSIM_ANTI_QUANT_SHAPES) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetAscendAntiQuantMaxMinTmpSize(shape, scale_shape, is_transposed, src_type, dst_type, most,
                                  least);
  return most;
}

uint32_t GetAscendAntiQuantMinTmpSize(ASCSIM_ANTI_QUANT_SHAPES) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetAscendAntiQuantMaxMinTmpSize(shape, scale_shape, is_transposed, src_type, dst_type, most,
                                  least);
  return least;
}

void GetAscendAntiQuantTmpBufferFactorSize(ASCSIM_ANTI_QUANT_SHAPES, uint32_t& tiles,
                                           uint32_t& extra_bytes) {
  const bool is_per_tensor = scale_shape.GetShapeSize() == 1;
  tiles = is_per_tensor && dst_type != ge::DT_FLOAT16 ? 1 : 0;
  extra_bytes = is_per_tensor ? 0
                              : GetAscendAntiQuantMaxTmpSize(shape, scale_shape, is_transposed,
                                                             src_type, dst_type);
}

void GetAntiQuantizeMaxMinTmpSize(const TensorShape& /*shape*/, const TensorShape& /*scale_shape*/,
                                  bool /*is_transposed*/, TensorDataType /*src_type*/,
                                  TensorDataType /*dst_type*/, ASCSIM_MOST_LEAST) {
  most = least = 0;
}

void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& /*shape*/,
                                        const TensorShape& /*scale_shape*/,
                                        TensorDataType /*src_type*/, TensorDataType /*dst_type*/,
                                        uint32_t& tiles, uint32_t& extra_bytes) {
  tiles = extra_bytes = 0;
}

}  // namespace AscendC
