// The matrix product, and the way out of L0C.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

enum QuantMode_t : uint8_t {
  NoQuant,
  F322F16,
  F322BF16,
  // The rest scale, and are not modelled.
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
};

namespace AscendC {

using ::QuantMode_t;

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag,
             bool starts_from_bias, bool starts_from_zero)
      : m(rows),
        n(columns),
        k(depth),
        unitFlag(unit_flag),
        cmatrixSource(starts_from_bias),
        cmatrixInitVal(starts_from_zero) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool disableGemv = false;
};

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
  Type type;  // Of the destination.
  AscendC::Nz2NdParams batch;
  bool is_for_3510 = false;  // Which changes the units of two strides.
  uint8_t split = 0;         // dualDstCtl
  uint8_t vector_core = 0;   // subBlockId
};

void Multiply(Call call, const Operand& dst, const Operand& left, const Operand& right,
              const AscendC::MmadParams& params);
void MoveResult(Call call, const GlobalView& dst, const Operand& src, const ResultMove& move);
void MoveResult(Call call, const LocalView& dst, const Operand& src, const ResultMove& move);

}  // namespace ascsim

namespace AscendC {

struct FixpipeParamsV220 : ascsim::ResultShape, Nz2NdParams {
  using ResultShape::ResultShape;
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride,
                    uint32_t destination_stride, bool applies_relu, QuantMode_t conversion,
                    int64_t /*scale*/, uint16_t matrices, uint16_t source_matrix_stride,
                    uint16_t matrix_stride, uint8_t unit_flag, bool splits_channels = false)
      : ResultShape(columns, rows, source_stride, destination_stride, applies_relu),
        Nz2NdParams{matrices, source_matrix_stride, matrix_stride} {
    quantPre = conversion;
    unitFlag = unit_flag;
    isChannelSplit = splits_channels;
  }
};

template <CO2Layout = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 : ascsim::ResultShape {
  using ResultShape::ResultShape;

  uint8_t dualDstCtl = 0;
  bool subBlockId = false;
  Nz2NdParams params;
};
template <CO2Layout kLayout = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<kLayout>;

template <class T, class Left, class Right>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<Left>& left, const LocalTensor<Right>& right,
          const MmadParams& params, ASCSIM_WHERE) {
  ascsim::Multiply({"Mmad", where}, dst.operand(), left.operand(), right.operand(), params);
}

template <class T, class Left, class Right, class Bias>
void Mmad(const LocalTensor<T>& /*dst*/, const LocalTensor<Left>& /*left*/,
          const LocalTensor<Right>& /*right*/, const LocalTensor<Bias>& /*bias*/,
          const MmadParams& /*params*/, ASCSIM_WHERE) {
  ascsim::NotModelled({"Mmad with a bias", where});
}

template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR,
          template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params,
             ASCSIM_WHERE) {
  ascsim::MoveResult({"Fixpipe", where}, dst.view(), src.operand(),
                     {params, kConfig, ascsim::TypeOf<T>(), params});
}

template <class T, class U, const FixpipeConfig& kConfig = CFG_ROW_MAJOR,
          template <class> class Tensor>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src,
             const FixpipeParamsArch3510<kConfig.format>& params, ASCSIM_WHERE) {
  ascsim::MoveResult({"Fixpipe", where}, dst.view(), src.operand(),
                     {params, kConfig, ascsim::TypeOf<T>(), params.params, true, params.dualDstCtl,
                      params.subBlockId});
}

template <class T, class U, const FixpipeConfig& = CFG_ROW_MAJOR, template <class> class Tensor,
          class Params>
void Fixpipe(const Tensor<T>& /*dst*/, const LocalTensor<U>& /*src*/,
             const LocalTensor<uint64_t>& /*scales*/, const Params& /*params*/, ASCSIM_WHERE) {
  ascsim::NotModelled({"Fixpipe that quantises", where});
}

// The order in which the cube visits fractals changes no result.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}

}  // namespace AscendC
