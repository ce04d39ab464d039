// One loop for each formula and form. Highway compiles this file once for each instruction set.
#include <hwy/detect_compiler_arch.h>

// Every target is a copy of every loop, so only those that differ for this work are built. Floats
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

static_assert(kStep <= kMaxStep);

constexpr int64_t kStepBytes = kStep * sizeof(float);

// Streamed data comes from main memory, whose latency the hardware's prefetcher does not cover
// across page boundaries.
HWY_INLINE Floats Read(const std::byte* from, Stores stores) {
  constexpr int kAhead = 2048;
  if (stores == Stores::kStreaming) {
    for (int line = 0; line < kStepBytes; line += 64) __builtin_prefetch(from + kAhead + line);
  }
  return LoadFloats(from);
}

HWY_INLINE void Write(const Floats& x, std::byte* to, Stores stores) {
  if (HWY_UNLIKELY(stores == Stores::kStreaming)) {
    StreamFloats(x, to);
  } else {
    StoreFloats(x, to);
  }
}

template <class Formula, Form kForm>
void Loop(const Pointers& operands, int64_t count, Stores stores) {
  const Pointers p = operands;  // A copy, which the stores cannot alias.
  const int64_t end = count * int64_t{sizeof(float)};
  for (int64_t at = 0; at < end; at += kStepBytes) {
    const Floats x = Read(p[0] + at, stores);
    if constexpr (kForm == Form::kForward) {
      Write(Formula::Value(x), p[1] + at, stores);
    } else if constexpr (kForm == Form::kBackward) {
      const Floats slope = Formula::Slope(x);
      Write(slope * Read(p[1] + at, stores), p[2] + at, stores);
    } else if constexpr (kForm == Form::kBias) {
      Write(Formula::Value(x + LoadFloats(p[1] + at)), p[2] + at, stores);
    } else if constexpr (kForm == Form::kGate) {
      const Floats value = Formula::Value(x);
      Write(value * Read(p[1] + at, stores), p[2] + at, stores);
    } else if constexpr (kForm == Form::kBiasBackward) {
      const Floats slope = Formula::Slope(x + LoadFloats(p[1] + at));
      Write(slope * LoadFloats(p[2] + at), p[3] + at, Stores::kCached);
    } else {
      const Floats slope = Formula::Slope(x);
      const Floats dy = Read(p[2] + at, stores);
      Write(WideProduct(slope, Read(p[1] + at, stores), dy), p[3] + at, stores);
      Write(Formula::Value(x) * dy, p[4] + at, stores);
    }
  }
}

template <class Formula, bool kFused>
constexpr std::array<Kernel, 6> Forms() {
  if constexpr (kFused) {
    return {Loop<Formula, Form::kForward>,      Loop<Formula, Form::kBackward>,
            Loop<Formula, Form::kBias>,         Loop<Formula, Form::kGate>,
            Loop<Formula, Form::kBiasBackward>, Loop<Formula, Form::kGateBackward>};
  } else {
    return {Loop<Formula, Form::kForward>, Loop<Formula, Form::kBackward>};
  }
}

// In the order of Accuracy. Without FMA every formula loses about a tier: the precise one serves as
// standard, and precise is left to the C library.
template <class Standard, class Fast, class Precise, bool kFused>
constexpr std::array<std::array<Kernel, 6>, 3> Tiers() {
  if constexpr (kHasFma) {
    return {Forms<Standard, kFused>(), Forms<Fast, kFused>(), Forms<Precise, kFused>()};
  } else {
    return {Forms<Precise, kFused>(), Forms<Fast, kFused>(), {}};
  }
}

constexpr SimdKernels kKernels = {
    HWY_TARGET,
    kStep,
    {Tiers<ErfStandard, ErfFast, ErfPrecise, false>(),
     Tiers<GeluStandard, GeluFast, GeluPrecise, true>(),
     Tiers<GeluTanhStandard, GeluTanhFast, GeluTanhPrecise, true>()},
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
