// What a formula sees of a pipeline, and what the two pipelines have in common.
//
// A formula is a struct with
//   using Element = float;                      // the type of the tensors
//   static constexpr uint32_t kTemporaries = 2; // scratch arrays, each one tile of floats
//   static __aicore__ void Apply(Tile<Element> y, Tile<Element> x, Scratch scratch, int32_t count);
// Like most contest entries, the formulas leave the barriers between vector calls to the compiler,
// whose auto-sync is on by default.
#pragma once

#include "call.h"
#include "kernel_operator.h"

namespace examples {

template <typename T>
using Tile = const AscendC::LocalTensor<T>&;

// Equal arrays in one buffer, `stride` bytes apart.
struct Scratch {
  AscendC::LocalTensor<uint8_t> bytes;
  uint32_t stride;

  __aicore__ AscendC::LocalTensor<float> operator[](uint32_t index) const {
    return bytes[index * stride].ReinterpretCast<float>();
  }
  __aicore__ Scratch From(uint32_t index) const { return {bytes[index * stride], stride}; }
};

// Runs a float formula on half tensors.
template <typename Formula>
struct Widened {
  using Element = half;
  static constexpr uint32_t kTemporaries = Formula::kTemporaries + 2;

  static __aicore__ void Apply(Tile<half> y, Tile<half> x, const Scratch& scratch, int32_t count) {
    AscendC::Cast(scratch[0], x, AscendC::RoundMode::CAST_NONE, count);
    Formula::Apply(scratch[1], scratch[0], Formula::kTemporaries ? scratch.From(2) : scratch,
                   count);
    AscendC::Cast(y, scratch[1], AscendC::RoundMode::CAST_RINT, count);
  }
};

// One step of Horner's rule, sum = sum * x + constant. The 910B has no fused call that takes a
// scalar addend, so it is two calls.
__aicore__ inline void HornerStep(Tile<float> sum, Tile<float> x, float constant, int32_t count) {
  AscendC::Mul(sum, sum, x, count);
  AscendC::Adds(sum, sum, constant, count);
}

// Core i works on `share` elements from i * share, `tile` at a time.
struct Split {
  uint64_t length;
  uint64_t share;
  uint32_t tile;
  uint32_t cores;
};

// Gives each core at least `least_per_core` elements, in whole 512-byte lines, so no two cores
// share a line.
template <typename T>
Split SplitEvenly(uint64_t length, uint32_t tile, uint64_t least_per_core,
                  uint64_t available_cores) {
  const auto divide_up = [](uint64_t a, uint64_t b) { return a == 0 ? 1 : (a + b - 1) / b; };
  constexpr uint64_t kLine = 512 / sizeof(T);
  const uint64_t wanted = divide_up(length, least_per_core);
  const uint64_t cores = wanted < available_cores ? wanted : available_cores;
  const uint64_t share = divide_up(divide_up(length, cores), kLine) * kLine;
  return {length, share, tile, static_cast<uint32_t>(divide_up(length, share))};
}

// This core's part of the input and the output. DataCopy would drop a tail that is not a multiple
// of 32 bytes; DataCopyPad moves it exactly.
template <typename T>
class Share {
 public:
  __aicore__ Share(GM_ADDR x, GM_ADDR y, const Split& split) : tile_(split.tile) {
    const uint64_t begin = AscendC::GetBlockIdx() * split.share;
    length_ = split.length - begin < split.share ? split.length - begin : split.share;
    x_.SetGlobalBuffer((__gm__ T*)x + begin);
    y_.SetGlobalBuffer((__gm__ T*)y + begin);
  }

  __aicore__ uint64_t length() const { return length_; }

  // The size of the tile that starts at `offset`.
  __aicore__ int32_t Count(uint64_t offset) const {
    return static_cast<int32_t>(length_ - offset < tile_ ? length_ - offset : tile_);
  }
  __aicore__ void CopyIn(Tile<T> tile, uint64_t offset) const {
    AscendC::DataCopyPad(tile, x_[offset], Bytes(offset), AscendC::DataCopyPadExtParams<T>{});
  }
  __aicore__ void CopyOut(Tile<T> tile, uint64_t offset) const {
    AscendC::DataCopyPad(y_[offset], tile, Bytes(offset));
  }

 private:
  __aicore__ AscendC::DataCopyExtParams Bytes(uint64_t offset) const {
    return {1, static_cast<uint32_t>(Count(offset) * sizeof(T)), 0, 0, 0};
  }

  AscendC::GlobalTensor<T> x_;
  AscendC::GlobalTensor<T> y_;
  uint64_t length_;
  uint32_t tile_;
};

}  // namespace examples
