// Rewrites an 8192 x 8192 float16 matrix in the cube's layout: as strips one block wide, each
// stored whole. The scattering happens in the Unified Buffer, where strips lie `pitch` blocks
// apart.
#pragma once

#include "common.h"

#if CALIBRATED_ARCH == 3510
__simd_vf__ inline void ScatterRows(__ubuf__ half* to, __ubuf__ half* from, uint16_t rows,
                                    uint16_t pitch) {
  namespace Reg = AscendC::Reg;
  Reg::RegTensor<half> row;
  Reg::MaskReg all = Reg::CreateMask<half, Reg::MaskPattern::ALL>();
  for (uint16_t i = 0; i < rows; ++i) {
    Reg::LoadAlign(row, from + 128 * i);
    __ubuf__ half* place = to + 16 * i;
    Reg::StoreAlign<half, Reg::DataCopyMode::DATA_BLOCK_COPY>(place, row, pitch, all);
  }
}
#endif

// Eight cores share a band of tile rows, and each walks its eighth of the columns.
class FractalStages {
 public:
  __aicore__ FractalStages(GM_ADDR x, GM_ADDR y, uint16_t pitch)
      : x_(InGlobal<half>(x)), y_(InGlobal<half>(y)), pitch_(pitch) {
    constexpr uint32_t kTileRows = (kSide + kHeight - 1) / kHeight;
    const uint32_t core = AscendC::GetBlockIdx();
    const Share band = ShareOf(kTileRows, core / kAbreast, AscendC::GetBlockNum() / kAbreast);
    first_row_ = band.first * kHeight;
    first_column_ = core % kAbreast * kAcross * kWidth;
    tiles_ = band.count * kAcross;
  }

  __aicore__ uint32_t Tiles() const { return tiles_; }

  __aicore__ void Load(uint32_t tile, uint32_t set) {
    AscendC::DataCopy(Rows(set), x_[Row(tile) * kSide + Column(tile)],
                      AscendC::DataCopyParams{Height(tile), kStrips, (kSide - kWidth) / kBlock, 0});
  }

  __aicore__ void Compute(uint32_t tile, uint32_t set) {
#if CALIBRATED_ARCH == 3510
    asc_vf_call<ScatterRows>((__ubuf__ half*)Strips(set).GetPhyAddr(),
                             (__ubuf__ half*)Rows(set).GetPhyAddr(), Height(tile), pitch_);
#else
    AscendC::Copy(Strips(set), Rows(set), uint64_t{kWidth}, static_cast<uint8_t>(Height(tile)),
                  AscendC::CopyRepeatParams{pitch_, 1, 1, kStrips});
#endif
  }

  __aicore__ void Store(uint32_t tile, uint32_t set) {
    const uint16_t height = Height(tile);
    AscendC::DataCopy(
        y_[Column(tile) * kSide + Row(tile) * kBlock], Strips(set),
        AscendC::DataCopyParams{kStrips, height, static_cast<uint16_t>(pitch_ - height),
                                static_cast<uint16_t>(kSide - height)});
  }

 private:
  static constexpr uint32_t kSide = 8192;
  static constexpr uint32_t kHeight = 144;
  static constexpr uint32_t kWidth = 128;
  static constexpr uint32_t kBlock = 16;  // Elements.
  static constexpr uint32_t kStrips = kWidth / kBlock;
  static constexpr uint32_t kAbreast = 8;
  static constexpr uint32_t kAcross = kSide / kWidth / kAbreast;

  __aicore__ uint32_t Row(uint32_t tile) const { return first_row_ + tile / kAcross * kHeight; }
  __aicore__ uint32_t Column(uint32_t tile) const {
    return first_column_ + tile % kAcross * kWidth;
  }
  __aicore__ uint16_t Height(uint32_t tile) const { return Least(kHeight, kSide - Row(tile)); }

  static __aicore__ LocalTensor<half> Rows(uint32_t set) {
    return InUnified<half>(2 * kHeight * kWidth * set, kHeight * kWidth);
  }
  __aicore__ LocalTensor<half> Strips(uint32_t set) const {
    return InUnified<half>(2 * kWidth * (2 * kHeight + pitch_ * set), pitch_ * kWidth);
  }

  GlobalTensor<half> x_;
  GlobalTensor<half> y_;
  uint16_t pitch_;
  uint32_t first_row_;
  uint32_t first_column_;
  uint32_t tiles_;
};

__global__ __vector__ void to_fractal(GM_ADDR x, GM_ADDR y, uint16_t pitch) {
  AscendC::InitSocState();
  FractalStages stages(x, y, pitch);
  RunTiles(stages, stages.Tiles(), 2);
}
