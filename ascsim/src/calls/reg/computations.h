// Register calls, as the Computations that they are.
#pragma once

#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"
#include "core/followed.h"
#include "numerics/arithmetic.h"

namespace ascsim::reg {

// Every `step`th element, from element `first` on. Absent for null.
inline LaneArray LanesOf(const Register* at, const Vector& like, uint32_t step = 1,
                         uint32_t first = 0) {
  if (at == nullptr) return {};
  return {.home = LaneArray::kRegister,
          .type = like.type,
          .size = like.element_bytes,
          .first = first * like.element_bytes,
          .step = step * like.element_bytes,
          .version = at->lineage.value,
          .bytes = reinterpret_cast<const std::byte*>(at->bytes) + first * like.element_bytes};
}

inline LaneArray LanesOf(const Vector& vector, uint32_t step = 1, uint32_t first = 0) {
  return LanesOf(vector.at, vector, step, first);
}

inline LaneArray LanesOf(const MaskReg& mask, uint32_t lanes) {
  return {.home = LaneArray::kRegister,
          .type = Type::kUint8,
          .step = kRegisterBytes / lanes,
          .version = mask.lineage.value,
          .bytes = reinterpret_cast<const std::byte*>(mask.bits)};
}

// Over `lanes` lanes under the mask. Pairs of registers are not followed.
inline Computation Masked(const Call& call, Formula formula, const Vector& vector, uint32_t lanes,
                          const MaskReg* mask) {
  const bool is_masked = mask != nullptr && !ActiveLanes(mask, lanes).all();
  return {.call = call,
          .formula = formula,
          .merges = false,
          .lanes = vector.is_pair ? 0 : lanes,
          .mask_step = kRegisterBytes / lanes,
          .mask = is_masked ? mask->bits : nullptr};
}

// Lives from before the call's Record until it has written `dst`.
inline Followed Follow(VectorUnit& unit, const Call& call, Formula formula, const Vector& dst,
                       const MaskReg* mask, const LaneArray& a, const LaneArray& b = {},
                       const LaneArray& c = {}, Operation operation = Operation::kMove,
                       bool merges = false) {
  return {unit.core(),
          [&] {
            Computation computation = Masked(call, formula, dst, dst.lanes(), mask);
            computation.operation = operation;
            computation.merges = merges;
            computation.dst = LanesOf(dst);
            computation.a = a;
            computation.b = b;
            computation.c = c;
            return computation;
          },
          &dst.at->lineage.value};
}

// After a load or a store of `lanes` pieces of `size` bytes, which need not be whole elements.
inline void FollowMove(VectorUnit& unit, const Call& call, const Vector& vector, uint32_t size,
                       uint32_t lanes, LaneArray to, LaneArray from,
                       const MaskReg* mask = nullptr) {
  ValueObserver* const observer = unit.core().value_observer();
  if (observer == nullptr || vector.is_pair || lanes == 0) return;
  const bool is_masked = mask != nullptr && !ActiveLanes(mask, lanes).all();
  to.size = from.size = static_cast<uint8_t>(size);
  to.type = from.type = size == vector.element_bytes ? vector.type : Type::kOther;
  observer->After({.call = unit.core().AuthorsCall(call),
                   .is_in_library = unit.core().library_call().has_value(),
                   .merges = false,
                   .lanes = lanes,
                   .mask_step = kRegisterBytes / lanes,
                   .mask = is_masked ? mask->bits : nullptr,
                   .dst = to,
                   .a = from});
}

inline LaneArray Stepped(LaneArray array, uint32_t step_bytes) {
  array.step = step_bytes;
  return array;
}

inline LaneArray UnifiedAt(VectorUnit& unit, uint32_t offset, uint32_t step_bytes) {
  return LaneArray::Unified(unit.core().unified(), offset, Type::kOther, step_bytes);
}

}  // namespace ascsim::reg
