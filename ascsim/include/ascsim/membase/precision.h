// The `config` arguments by which dav-3510 trades speed for accuracy.
#pragma once

#include <type_traits>

namespace AscendC {

#define ASCSIM_ALGORITHMS(Name, NAME, ...)                                            \
  enum class Name##Algo{INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE, \
                        __VA_ARGS__};                                                 \
  struct Name##Config {                                                               \
    Name##Algo algo = Name##Algo::INTRINSIC;                                          \
  };                                                                                  \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG
ASCSIM_ALGORITHMS(Exp, EXP, );
ASCSIM_ALGORITHMS(Ln, LN, );
ASCSIM_ALGORITHMS(Reciprocal, RECIPROCAL, );
ASCSIM_ALGORITHMS(Sqrt, SQRT, FAST_INVERSE, PRECISION_0ULP_FTZ_FALSE);
ASCSIM_ALGORITHMS(Rsqrt, RSQRT, FAST_INVERSE, PRECISION_0ULP_FTZ_FALSE);
ASCSIM_ALGORITHMS(Div, DIV, DIFF_COMPENSATION, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE);
#undef ASCSIM_ALGORITHMS

}  // namespace AscendC

namespace ascsim {

struct Precision {
  bool keeps_subnormals = false;
  bool is_exact = false;
};

template <class Algo>
constexpr Precision PrecisionOf(Algo algo) {
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>) {
    if (algo == Algo::PRECISION_0ULP_FTZ_TRUE || algo == Algo::DIFF_COMPENSATION)
      return {false, true};
  }
  if constexpr (std::is_same_v<Algo, AscendC::DivAlgo> || std::is_same_v<Algo, AscendC::SqrtAlgo> ||
                std::is_same_v<Algo, AscendC::RsqrtAlgo>) {
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return {true, true};
  }
  return {algo == Algo::PRECISION_1ULP_FTZ_FALSE, false};
}

}  // namespace ascsim
