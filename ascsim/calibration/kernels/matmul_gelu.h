// C = GELU(A B) on a cube core and two vector cores, with B stored transposed. As published, no
// flag goes back to the cube core or to an earlier pipe of a vector core, so the checker finds
// races.
#pragma once

#include "gelu_chain.h"

struct MatmulPlan {
  uint32_t side;        // M, N and K.
  uint32_t block_rows;  // Each block's share of C.
  uint32_t block_columns;
  bool goes_through_global;
};

namespace matmul {

using AscendC::TPosition;

constexpr uint32_t kRows = CALIBRATED_ARCH == 2201 ? 128 : 256;
constexpr uint32_t kColumns = 256;
constexpr uint32_t kDepth = 64;
constexpr uint32_t kHalfOfL0 = 32 * 1024;
constexpr uint32_t kQuarterOfL1 = 128 * 1024;
constexpr uint32_t kResults = kRows * kColumns;
constexpr uint16_t kReadyFlag = 8;

// One of the two matrices on its way through a pair of L1 buffers, whose flags start at kFirstId.
template <uint32_t kHeight, uint32_t kFirstId>
class Feed {
 public:
  static constexpr uint32_t kSteps = kQuarterOfL1 / (kHeight * kDepth * sizeof(half));

  __aicore__ Feed(const GlobalTensor<half>& rows, uint32_t side) : rows_(rows), side_(side) {}

  __aicore__ void Fetch(uint32_t chunk) const {
    if (chunk * kSteps * kDepth >= side_) return;
    AscendC::WaitFlag<HardEvent::MTE1_MTE2>(kFirstId + chunk % 2);
    const AscendC::Nd2NzParams params(1, kHeight, kSteps * kDepth, 0, side_, kHeight, 1, 0);
    AscendC::DataCopy(Buffer(chunk), rows_[chunk * kSteps * kDepth], params);
    AscendC::SetFlag<HardEvent::MTE2_MTE1>(kFirstId + chunk % 2);
  }

  __aicore__ LocalTensor<half> Take(uint32_t step) const {
    if (step % kSteps == 0) AscendC::WaitFlag<HardEvent::MTE2_MTE1>(kFirstId + step / kSteps % 2);
    return Buffer(step / kSteps)[step % kSteps * kHeight * kDepth];
  }

  __aicore__ void Release(uint32_t step) const {
    if (EndsChunk(step)) AscendC::SetFlag<HardEvent::MTE1_MTE2>(kFirstId + step / kSteps % 2);
  }

  __aicore__ void Refill(uint32_t step) const {
    if (step == 0) Fetch(1);
    if (EndsChunk(step)) Fetch(step / kSteps + 2);
  }

 private:
  static __aicore__ bool EndsChunk(uint32_t step) { return (step + 1) % kSteps == 0; }
  static __aicore__ LocalTensor<half> Buffer(uint32_t chunk) {
    return {TPosition::A1, (kFirstId + chunk % 2) * kQuarterOfL1, kQuarterOfL1 / 2};
  }

