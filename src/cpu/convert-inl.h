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

  // For work that treats all lanes alike: the even elements go to one vector and the odd ones to
  // the next, which takes no shuffle. Ties round away from zero.
  template <int kVectors, Subnormals kMode>
  static HWY_INLINE void Load(const std::byte* from, Pack<float, kVectors, kMode>& x) {
    for (int i = 0; i < kVectors; i += 2) {
      const auto pairs = LoadBytes(BitsTag(), from + 2 * kLanes * i);
      x.v[i] = hn::BitCast(FloatTag(), hn::ShiftLeft<16>(pairs));
      x.v[i + 1] = hn::BitCast(FloatTag(), hn::And(pairs, hn::Set(BitsTag(), 0xffff0000)));
    }
  }

  template <int kVectors, Subnormals kMode>
  static HWY_INLINE void Store(const Pack<float, kVectors, kMode>& y, std::byte* to) {
    const auto half = hn::Set(BitsTag(), 0x8000);
    for (int i = 0; i < kVectors; i += 2) {
      const auto even = hn::ShiftRight<16>(hn::Add(y.bits(i), half));
      const auto odd = hn::And(hn::Add(y.bits(i + 1), half), hn::Set(BitsTag(), 0xffff0000));
      StoreBytes(hn::Or(even, odd), BitsTag(), to + 2 * kLanes * i);
    }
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

  template <int kVectors, Subnormals kMode>
  static HWY_INLINE void Load(const std::byte* from, Pack<float, kVectors, kMode>& x) {
    for (int i = 0; i < kVectors; ++i) x.v[i] = Widen(LoadBytes(ShortTag(), from + 2 * kLanes * i));
  }

  template <int kVectors, Subnormals kMode>
  static HWY_INLINE void Store(const Pack<float, kVectors, kMode>& y, std::byte* to) {
    for (int i = 0; i < kVectors; ++i) StoreBytes(Narrow(y.v[i]), ShortTag(), to + 2 * kLanes * i);
  }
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
