// The host's scratch sizes for the calls that work element by element.
#include "library/common/host.h"

namespace AscendC {
namespace {

using namespace ascsim::library;

// The host plans for a tile of float that the call leaves alone.
constexpr ScratchTiles kPlannedAxpyTiles{1, kAxpyTiles.for_half};
constexpr ScratchTiles kDigammaTilesOf3510{0, 4};

void GiveSizes(ScratchTiles tiles, ASCSIM_SIZES_OF_SHAPE) {
  tiles.Reusing(reuses_source).Bytes(shape.GetShapeSize(), element_bytes).Give(most, least);
}

void GiveFactors(ScratchTiles of_call, ASCSIM_FACTORS) {
  tiles = of_call.Count(element_bytes);
  extra_bytes = 0;
}

void GiveAngleSizes(bool takes_any_angle, const TensorShape& shape, ASCSIM_MOST_LEAST) {
  most = least = takes_any_angle ? AnyAngleBytes(shape.GetShapeSize()) : 0;
}

void GiveAngleFactors(bool takes_any_angle, ASCSIM_FACTORS) {
  tiles = takes_any_angle ? ScratchTiles{2, 4}.Count(element_bytes) : 0;
  extra_bytes = takes_any_angle && element_bytes == 4 ? ascsim::kBlockBytes : 0;
}

bool IsScalar(const TensorShape& shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == 1; }

}  // namespace

#define SIZES(Function, tiles)                                          \
  void Function(ASCSIM_SIZES_OF_SHAPE) {                                \
    GiveSizes(tiles, shape, element_bytes, reuses_source, most, least); \
  }
#define FACTORS(Name, of_call)                               \
  void Get##Name##TmpBufferFactorSize(ASCSIM_FACTORS) {      \
    GiveFactors(of_call, element_bytes, tiles, extra_bytes); \
  }
#define DEFINE(Name)                              \
  SIZES(Get##Name##MaxMinTmpSize, k##Name##Tiles) \
  FACTORS(Name, k##Name##Tiles)
ASCSIM_CALLS_SIZED_BY_TILES(DEFINE)
#undef DEFINE
SIZES(GetAxpyMaxMinTmpSize, kPlannedAxpyTiles)
SIZES(GetSigmoidMaxMinTmpSize, kSigmoidTiles)
SIZES(GetSiluTmpSize, {})
SIZES(GetSwishTmpSize, {})
FACTORS(Axpy, kPlannedAxpyTiles)
FACTORS(Clamp, (ScratchTiles{1, 1}))
FACTORS(Digamma, HostPlansForRegisters() ? kDigammaTilesOf3510 : kDigammaTiles)
FACTORS(Exp, kExpTiles)
FACTORS(Lgamma, (ScratchTiles{kLgammaTiles.for_float, kLgammaTiles.for_half / 2}))
FACTORS(SwiGLU, kSwiGLUTiles)
#undef FACTORS
#undef SIZES

// A byte for each element.
void GetClampMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool /*reuses_source*/,
                           ASCSIM_MOST_LEAST) {
  ScratchBytes(element_bytes == 4 ? 64 : 128, shape.GetShapeSize()).Give(most, least);
}

void GetDigammaMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE) {
  const bool has_registers = HostPlansForRegisters();
  GiveSizes(has_registers ? kDigammaTilesOf3510 : kDigammaTiles, shape, element_bytes,
            reuses_source, most, least);
  if (has_registers) least = most;
}

void GetLgammaMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE) {
  GiveSizes(kLgammaTiles, shape, element_bytes, reuses_source, most, least);
  if (HostPlansForRegisters()) most = least = shape.GetShapeSize() * sizeof(float);
}

void GetReGluMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE) {
  GiveSizes(kReGluTiles, shape, element_bytes, reuses_source, most, least);
  if (element_bytes == 4) most = least = ascsim::kRepeatBytes;
}

void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, ASCSIM_MOST_LEAST,
                            bool reuses_source) {
  GiveSizes(kSwiGLUTiles, shape, element_bytes, reuses_source, most, least);
}

void GetSinCosMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                            const TensorShape& shape, uint32_t /*element_bytes*/,
                            bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  GiveAngleSizes(true, shape, most, least);
}

void GetSinCosTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& /*platform*/,
                                  ASCSIM_FACTORS) {
  GiveAngleFactors(true, element_bytes, tiles, extra_bytes);
}

#define ON_PLATFORM(Name, of_call)                                                                 \
  void Get##Name##MaxMinTmpSize(const platform_ascendc::PlatformAscendC&, ASCSIM_SIZES_OF_SHAPE) { \
    GiveSizes(of_call, shape, element_bytes, reuses_source, most, least);                          \
  }                                                                                                \
  void Get##Name##TmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, ASCSIM_FACTORS) {  \
    GiveFactors(of_call, element_bytes, tiles, extra_bytes);                                       \
  }
#define DEFINE(Name) ON_PLATFORM(Name, {})
ASCSIM_CALLS_WITHOUT_SCRATCH(DEFINE)
#undef DEFINE
ON_PLATFORM(Round, kRoundTiles)
#undef ON_PLATFORM

#define CONFIGURED(Name)                                                                        \
  void Get##Name##MaxMinTmpSize(const Name##Config& config, const TensorShape& shape, uint32_t, \
                                bool, ASCSIM_MOST_LEAST) {                                      \
    GiveAngleSizes(config.algo == Name##Algo::RADIAN_REDUCTION, shape, most, least);            \
  }                                                                                             \
  void Get##Name##TmpBufferFactorSize(const Name##Config& config, ASCSIM_FACTORS) {             \
    GiveAngleFactors(config.algo == Name##Algo::RADIAN_REDUCTION, element_bytes, tiles,         \
                     extra_bytes);                                                              \
  }
CONFIGURED(Sin)
CONFIGURED(Cos)
#undef CONFIGURED

bool GetExpMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE) {
  GiveSizes(kExpTiles, shape, element_bytes, reuses_source, most, least);
  return true;
}

void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool is_integer,
                           uint32_t element_bytes, bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  const uint64_t count = (IsScalar(base) ? exponent : base).GetShapeSize();
  if (HostPlansForRegisters()) {
    most = least = is_integer ? 0 : DoubleFloatPowerBytes(count);
    return;
  }
  uint32_t tiles = 0;
  uint32_t extra_bytes = 0;
  GetPowerTmpBufferFactorSize(!IsScalar(base), !IsScalar(exponent), is_integer, element_bytes,
                              tiles, extra_bytes);
  constexpr uint64_t kLeastElements = 64;
  least = tiles * kLeastElements * element_bytes + extra_bytes;
  most = tiles * std::max(count, kLeastElements) * element_bytes + extra_bytes;
}

void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor, bool is_integer,
                                 ASCSIM_FACTORS) {
  if (HostPlansForRegisters())
    return GiveFactors(is_integer ? ScratchTiles{} : ScratchTiles{3, 6}, element_bytes, tiles,
                       extra_bytes);
  tiles = PowerTiles(is_integer, !base_is_tensor || !exponent_is_tensor).Count(element_bytes);
  extra_bytes = is_integer ? 0 : ascsim::kRepeatBytes;
}

void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/, ASCSIM_MOST_LEAST) {
  GiveSizes(kGeluTiles, shape, sizeof(float), false, most, least);
}

uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/) {
  return kGeluTiles.Bytes(shape.GetShapeSize(), sizeof(float)).most;
}

uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/) {
  return kGeluTiles.Bytes(shape.GetShapeSize(), sizeof(float)).least;
}

}  // namespace AscendC
