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

#include <atomic>
#include <cstdlib>
#include <string_view>
#include <type_traits>

#include "cpu/convert-inl.h"
#include "cpu/curves/erf-inl.h"
#include "cpu/curves/erfc-inl.h"
#include "cpu/curves/gelu-inl.h"
#include "cpu/curves/gelu_quick-inl.h"
#include "cpu/curves/gelu_tanh-inl.h"
#include "cpu/curves/ndtr-inl.h"
#include "cpu/curves/silu-inl.h"
#include "cpu/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::cpu::HWY_NAMESPACE {
namespace {

static_assert(PiecewisePack<Subnormals::kKept>::kSize <= kMaxStep);
static_assert(LargePack<Subnormals::kKept>::kSize <= kMaxStep);

// The hardware's prefetcher does not cover main memory's latency across page boundaries.
template <class Floats>
HWY_INLINE Floats Read(const std::byte* from) {
  constexpr int kAhead = 2048;
  for (int line = 0; line < Floats::kBytes; line += 64) __builtin_prefetch(from + kAhead + line);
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

template <class Formula>
using PackOf = decltype(Formula::Value({}));

// One copy of a long formula, for all the loops that call it. That halves the time to compile them.
template <class Formula, class Floats = PackOf<Formula>>
struct OutOfLine {
  static HWY_NOINLINE Floats Value(const Floats& x) { return Formula::Value(x); }
  static HWY_NOINLINE Floats Slope(const Floats& x) { return Formula::Slope(x); }
};

template <class F, Form kForm>
void Loop(const Pointers& operands, int64_t count, Stores stores) {
  using Floats = PackOf<F>;
  const Pointers p = operands;  // A copy, which the stores cannot alias.
  const int64_t end = count * int64_t{sizeof(typename Floats::Lane)};
  for (int64_t at = 0; at < end; at += Floats::kBytes) {
    const auto x = Read<Floats>(p[0] + at);
    if constexpr (kForm == Form::kForward) {
      Write(F::Value(x), p[1] + at, stores);
    } else if constexpr (kForm == Form::kBackward) {
      const Floats slope = F::Slope(x);
      Write(SlopeTimes(slope, Read<Floats>(p[1] + at)), p[2] + at, stores);
    } else if constexpr (kForm == Form::kBias) {
      Write(F::Value(Sum(x, Floats::Load(p[1] + at))), p[2] + at, stores);
    } else if constexpr (kForm == Form::kGate) {
      const Floats value = F::Value(x);
      Write(ValueTimes(value, Read<Floats>(p[1] + at)), p[2] + at, stores);
    } else if constexpr (kForm == Form::kBiasBackward) {
      const Floats slope = F::Slope(x + Floats::Load(p[1] + at));
      SlopeTimes(slope, Read<Floats>(p[2] + at)).Store(p[3] + at);
    } else {
      static_assert(kForm == Form::kGateBackward);
      const Floats slope = F::Slope(x);
      const auto dy = Read<Floats>(p[2] + at);
      Write(SlopeTimes(slope, Read<Floats>(p[1] + at), dy), p[3] + at, stores);
      Write(ValueTimes(F::Value(x), dy), p[4] + at, stores);
    }
  }
}

// The forward form on a 16-bit type, converted in registers.
template <class F, class Type>
void ShortLoop(const Pointers& operands, int64_t count, Stores /*stores*/) {
  const Pointers p = operands;
#pragma GCC unroll 2
  for (int64_t i = 0; i < count; i += PackOf<F>::kSize) {
    PackOf<F> x;
    Type::Load(p[0] + 2 * i, x);
    Type::Store(F::Value(x), p[1] + 2 * i);
  }
}

template <class F, Form kForm, bool kIsShared>
constexpr Kernel LoopIfAny() {
  if constexpr (std::is_void_v<F>) {
    return {};
  } else if constexpr (kIsShared) {
    return {Loop<OutOfLine<F>, kForm>, PackOf<F>::kSize};
  } else {
    return {Loop<F, kForm>, PackOf<F>::kSize};
  }
}

template <Subnormals kMode, Accuracy kAccuracy>
struct Float32Loops {
  template <Curve kCurve, Form kForm>
  static constexpr Kernel Of() {
    using All = Formulas<kCurve, kMode>;
    if constexpr (kAccuracy == Accuracy::kFast) {
      return LoopIfAny<typename All::Fast, kForm, false>();
    } else if constexpr (kAccuracy == Accuracy::kStandard) {
      return LoopIfAny<typename All::Standard, kForm, !kHasFma>();
    } else {
      static_assert(kAccuracy == Accuracy::kPrecise);
      return LoopIfAny < typename All::Precise, kForm,
             kForm != Form::kForward && kForm != Form::kBackward > ();
    }
  }
};

template <Subnormals kMode>
struct Float64Loops {
  template <Curve kCurve, Form kForm>
  static constexpr Kernel Of() {
    return LoopIfAny<typename Formulas<kCurve, kMode>::Float64, kForm, kForm != Form::kForward>();
  }
};

// The fast tier's formula, unless a curve has a coarser one that float16's wider bound allows.
template <Curve kCurve, Subnormals kMode, class Type>
constexpr auto PickShortFormula() {
  using All = Formulas<kCurve, kMode>;
  if constexpr (HWY_TARGET <= HWY_AVX3 && std::is_same_v<Type, Float16> &&
                requires { typename All::FastFloat16; }) {
    return std::type_identity<typename All::FastFloat16>();
  } else {
    return std::type_identity<typename All::Fast>();
  }
}

// Only a formula of the fast tier's own, on wide vectors, is quicker than a table of all results.
template <Subnormals kMode, class Type>
struct FastShortLoops {
  template <Curve kCurve, Form kForm>
  static constexpr Kernel Of() {
    using Fast = typename decltype(PickShortFormula<kCurve, kMode, Type>())::type;
    if constexpr (kForm == Form::kForward && kLanes >= 8 &&
                  !std::is_same_v<Fast, typename Formulas<kCurve, kMode>::Standard>) {
      return {ShortLoop<Fast, Type>, PackOf<Fast>::kSize};
    } else {
      return {};
    }
  }
};

// Tiers are in the order of Accuracy.
template <Subnormals kMode>
constexpr SimdKernels kKernels = {
    HWY_TARGET,
    kMode,
    {KernelTable::From<Float32Loops<kMode, Accuracy::kStandard>>(),
     KernelTable::From<Float32Loops<kMode, Accuracy::kFast>>(),
     KernelTable::From<Float32Loops<kMode, Accuracy::kPrecise>>()},
    KernelTable::From<Float64Loops<kMode>>(),
    KernelTable::From<FastShortLoops<kMode, Float16>>(),
    KernelTable::From<FastShortLoops<kMode, BFloat16>>(),
    {Widen<Float16>, Narrow<Float16>, kLanes},
    {Widen<BFloat16>, Narrow<BFloat16>, kLanes},
};

}  // namespace

#if HWY_ARCH_X86_64 && HWY_TARGET == HWY_AVX2
// AVX2 alone has both modes, since the side paths cost its 16 registers the most. AMD's Zen takes
// subnormals at full speed in a fused multiply-add, and needs none.
HWY_NOINLINE const SimdKernels* Choose(std::atomic<const SimdKernels*>& chosen) {
  const char* const given = std::getenv("OGIVE_FLUSH_SUBNORMALS");
  const std::string_view setting = given == nullptr ? "" : given;
  __builtin_cpu_init();
  const bool is_zen = __builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h");
  const bool flushes = setting == "1" || (setting != "0" && !is_zen);
  return chosen = flushes ? &kKernels<Subnormals::kFlushed> : &kKernels<Subnormals::kKept>;
}

const SimdKernels* Kernels() {
  static std::atomic<const SimdKernels*> chosen{nullptr};
  const SimdKernels* const kernels = chosen.load(std::memory_order_relaxed);
  return kernels != nullptr ? kernels : Choose(chosen);
}
#else
const SimdKernels* Kernels() {
  return &kKernels<(HWY_ARCH_X86_64 ? Subnormals::kFlushed : Subnormals::kKept)>;
}
#endif

}  // namespace ogive::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::cpu {

HWY_EXPORT(Kernels);

const SimdKernels& BestSimdKernels() { return *HWY_DYNAMIC_DISPATCH(Kernels)(); }

}  // namespace ogive::cpu
#endif
