#include "ascsim/library/arithmetic.h"

#include <cmath>

#include "library/common/run.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

template <class T>
void Whole(LocalTensor<T>& y, LocalTensor<T>& x, RoundMode rounding, uint32_t n) {
  AscendC::Cast(y, x, rounding, n);
}

// Reg::Truncate, with a rounding mode that is not a constant.
template <class T>
void Whole(Reg::RegTensor<T>& y, Reg::RegTensor<T>& x, RoundMode rounding, Reg::MaskReg& n) {
  reg::ConvertLanes(
      {"Truncate", Here()},
      {Reg::RegLayout::UNKNOWN, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING, rounding},
      reg::VectorOf(y), reg::VectorOf(x), n);
}

struct Rounded {
  static constexpr size_t kTemporaries = 0;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& /*temporaries*/, N& n) const {
    Whole(y, x, rounding, n);
  }

  RoundMode rounding;
};

struct Fraction : OverwritesEarly {
  static constexpr size_t kTemporaries = 0;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& /*temporaries*/, N& n) const {
    Whole(y, x, RoundMode::CAST_TRUNC, n);
    Sub(y, x, y, n);
  }
};

// a - trunc(a / b) b, with each step rounded.
struct Remainder : OverwritesEarly {
  static constexpr size_t kTemporaries = 0;
  using Tensor = LocalTensor<float>;

  void operator()(Tensor& y, Tensor& a, Tensor& b, Temporaries<Tensor, 0>& /*temporaries*/,
                  uint32_t n) const {
    AscendC::Div(y, a, b, n);
    Whole(y, y, RoundMode::CAST_TRUNC, n);
    AscendC::Mul(y, y, b, n);
    AscendC::Sub(y, a, y, n);
  }
};

struct Limited {
  static constexpr size_t kTemporaries = 0;

  template <class V, class N>
  void operator()(V& y, V& x, Temporaries<V, kTemporaries>& /*temporaries*/, N& n) const {
    is_upper ? Mins(y, x, limit, n) : Maxs(y, x, limit, n);
  }

  float limit;
  bool is_upper;
};

// Half is widened into the scratch before anything is written.
InPlace UnlessWidened(const Arguments& arguments) {
  return arguments.dst.type == Type::kHalf ? InPlace::kSurvived : InPlace::kSurvivedInRegisters;
}

}  // namespace

void RoundToWhole(const Arguments& arguments, RoundMode rounding) {
  const bool may_run_in_place =
      rounding == RoundMode::CAST_TRUNC || rounding == RoundMode::CAST_RINT;
  RunFloating(arguments,
              {may_run_in_place ? InPlace::kAllowed : InPlace::kSurvived, !HasRegisters()},
              Rounded{rounding});
}

void Rint(const Arguments& arguments) {
  RequireTypes(arguments, arguments.dst.type, 0, kFloats);
  RunFloating(arguments, {}, Rounded{RoundMode::CAST_RINT});
}

void Truncate(const Arguments& arguments, RoundMode rounding) {
  RequireTypes(arguments, arguments.dst.type, 0, kFloats | kBfloats);
  if (arguments.dst.type != Type::kBfloat16)
    return RunFloating(arguments, {InPlace::kAllowed}, Rounded{rounding});
  RunInRegisters<bfloat16_t, bfloat16_t, 1, Rounded>(arguments, {InPlace::kAllowed}, rounding);
}

void Frac(const Arguments& arguments) {
  RunFloating(arguments, {UnlessWidened(arguments), /*computes_in_float=*/true}, Fraction{});
}

void Fmod(const Arguments& arguments, bool is_corrected, uint32_t corrections) {
  RequireTypes(arguments, is_corrected ? SetOf(Type::kFloat) : kFloats);
  if (is_corrected) {
    constexpr uint32_t kInstructionsEach = 16;
    RequireRegisters(arguments);
    RequireRange(arguments, "an iterationNum", corrections, 1, AscendC::FMOD_ITERATION_NUM_MAX);
    return Map(arguments, InPlace::kSurvived, {}, [&](Sources x) {
      return InDoubles(std::fmod, x[0], x[1], kInstructionsEach * (corrections + 1));
    });
  }
  if (HasRegisters()) {
    return Map(arguments, InPlace::kSurvived, {}, [](Sources x) {
      const Values rest = MulAdd(RoundToWhole(x[0] / x[1], RoundMode::CAST_TRUNC), -x[1], x[0]);
      return Select(Abs(x[0]) < Abs(x[1]), x[0], rest);
    });
  }
  const Rules rules{UnlessWidened(arguments)};
  arguments.dst.type == Type::kHalf ? RunInPasses<half, float, 2>(arguments, rules, Remainder{})
                                    : RunInPasses<float, float, 2>(arguments, rules, Remainder{});
}

// NaN gives 0.
void Sign(const Arguments& arguments) {
  const Operand& src = arguments.sources[0];
  RequireTypes(arguments, src.type, kFloats, kFloats | SetOf(Type::kInt64));
  Perform(arguments, InPlace::kSurvivedInRegisters, [&](Routine& routine) {
    routine.NeedTiles(kSignTiles, src.type, arguments.count);
    const Values x = routine.Read("src", src, arguments.count);
    const Values zero = Spread(ScalarLike(x, 0), 1, arguments.count);
    routine.Write("dst", arguments.dst, Select(x > zero, 1, Select(x < zero, -1, zero)));
  });
}

void ClampMin(const Arguments& arguments, float least) {
  RunFloating(arguments, {}, Limited{least, false});
}

void ClampMax(const Arguments& arguments, float most) {
  RunFloating(arguments, {}, Limited{most, true});
}

void Clamp(const Arguments& arguments) {
  RequireTypes(arguments, arguments.dst.type, 0, kAllTypes);
  Perform(arguments, InPlace::kSurvived, [&](Routine& routine) {
    const Values x = routine.Read("src", arguments.sources[0], arguments.count);
    const Values least = routine.Read("min", arguments.sources[1], arguments.count);
    const Values most = routine.Read("max", arguments.sources[2], arguments.count);
    routine.Write("dst", arguments.dst, Min(Max(x, least), most));
  });
}

void Axpy(const Arguments& arguments) {
  const Operand& dst = arguments.dst;
  RequireTypes(arguments, kFloats);
  const TypeSet sources = SetOf(dst.type, Type::kHalf);
  RequireTypes(arguments, arguments.sources[0].type, sources, sources);
  // The destination is a source as well.
  Map(arguments, InPlace::kAllowed, kAxpyTiles, [&](Sources x) {
    return MulAdd(x[0], x[1], x[0].routine->ReadFloats("dst", dst, arguments.count));
  });
}

void Fma(const Arguments& arguments) {
  RequireTypes(arguments, arguments.dst.type, 0, kFloats);
  Map(arguments, InPlace::kSurvived, {}, [](Sources x) { return MulAdd(x[0], x[1], x[2]); });
}

}  // namespace ascsim::library
