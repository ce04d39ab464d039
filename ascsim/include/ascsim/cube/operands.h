// Bringing a matrix to the cube: from rows in global memory to fractals in L1, and on to L0.
// A fractal is 16 rows of 32 bytes.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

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

struct LoadData2DParams {
  LoadData2DParams() = default;
  LoadData2DParams(uint16_t first, uint8_t fractals, uint16_t source_stride, uint8_t /*sid*/,
                   uint16_t destination_gap, bool transposes, uint8_t goes_backwards)
      : startIndex(first),
        dstGap(destination_gap),
        srcStride(source_stride),
        ifTranspose(transposes),
        repeatTimes(fractals),
        addrMode(goes_backwards) {}

  uint16_t startIndex = 0;
  uint16_t dstGap = 0;
  uint16_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0;
  uint8_t sid = 0;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  LoadData2DParamsV2(uint32_t first_row, uint32_t first_column, uint16_t rows, uint16_t columns,
                     int32_t source_stride, uint16_t destination_stride, bool transposes,
                     uint8_t /*sid*/)
      : mStartPosition(first_row),
        kStartPosition(first_column),
        mStep(rows),
        kStep(columns),
        srcStride(source_stride),
        dstStride(destination_stride),
        ifTranspose(transposes) {}

  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

}  // namespace AscendC

namespace ascsim {

// LoadData3DParamsV2 without its type. Only a 1 x 1 filter is modelled, which moves a matrix.
struct ImageWindow {
  uint8_t padList[4] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

void CopyToFractals(Call call, const LocalView& dst, const GlobalView& src, uint32_t element_bytes,
                    const AscendC::Nd2NzParams& params);
void LoadFractals(Call call, const Operand& dst, const Operand& src,
                  const AscendC::LoadData2DParams& params);
void LoadFractals(Call call, const Operand& dst, const Operand& src,
                  const AscendC::LoadData2DParamsV2& params);
void LoadFractals(Call call, const Operand& dst, const Operand& src, const ImageWindow& params);

}  // namespace ascsim

namespace AscendC {

template <class T>
struct LoadData3DParamsV2 : ascsim::ImageWindow {
  T padValue{};
};

template <class T, bool kSmallC0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params,
              ASCSIM_WHERE) {
  if (kSmallC0) ascsim::NotModelled({"DataCopy with enableSmallC0", where});
  ascsim::CopyToFractals({"DataCopy", where}, dst.view(), src.view(), sizeof(T), params);
}

#define ASCSIM_LOAD_DATA(Params)                                                            \
  template <class T>                                                                        \
  void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, \
                ASCSIM_WHERE) {                                                             \
    ascsim::LoadFractals({"LoadData", where}, dst.operand(), src.operand(), params);        \
  }
ASCSIM_LOAD_DATA(LoadData2DParams)
ASCSIM_LOAD_DATA(LoadData2DParamsV2)
ASCSIM_LOAD_DATA(LoadData3DParamsV2<T>)
#undef ASCSIM_LOAD_DATA

template <class T, class Params>
void LoadData(const LocalTensor<T>& /*dst*/, const GlobalTensor<T>& /*src*/,
              const Params& /*params*/, ASCSIM_WHERE) {
  ascsim::NotModelled({"LoadData from global memory", where});
}

}  // namespace AscendC
