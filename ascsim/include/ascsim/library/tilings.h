// The host's functions for the library calls that take a tiling. `scratch_bytes` is what the kernel
// will give the call, and a function that returns false has found its arguments unusable.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/library/scratch_sizes.h"
#include "ascsim/library/tiling_structs.h"
#include "ascsim/op/tiling_class.h"

// Each struct again, as a field of tiling data that is declared with macros.
#define ASCSIM_ASSIGN_FIELD(type, name) name##_ = ascsim_plain.name;
#define ASCSIM_HOST_TILING(Name)                                                   \
  ASCSIM_BEGIN_LIBRARY_TILING(Name)                                                \
  ASCSIM_FIELDS_##Name(TILING_DATA_FIELD_DEF) using Plain = AscendC::tiling::Name; \
  void Assign(const Plain& ascsim_plain){                                          \
      ASCSIM_FIELDS_##Name(ASCSIM_ASSIGN_FIELD)} END_TILING_DATA_DEF
namespace optiling {
ASCSIM_LIBRARY_TILINGS(ASCSIM_HOST_TILING)
}
#undef ASCSIM_HOST_TILING
#undef ASCSIM_ASSIGN_FIELD

namespace ascsim::library {

// Where a tiling function puts its result: in either form of the struct.
template <class Plain>
class TilingOut {
 public:
  TilingOut(Plain& tiling)
      : target_(&tiling),
        set_([](void* to, const Plain& from) { *static_cast<Plain*>(to) = from; }) {}
  template <class Host, std::enable_if_t<std::is_same_v<typename Host::Plain, Plain>, int> = 0>
  TilingOut(Host& tiling)
      : target_(&tiling),
        set_([](void* to, const Plain& from) { static_cast<Host*>(to)->Assign(from); }) {}

  void Set(const Plain& tiling) const { set_(target_, tiling); }

 private:
  void* target_;
  void (*set_)(void* to, const Plain& from);
};

}  // namespace ascsim::library

#define ASCSIM_OUT(Name) ascsim::library::TilingOut<AscendC::tiling::Name> out
#define ASCSIM_SHAPE_AND_TYPE const TensorShape &shape, uint32_t element_bytes

namespace AscendC {

uint32_t GetSoftMaxMaxTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source);
uint32_t GetSoftMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source);
void SoftMaxTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes, ASCSIM_OUT(SoftMaxTiling));
bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& planned, uint32_t element_bytes = 2);
bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& planned, uint32_t element_bytes = 2);

uint32_t GetLogSoftMaxMaxTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source);
uint32_t GetLogSoftMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source);
void LogSoftMaxTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes,
                          ASCSIM_OUT(LogSoftMaxTiling));

uint32_t GetSoftMaxGradMaxTmpSize(ASCSIM_SHAPE_AND_TYPE, bool is_front, bool reuses_source);
uint32_t GetSoftMaxGradMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool is_front, bool reuses_source);
void SoftMaxGradTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes, ASCSIM_OUT(SoftMaxTiling),
                           bool is_front = false);

uint32_t GetSoftMaxFlashMaxTmpSize(ASCSIM_SHAPE_AND_TYPE, bool updates, bool reuses_source);
uint32_t GetSoftMaxFlashMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool updates, bool reuses_source);
void SoftMaxFlashTilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t scratch_bytes,
                            ASCSIM_OUT(SoftMaxTiling), bool updates = false);

// `sum_bytes` is the size of an element of the sums and maxima.
uint32_t GetSoftMaxFlashV2MaxTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, bool updates,
                                     bool is_basic_block = false, bool sums_are_dense = false);
uint32_t GetSoftMaxFlashV2MinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, bool updates,
                                     bool is_basic_block = false, bool sums_are_dense = false);
void SoftMaxFlashV2TilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, uint32_t scratch_bytes,
                              ASCSIM_OUT(SoftMaxTiling), bool updates, bool is_basic_block = false,
                              bool sums_are_dense = false);
void GetSoftMaxFlashV3MaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, ASCSIM_MOST_LEAST,
                                    bool updates, bool is_basic_block = false);
void SoftMaxFlashV3TilingFunc(ASCSIM_SHAPE_AND_TYPE, uint32_t sum_bytes, uint32_t scratch_bytes,
                              ASCSIM_OUT(SoftMaxTiling), bool updates, bool is_basic_block = false);

