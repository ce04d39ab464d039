// The strides of the repeat forms, in blocks of 32 bytes.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace AscendC {

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat,
                    bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                     uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block),
        srcStride(src_block),
        dstRepeatSize(dst_repeat),
        srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 1;
  uint16_t srcStride = 1;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;
};

// On dav-3510 a scalar may stand on either side, or be a tensor's first element. This says which
// source it is when both are tensors.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;
struct BinaryDefaultType {};

}  // namespace AscendC

namespace ascsim {

template <class T>
inline constexpr bool kIsLocalTensor = false;
template <class T>
inline constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;

// A source of a call that takes one tensor and one scalar, with elements of type T.
template <class T, class Source>
Operand TensorOrScalar(const Source& source, bool is_the_scalar, uint16_t block_stride = 1,
                       uint16_t repeat_stride = 8) {
  if constexpr (kIsLocalTensor<Source>) {
    static_assert(std::is_same_v<typename Source::PrimType, T>, "the tensors' types differ");
    Operand operand = source.operand(block_stride, repeat_stride);
    if (is_the_scalar) operand.kind = Operand::kElement;
    return operand;
  } else {
    return ScalarOperand(static_cast<T>(source));
  }
}

template <class First, class Second>
using ElementOf = typename std::conditional_t<kIsLocalTensor<First>, First, Second>::PrimType;

template <class First, class Second>
constexpr int ScalarIndex(const AscendC::BinaryConfig& config) {
  static_assert(kIsLocalTensor<First> || kIsLocalTensor<Second>, "one source must be a tensor");
  return !kIsLocalTensor<Second> ? 1 : !kIsLocalTensor<First> ? 0 : config.scalarTensorIndex;
}

}  // namespace ascsim
