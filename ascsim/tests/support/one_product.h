// The stages of a 16 x 16 x 16 product, for twins that are built with -DMIXED. The bits of x serve
// as both operands.
#pragma once

#include "twins.h"

constexpr uint16_t kReady = 1;

__aicore__ inline LocalTensor<half> In(TPosition position) { return {position, 0, 512}; }
__aicore__ inline LocalTensor<float> Sums() { return {TPosition::CO1, 0, kCount}; }

__aicore__ inline void Fetch(GlobalTensor<float> x, uint16_t rows = 16) {
  DataCopy(In(TPosition::A1), x.ReinterpretCast<half>(), Nd2NzParams(1, rows, 16, 0, 16, 16, 1, 0));
}

__aicore__ inline void LoadOperands(GlobalTensor<float> x, uint16_t rows = 16) {
  Fetch(x, rows);
  Order<HardEvent::MTE2_MTE1>();
  const TPosition positions[] = {TPosition::A2, TPosition::B2};
  for (const TPosition position : positions) {
    LoadData(In(position), In(TPosition::A1), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
  }
  Order<HardEvent::MTE1_M>();
}

__aicore__ inline void Multiply(GlobalTensor<float> x, uint8_t unit_flag = 0) {
  LoadOperands(x);
  Mmad(Sums(), In(TPosition::A2), In(TPosition::B2), {16, 16, 16, unit_flag, false, true});
  if (unit_flag == 0) Order<HardEvent::M_FIX>();
}

__aicore__ inline FixpipeParamsV220 AllSums(uint8_t unit_flag = 0) {
  FixpipeParamsV220 params(16, 16, 16, 16, false);
  params.unitFlag = unit_flag;
  return params;
}

__aicore__ inline void Produce(GlobalTensor<float> y, GlobalTensor<float> x) {
  Multiply(x);
  Fixpipe(y, Sums(), AllSums());
}
