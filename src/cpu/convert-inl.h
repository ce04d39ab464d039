// Between the 16-bit types and float32. Highway 1.0.3 truncates to bfloat16, and to float16 unless
// the processor converts it, so its conversions are used only in that last case.

#if defined(OGIVE_CPU_CONVERT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_CPU_CONVERT_INL_H
#undef OGIVE_CPU_CONVERT_INL_H
#else
#define OGIVE_CPU_CONVERT_INL_H
#endif

#include <cstring>

#include "core/elements.h"
#include "cpu/kernels.h"
#include "cpu/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {

using ShortTag = hn::Rebind<uint16_t, FloatTag>;
using Shorts = hn::Vec<ShortTag>;

struct BFloat16 {
  static HWY_INLINE Vector Widen(Shorts bits) {
    return hn::BitCast(FloatTag(), hn::ShiftLeft<16>(hn::PromoteTo(BitsTag(), bits)));
  }

  // Every NaN here came from a bfloat16 or is the default one. Its low half is zero, so rounding
  // cannot carry it into another value.
  static HWY_INLINE Shorts Narrow(Vector x) {
    const BitsTag tag;
    const auto bits = hn::BitCast(tag, x);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(tag, 1));
    const auto rounded = hn::ShiftRight<16>(hn::Add(hn::Add(bits, hn::Set(tag, 0x7fff)), odd));
    return hn::DemoteTo(ShortTag(), hn::BitCast(IntTag(), rounded));
  }
};

struct Float16 {
#if HWY_NATIVE_FMA && (HWY_ARCH_X86 || HWY_ARCH_ARM_A64)
  using HalfTag = hn::Rebind<hwy::float16_t, FloatTag>;

  static HWY_INLINE Vector Widen(Shorts bits) {
    return hn::PromoteTo(FloatTag(), hn::BitCast(HalfTag(), bits));
  }

  static HWY_INLINE Shorts Narrow(Vector x) {
    return hn::BitCast(ShortTag(), hn::DemoteTo(HalfTag(), x));
  }
#else
  static HWY_INLINE Vector Widen(Shorts bits) {
    uint16_t from[kLanes];
    float to[kLanes];
    hn::StoreU(bits, ShortTag(), from);
    for (int i = 0; i < kLanes; ++i) to[i] = Float16ToFloat(from[i]);
    return hn::LoadU(FloatTag(), to);
  }

  static HWY_INLINE Shorts Narrow(Vector x) {
    float from[kLanes];
    uint16_t to[kLanes];
    hn::StoreU(x, FloatTag(), from);
    for (int i = 0; i < kLanes; ++i) to[i] = ToFloat16(from[i]);
    return hn::LoadU(ShortTag(), to);
  }
#endif
};

template <class Type>
void Widen(const std::byte* from, float* to, int64_t count) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i += kLanes) {
    hn::StoreU(Type::Widen(LoadBytes(ShortTag(), from + 2 * i)), FloatTag(), to + i);
  }
}

template <class Type>
void Narrow(const float* from, std::byte* to, int64_t count) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i += kLanes) {
    StoreBytes(Type::Narrow(hn::LoadU(FloatTag(), from + i)), ShortTag(), to + 2 * i);
  }
}

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
