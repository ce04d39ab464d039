// LoadData: from fractals in L1 to the cube's operands in L0A and L0B.
#pragma once

#include <cstdint>

#include "ascsim/cube/types.h"

namespace AscendC {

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

// startIndex and srcStride count squares: as many fractals as make the rows and columns equal.
struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(uint16_t first, uint8_t squares, uint16_t source_stride, uint16_t gap,
                            uint16_t gap_in_square, uint8_t goes_backwards = 0)
      : startIndex(first),
        repeatTimes(squares),
        srcStride(source_stride),
        dstGap(gap),
        dstFracGap(gap_in_square),
        addrMode(goes_backwards) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

// Here they count fractals.
struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
  LoadData2dTransposeParamsV2() = default;
  LoadData2dTransposeParamsV2(uint16_t first, uint8_t squares, uint16_t source_stride, uint16_t gap,
                              uint16_t gap_in_square, uint16_t source_gap_in_square,
                              uint8_t goes_backwards = 0)
      : LoadData2dTransposeParams(first, squares, source_stride, gap, gap_in_square,
                                  goes_backwards),
        srcFracGap(source_gap_in_square) {}

  uint16_t srcFracGap = 0;
};

// Microscaling's scales come in fractals of 16 x 2: x counts them down the rows, and y along k.
struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  LoadData2DMxParams(uint16_t first_x, uint16_t first_y, uint8_t x, uint8_t y,
                     uint16_t source_stride, uint16_t destination_stride)
      : xStartPosition(first_x),
        yStartPosition(first_y),
        xStep(x),
        yStep(y),
        srcStride(source_stride),
        dstStride(destination_stride) {}

  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

}  // namespace AscendC

namespace ascsim {

void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2DParams& params);
void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2DParamsV2& params);
void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2dTransposeParams& params);
void LoadFractals(Call call, const LocalView& dst, const CubeOperand& src,
                  const AscendC::LoadData2dTransposeParamsV2& params);
void LoadFractals(Call call, const LocalView& dst, const GlobalView& src,
                  const AscendC::LoadData2DParams& params);
void LoadFractals(Call call, const LocalView& dst, const GlobalView& src,
                  const AscendC::LoadData2DParamsV2& params);
// These two fill the buffers that lie beside the operand at `dst`.
void LoadMicroscales(Call call, const LocalView& dst, const LocalView& src,
                     const AscendC::LoadData2DMxParams& params);
void LoadSparseFractals(Call call, const LocalView& dst, const LocalView& src,
                        const LocalView& indices, const AscendC::LoadData2DParams& params);

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_LOAD_DATA(Name, Source, Params, source)                                             \
  template <class T>                                                                               \
  void Name(const LocalTensor<T>& dst, const Source<T>& src, const Params& params, ASCSIM_WHERE) { \
    ascsim::LoadFractals({#Name, where}, dst.view(), source, params);                              \
  }
ASCSIM_LOAD_DATA(LoadData, LocalTensor, LoadData2DParams, ascsim::CubeOperandOf(src))
ASCSIM_LOAD_DATA(LoadData, LocalTensor, LoadData2DParamsV2, ascsim::CubeOperandOf(src))
ASCSIM_LOAD_DATA(LoadData, GlobalTensor, LoadData2DParams, src.view())
ASCSIM_LOAD_DATA(LoadData, GlobalTensor, LoadData2DParamsV2, src.view())
ASCSIM_LOAD_DATA(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParams,
                 ascsim::CubeOperandOf(src))
ASCSIM_LOAD_DATA(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParamsV2,
                 ascsim::CubeOperandOf(src))
#undef ASCSIM_LOAD_DATA

template <class T, class U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src,
              const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
              const LoadData2DMxParams& scale_params, ASCSIM_WHERE) {
  ascsim::LoadFractals({"LoadData", where}, dst.view(), ascsim::CubeOperandOf(src), params);
  ascsim::LoadMicroscales({"LoadData", where}, dst.view(), scales.view(), scale_params);
}

template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<U>& indices, const LoadData2DParams& params,
                        ASCSIM_WHERE) {
  ascsim::LoadSparseFractals({"LoadDataWithSparse", where}, dst.view(), src.view(), indices.view(),
                             params);
}

}  // namespace AscendC
