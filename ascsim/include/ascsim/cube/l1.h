// Bringing a matrix into L1 as fractals, and its bias and scales on to their own buffers.
// A fractal is 16 rows of 32 bytes.
#pragma once

#include <cstdint>

#include "ascsim/cube/types.h"
#include "ascsim/membase/copy.h"
#include "ascsim/membase/pipe.h"

namespace AscendC {

// The fields are as wide as the 950's. A value that a 910B's would cut short is refused.
struct Nd2NzParams {
  Nd2NzParams() = default;
  Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t source_matrix_stride,
              uint64_t source_row_stride, uint16_t strip_stride, uint16_t row_stride,
              uint32_t matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcDValue(source_row_stride),
        dstNzC0Stride(strip_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(matrix_stride) {}

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

// For a matrix that is stored by columns, srcDValue apart.
struct Dn2NzParams {
  Dn2NzParams() = default;
  Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t source_matrix_stride,
              uint64_t source_column_stride, uint16_t strip_stride, uint16_t row_stride,
              uint32_t matrix_stride)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(source_matrix_stride),
        srcDValue(source_column_stride),
        dstNzC0Stride(strip_stride),
        dstNzNStride(row_stride),
        dstNzMatrixStride(matrix_stride) {}

  uint16_t dnNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                  uint16_t strip_stride, uint16_t row_stride, uint16_t matrix_stride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(source_matrix_stride),
        srcNStride(strip_stride),
        dstDStride(row_stride),
        dstNdMatrixStride(matrix_stride) {}

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
  InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

// A queue in L1 that a vector core fills for the Matmul class.
template <TPosition kFrom, int32_t kDepth = 1, auto kConfig = 0>
using TSCM = TQueBind<kFrom, TPosition::TSCM, kDepth, kConfig>;

}  // namespace AscendC

namespace ascsim {

void CopyToFractals(Call call, const LocalView& dst, const GlobalView& src, uint32_t element_bytes,
                    const AscendC::Nd2NzParams& params);
void CopyToFractals(Call call, const LocalView& dst, const GlobalView& src, uint32_t element_bytes,
                    const AscendC::Dn2NzParams& params);
void CopyToFractals(Call call, const LocalView& dst, const LocalView& src, uint32_t element_bytes,
                    const AscendC::Nd2NzParams& params);
void CopyFromFractals(Call call, const GlobalView& dst, const LocalView& src,
                      uint32_t element_bytes, const AscendC::Nz2NdParamsFull& params);
// 16-bit values are widened on the way.
void CopyToBiasTable(Call call, const CubeOperand& dst, const CubeOperand& src, CopyShape shape);
void FillBlocks(Call call, const CubeOperand& dst,
                const AscendC::InitConstValueParams<uint64_t>& params);

}  // namespace ascsim

namespace AscendC {

template <class T, bool kSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params,
              ASCSIM_WHERE) {
  if (kSmallC0) ascsim::NotModelled({"DataCopy with enableSmallC0", where});
  ascsim::CopyToFractals({"DataCopy", where}, dst.view(), src.view(), sizeof(T), params);
}

// Params is deduced, so that a list in braces still means Nd2NzParams.
template <class T, bool kSmallC0 = false, class Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, int> = 0>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,
              ASCSIM_WHERE) {
  if (kSmallC0) ascsim::NotModelled({"DataCopy with enableSmallC0", where});
  ascsim::CopyToFractals({"DataCopy", where}, dst.view(), src.view(), sizeof(T), params);
}

template <class T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params,
              ASCSIM_WHERE) {
  ascsim::CopyToFractals({"DataCopy", where}, dst.view(), src.view(), sizeof(T), params);
}

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params,
              ASCSIM_WHERE) {
  ascsim::CopyFromFractals({"DataCopy", where}, dst.view(), src.view(), sizeof(T), params);
}

template <class T, class U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
              ASCSIM_WHERE) {
  ascsim::CopyToBiasTable({"DataCopy", where}, ascsim::CubeOperandOf(dst),
                          ascsim::CubeOperandOf(src), ascsim::ShapeOf<U>(params));
}

#define ASCSIM_FILL(Name)                                                                        \
  template <class T>                                                                             \
  void Name(const LocalTensor<T>& dst, const InitConstValueParams<ascsim::Exactly<T>>& params,   \
            ASCSIM_WHERE) {                                                                      \
    ascsim::FillBlocks(                                                                          \
        {#Name, where}, ascsim::CubeOperandOf(dst),                                              \
        {params.repeatTimes, params.blockNum, params.dstGap, ascsim::BitsOf(params.initValue)}); \
  }
ASCSIM_FILL(Fill)
ASCSIM_FILL(InitConstValue)
#undef ASCSIM_FILL

}  // namespace AscendC
