// Cube cores make patches of the product, while vector cores apply GELU to those before.
#pragma once

#include "ascend/linear/activation.h"

namespace ogive::ascend::linear {

template <class Formula, class T>
__global__ __mix__(1, 2) void LinearGelu(GM_ADDR x, GM_ADDR weight, GM_ADDR bias, GM_ADDR y,
                                         GM_ADDR workspace, Tiling tiling) {
  AscendC::InitSocState();
  const uint64_t overflow_mode = KeepSpecialValues();  // The cube's sums obey it too.
  const auto block = static_cast<uint32_t>(AscendC::GetBlockIdx() / AscendC::GetTaskRatio());
  const HandOver hand_over(workspace, block);
  if ASCEND_IS_AIV {
    Activation<Formula, T>(bias, y, tiling).Run(hand_over, block);
  } else if (tiling.k > 0) {
    Product<T>(x, weight, tiling).Run(hand_over);
    HandOver::CloseOnCube();
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::AscendCUtils::SetOverflow(overflow_mode);
}

}  // namespace ogive::ascend::linear
