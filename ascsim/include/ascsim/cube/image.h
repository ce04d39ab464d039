// LoadData 3D, which unfolds an NC1HWC0 image in L1 into the matrix of a convolution: a row for
// each place of the filter, and a column for each element under it. A 1 x 1 filter moves a matrix.
#pragma once

#include <cstdint>

#include "ascsim/cube/types.h"

namespace AscendC {

inline constexpr uint8_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

// Whether a LoadData sets these registers from its own parameters.
struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

struct LoadDataRepeatParam {
  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
};

struct LoadDataRepeatParamWithStride {
  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;
};

struct LoadData3DParamsV2Pro {
  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;
  uint64_t filterConfig = 0x010101010101;
};

}  // namespace AscendC

namespace ascsim {

struct ImageShape {
  uint8_t padList[AscendC::PAD_SIZE] = {};  // Left, right, top, bottom.
  uint16_t l1H = 0;
  uint16_t l1W = 0;
};

// LoadData3DParamsV2 without its type.
struct ImageWindow : ImageShape {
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

void LoadImage(Call call, const LocalView& dst, const CubeOperand& src, ImageWindow window,
               uint64_t pad_bits = 0, AscendC::IsResetLoad3dConfig sets = {});
void LoadImage(Call call, const LocalView& dst, const CubeOperand& src,
               const AscendC::LoadData3DParamsV2Pro& params);
void SetImageShape(Call call, const ImageShape& shape, bool is_right);
void SetImagePadding(Call call, uint64_t bits);
void SetImageBoundary(Call call, uint32_t address);
void SetImageRepeat(Call call, const AscendC::LoadDataRepeatParamWithStride& repeat);

}  // namespace ascsim

namespace AscendC {

template <class T>
struct LoadData3DParamsV2 : ascsim::ImageWindow {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width,
                     uint16_t channels, uint16_t columns, uint16_t rows, uint16_t first_column,
                     uint16_t first_row, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w,
                     uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool transposes,
                     bool has_small_k, T padding, bool is_filter_wide = false,
                     bool is_filter_tall = false, bool is_right = false)
      : ImageWindow{{{pads[0], pads[1], pads[2], pads[3]}, height, width},
                    channels,
                    columns,
                    rows,
                    first_column,
                    first_row,
                    stride_w,
                    stride_h,
                    filter_w,
                    filter_h,
                    dilation_w,
                    dilation_h,
                    transposes,
                    has_small_k,
                    is_filter_wide,
                    is_filter_tall,
                    is_right},
        padValue(padding) {}

  T padValue{};
};

#define ASCSIM_LOAD_IMAGE(Name)                                                         \
  template <class T, const IsResetLoad3dConfig& kSets = IS_RESER_LOAD3D_DEFAULT_CONFIG> \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                       \
            const LoadData3DParamsV2<T>& params, ASCSIM_WHERE) {                        \
    ascsim::LoadImage({#Name, where}, dst.view(), ascsim::CubeOperandOf(src), params,   \
                      ascsim::BitsOf(params.padValue), kSets);                          \
  }
ASCSIM_LOAD_IMAGE(LoadData)
ASCSIM_LOAD_IMAGE(LoadDataWithStride)
#undef ASCSIM_LOAD_IMAGE

// Params is deduced, so that a list in braces still means LoadData2DParams.
template <class T, class Params,
          std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV2Pro>, int> = 0>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params,
              ASCSIM_WHERE) {
  ascsim::LoadImage({"LoadData", where}, dst.view(), ascsim::CubeOperandOf(src), params);
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE],
                       FmatrixMode side, ASCSIM_WHERE) {
  ascsim::SetImageShape({"SetFmatrix", where},
                        {{pads[0], pads[1], pads[2], pads[3]}, height, width},
                        side == FmatrixMode::FMATRIX_RIGHT);
}

template <class T>
void SetLoadDataPaddingValue(T value, ASCSIM_WHERE) {
  ascsim::SetImagePadding({"SetLoadDataPaddingValue", where}, ascsim::BitsOf(value));
}

inline void SetLoadDataBoundary(uint32_t address, ASCSIM_WHERE) {
  ascsim::SetImageBoundary({"SetLoadDataBoundary", where}, address);
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeat, ASCSIM_WHERE) {
  ascsim::SetImageRepeat({"SetLoadDataRepeat", where},
                         {repeat.repeatStride, repeat.repeatTime, repeat.repeatMode});
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& repeat, ASCSIM_WHERE) {
  ascsim::SetImageRepeat({"SetLoadDataRepeatWithStride", where}, repeat);
}

}  // namespace AscendC
