// The loops around a formula. A formula is Ascend C, written once for both kinds of vector unit,
// since `Mul(y, a, b, n)` takes LocalTensors and a count as well as RegTensors and a mask:
//
//   struct Cube {
//     static constexpr size_t kTemporaries = 1;
//     template <class V, class N>
//     void operator()(V& y, V& x, Temporaries<V, 1>& t, N& n) const {
//       Mul(t[0], x, x, n);
//       Mul(y, t[0], x, n);
//     }
//   };
//
// y and x may be one array, unless the formula is an OverwritesEarly. The forms and their lengths
// are the vendor's, so that errors and times are of the right size; the coefficients are our own.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "ascsim/membase/elementwise.h"
#include "ascsim/regbase/arithmetic.h"
#include "ascsim/regbase/function.h"
#include "ascsim/regbase/lanes.h"
#include "ascsim/regbase/masks.h"
#include "ascsim/regbase/memory.h"
#include "library/common/frame.h"

namespace ascsim::library {

namespace Reg = AscendC::Reg;
using AscendC::LocalTensor;
using AscendC::RoundMode;

struct Rules {
  InPlace in_place = InPlace::kSurvived;
  bool computes_in_float = false;
  // From float back to half, where there are no vector registers.
  RoundMode narrowing = RoundMode::CAST_NONE;
};

// The base of a formula that writes y before it has finished with its sources.
struct OverwritesEarly {};

template <class V, size_t kCount>
using Temporaries = std::array<V, kCount>;

// Leaves the polynomial of x in `sum`. A leading 1 saves a multiplication.
template <class V, class N>
void Horner(V& sum, V& product, V& x, std::span<const float> coefficients, N& n) {
  const bool is_monic = coefficients.back() == 1;
  if (!is_monic) Muls(product, x, coefficients.back(), n);
  Adds(sum, is_monic ? x : product, coefficients[coefficients.size() - 2], n);
  for (size_t power = coefficients.size() - 2; power-- > 0;) {
    Mul(product, x, sum, n);
    Adds(sum, product, coefficients[power], n);
  }
}

template <class Formula, class V, size_t kSources, class N>
void Apply(Formula& formula, V& y, std::array<V, kSources>& x,
           Temporaries<V, Formula::kTemporaries>& temporaries, N& n) {
  std::apply([&](auto&... sources) { formula(y, sources..., temporaries, n); }, x);
}

// The temporaries are in scratch, and it takes as many passes as that needs. The formula computes
// in `Working`, and the operands are of type T.
template <class T, class Working, size_t kSources, class Formula>
void RunInPasses(const Arguments& arguments, const Rules& rules, Formula formula) {
  constexpr bool kCasts = !std::is_same_v<T, Working>;
  constexpr size_t kTemporaries = Formula::kTemporaries;
  constexpr bool kHasOwnResult = kCasts && std::is_base_of_v<OverwritesEarly, Formula>;
  constexpr uint32_t kArrays = kTemporaries + (kCasts ? kSources : 0) + (kHasOwnResult ? 1 : 0);
  if (arguments.count == 0 || !RunsHere(arguments)) return;
  Frame frame(arguments, rules.in_place);
  const uint32_t length = frame.SplitScratch(kArrays, sizeof(Working), arguments.count);
  Temporaries<LocalTensor<Working>, kTemporaries> temporaries;
  for (uint32_t i = 0; i < kTemporaries; ++i) temporaries[i] = LocalTensor<Working>(frame.Array(i));

  for (uint32_t done = 0; done < arguments.count; done += length) {
    frame.StartPass();
    uint32_t count = std::min(length, arguments.count - done);
    LocalTensor<T> dst = LocalTensor<T>(arguments.dst.view)[done];
    std::array<LocalTensor<Working>, kSources> x;
    for (uint32_t i = 0; i < kSources; ++i) {
      const LocalTensor<T> src = LocalTensor<T>(arguments.sources[i].view)[done];
      x[i] = LocalTensor<Working>(kCasts ? frame.Array(kTemporaries + i) : src.view());
      if constexpr (kCasts) Cast(x[i], src, RoundMode::CAST_NONE, count);
    }
    if constexpr (kCasts) {
      auto y = kHasOwnResult ? LocalTensor<Working>(frame.Array(kArrays - 1)) : x[0];
      Apply(formula, y, x, temporaries, count);
      Cast(dst, y, rules.narrowing, count);
    } else {
      Apply(formula, dst, x, temporaries, count);
    }
  }
}

inline constexpr Reg::CastTrait kEvenLanes = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                              Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

template <class T>
T* PointerTo(const Operand& operand) {
  return reinterpret_cast<T*>(LocalTensor<T>(operand.view).GetPhyAddr());
}

// One vector function, with the temporaries in registers. The formula is made inside it, from
// `parameters`, so it may keep constants in registers too.
template <class T, class Working, size_t kSources, class Formula, class... Parameters>
void RunInRegisters(const Arguments& arguments, const Rules& rules, Parameters... parameters) {
  constexpr uint32_t kLanes = reg::LanesOf<Working>();
  if (arguments.count == 0 || !RunsHere(arguments)) return;
  const Frame frame(arguments, rules.in_place);
  const reg::FunctionScope function(arguments.call.name, arguments.call.where);
  Formula formula{parameters...};
  Reg::RegTensor<T> narrow;
  Reg::RegTensor<Working> y;
  std::array<Reg::RegTensor<Working>, kSources> x;
  Temporaries<Reg::RegTensor<Working>, Formula::kTemporaries> temporaries;

  for (uint32_t done = 0, left = arguments.count; done < arguments.count; done += kLanes) {
    Reg::MaskReg mask = Reg::UpdateMask<Working>(left);
    for (uint32_t i = 0; i < kSources; ++i) {
      T* const src = PointerTo<T>(arguments.sources[i]) + done;
      if constexpr (std::is_same_v<T, Working>) {
        Reg::LoadAlign(x[i], src);
      } else {
        Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK_B16>(narrow, src);
        Reg::Cast<Working, T, kEvenLanes>(x[i], narrow, mask);
      }
    }
    Apply(formula, y, x, temporaries, mask);
    T* const dst = PointerTo<T>(arguments.dst) + done;
    if constexpr (std::is_same_v<T, Working>) {
      Reg::StoreAlign(dst, y, mask);
    } else {
      Reg::Cast<T, Working, kEvenLanes>(narrow, y, mask);
      Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(dst, narrow, mask);
    }
    reg::CloseTrip(1);
  }
}

template <class T, class Working, size_t kSources, class Formula>
void Run(const Arguments& arguments, const Rules& rules, Formula formula) {
  if (HasRegisters())
    return RunInRegisters<T, Working, kSources, Formula>(arguments, rules, formula);
  RunInPasses<T, Working, kSources>(arguments, rules, formula);
}

// For one source of half or float.
template <class Formula>
void RunFloating(const Arguments& arguments, const Rules& rules, Formula formula) {
  RequireTypes(arguments, kFloats);
  if (arguments.dst.type == Type::kFloat) return Run<float, float, 1>(arguments, rules, formula);
  if (rules.computes_in_float) return Run<half, float, 1>(arguments, rules, formula);
  Run<half, half, 1>(arguments, rules, formula);
}

// The same for a formula that needs registers, and computes in float.
template <class Formula>
void RunFloatingInRegisters(const Arguments& arguments, const Rules& rules) {
  RequireTypes(arguments, kFloats);
  RequireRegisters(arguments);
  if (arguments.dst.type == Type::kHalf)
    return RunInRegisters<half, float, 1, Formula>(arguments, rules);
  RunInRegisters<float, float, 1, Formula>(arguments, rules);
}

}  // namespace ascsim::library
