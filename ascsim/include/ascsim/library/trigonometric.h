// The circular functions and their inverses.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"

namespace ascsim::library {

// Without `takes_any_angle`, the source must lie within 65504 of zero.
void Sin(const Arguments& arguments, bool reuses_source, bool takes_any_angle);
void Cos(const Arguments& arguments, bool reuses_source, bool takes_any_angle);
void SinCos(const Arguments& arguments, const Operand& cosines);
void Tan(const Arguments& arguments);
void Asin(const Arguments& arguments);
void Acos(const Arguments& arguments);
void Atan(const Arguments& arguments, bool is_configured);
void Hypot(const Arguments& arguments);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
struct AtanConfig {
  AtanAlgo algo = AtanAlgo::TAYLOR_EXPANSION;
};
inline constexpr AtanConfig defaultAtanConfig;
ASCSIM_RESERVED_CONFIG(SinCos, SINCOS)

ASCSIM_FLOATING_CALL(Sin, (arguments, kReusesSource, kConfig.algo == SinAlgo::RADIAN_REDUCTION),
    bool kReusesSource = false, const SinConfig& kConfig = defaultSinConfig)
ASCSIM_FLOATING_CALL(Cos, (arguments, kReusesSource, kConfig.algo == CosAlgo::RADIAN_REDUCTION),
    bool kReusesSource = false, const CosConfig& kConfig = defaultCosConfig)
ASCSIM_SCRATCH_OPTIONAL(SinCos, (const SinCosConfig& = DEFAULT_SINCOS_CONFIG, class T),
    (const LocalTensor<T>& dst, const LocalTensor<T>& cosines, const LocalTensor<T>& src),
    (uint32_t count), ascsim::library::SinCos(ASCSIM_ARGUMENTS(src.operand()), cosines.operand()))
ASCSIM_FLOATING_CALL(Tan, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Asin, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Acos, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Atan, (arguments, kConfig.algo != AtanAlgo::TAYLOR_EXPANSION), bool = false,
    const AtanConfig& kConfig = defaultAtanConfig)
ASCSIM_LIBRARY_CALL(Hypot, TWO_SOURCES, (ascsim::library::Hypot(arguments)), bool = false)

}  // namespace AscendC
// clang-format on
