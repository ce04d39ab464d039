// Reads a float16 matrix into the Unified Buffer block by block, and does nothing with it.
#pragma once

#include "common.h"

struct ReadPlan {
  uint32_t rows, columns;
  uint32_t block_rows, block_columns;
  uint32_t slices;  // Bands of columns, each finished before the next.
  uint32_t passes;  // Over each band.
};

__global__ __vector__ void read_matrix(GM_ADDR x, ReadPlan plan) {
  AscendC::InitSocState();
  const auto source = InGlobal<half>(x);
  const auto target = InUnified<half>(0, plan.block_rows * plan.block_columns);
  const uint32_t rows = plan.rows / AscendC::GetBlockNum();
  const uint32_t first_row = rows * AscendC::GetBlockIdx();
  const uint32_t slice_columns = plan.columns / plan.slices;
  for (uint32_t sweep = 0; sweep < plan.slices * plan.passes; ++sweep) {
    const uint32_t first_column = sweep / plan.passes * slice_columns;
    for (uint32_t row = first_row; row < first_row + rows; row += plan.block_rows) {
      for (uint32_t column = 0; column < slice_columns; column += plan.block_columns) {
        const uint32_t width = Least(plan.block_columns, slice_columns - column);
        const AscendC::DataCopyExtParams shape{static_cast<uint16_t>(plan.block_rows), 2 * width,
                                               2 * (plan.columns - width), 0, 0};
        AscendC::DataCopyPad(target, source[row * plan.columns + first_column + column], shape,
                             AscendC::DataCopyPadExtParams<half>{false, 0, 0, 0});
      }
    }
  }
  AscendC::PipeBarrier<PIPE_ALL>();
}

// Every core reads the whole of a narrow matrix past L2: all in step, or each from a band of its
// own on.
__global__ __vector__ void read_together(GM_ADDR x, bool is_staggered) {
  constexpr uint32_t kColumns = 512;
  constexpr uint32_t kBlockRows = 128;
  constexpr uint32_t kBlockColumns = 64;
  AscendC::InitSocState();
  auto source = InGlobal<half>(x);
  source.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
  const auto target = InUnified<half>(0, kBlockRows * kBlockColumns);
  const uint32_t bands = AscendC::GetBlockNum();
  const uint32_t first_band = is_staggered ? AscendC::GetBlockIdx() : 0;
  const AscendC::DataCopyExtParams shape{kBlockRows, 2 * kBlockColumns,
                                         2 * (kColumns - kBlockColumns), 0, 0};
  for (uint32_t band = first_band; band < first_band + bands; ++band) {
    for (uint32_t column = 0; column < kColumns; column += kBlockColumns) {
      AscendC::DataCopyPad(target, source[band % bands * kBlockRows * kColumns + column], shape,
                           AscendC::DataCopyPadExtParams<half>{false, 0, 0, 0});
    }
  }
  AscendC::PipeBarrier<PIPE_ALL>();
}
