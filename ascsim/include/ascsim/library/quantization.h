// Conversions by a scale and an offset, to and from 8-bit integers and from 32-bit sums. One pair
// serves a whole tensor, each column (channel), each row (token), or a group along either axis.
#pragma once

#include "ascsim/library/call.h"

namespace AscendC {

// clang-format off
#define ASCSIM_POLICIES PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP
#define ASCSIM_RESERVED_POLICIES PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP
enum class QuantizePolicy : int32_t { ASCSIM_POLICIES };
enum class DequantizePolicy : int32_t { ASCSIM_POLICIES };
enum class AntiQuantizePolicy : int32_t { ASCSIM_POLICIES };
enum class AscendQuantPolicy : int32_t { ASCSIM_POLICIES, ASCSIM_RESERVED_POLICIES };
enum class AscendAntiQuantPolicy : int32_t { ASCSIM_POLICIES, ASCSIM_RESERVED_POLICIES };
enum class AscendDeQuantPolicy : int32_t { PER_TOKEN, PER_GROUP, ASCSIM_RESERVED_POLICIES };
#undef ASCSIM_RESERVED_POLICIES
#undef ASCSIM_POLICIES

#define ASCSIM_SHAPES(Params, Param)                                              \
  struct Params { uint32_t m; uint32_t n; uint32_t groupSize = 0; };              \
  struct Param { uint32_t m; uint32_t n; uint32_t calCount; uint32_t groupSize = 0; };
ASCSIM_SHAPES(QuantizeParams, AscendQuantParam)
ASCSIM_SHAPES(DequantizeParams, AscendDeQuantParam)
ASCSIM_SHAPES(AntiQuantizeParams, AscendAntiQuantParam)
#undef ASCSIM_SHAPES
// clang-format on

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales,
                              uint32_t scratch_bytes, bool has_offset = false, int32_t axis = 1,
                              RoundMode rounding = RoundMode::CAST_RINT)
      : calcCount(count),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(scratch_bytes),
        hasOffset(has_offset),
        kDim(axis),
        roundMode(rounding) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t axis = 1,
                              RoundMode rounding = RoundMode::CAST_RINT)
      : AscendQuantConfig(0, 0, 0, 0, has_offset, axis, rounding) {}

  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
  bool hasOffset;
  int32_t kDim;
  RoundMode roundMode;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};
struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};
struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
// The first `calCount` elements of each of m rows of n.
struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};
struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace ascsim::library {

// The scale and the offset are tensors or scalars, and the offset may be absent.
struct Scaling : Site {
  Operand dst, src, scale, offset;
};

enum class Conversion : uint8_t { kQuantize, kDequantize, kAntiQuantize };

struct ScaledMatrix {
  AscendC::QuantizePolicy policy;
  uint32_t rows;
  uint32_t columns;
  uint32_t group;
  bool groups_columns;
};

// The forms of dav-3510, which name their policy.
void ConvertByPolicy(const Scaling& scaling, Conversion conversion, const ScaledMatrix& matrix,
                     AscendC::RoundMode rounding = AscendC::RoundMode::CAST_RINT);
// The older forms. The tensors of scales and offsets have `channels` elements, and repeat.
void AscendQuant(const Scaling& scaling, uint32_t channels, uint32_t count);
void AscendDequant(const Scaling& scaling, AscendC::DequantParams shape, AscendC::DeQuantMode mode);
void AscendAntiQuant(const Scaling& scaling, uint32_t count, uint32_t k, bool is_transposed,
                     const AscendC::AntiQuantShapeInfo& shape,
                     const AscendC::ShapeInfo& shape_of_scale);

template <class Given>
Operand OperandOf(const Given& given) {
  if constexpr (kIsLocalTensor<Given>) {
    return given.operand();
  } else {
    return ScalarOperand(given);
  }
}

template <class Policy>
constexpr AscendC::QuantizePolicy TokenOrGroup(Policy policy) {
  return policy == Policy::PER_TOKEN ? AscendC::QuantizePolicy::PER_TOKEN
                                     : AscendC::QuantizePolicy::PER_GROUP;
}

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_D_S const LocalTensor<D>& dst, const LocalTensor<S>& src
#define ASCSIM_SCALING(has_offset)                                                                 \
  ascsim::library::Scaling{site, dst.operand(), src.operand(), ascsim::library::OperandOf(scale),  \
                           (has_offset) ? ascsim::library::OperandOf(offset) : ascsim::Operand{}}

#define ASCSIM_BY_POLICY(Name, ...)                                                                \
  ascsim::library::ConvertByPolicy(                                                                \
      ASCSIM_SCALING(kConfig.hasOffset), ascsim::library::Conversion::k##Name,                     \
      {static_cast<QuantizePolicy>(kConfig.policy), shape.m, shape.n, shape.groupSize,             \
       kConfig.kDim != 0},                                                                         \
      __VA_ARGS__)
#define ASCSIM_OPTIONS(Name) (const Name##Config& kConfig, class D, class S, class A, class B)
ASCSIM_SCRATCH_OPTIONAL(Quantize, ASCSIM_OPTIONS(Quantize), (ASCSIM_D_S),
    (const A& scale, const B& offset, const QuantizeParams& shape),
    ASCSIM_BY_POLICY(Quantize, kConfig.roundMode))
ASCSIM_SCRATCH_OPTIONAL(Dequantize, ASCSIM_OPTIONS(Dequantize),
    (ASCSIM_D_S, const A& scale, const B& offset), (const DequantizeParams& shape),
    ASCSIM_BY_POLICY(Dequantize, RoundMode::CAST_RINT))
ASCSIM_SCRATCH_OPTIONAL(AntiQuantize, ASCSIM_OPTIONS(AntiQuantize),
    (ASCSIM_D_S, const A& scale, const B& offset), (const AntiQuantizeParams& shape),
    ASCSIM_BY_POLICY(AntiQuantize, RoundMode::CAST_RINT))
#undef ASCSIM_OPTIONS
#undef ASCSIM_BY_POLICY

#define ASCSIM_BY_TOKEN_OR_GROUP(Name, groups_columns, rounding)                                   \
  ascsim::library::ConvertByPolicy(                                                                \
      ASCSIM_SCALING(kConfig.hasOffset), ascsim::library::Conversion::k##Name,                     \
      {ascsim::library::TokenOrGroup(kPolicy), shape.n == 0 ? 0 : shape.calCount / shape.n,        \
       shape.n, shape.groupSize, groups_columns},                                                  \
      rounding)
ASCSIM_SCRATCH_OPTIONAL(AscendQuant,
    (class D, class S, class A, bool = false, const AscendQuantConfig& kConfig,
     const AscendQuantPolicy& kPolicy, class B),
    (ASCSIM_D_S), (const LocalTensor<A>& scale, const B& offset, const AscendQuantParam& shape),
    ASCSIM_BY_TOKEN_OR_GROUP(Quantize, kConfig.kDim != 0, kConfig.roundMode))
ASCSIM_SCRATCH_OPTIONAL(AscendDequant,
    (class D, class S, class A, const AscendDeQuantConfig& kConfig,
     const AscendDeQuantPolicy& kPolicy),
    (ASCSIM_D_S, const LocalTensor<A>& scale, const LocalTensor<A>& offset),
    (const AscendDeQuantParam& shape),
    ASCSIM_BY_TOKEN_OR_GROUP(Dequantize, kConfig.kDim != 0, RoundMode::CAST_RINT))
ASCSIM_SCRATCH_OPTIONAL(AscendAntiQuant,
    (class D, class S, class A, const AscendAntiQuantConfig& kConfig,
     const AscendAntiQuantPolicy& kPolicy),
    (ASCSIM_D_S, const LocalTensor<A>& scale, const LocalTensor<A>& offset),
    (const AscendAntiQuantParam& shape),
    ASCSIM_BY_TOKEN_OR_GROUP(AntiQuantize, (kConfig.kDim != 0) != kConfig.isTranspose,
                             RoundMode::CAST_RINT))
#undef ASCSIM_BY_TOKEN_OR_GROUP

// With the source's type alone as a template argument, and with both.
#define ASCSIM_QUANT(channels, count, ...)                                                         \
  ASCSIM_SCRATCH_OPTIONAL(AscendQuant,                                                             \
      (class S, bool = false, const AscendQuantConfig& = ASCEND_QUANT_DEFAULT_CFG),                \
      (const LocalTensor<int8_t>& dst, const LocalTensor<S>& src), (__VA_ARGS__),                  \
      ascsim::library::AscendQuant(ASCSIM_SCALING(true), channels, count))                         \
  ASCSIM_SCRATCH_OPTIONAL(AscendQuant, (class D, class S, bool = false), (ASCSIM_D_S),             \
      (__VA_ARGS__), ascsim::library::AscendQuant(ASCSIM_SCALING(true), channels, count))
ASCSIM_QUANT(count, count, float scale, float offset, uint32_t count)
ASCSIM_QUANT(src.GetSize(), src.GetSize(), float scale, float offset)
ASCSIM_QUANT(channels, count, const LocalTensor<S>& scale, S offset, uint32_t channels,
             uint32_t count)
ASCSIM_QUANT(scale.GetSize(), src.GetSize(), const LocalTensor<S>& scale, S offset)
ASCSIM_QUANT(channels, count, const LocalTensor<S>& scale, const LocalTensor<S>& offset,
             uint32_t channels, uint32_t /*offsets*/, uint32_t count)
ASCSIM_QUANT(scale.GetSize(), src.GetSize(), const LocalTensor<S>& scale,
             const LocalTensor<S>& offset)
#undef ASCSIM_QUANT

#define ASCSIM_DEQUANT_OPTIONS \
  (class D, class A, DeQuantMode kMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW)
#define ASCSIM_DEQUANT_OF(Scale) \
  const LocalTensor<D>& dst, const LocalTensor<int32_t>& src, Scale scale
#define ASCSIM_DEQUANT(...)                                                                        \
  ascsim::library::AscendDequant(                                                                  \
      {site, dst.operand(), src.operand(), ascsim::library::OperandOf(scale), {}}, __VA_ARGS__,    \
      kMode)
// The vendor's forms without a shape take all of the source, even if they are given a count.
#define ASCSIM_DEQUANT_ALL                     \
  const uint32_t channels = scale.GetSize(); \
  ASCSIM_DEQUANT({channels == 0 ? 0 : src.GetSize() / channels, channels, channels})
ASCSIM_SCRATCH_OPTIONAL(AscendDequant, ASCSIM_DEQUANT_OPTIONS,
    (ASCSIM_DEQUANT_OF(const LocalTensor<A>&)), (DequantParams shape), ASCSIM_DEQUANT(shape))
ASCSIM_SCRATCH_OPTIONAL(AscendDequant, ASCSIM_DEQUANT_OPTIONS, (ASCSIM_DEQUANT_OF(A)),
    (DequantParams shape), ASCSIM_DEQUANT(shape))
ASCSIM_SCRATCH_OPTIONAL(AscendDequant, ASCSIM_DEQUANT_OPTIONS,
    (ASCSIM_DEQUANT_OF(const LocalTensor<A>&)), (uint32_t /*count*/), ASCSIM_DEQUANT_ALL)
ASCSIM_CALL_FORM(AscendDequant, ASCSIM_DEQUANT_OPTIONS,
    (ASCSIM_DEQUANT_OF(const LocalTensor<A>&), const LocalTensor<uint8_t>& scratch),
    &scratch.view(), ASCSIM_DEQUANT_ALL)
ASCSIM_WITHOUT_SCRATCH(AscendDequant, ASCSIM_DEQUANT_OPTIONS,
    (ASCSIM_DEQUANT_OF(const LocalTensor<A>&)), ASCSIM_DEQUANT_ALL)
#undef ASCSIM_DEQUANT_ALL
#undef ASCSIM_DEQUANT
#undef ASCSIM_DEQUANT_OF
#undef ASCSIM_DEQUANT_OPTIONS

#define ASCSIM_ANTI_QUANT(FORMS, has_offset, shape_of_scale, before, ...)                         \
  FORMS(AscendAntiQuant, (class S, class D, bool kIsTransposed), (ASCSIM_D_S, __VA_ARGS__),        \
      (uint32_t k, const AntiQuantShapeInfo& shape = {}), before;                                  \
      ascsim::library::AscendAntiQuant(ASCSIM_SCALING(has_offset), src.GetSize(), k,               \
                                       kIsTransposed, shape, shape_of_scale))
ASCSIM_ANTI_QUANT(ASCSIM_SCRATCH_OPTIONAL, true,
    scale.GetShapeInfo().shapeDim != 0 ? scale.GetShapeInfo() : offset.GetShapeInfo(), ,
    const LocalTensor<D>& offset, const LocalTensor<D>& scale)
ASCSIM_ANTI_QUANT(ASCSIM_SCRATCH_OPTIONAL, true, {}, , D offset, D scale)
ASCSIM_ANTI_QUANT(ASCSIM_WITH_SCRATCH, false, scale.GetShapeInfo(), const D offset{},
    const LocalTensor<D>& scale)
ASCSIM_ANTI_QUANT(ASCSIM_WITH_SCRATCH, false, {}, const D offset{}, D scale)
#undef ASCSIM_ANTI_QUANT
#undef ASCSIM_SCALING
#undef ASCSIM_D_S

}  // namespace AscendC
// clang-format on
