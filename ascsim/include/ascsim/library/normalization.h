// The normalisations, LayerNorm's gradient, and Welford's running mean and variance.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"
#include "ascsim/library/tiling_structs.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM;
inline constexpr NormalizeConfig NLCFG_NOBETA = {ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;
struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;
struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection;
};

}  // namespace AscendC

namespace ascsim::library {

// y = gamma (x - mean) / sqrt(variance + epsilon) + beta. An absent gamma or beta is left out.
struct Normalization : Site {
  Operand y, mean, variance, x, gamma, beta;
  float epsilon;
};

struct Moments {
  Operand mean, variance;
};

void LayerNorm(const Normalization& norm, const LayerNormTiling& tiling);
// With `gives_rstd`, the variance's place takes 1 / sqrt(variance + epsilon).
void LayerNorm(const Normalization& norm, const AscendC::LayerNormPara& shape,
               const LayerNormSeparateTiling& tiling, bool gives_rstd);
// The mean and the variance are given.
void Normalize(const Normalization& norm, const Operand& rstd, const AscendC::NormalizePara& shape,
               bool has_one_row);
// Of alpha x + sublayer.
void DeepNorm(const Normalization& norm, const Operand& sublayer, float alpha,
              const DeepNormTiling& tiling);
void RmsNorm(const Normalization& norm, const RmsNormTiling& tiling);
void BatchNorm(const Normalization& norm, const BatchNormTiling& tiling);
void GroupNorm(const Normalization& norm, const GroupNormTiling& tiling);

// y takes the gradient of x.
void LayerNormGrad(const Normalization& norm, const Operand& standardized, const Operand& dy,
                   const LayerNormGradTiling& tiling, bool reuses_source);
void LayerNormGradBeta(const Site& site, const Operand& d_gamma, const Operand& d_beta,
                       const Operand& standardized, const Operand& dy,
                       const LayerNormGradBetaTiling& tiling);

// Until they are finalised, the variances are sums of squared deviations.
void WelfordUpdate(const Site& site, const Moments& out, const Moments& in, const Operand& x,
                   const AscendC::WelfordUpdateParam& params, bool reuses_source, bool copies_rest);
void WelfordFinalize(const Site& site, const Moments& out, const Moments& in, const Operand& counts,
                     const AscendC::WelfordFinalizePara& params, bool is_corrected);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_OF(T) const LocalTensor<T>&
#define ASCSIM_NORM_PARAMETERS(Statistic, Weight)                                                  \
  ASCSIM_OF(T) y, ASCSIM_OF(Statistic) mean, ASCSIM_OF(Statistic) variance, ASCSIM_OF(T) x,        \
      ASCSIM_OF(Weight) gamma, ASCSIM_OF(Weight) beta
#define ASCSIM_NORM(gamma, beta)                                                                   \
  ascsim::library::Normalization{site, y.operand(), mean.operand(), variance.operand(),            \
                                 x.operand(), gamma, beta, static_cast<float>(epsilon)}
#define ASCSIM_WHOLE_NORM ASCSIM_NORM(gamma.operand(), beta.operand())
#define ASCSIM_CONFIGURED_NORM                                           \
  ASCSIM_NORM(kConfig.isNoGamma ? ascsim::Operand{} : gamma.operand(),   \
              kConfig.isNoBeta ? ascsim::Operand{} : beta.operand())

ASCSIM_SCRATCH_OPTIONAL(LayerNorm, (class T, bool = false), (ASCSIM_NORM_PARAMETERS(T, T)),
    (T epsilon, const LayerNormTiling& planned),
    ascsim::library::LayerNorm(ASCSIM_WHOLE_NORM, planned))
ASCSIM_SCRATCH_OPTIONAL(LayerNorm,
    (class U, class T, bool = false, const LayerNormConfig& kConfig = LNCFG_NORM),
    (ASCSIM_NORM_PARAMETERS(float, U), float epsilon),
    (const LayerNormPara& shape, const LayerNormSeparateTiling& planned),
    ascsim::library::LayerNorm(ASCSIM_CONFIGURED_NORM, shape, planned, kConfig.isOutputRstd))
ASCSIM_SCRATCH_OPTIONAL(Normalize,
    (class U, class T, bool = false, const NormalizeConfig& kConfig = NLCFG_NORM),
    (ASCSIM_OF(T) y, ASCSIM_OF(float) rstd, ASCSIM_OF(float) mean, ASCSIM_OF(float) variance,
     ASCSIM_OF(T) x, ASCSIM_OF(U) gamma, ASCSIM_OF(U) beta),
    (float epsilon, const NormalizePara& shape),
    ascsim::library::Normalize(ASCSIM_CONFIGURED_NORM, rstd.operand(), shape, kConfig.aLength == 1))
ASCSIM_SCRATCH_OPTIONAL(DeepNorm, (class T, bool = false, bool = false),
    (ASCSIM_OF(T) y, ASCSIM_OF(T) mean, ASCSIM_OF(T) variance, ASCSIM_OF(T) x,
     ASCSIM_OF(T) sublayer, ASCSIM_OF(T) beta, ASCSIM_OF(T) gamma),
    (T alpha, T epsilon, const DeepNormTiling& planned),
    ascsim::library::DeepNorm(ASCSIM_WHOLE_NORM, sublayer.operand(), alpha, planned))
ASCSIM_SCRATCH_OPTIONAL(RmsNorm, (class T, bool = false),
    (ASCSIM_OF(T) y, ASCSIM_OF(T) x, ASCSIM_OF(T) gamma), (T epsilon, const RmsNormTiling& planned),
    ascsim::library::RmsNorm(
        {site, y.operand(), {}, {}, x.operand(), gamma.operand(), {}, static_cast<float>(epsilon)},
        planned))
ASCSIM_SCRATCH_OPTIONAL(BatchNorm, (class T, bool = false, bool = false),
    (ASCSIM_NORM_PARAMETERS(T, T)), (T epsilon, const BatchNormTiling& planned),
    ascsim::library::BatchNorm(ASCSIM_WHOLE_NORM, planned))
ASCSIM_SCRATCH_OPTIONAL(GroupNorm, (class T, bool = false), (ASCSIM_NORM_PARAMETERS(T, T)),
    (T epsilon, const GroupNormTiling& planned),
    ascsim::library::GroupNorm(ASCSIM_WHOLE_NORM, planned))

ASCSIM_SCRATCH_OPTIONAL(LayerNormGrad, (class T, bool kReusesSource = false),
    (ASCSIM_OF(T) y, ASCSIM_OF(T) standardized, ASCSIM_OF(T) dy, ASCSIM_OF(T) x,
     ASCSIM_OF(T) variance, ASCSIM_OF(T) mean, ASCSIM_OF(T) gamma),
    (T epsilon, const LayerNormGradTiling& planned, const LayerNormGradShapeInfo& = {}),
    ascsim::library::LayerNormGrad(ASCSIM_NORM(gamma.operand(), {}), standardized.operand(),
                                   dy.operand(), planned, kReusesSource))
ASCSIM_SCRATCH_OPTIONAL(LayerNormGradBeta, (class T, bool = false),
    (ASCSIM_OF(T) d_gamma, ASCSIM_OF(T) d_beta, ASCSIM_OF(T) standardized, ASCSIM_OF(T) dy),
    (const LayerNormGradBetaTiling& planned),
    ascsim::library::LayerNormGradBeta(site, d_gamma.operand(), d_beta.operand(),
                                       standardized.operand(), dy.operand(), planned))

#define ASCSIM_MOMENTS_PARAMETERS(U) \
  ASCSIM_OF(U) mean, ASCSIM_OF(U) variance, ASCSIM_OF(U) in_mean, ASCSIM_OF(U) in_variance
#define ASCSIM_MOMENTS \
  site, {mean.operand(), variance.operand()}, {in_mean.operand(), in_variance.operand()}
ASCSIM_SCRATCH_OPTIONAL(WelfordUpdate,
    (class T, class U, bool kReusesSource = false,
     const WelfordUpdateConfig& kConfig = WFUPDATE_DEFAULT_CFG),
    (ASCSIM_MOMENTS_PARAMETERS(U), ASCSIM_OF(T) x), (const WelfordUpdateParam& params),
    ascsim::library::WelfordUpdate(ASCSIM_MOMENTS, x.operand(), params, kReusesSource,
                                   kConfig.isInplace))
#define ASCSIM_FINALIZE(counts, ...)                                                               \
  ASCSIM_SCRATCH_OPTIONAL(WelfordFinalize,                                                         \
      (bool = false, const WelfordFinalizeConfig& kConfig = WFFINALIZE_DEFAULT_CFG),               \
      (__VA_ARGS__), (const WelfordFinalizePara& params),                                          \
      ascsim::library::WelfordFinalize(ASCSIM_MOMENTS, counts, params, kConfig.isCorrection))
ASCSIM_FINALIZE({}, ASCSIM_MOMENTS_PARAMETERS(float))
ASCSIM_FINALIZE(counts.operand(), ASCSIM_MOMENTS_PARAMETERS(float), ASCSIM_OF(int32_t) counts)

#undef ASCSIM_FINALIZE
#undef ASCSIM_MOMENTS
#undef ASCSIM_MOMENTS_PARAMETERS
#undef ASCSIM_CONFIGURED_NORM
#undef ASCSIM_WHOLE_NORM
#undef ASCSIM_NORM
#undef ASCSIM_NORM_PARAMETERS
#undef ASCSIM_OF

}  // namespace AscendC
// clang-format on
