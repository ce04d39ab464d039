// Copies with more dimensions than DataCopyParams has: loop mode, slices and the 950's NDDMA.
#pragma once

#include <cstdint>

#include "ascsim/membase/copy.h"

namespace AscendC {

inline constexpr int32_t K_MAX_DIM = 8;

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Loop 1 is the inner one. Strides are in bytes.
struct LoopModeParams {
  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

// From startIndex to endIndex, it takes burstLen and skips `stride`. In the innermost dimension,
// which comes first, burstLen counts blocks of 32 bytes.
struct SliceInfo {
  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = 32;
  uint32_t shapeValue = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;  // If set, these two hold for every dimension.
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultNdDmaConfig;
inline constexpr NdDmaConfig kDefaultMultiCopyConfig;

// The innermost dimension comes first, and strides count elements.
template <uint8_t kRank>
struct MultiCopyLoopInfo {
  static_assert(kRank >= 1 && kRank <= 5, "a copy has 1 to 5 dimensions");

  uint64_t loopSrcStride[kRank] = {};
  uint32_t loopDstStride[kRank] = {};
  uint32_t loopSize[kRank] = {};
  uint8_t loopLpSize[kRank] = {};
  uint8_t loopRpSize[kRank] = {};
};
template <uint8_t kRank>
using NdDmaLoopInfo = MultiCopyLoopInfo<kRank>;

template <class T, uint8_t kRank>
struct MultiCopyParams {
  MultiCopyLoopInfo<kRank> loopInfo;
  T constantValue;
};
template <class T, uint8_t kRank>
using NdDmaParams = MultiCopyParams<T, kRank>;

}  // namespace AscendC

namespace ascsim {

struct CopyDimensions {
  uint32_t rank;
  const uint64_t* source_strides;
  const uint32_t* destination_strides;
  const uint32_t* sizes;
  const uint8_t* left_pads;
  const uint8_t* right_pads;
};

struct Slices {
  uint32_t element_bytes;
  uint32_t rank;
  const AscendC::SliceInfo* dst;
  const AscendC::SliceInfo* src;
};

// Null turns the loops off.
void SetCopyLoops(Call call, const AscendC::LoopModeParams* loops, AscendC::DataCopyMVType way);
void CopySlices(Call call, const LocalView& dst, const GlobalView& src, const Slices& slices);
void CopySlices(Call call, const GlobalView& dst, const LocalView& src, const Slices& slices);
void CopyDimensionally(Call call, const LocalView& dst, const GlobalView& src,
                       uint32_t element_bytes, const CopyDimensions& given,
                       const AscendC::NdDmaConfig& config, uint64_t pad_bits);

}  // namespace ascsim

namespace AscendC {

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType way, ASCSIM_WHERE) {
  ascsim::SetCopyLoops({"SetLoopModePara", where}, &loops, way);
}
inline void ResetLoopModePara(DataCopyMVType way, ASCSIM_WHERE) {
  ascsim::SetCopyLoops({"ResetLoopModePara", where}, nullptr, way);
}

#define ASCSIM_COPY_SLICES(Destination, Source)                                                \
  template <class T>                                                                           \
  void DataCopy(const Destination<T>& dst, const Source<T>& src, const SliceInfo dst_slices[], \
                const SliceInfo src_slices[], uint32_t rank = 1, ASCSIM_WHERE) {               \
    ascsim::CopySlices({"DataCopy", where}, dst.view(), src.view(),                            \
                       {sizeof(T), rank, dst_slices, src_slices});                             \
  }
ASCSIM_COPY_SLICES(LocalTensor, GlobalTensor)
ASCSIM_COPY_SLICES(GlobalTensor, LocalTensor)
#undef ASCSIM_COPY_SLICES

template <class T, uint8_t kRank, const NdDmaConfig& kConfig = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
              const MultiCopyParams<T, kRank>& params, ASCSIM_WHERE) {
  const MultiCopyLoopInfo<kRank>& loops = params.loopInfo;
  ascsim::CopyDimensionally({"DataCopy", where}, dst.view(), src.view(), sizeof(T),
                            {kRank, loops.loopSrcStride, loops.loopDstStride, loops.loopSize,
                             loops.loopLpSize, loops.loopRpSize},
                            kConfig, ascsim::BitsOf(params.constantValue));
}

// The model's NDDMA has no cache to invalidate.
inline void NdDmaDci() {}

}  // namespace AscendC
