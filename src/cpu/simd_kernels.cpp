// One loop for each formula and form. Highway compiles this file once for each instruction set.
#include <hwy/detect_compiler_arch.h>

// Every target is a copy of every loop, so only those that differ for this work are built. A Pack
// cannot hold a vector of unknown size, which rules out SVE; every 64-bit Arm has NEON.
#if HWY_ARCH_X86
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR | HWY_BASELINE_TARGETS))
#else
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ONLY_STATIC
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd_kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <type_traits>

#include "cpu/convert-inl.h"
#include "cpu/erf-inl.h"
#include "cpu/gelu-inl.h"
#include "cpu/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {
namespace {

static_assert(LargePack::kSize <= kMaxStep);

// The hardware's prefetcher does not cover main memory's latency across page boundaries.
template <class Floats>
HWY_INLINE Floats Read(const std::byte* from) {
  constexpr int kAhead = 2048;
  for (int line = 0; line < Floats::kSize * 4; line += 64) __builtin_prefetch(from + kAhead + line);
  return Floats::Load(from);
}

template <class Floats>
HWY_INLINE void Write(const Floats& x, std::byte* to, Stores stores) {
  if (HWY_UNLIKELY(stores == Stores::kStreaming)) {
    x.Stream(to);
  } else {
    x.Store(to);
  }
}

template <template <class> class Formula, class Floats, Form kForm>
void Loop(const Pointers& operands, int64_t count, Stores stores) {
  using F = Formula<Floats>;
  const Pointers p = operands;  // A copy, which the stores cannot alias.
  const int64_t end = count * int64_t{sizeof(float)};
  for (int64_t at = 0; at < end; at += Floats::kSize * sizeof(float)) {
    const auto x = Read<Floats>(p[0] + at);
    if constexpr (kForm == Form::kForward) {
      Write(F::Value(x), p[1] + at, stores);
    } else if constexpr (kForm == Form::kBackward) {
      const Floats slope = F::Slope(x);
      Write(TinyProduct(slope, Read<Floats>(p[1] + at)), p[2] + at, stores);
    } else if constexpr (kForm == Form::kBias) {
      Write(F::Value(x + Floats::Load(p[1] + at)), p[2] + at, stores);
    } else if constexpr (kForm == Form::kGate) {
      const Floats value = F::Value(x);
      Write(TinyProduct(value, Read<Floats>(p[1] + at)), p[2] + at, stores);
    } else if constexpr (kForm == Form::kBiasBackward) {
      const Floats slope = F::Slope(x + Floats::Load(p[1] + at));
      TinyProduct(slope, Read<Floats>(p[2] + at)).Store(p[3] + at);
    } else {
      const Floats slope = F::Slope(x);
      const auto dy = Read<Floats>(p[2] + at);
      Write(WideProduct(slope, Read<Floats>(p[1] + at), dy), p[3] + at, stores);
      Write(TinyProduct(F::Value(x), dy), p[4] + at, stores);
    }
  }
}

// Without FMA every formula loses about a tier: the precise one serves as standard, and precise is
// left to the reference.
template <Accuracy kAccuracy>
struct Loops {
  template <Form kForm, template <class> class Fast, template <class> class Standard,
            class StandardPack, template <class> class Precise, class PrecisePack>
  static constexpr Kernel Tier() {
    if constexpr (kAccuracy == Accuracy::kFast) return Loop<Fast, SmallPack, kForm>;
    if constexpr (kAccuracy == Accuracy::kStandard && kHasFma)
      return Loop<Standard, StandardPack, kForm>;
    if constexpr (kAccuracy == (kHasFma ? Accuracy::kPrecise : Accuracy::kStandard))
      return Loop<Precise, PrecisePack, kForm>;
    return nullptr;
  }

  template <Curve kCurve, Form kForm>
  static constexpr Kernel Of() {
    if constexpr (kCurve == Curve::kErf)
      return Tier<kForm, ErfFast, ErfStandard, LargePack, ErfPrecise, SmallPack>();
    if constexpr (kCurve == Curve::kGelu)
      return Tier<kForm, GeluFast, GeluStandard, SmallPack, GeluPrecise, LargePack>();
    if constexpr (kCurve == Curve::kGeluTanh)
      return Tier<kForm, GeluTanhFast, GeluTanhStandard, SmallPack, GeluTanhPrecise, LargePack>();
    return nullptr;
  }
};

// Tiers are in the order of Accuracy.
constexpr SimdKernels kKernels = {
    HWY_TARGET,
    LargePack::kSize,
    {KernelTable::From<Loops<Accuracy::kStandard>>(), KernelTable::From<Loops<Accuracy::kFast>>(),
     KernelTable::From<Loops<Accuracy::kPrecise>>()},
    {Widen<Float16>, Narrow<Float16>},
    {Widen<BFloat16>, Narrow<BFloat16>},
};

}  // namespace

const SimdKernels* Kernels() { return &kKernels; }

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::cpu {

HWY_EXPORT(Kernels);

const SimdKernels& BestSimdKernels() { return *HWY_DYNAMIC_DISPATCH(Kernels)(); }

}  // namespace ogive::cpu
#endif
