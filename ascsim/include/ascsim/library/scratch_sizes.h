// The scratch that the library's calls need, for the host to plan with. With `least` bytes a call
// works in small pieces; more than `most` is of no use to it.
#pragma once

#include <cstdint>

#include "ascsim/library/configs.h"
#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"

#define ASCSIM_PLATFORM const platform_ascendc::PlatformAscendC& platform
#define ASCSIM_MOST_LEAST uint32_t &most, uint32_t &least
#define ASCSIM_SIZES_OF_SHAPE \
  const TensorShape &shape, uint32_t element_bytes, bool reuses_source, ASCSIM_MOST_LEAST
// The scratch is `tiles` times the source's size, plus `extra_bytes`.
#define ASCSIM_FACTORS uint32_t element_bytes, uint32_t &tiles, uint32_t &extra_bytes

// clang-format off
#define ASCSIM_CALLS_SIZED_BY_TILES(CALL)                                                         \
  CALL(Acos) CALL(Acosh) CALL(Asin) CALL(Asinh) CALL(Atan) CALL(Atanh) CALL(Ceil) CALL(Cos)       \
  CALL(Cosh) CALL(Erf) CALL(Erfc) CALL(Floor) CALL(Fmod) CALL(Frac) CALL(GeGLU) CALL(Hypot)       \
  CALL(Log) CALL(Log10) CALL(Log2) CALL(Sign) CALL(Sin) CALL(Sinh) CALL(Tan) CALL(Tanh)           \
  CALL(Trunc) CALL(Xor)
// Only dav-3510 has these, and they work in its registers.
#define ASCSIM_CALLS_WITHOUT_SCRATCH(CALL)                                                        \
  CALL(BitwiseAnd) CALL(BitwiseNot) CALL(BitwiseOr) CALL(BitwiseXor) CALL(Fma) CALL(IsInf)        \
  CALL(IsNan) CALL(LogicalAnd) CALL(LogicalAnds) CALL(LogicalNot) CALL(LogicalOr)                 \
  CALL(LogicalOrs) CALL(LogicalXor) CALL(Rint) CALL(Where)
#define ASCSIM_REDUCTIONS(CALL) \
  CALL(Sum) CALL(Mean) CALL(Prod) CALL(Max) CALL(Min) CALL(Any) CALL(All)
// clang-format on

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define ASCSIM_DECLARE(Name)                            \
  void Get##Name##MaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE); \
  void Get##Name##TmpBufferFactorSize(ASCSIM_FACTORS);
ASCSIM_CALLS_SIZED_BY_TILES(ASCSIM_DECLARE)
ASCSIM_DECLARE(Axpy)
ASCSIM_DECLARE(Clamp)
ASCSIM_DECLARE(Digamma)
ASCSIM_DECLARE(Lgamma)
#undef ASCSIM_DECLARE

#define ASCSIM_DECLARE(Name)                                             \
  void Get##Name##MaxMinTmpSize(ASCSIM_PLATFORM, ASCSIM_SIZES_OF_SHAPE); \
  void Get##Name##TmpBufferFactorSize(ASCSIM_PLATFORM, ASCSIM_FACTORS);
ASCSIM_CALLS_WITHOUT_SCRATCH(ASCSIM_DECLARE)
ASCSIM_DECLARE(Round)
ASCSIM_DECLARE(SinCos)
#undef ASCSIM_DECLARE

void GetSinMaxMinTmpSize(const SinConfig& config, ASCSIM_SIZES_OF_SHAPE);
void GetSinTmpBufferFactorSize(const SinConfig& config, ASCSIM_FACTORS);
void GetCosMaxMinTmpSize(const CosConfig& config, ASCSIM_SIZES_OF_SHAPE);
void GetCosTmpBufferFactorSize(const CosConfig& config, ASCSIM_FACTORS);
bool GetExpMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);
void GetExpTmpBufferFactorSize(ASCSIM_FACTORS);
// The shape {1} stands for a scalar.
void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool is_integer,
                           uint32_t element_bytes, bool reuses_source, ASCSIM_MOST_LEAST);
void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool is_integer,
                                 ASCSIM_FACTORS);

void GetSigmoidMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);
void GetSiluTmpSize(ASCSIM_SIZES_OF_SHAPE);
void GetSwishTmpSize(ASCSIM_SIZES_OF_SHAPE);
void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, ASCSIM_MOST_LEAST,
                            bool reuses_source);
void GetSwiGLUTmpBufferFactorSize(ASCSIM_FACTORS);
void GetReGluMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);
void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, ASCSIM_MOST_LEAST);
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t element_bytes);
uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t element_bytes);

