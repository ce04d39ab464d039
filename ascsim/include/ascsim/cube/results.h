// Fixpipe: the way out of L0C.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/cube/types.h"

// A mode that starts with V takes a scale for each column.
enum QuantMode_t : uint8_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
  QS322BF16_PRE,
  VQS322BF16_PRE,
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QF322F32_PRE,
  VQF322F32_PRE,
};

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};

inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct Nz2NdParams {
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
  uint16_t dnNum = 1;
  uint16_t srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t destination_stride,
                        uint16_t source_stride, QuantMode_t conversion, uint8_t applies_relu,
                        bool splits_channels, bool writes_rows)
      : nSize(columns),
        mSize(rows),
        dstStride(destination_stride),
        srcStride(source_stride),
        quantPre(conversion),
        reluPre(applies_relu),
        channelSplit(splits_channels),
        nz2ndEn(writes_rows) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace ascsim {

// What the two generations of Fixpipe's parameters share.
struct ResultShape {
  ResultShape() = default;
  ResultShape(uint16_t columns, uint16_t rows, uint16_t source_stride, uint32_t destination_stride,
              bool applies_relu = false)
      : nSize(columns),
        mSize(rows),
        srcStride(source_stride),
        dstStride(destination_stride),
        reluEn(applies_relu) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct ResultMove {
  ResultShape shape;
  AscendC::FixpipeConfig config;
  CubeElement element;  // Of the destination.
  AscendC::Nz2NdParams batch = {};
  bool is_for_3510 = false;           // Which changes the unit of dstStride.
  uint8_t split = 0;                  // dualDstCtl
  uint8_t vector_core = 0;            // subBlockId
  const LocalView* scales = nullptr;  // In L1. Without them, those that SetFixPipeConfig named.
};

void MoveResult(Call call, const GlobalView& dst, const CubeOperand& src, const ResultMove& move);
void MoveResult(Call call, const LocalView& dst, const CubeOperand& src, const ResultMove& move);
// Completes the parameters from the core's registers.
ResultMove MoveFor(Call call, CubeElement element, const AscendC::DataCopyCO12DstParams& params);
void SetResultScale(Call call, uint64_t scale);
void SetResultScales(Call call, const LocalView& scales, bool clears_unit_flags);
void SetResultBatch(Call call, const AscendC::Nz2NdParams& batch);

}  // namespace ascsim

namespace AscendC {

struct FixpipeParamsV220 : ascsim::ResultShape, Nz2NdParams {
  using ResultShape::ResultShape;
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride,
                    uint32_t destination_stride, bool applies_relu, QuantMode_t conversion,
                    int64_t scale, uint16_t matrices, uint16_t source_matrix_stride,
                    uint16_t matrix_stride, uint8_t unit_flag, bool splits_channels = false)
      : ResultShape(columns, rows, source_stride, destination_stride, applies_relu),
        Nz2NdParams{matrices, source_matrix_stride, matrix_stride} {
    quantPre = conversion;
    deqScalar = scale;
    unitFlag = unit_flag;
    isChannelSplit = splits_channels;
  }
};

template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : ascsim::ResultShape {
  using ResultShape::ResultShape;

  uint8_t dualDstCtl = 0;
  bool subBlockId = false;
  std::conditional_t<kLayout == CO2Layout::COLUMN_MAJOR, Nz2DnParams, Nz2NdParams> params;
};
template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<kLayout>;

}  // namespace AscendC

namespace ascsim {

inline ResultMove MoveFor(CubeElement element, AscendC::FixpipeConfig config,
                          const AscendC::FixpipeParamsV220& params, const LocalView* scales) {
  return {params, config, element, params, false, 0, 0, scales};
}

template <AscendC::CO2Layout kLayout>
ResultMove MoveFor(CubeElement element, AscendC::FixpipeConfig config,
                   const AscendC::FixpipeParamsArch3510<kLayout>& params, const LocalView* scales) {
  ResultMove move{params, config, element, {}, true, params.dualDstCtl, params.subBlockId, scales};
  if constexpr (kLayout == AscendC::CO2Layout::COLUMN_MAJOR) {
    const AscendC::Nz2DnParams& batch = params.params;
    move.batch = {batch.dnNum, batch.srcNzMatrixStride, batch.dstDnMatrixStride};
  } else {
    move.batch = params.params;
  }
  return move;
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_FIXPIPE(scales_view, ...)                                                           \
  template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR,                        \
            template <class> class Tensor>                                                         \
  void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, __VA_ARGS__, ASCSIM_WHERE) {       \
    ascsim::MoveResult({"Fixpipe", where}, dst.view(), ascsim::CubeOperandOf(src),                 \
                       ascsim::MoveFor(ascsim::CubeElementOf<T>(), kConfig, params, scales_view)); \
  }
ASCSIM_FIXPIPE(nullptr, const FixpipeParamsV220& params)
ASCSIM_FIXPIPE(nullptr, const FixpipeParamsArch3510<kConfig.format>& params)
ASCSIM_FIXPIPE(&scales.view(), const LocalTensor<uint64_t>& scales, const FixpipeParamsV220& params)
ASCSIM_FIXPIPE(&scales.view(), const LocalTensor<uint64_t>& scales,
               const FixpipeParamsArch3510<kConfig.format>& params)
#undef ASCSIM_FIXPIPE

template <class T, class U, template <class> class Tensor>
void DataCopy(const Tensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params,
              ASCSIM_WHERE) {
  const ascsim::Call call{"DataCopy", where};
  ascsim::MoveResult(call, dst.view(), ascsim::CubeOperandOf(src),
                     ascsim::MoveFor(call, ascsim::CubeElementOf<T>(), params));
}

template <class T, bool kSetsRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& scales, bool clears_unit_flags = false, ASCSIM_WHERE) {
  if (kSetsRelu) ascsim::NotModelled({"SetFixPipeConfig for a leaky ReLU", where});
  ascsim::SetResultScales({"SetFixPipeConfig", where}, scales.view(), clears_unit_flags);
}

template <class T>
void SetFixPipeConfig(const LocalTensor<T>& /*slopes*/, const LocalTensor<T>& scales,
                      bool clears_unit_flags = false, ASCSIM_WHERE) {
  SetFixPipeConfig(scales, clears_unit_flags, where);
}

inline void SetFixpipePreQuantFlag(uint64_t scale, ASCSIM_WHERE) {
  ascsim::SetResultScale({"SetFixpipePreQuantFlag", where}, scale);
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t source_stride, uint32_t stride,
                                ASCSIM_WHERE) {
  ascsim::SetResultBatch({"SetFixpipeNz2ndFlag", where}, {matrices, source_stride, stride});
}

}  // namespace AscendC
