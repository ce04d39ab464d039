// An operator as the pipeline sees it: its element type, where its buffers are, and Compute. An
// export has a struct with the same members, written out for its formula.
#pragma once

#include <cstdint>
#include <type_traits>

#include "operator.h"
#include "tensors.h"
#if OGIVE_ASCEND_ARCH == 3510
#include "regbase.h"
#else
#include "membase.h"
#endif

namespace ogive::ascend {

constexpr auto kArchitecture = static_cast<Architecture>(OGIVE_ASCEND_ARCH);
constexpr uint32_t kSlots = kSlotsOn<kArchitecture>;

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
struct OnDevice : Op {
  using Stored = typename TypeOf<Op::kElement>::Type;
  using Computed = typename TypeOf<Op::kIsWidened ? Element::kFloat32 : Op::kElement>::Type;
  using Bits = std::conditional_t<sizeof(Computed) == 2, int16_t, int32_t>;
  using Buffers = BuffersOf<Op, kArchitecture>;
  using Tensor = LocalTensor<Stored>;
  static constexpr uint32_t kCapacity = Buffers::kCapacity;
  static constexpr uint32_t kSlotBytes = Buffers::kSlotBytes;
  static constexpr uint32_t kResultAt = Buffers::Result::kAddress;
  static constexpr uint32_t kSecondAt = Buffers::Second::kAddress;
  static constexpr uint32_t kThirdAt = Buffers::Third::kAddress;
  static constexpr uint32_t kSecondResultAt = Buffers::SecondResult::kAddress;
  static constexpr uint32_t kSignMaskAt = Buffers::SignMask::kAddress;
  static constexpr bool kFillsSignMask = Op::kCopiesSign && kArchitecture == Architecture::kDav2201;

  static OGIVE_SCALAR void Compute(Tensor source, Tensor second, Tensor third, Tensor result,
                                   Tensor second_result, int32_t count) {
    if constexpr (Op::Formula::kNeeds.steps != 0) {
      ComputeTile<OnDevice>(source, second, third, result, second_result, count);
    }
  }
};

}  // namespace ogive::ascend