#define ASCSIM_DECLARE(Name)                                                         \
  void GetReduce##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, \
                                      ReducePattern pattern, bool rows_are_padded,   \
                                      bool reuses_source, ASCSIM_MOST_LEAST);
ASCSIM_REDUCTIONS(ASCSIM_DECLARE)
#undef ASCSIM_DECLARE
void GetSumMaxMinTmpSize(uint32_t n, uint32_t element_bytes, bool reuses_source, ASCSIM_MOST_LEAST);
void GetMeanMaxMinTmpSize(uint32_t n, uint32_t element_bytes, uint32_t accumulator_bytes,
                          bool reuses_source, ASCSIM_MOST_LEAST);
void GetMeanTmpBufferFactorSize(ASCSIM_FACTORS);
void GetReduceXorSumMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);
void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool is_last_axis,
                            bool reuses_source, ASCSIM_MOST_LEAST);

void GetBroadCastMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& src_shape,
                               const TensorShape& dst_shape, uint32_t element_bytes,
                               bool reuses_source, ASCSIM_MOST_LEAST);
void GetArangeMaxMinTmpSize(ASCSIM_MOST_LEAST);
void GetArithProgressionMaxMinTmpSize(ASCSIM_MOST_LEAST);

bool GetTransDataMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape& src_shape,
                               const TensorShape& dst_shape, TensorDataType type,
                               const TransDataConfig& config, ASCSIM_MOST_LEAST);

#define ASCSIM_SELECT_SHAPES                                                            \
  const TensorShape &src0_shape, const TensorShape &src1_shape, uint32_t element_bytes, \
      const TensorShape &mask_shape, uint32_t mask_bytes, bool reuses_mask
#define ASCSIM_DECLARE(Name)                            \
  uint32_t Get##Name##MaxTmpSize(ASCSIM_SELECT_SHAPES); \
  uint32_t Get##Name##MinTmpSize(ASCSIM_SELECT_SHAPES); \
  void Get##Name##MaxMinTmpSize(ASCSIM_SELECT_SHAPES, ASCSIM_MOST_LEAST);
ASCSIM_DECLARE(Select)
ASCSIM_DECLARE(SelectWithBytesMask)
#undef ASCSIM_DECLARE
uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source);
uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source);
void GetDropOutMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);

uint32_t GetConcatTmpSize(ASCSIM_PLATFORM, uint32_t count, uint32_t element_bytes);
uint32_t GetSortTmpSize(ASCSIM_PLATFORM, uint32_t count, uint32_t element_bytes);
void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType type, TensorDataType index_type,
                          bool reuses_source, const SortConfig& config, ASCSIM_MOST_LEAST);

#define ASCSIM_DECLARE(Quant, Dequant)                                               \
  void Get##Quant##MaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes,   \
                                 ASCSIM_MOST_LEAST);                                 \
  void Get##Quant##TmpBufferFactorSize(uint32_t& tiles, uint32_t& extra_bytes);      \
  void Get##Dequant##MaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, \
                                   ASCSIM_MOST_LEAST);                               \
  void Get##Dequant##TmpBufferFactorSize(const TensorShape& shape, uint32_t& tiles,  \
                                         uint32_t& extra_bytes);
ASCSIM_DECLARE(AscendQuant, AscendDequant)
ASCSIM_DECLARE(Quantize, Dequantize)
#undef ASCSIM_DECLARE
#define ASCSIM_ANTI_QUANT_SHAPES                                                \
  const TensorShape &shape, const TensorShape &scale_shape, bool is_transposed, \
      TensorDataType src_type, TensorDataType dst_type
uint32_t GetAscendAntiQuantMaxTmpSize(ASCSIM_ANTI_QUANT_SHAPES);
uint32_t GetAscendAntiQuantMinTmpSize(ASCSIM_ANTI_QUANT_SHAPES);
void GetAscendAntiQuantMaxMinTmpSize(ASCSIM_ANTI_QUANT_SHAPES, ASCSIM_MOST_LEAST);
void GetAscendAntiQuantTmpBufferFactorSize(ASCSIM_ANTI_QUANT_SHAPES, uint32_t& tiles,
                                           uint32_t& extra_bytes);
void GetAntiQuantizeMaxMinTmpSize(ASCSIM_ANTI_QUANT_SHAPES, ASCSIM_MOST_LEAST);
void GetAntiQuantizeTmpBufferFactorSize(const TensorShape& shape, const TensorShape& scale_shape,
                                        TensorDataType src_type, TensorDataType dst_type,
                                        uint32_t& tiles, uint32_t& extra_bytes);

}  // namespace AscendC