  GlobalTensor<half> rows_;
  uint32_t side_;
};

__aicore__ inline void Load(const LocalTensor<half>& left, const LocalTensor<half>& a,
                            const LocalTensor<half>& right, const LocalTensor<half>& b) {
#if CALIBRATED_ARCH == 2201
  AscendC::LoadData3DParamsV2<half> window;
  window.l1H = 1;
  window.l1W = window.mExtension = kRows;
  window.channelSize = window.kExtension = kDepth;
  AscendC::LoadData(left, a, window);
  for (uint32_t strip = 0; strip < kDepth * kColumns; strip += 16 * kColumns) {
    AscendC::LoadData(right[strip], b[strip],
                      AscendC::LoadData2DParams(0, kColumns / 16, 1, 0, 0, false, 0));
  }
#else
  const AscendC::LoadData2DParamsV2 whole(0, 0, 16, kDepth / 16, 16, 16, false, 0);
  AscendC::LoadData(left, a, whole);
  AscendC::LoadData(right, b, whole);
#endif
}

__aicore__ inline void Multiply(const LocalTensor<float>& sums, const GlobalTensor<half>& a_rows,
                                const GlobalTensor<half>& b_rows, uint32_t side) {
  const Feed<kRows, 0> a(a_rows, side);
  const Feed<kColumns, 2> b(b_rows, side);
  a.Fetch(0);
  b.Fetch(0);
  const uint32_t steps = side / kDepth;
  for (uint32_t step = 0; step < steps; ++step) {
    const LocalTensor<half> left(TPosition::A2, step % 2 * kHalfOfL0, kRows * kDepth);
    const LocalTensor<half> right(TPosition::B2, step % 2 * kHalfOfL0, kColumns * kDepth);
    AscendC::WaitFlag<HardEvent::M_MTE1>(step % 2);
    const LocalTensor<half> a_step = a.Take(step);
    Load(left, a_step, right, b.Take(step));
    a.Release(step);
    b.Release(step);
    HandOver<HardEvent::MTE1_M>(step % 2);
    const uint8_t unit_flag = step + 1 == steps ? 3 : 2;
    AscendC::Mmad(sums, left, right, {kRows, kColumns, kDepth, unit_flag, false, step == 0});
    AscendC::SetFlag<HardEvent::M_MTE1>(step % 2);
    b.Refill(step);
    a.Refill(step);
  }
}

__aicore__ inline void HandToVectorCores(const GlobalTensor<float>& c,
                                         const LocalTensor<float>& sums, const MatmulPlan& plan) {
  if (plan.goes_through_global) {
    AscendC::FixpipeParamsV220 params(kColumns, kRows, kRows, plan.side, false);
    params.unitFlag = 3;
    AscendC::Fixpipe(c, sums, params);
  }
#if CALIBRATED_ARCH == 3510
  if (!plan.goes_through_global) {
    static constexpr AscendC::FixpipeConfig kToUnified = {AscendC::CO2Layout::ROW_MAJOR, true};
    AscendC::FixpipeParamsArch3510<> params(kColumns, kRows, kRows, kColumns);
    params.unitFlag = 3;
    params.dualDstCtl = 1;
    AscendC::Fixpipe<float, float, kToUnified>(InUnified<float>(0, kResults / 2), sums, params);
  }
#endif
  AscendC::CrossCoreSetFlag<2, PIPE_FIX>(kReadyFlag);
}

__aicore__ inline void ApplyGelu(const GlobalTensor<float>& c, const MatmulPlan& plan) {
  constexpr uint32_t kCount = kResults / 2;
  const GlobalTensor<float> own = c[AscendC::GetSubBlockIdx() * kRows / 2 * plan.side];
  const LocalTensor<float> x = InUnified<float>(0, kCount);
  const LocalTensor<float> y = InUnified<float>(kCount * sizeof(float), kCount);
  const uint32_t gap = (plan.side - kColumns) * sizeof(float);
  AscendC::CrossCoreWaitFlag(kReadyFlag);
  if (plan.goes_through_global) {
    AscendC::DataCopyPad(x, own, AscendC::DataCopyExtParams(kRows / 2, 4 * kColumns, gap, 0, 0),
                         {});
    HandOver<HardEvent::MTE2_V>(0);
  }
#if CALIBRATED_ARCH == 2201
  GeluByCalls(y, x, kCount);
#else
  GeluInRegisters<OneLoop<Steps::kGelu> >(y, x, kCount);
#endif
  HandOver<HardEvent::V_MTE3>(0);
  AscendC::DataCopyPad(own, y, AscendC::DataCopyExtParams(kRows / 2, 4 * kColumns, 0, gap, 0));
}

}  // namespace matmul

__global__ __mix__(1, 2) void matmul_gelu(GM_ADDR a, GM_ADDR b, GM_ADDR c, MatmulPlan plan) {
  using namespace matmul;
  AscendC::InitSocState();
  const uint32_t block = AscendC::GetBlockIdx() / AscendC::GetTaskRatio();
  const uint32_t top = block % (plan.side / plan.block_rows) * plan.block_rows;
  const uint32_t left = block / (plan.side / plan.block_rows) * plan.block_columns;
  const LocalTensor<float> sums(TPosition::CO1, 0, kResults);
  for (uint32_t id = 0; id < 4; ++id) AscendC::SetFlag<HardEvent::MTE1_MTE2>(id);
  for (uint32_t id = 0; id < 2; ++id) AscendC::SetFlag<HardEvent::M_MTE1>(id);
  const uint32_t right = Least(left + plan.block_columns, plan.side);
  for (uint32_t column = left; column < right; column += kColumns) {
    for (uint32_t row = top; row < top + plan.block_rows; row += kRows) {
      const GlobalTensor<float> results = InGlobal<float>(c)[row * plan.side + column];
      if ASCEND_IS_AIC {
        Multiply(sums, InGlobal<half>(a)[row * plan.side], InGlobal<half>(b)[column * plan.side],
                 plan.side);
        HandToVectorCores(results, sums, plan);
      } else {
        ApplyGelu(results, plan);
      }
    }
  }
  for (uint32_t id = 0; id < 4; ++id) AscendC::WaitFlag<HardEvent::MTE1_MTE2>(id);
  for (uint32_t id = 0; id < 2; ++id) AscendC::WaitFlag<HardEvent::M_MTE1>(id);
  AscendC::PipeBarrier<PIPE_ALL>();
}
