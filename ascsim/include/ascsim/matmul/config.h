// The Matmul class's template arguments. Most options choose among the vendor's schedules, which
// give the same results; the model has one schedule, and takes no notice of those.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/cube/types.h"
#include "ascsim/matmul/cube_tiling.h"
#include "ascsim/membase/utilities.h"

enum class CubeFormat {
  ND,
  NZ,
  ZN,
  ZZ,
  NN,
  ND_ALIGN,
  SCALAR,
  VECTOR,
  COLUMN_MAJOR,
  ROW_MAJOR = ND
};
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 0xFF,
};

struct MatmulConfig {
  bool doNorm = false;
  bool doBasicBlock = false;
  bool doMultiDataLoad = false;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;
  bool intrinsicsCheck = false;
  bool isNBatch = false;
  bool enVecND2NZ = false;
  bool doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  uint32_t stepM = 0;
  uint32_t stepN = 0;
  uint32_t baseMN = 0;
  uint32_t singleCoreMN = 0;
  bool enUnitFlag = true;
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;
  bool doIBShareNorm = false;
  bool doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true;
  bool enableGetTensorC = true;
  bool enableSetOrgShape = true;
  bool enableSetBias = true;
  bool enableSetTail = true;
  bool enableQuantVector = true;
  bool enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true;
  bool enableUBReuse = true;
  bool enableL1CacheUB = false;
  bool intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false;
  bool isBiasBatch = true;
  bool enableStaticPadZeros = false;
  bool isPartialOutput = false;
  bool enableMixDualMaster = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 * 1024;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};
struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;
};
struct MatmulBatchParams {
  bool isNBatch;
  BatchMode batchMode;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
};
struct MatmulBiasParams {
  bool enableSetBias = true;
};
struct MatmulFuncParams {
  bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
  uint32_t doMTE2Preload;
  IterateOrder iterateOrder;
  ScheduleType scheduleType;
  bool enableReuse = true;
  bool enableUBReuse = false;
  bool isPartialOutput = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};

namespace ascsim {

constexpr void Apply(MatmulConfig& config, const MatmulShapeParams& shape) {
  config.singleCoreM = shape.singleCoreM, config.basicM = shape.basicM;
  config.singleCoreN = shape.singleCoreN, config.basicN = shape.basicN;
  config.singleCoreK = shape.singleCoreK, config.basicK = shape.basicK;
}
constexpr void Apply(MatmulConfig& config, const MatmulQuantParams& quant) {
  config.isPerTensor = quant.isPerTensor, config.hasAntiQuantOffset = quant.hasAntiQuantOffset;
}
constexpr void Apply(MatmulConfig& config, const MatmulBatchParams& batch) {
  config.isNBatch = batch.isNBatch, config.batchMode = batch.batchMode;
  config.isBiasBatch = batch.isBiasBatch, config.bmmOutMode = batch.bmmOutMode;
}
constexpr void Apply(MatmulConfig& config, const MatmulBiasParams& bias) {
  config.enableSetBias = bias.enableSetBias;
}
constexpr void Apply(MatmulConfig& config, const MatmulFuncParams& options) {
  config.intrinsicsCheck = options.intrinsicsCheck, config.enVecND2NZ = options.enVecND2NZ;
  config.enableDoubleCache = options.enableDoubleCache;
  config.enableL1CacheUB = options.enableL1CacheUB, config.doMTE2Preload = options.doMTE2Preload;
  config.iterateOrder = options.iterateOrder, config.scheduleType = options.scheduleType;
  config.enableReuse = options.enableReuse, config.enableUBReuse = options.enableUBReuse;
  config.isPartialOutput = options.isPartialOutput, config.isA2B2Shared = options.isA2B2Shared;
  config.isEnableChannelSplit = options.isEnableChannelSplit;
  config.enableKdimReorderLoad = options.enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = options.enableL1BankConflictOptimise;
  config.enableRelu = options.enableRelu;
}

// What all the presets start from. `kind` is the option that names the preset.
constexpr MatmulConfig MatmulPreset(bool MatmulConfig::*kind, bool has_long_rows,
                                    bool is_batch_loop, bool converts_on_vector, BatchMode batch,
                                    bool uses_unit_flag) {
  MatmulConfig config;
  config.*kind = true;
  config.intrinsicsCheck = has_long_rows;
  config.enVecND2NZ = converts_on_vector;
  config.enUnitFlag = uses_unit_flag;
  Apply(config, MatmulBatchParams{is_batch_loop, batch});
  return config;
}

}  // namespace ascsim

