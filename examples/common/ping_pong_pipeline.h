// The pipeline of the faster entries: no TPipe, two sets of buffers at fixed addresses, and flags
// set by hand. Each buffer starts 256 bytes out of step with the one before it, modulo 512, so a
// call that reads two neighbours has no bank conflict. The order is x, y, x, y, scratch 0, 1, ...
#pragma once

#include "tile.h"

namespace examples {

constexpr uint32_t kSkewBytes = 256;

template <typename Formula>
__global__ __vector__ void PingPongKernel(GM_ADDR x, GM_ADDR y, Split split) {
  using T = typename Formula::Element;
  using AscendC::HardEvent;
  using AscendC::TPosition;
  AscendC::InitSocState();
  const uint32_t slot = split.tile * sizeof(T) + kSkewBytes;
  const uint32_t stride = split.tile * sizeof(float) + kSkewBytes;
  const Scratch scratch{
      AscendC::LocalTensor<uint8_t>(TPosition::VECCALC, 4 * slot, Formula::kTemporaries * stride),
      stride};

  const Share<T> share(x, y, split);
  const uint64_t round = 2 * split.tile;
  int32_t set = 0;  // Also the id of that set's flags.
  for (uint64_t offset = 0; offset < share.length(); offset += split.tile, set ^= 1) {
    const AscendC::LocalTensor<T> in(TPosition::VECIN, 2 * set * slot, split.tile);
    const AscendC::LocalTensor<T> out(TPosition::VECOUT, (2 * set + 1) * slot, split.tile);
    // Every flag that is set must be waited for, or it would outlive the kernel.
    const bool follows = offset >= round;
    const bool precedes = offset + round < share.length();

    if (follows) AscendC::WaitFlag<HardEvent::V_MTE2>(set);  // `in` has been consumed.
    share.CopyIn(in, offset);
    AscendC::SetFlag<HardEvent::MTE2_V>(set);
    AscendC::WaitFlag<HardEvent::MTE2_V>(set);

    if (follows) AscendC::WaitFlag<HardEvent::MTE3_V>(set);  // `out` has left.
    Formula::Apply(out, in, scratch, share.Count(offset));
    AscendC::SetFlag<HardEvent::V_MTE3>(set);
    if (precedes) AscendC::SetFlag<HardEvent::V_MTE2>(set);

    AscendC::WaitFlag<HardEvent::V_MTE3>(set);
    share.CopyOut(out, offset);
    if (precedes) AscendC::SetFlag<HardEvent::MTE3_V>(set);
  }
  AscendC::PipeBarrier<PIPE_ALL>();
}

// Tiles are 32 KB, or as much as the 910B's 184 KB has room for.
template <typename Formula>
void LaunchPingPong(const Call& call) {
  using T = typename Formula::Element;
  constexpr uint32_t kBytesPerElement = 4 * sizeof(T) + Formula::kTemporaries * sizeof(float);
  constexpr uint32_t kRoom = 180 * 1024 / kBytesPerElement / 256 * 256;
  constexpr uint32_t kTile = kRoom < 32768 / sizeof(T) ? kRoom : 32768 / sizeof(T);
  constexpr uint32_t kGrain = 2048;
  const Split split = SplitEvenly<T>(call.Length(), kTile, kGrain, call.cores);
  PingPongKernel<Formula><<<split.cores, nullptr, call.stream>>>(call.x, call.y, split);
}

}  // namespace examples
