// An operator as device code sees it: real element types and fixed buffers.
#pragma once

#include <cstdint>

#include "operator.h"
#include "qualifiers.h"

namespace ogive::ascend {

constexpr auto kArchitecture = static_cast<Architecture>(OGIVE_ASCEND_ARCH);

template <Element kElement>
struct TypeOf {
  using Type = float;
};
template <>
struct TypeOf<Element::kFloat16> {
  using Type = half;
};
template <>
struct TypeOf<Element::kBFloat16> {
  using Type = bfloat16_t;
};

template <class Op>
struct OnDevice {
  static constexpr Needs kNeeds = Op::Formula::kNeeds;
  using Stored = typename TypeOf<Op::kElement>::Type;
  using Computed = typename TypeOf<kNeeds.in_half ? Element::kFloat16 : Element::kFloat32>::Type;
  static constexpr bool kIsWidened = sizeof(Computed) > sizeof(Stored);
  static constexpr Workload kWorkload = Op::template kWorkload<kArchitecture>;
  static constexpr Buffers kBuffers = LayOut(kWorkload, kNeeds);

  template <class T = Stored>
  static OGIVE_SCALAR AscendC::LocalTensor<T> At(uint32_t address) {
    return AscendC::LocalTensor<T>(AscendC::TPosition::VECCALC, address, kWorkload.capacity);
  }
};

// Unless bit 48 of the control register is set, a 16-bit NaN becomes 0 and an infinity the largest
// value. Returns the old bit, for SetOverflow to put back.
OGIVE_SCALAR uint64_t KeepSpecialValues() {
  const uint64_t old_mode = (get_ctrl() >> 48) & 1;
  AscendC::AscendCUtils::SetOverflow(1);
  return old_mode;
}

// The buffers that one tile passes through.
template <class T>
struct Slot {
  AscendC::LocalTensor<T> source, second, result;
};

}  // namespace ogive::ascend
