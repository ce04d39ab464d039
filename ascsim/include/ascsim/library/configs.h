// The library's options that both kernels and their host code name.
#pragma once

#include <cstdint>

namespace AscendC {

enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
inline constexpr SinConfig defaultSinConfig;

enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};
inline constexpr CosConfig defaultCosConfig;

// A letter for each axis: A is kept, and R is reduced.
enum class ReducePattern : uint32_t { AR, RA };

}  // namespace AscendC

// The options of a call of dav-3510 that has only a reserved one.
#define ASCSIM_RESERVED_CONFIG(Name, NAME) \
  struct Name##Config {                    \
    bool isReuseSource;                    \
  };                                       \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false};
