// The element types that only the cube computes with, and how its calls name their operands.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/membase/tensor.h"

// Storage only: the scalar unit has no arithmetic for these. An fp4x2 stands for four bits, so a
// tensor holds two to a byte.
#define ASCSIM_STORAGE_TYPE(Name) \
  struct Name {                   \
    uint8_t storage;              \
  };                              \
  namespace AscendC {             \
  using ::Name;                   \
  }
ASCSIM_STORAGE_TYPE(fp8_e4m3fn_t)
ASCSIM_STORAGE_TYPE(fp8_e5m2_t)
ASCSIM_STORAGE_TYPE(fp8_e8m0_t)
ASCSIM_STORAGE_TYPE(hifloat8_t)
ASCSIM_STORAGE_TYPE(fp4x2_e2m1_t)
ASCSIM_STORAGE_TYPE(fp4x2_e1m2_t)
#undef ASCSIM_STORAGE_TYPE

namespace ascsim {

template <>
inline constexpr uint64_t kBitsIn<fp4x2_e2m1_t> = 4;
template <>
inline constexpr uint64_t kBitsIn<fp4x2_e1m2_t> = 4;

#define ASCSIM_CUBE_TYPES(ROW) \
  ROW(kInt4, AscendC::int4b_t) \
  ROW(kInt8, int8_t)           \
  ROW(kUint8, uint8_t)         \
  ROW(kInt32, int32_t)         \
  ROW(kHalf, half)             \
  ROW(kBfloat16, bfloat16_t)   \
  ROW(kFloat, float)           \
  ROW(kE4m3, fp8_e4m3fn_t)     \
  ROW(kE5m2, fp8_e5m2_t)       \
  ROW(kHifloat8, hifloat8_t)   \
  ROW(kE2m1, fp4x2_e2m1_t)     \
  ROW(kE1m2, fp4x2_e1m2_t)

#define ASCSIM_CUBE_TYPE(id, T) id,
enum class CubeType : uint8_t { ASCSIM_CUBE_TYPES(ASCSIM_CUBE_TYPE) kOther };
#undef ASCSIM_CUBE_TYPE

struct CubeElement {
  CubeType type = CubeType::kOther;
  uint8_t bits = 0;
};

template <class T>
constexpr CubeElement CubeElementOf() {
#define ASCSIM_CUBE_TYPE(id, U) \
  if (std::is_same_v<std::remove_cv_t<T>, U>) return {CubeType::id, kBitsIn<U>};
  ASCSIM_CUBE_TYPES(ASCSIM_CUBE_TYPE)
#undef ASCSIM_CUBE_TYPE
  return {CubeType::kOther, static_cast<uint8_t>(kBitsIn<T>)};
}

struct CubeOperand : CubeElement {
  LocalView view;
};

template <class T>
CubeOperand CubeOperandOf(const AscendC::LocalTensor<T>& tensor) {
  return {CubeElementOf<T>(), tensor.view()};
}

}  // namespace ascsim
