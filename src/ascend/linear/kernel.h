// Cube cores make tiles of the product, while vector cores apply GELU to those before.
#pragma once

#include "ascend/linear/activation.h"

namespace ogive::ascend::linear {

// `Op` is the bias-gelu operator whose formula and element type are to be used.
template <class Op>
__global__ __mix__(1, 2) void LinearGelu(GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR y,
                                         GM_ADDR workspace, Tiling tiling) {
  using T = typename OnDevice<Op>::Stored;
  AscendC::InitSocState();
  // With bit 48 of the control register clear, the cube's sums would saturate as the results would.
  const uint64_t overflow_mode = (get_ctrl() >> 48) & 1;
  AscendC::AscendCUtils::SetOverflow(1);
  const auto block = static_cast<uint32_t>(AscendC::GetBlockIdx() / AscendC::GetTaskRatio());
  const HandOver hand_over(workspace, block);
  if ASCEND_IS_AIV {
    Activation<typename Op::Formula, T>(bias, y, tiling).Run(hand_over, block);
  } else if (tiling.k > 0) {
    Product<T>(x, weight, tiling).Run(hand_over);
    HandOver::CloseOnCube();
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::AscendCUtils::SetOverflow(overflow_mode);
}

}  // namespace ogive::ascend::linear