constexpr MatmulConfig GetNormalConfig(bool has_long_rows = false, bool is_batch_loop = false,
                                       bool converts_on_vector = false,
                                       BatchMode batch = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuses_messages = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                                       bool uses_unit_flag = true, bool has_two_masters = false,
                                       BatchOutMode batch_output = SINGLE_BATCH) {
  MatmulConfig config = ascsim::MatmulPreset(&MatmulConfig::doNorm, has_long_rows, is_batch_loop,
                                             converts_on_vector, batch, uses_unit_flag);
  config.enableReuse = reuses_messages;
  config.iterateOrder = order;
  config.scheduleType = schedule;
  config.enableMixDualMaster = has_two_masters;
  config.bmmOutMode = batch_output;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool has_long_rows = false, bool is_batch_loop = false,
                                    uint32_t preload = 0, bool converts_on_vector = false,
                                    bool is_per_tensor = false, bool has_offset = false,
                                    bool uses_unit_flag = false, bool reuses_messages = true,
                                    bool reuses_unified = true, bool caches_unified = false,
                                    bool has_two_masters = false, bool staggers_k = false,
                                    bool avoids_bank_conflicts = false) {
  MatmulConfig config =
      ascsim::MatmulPreset(&MatmulConfig::doMultiDataLoad, has_long_rows, is_batch_loop,
                           converts_on_vector, BatchMode::NONE, uses_unit_flag);
  ascsim::Apply(config, MatmulQuantParams{is_per_tensor, has_offset});
  config.doMTE2Preload = preload;
  config.enableReuse = reuses_messages;
  config.enableUBReuse = reuses_unified;
  config.enableL1CacheUB = caches_unified;
  config.enableMixDualMaster = has_two_masters;
  config.enableKdimReorderLoad = staggers_k;
  config.enableL1BankConflictOptimise = avoids_bank_conflicts;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool has_long_rows = false, bool is_batch_loop = false,
                                           uint32_t preload = 0, bool converts_on_vector = false,
                                           bool is_per_tensor = false, bool has_offset = false) {
  MatmulConfig config = GetMDLConfig(has_long_rows, is_batch_loop, preload, converts_on_vector,
                                     is_per_tensor, has_offset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k,
                                      bool has_long_rows = false, bool is_batch_loop = false,
                                      BatchMode batch = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = ascsim::MatmulPreset(&MatmulConfig::doBasicBlock, has_long_rows,
                                             is_batch_loop, false, batch, false);
  ascsim::Apply(config, MatmulShapeParams{0, 0, 0, m, n, k});
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool has_long_rows = false, bool is_batch_loop = false,
                                            bool converts_on_vector = false,
                                            BatchMode batch = BatchMode::BATCH_LESS_THAN_L1,
                                            bool caches_twice = false, bool uses_unit_flag = true) {
  MatmulConfig config =
      ascsim::MatmulPreset(&MatmulConfig::doIBShareNorm, has_long_rows, is_batch_loop,
                           converts_on_vector, batch, uses_unit_flag);
  config.enableDoubleCache = caches_twice;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode kMode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  MatmulConfig config = kMode == MatmulConfigMode::CONFIG_NORM      ? CFG_NORM
                        : kMode == MatmulConfigMode::CONFIG_MDL     ? CFG_MDL
                        : kMode == MatmulConfigMode::CONFIG_IBSHARE ? CFG_IBSHARE_NORM
                                                                    : GetSpecialMDLConfig();
  (ascsim::Apply(config, params), ...);
  return config;
}

// A field that stays at -1 comes from the tiling that the kernel is given.
struct MatmulApiStaticTiling {
#define ASCSIM_FIELD(name) int32_t name = -1;
  ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

template <TPosition kPosition, CubeFormat kFormat, class Element, bool kMayTranspose = false,
          LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false,
          TPosition kSource = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = kPosition;
  static constexpr CubeFormat format = kFormat;
  static constexpr bool isTrans = kMayTranspose;
  static constexpr LayoutMode layout = kLayout;
  static constexpr bool ibShare = kIsShared;
  static constexpr TPosition srcPos = kSource;
  static constexpr CubeFormat scaleFormat = kFormat;
};

template <TPosition kPosition, TPosition kScalePosition, CubeFormat kFormat, class Element,
          bool kMayTranspose = false, TPosition kSource = TPosition::GM,
          CubeFormat kScaleFormat = kFormat, bool kMayTransposeScales = kMayTranspose,
          TPosition kScaleSource = kSource>
struct MatmulTypeWithScale
    : MatmulType<kPosition, kFormat, Element, kMayTranspose, LayoutMode::NONE, false, kSource> {
  static constexpr TPosition scalePosition = kScalePosition;
  static constexpr CubeFormat scaleFormat = kScaleFormat;
  static constexpr bool isScaleTrans = kMayTransposeScales;
  static constexpr TPosition srcScalePos = kScaleSource;
};

template <TPosition kPosition, TPosition kIndexPosition, CubeFormat kFormat, class Element,
          bool kMayTranspose = false, LayoutMode kLayout = LayoutMode::NONE, bool kIsShared = false>
struct SparseMatmulType
    : MatmulType<kPosition, kFormat, Element, kMayTranspose, kLayout, kIsShared> {
  static constexpr TPosition indexPosition = kIndexPosition;
};

// The type that products of T are added in.
template <class T>
struct GetMmDstType {
  using Type =
      std::conditional_t<std::is_same_v<T, int8_t> || std::is_same_v<T, int4b_t>, int32_t, float>;
};

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

// Takes as much of k into each of two panels as L1 has room for.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1_bytes = 512 * 1024) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  tiling.baseM = config.basicM, tiling.baseN = config.basicN, tiling.baseK = config.basicK;
  tiling.dbL0A = tiling.dbL0B = 2;
  tiling.isBias = config.enableSetBias;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;
  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  const uint64_t block_bytes = (config.basicM * ascsim::kBitsIn<typename A::T> +
                                config.basicN * ascsim::kBitsIn<typename B::T>)*config.basicK /
                               8;
  const uint64_t room = l1_bytes - l1_bytes / 16;  // The rest is for the bias and scales.
  const uint32_t blocks = DivCeil(config.singleCoreK, config.basicK);
  const uint32_t fitting = room >= 2 * block_bytes ? room / (2 * block_bytes) : 1;
  tiling.stepKa = tiling.stepKb = blocks < fitting ? blocks : fitting;
  tiling.depthA1 = tiling.depthB1 = 2 * tiling.stepKa;
  tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
  tiling.iterateOrder = 0;
  return tiling;
}

}  // namespace AscendC