// The shape is {B, S, H, H before padding}.
#define ASCSIM_DECLARE(Name)                                                     \
  void Get##Name##MaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);                          \
  void Get##Name##NDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes, \
                               uint32_t element_bytes, bool reuses_source,       \
                               ASCSIM_OUT(Name##Tiling));
ASCSIM_DECLARE(LayerNorm)
ASCSIM_DECLARE(LayerNormGrad)
ASCSIM_DECLARE(LayerNormGradBeta)
#undef ASCSIM_DECLARE
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                               uint32_t element_bytes, bool reuses_source,
                               ASCSIM_OUT(LayerNormTiling));

// The shape is {A, R}.
void GetLayerNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source, bool gives_rstd,
                               bool gives_only_output, ASCSIM_MOST_LEAST);
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                              uint32_t element_bytes, bool reuses_source, bool gives_rstd,
                              ASCSIM_OUT(LayerNormSeparateTiling));
void GetNormalizeMaxMinTmpSize(const TensorShape& shape, uint32_t gamma_bytes,
                               uint32_t element_bytes, bool reuses_source, bool gives_rstd,
                               bool gives_only_output, ASCSIM_MOST_LEAST);
void GetWelfordUpdateMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t mean_bytes, bool reuses_source,
                                   bool is_in_place, ASCSIM_MOST_LEAST);
void GetWelfordFinalizeMaxMinTmpSize(ASCSIM_SIZES_OF_SHAPE);

// The shapes are {B, S, H}.
bool GetRmsNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, ASCSIM_MOST_LEAST, bool is_basic_block = false);
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                          uint32_t scratch_bytes, uint32_t element_bytes, ASCSIM_OUT(RmsNormTiling),
                          bool is_basic_block = false);
bool GetDeepNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source, bool is_basic_block,
                              ASCSIM_MOST_LEAST);
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                           uint32_t scratch_bytes, uint32_t element_bytes, bool reuses_source,
                           bool is_basic_block, ASCSIM_OUT(DeepNormTiling));
bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& unpadded,
                               uint32_t element_bytes, bool reuses_source, ASCSIM_MOST_LEAST,
                               bool is_basic_block = false);
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& unpadded,
                              uint32_t scratch_bytes, uint32_t element_bytes, bool reuses_source,
                              ASCSIM_OUT(BatchNormTiling), bool is_basic_block = false);

// The shape is {N, C, H, W}.
void GetGroupNormMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, bool reuses_source, uint32_t groups,
                               ASCSIM_MOST_LEAST);
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                              uint32_t element_bytes, bool reuses_source, uint32_t groups,
                              ASCSIM_OUT(GroupNormTiling));

bool GetTopKMaxMinTmpSize(ASCSIM_PLATFORM, int32_t inner, int32_t outer, bool reuses_source,
                          bool has_indices, TopKMode mode, bool is_largest, uint32_t element_bytes,
                          ASCSIM_MOST_LEAST);
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool reuses_source,
                          bool has_indices, TopKMode mode, bool is_largest, TensorDataType type,
                          const TopKConfig& config, ASCSIM_MOST_LEAST);
bool TopKTilingFunc(ASCSIM_PLATFORM, int32_t inner, int32_t outer, int32_t k,
                    uint32_t element_bytes, bool has_indices, TopKMode mode, bool is_largest,
                    ASCSIM_OUT(TopkTiling));

void GetPadMaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, ASCSIM_MOST_LEAST);
void PadTilingFunc(const TensorShape& shape, const TensorShape& unpadded, uint32_t scratch_bytes,
                   uint32_t element_bytes, ASCSIM_OUT(PadTiling));
void GetUnPadMaxMinTmpSize(ASCSIM_PLATFORM, ASCSIM_SHAPE_AND_TYPE, ASCSIM_MOST_LEAST);
void UnPadTilingFunc(const TensorShape& shape, uint32_t scratch_bytes, uint32_t element_bytes,
                     ASCSIM_OUT(UnPadTiling));

// `kind` is the value of a TransposeType.
#define ASCSIM_DECLARE(Name)                                                              \
  void Get##Name##MaxMinTmpSize(ASCSIM_SHAPE_AND_TYPE, uint32_t kind, ASCSIM_MOST_LEAST); \
  void Get##Name##TilingInfo(const TensorShape& shape, uint32_t scratch_bytes,            \
                             uint32_t element_bytes, uint32_t kind,                       \
                             ASCSIM_OUT(ConfusionTransposeTiling));
ASCSIM_DECLARE(Transpose)
ASCSIM_DECLARE(ConfusionTranspose)
#undef ASCSIM_DECLARE
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t scratch_bytes,
                                         uint32_t element_bytes,
                                         ASCSIM_OUT(ConfusionTransposeTiling));

}  // namespace AscendC
