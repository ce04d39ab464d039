// Constants and scalar helpers.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "ascsim/block_sizes.h"
#include "ascsim/keywords.h"
#include "ascsim/membase/operands.h"
#include "ascsim/std.h"

namespace ascsim {
// One element, as Cast converts it.
uint64_t ConvertScalar(Type to, Type from, AscendC::RoundMode rounding, uint64_t bits);
}  // namespace ascsim

namespace AscendC {

using ::bfloat16_t;
using ::half;

inline constexpr uint32_t ONE_BLOCK_SIZE = 32;
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr uint64_t FULL_MASK = ~0ULL;
inline constexpr uint32_t VECTOR_REG_WIDTH = 256;
inline constexpr uint8_t B8_BYTE_SIZE = 1;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr uint8_t B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t F32_INF = 0x7f800000;
inline constexpr uint32_t F32_NEG_INF = 0xff800000;
inline constexpr uint32_t F32_NAN = 0x7fc00000;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr int32_t BYTE_PER_FRACTAL = 512;
inline constexpr int32_t CUBE_MAX_SIZE = 256;
inline constexpr int32_t HALF_FACTOR = 2;
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
inline constexpr uint32_t TOTAL_L0A_SIZE = 64 * 1024;
inline constexpr uint32_t TOTAL_L0B_SIZE = 64 * 1024;

// These differ between architectures, so they have internal linkage.
constexpr uint32_t TOTAL_UB_SIZE = (ASCSIM_ARCH == 3510 ? 248 : 192) * 1024;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = (ASCSIM_ARCH == 3510 ? 248 : 184) * 1024;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr uint32_t TOTAL_L1_SIZE = 512 * 1024 - (ASCSIM_ARCH == 3510 ? 0 : 128);
constexpr uint32_t TOTAL_L0C_SIZE = (ASCSIM_ARCH == 3510 ? 256 : 128) * 1024;
static constexpr uint32_t GetUBSizeInBytes() { return ASCSIM_ARCH == 3510 ? TOTAL_UB_SIZE : 0; }
static constexpr uint32_t GetVecLen() { return ASCSIM_ARCH == 3510 ? VECTOR_REG_WIDTH : 0; }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

template <class T>
constexpr float ToFloat(const T& value) {
  return static_cast<float>(value);
}
constexpr bfloat16_t ToBfloat16(float value) { return value; }
constexpr bfloat16_t Cast(float value) { return value; }
constexpr float Cast(bfloat16_t value) { return value; }

template <class From, class To, RoundMode kRounding>
To ScalarCast(From value) {
  const uint64_t bits = ascsim::ConvertScalar(ascsim::TypeOf<To>(), ascsim::TypeOf<From>(),
                                              kRounding, ascsim::BitsOf(value));
  To result;
  std::memcpy(static_cast<void*>(&result), &bits, sizeof result);
  return result;
}

template <class From, class To, RoundMode kRounding>
To Cast(From value) {
  return ScalarCast<From, To, kRounding>(value);
}

template <class A, class B>
using IsSameType = std::is_same<A, B>;
template <bool kCondition, class A, class B>
using Conditional = std::conditional<kCondition, A, B>;

template <class T, class... Candidates>
constexpr bool SupportType() {
  return (std::is_same_v<T, Candidates> || ...);
}

}  // namespace AscendC
