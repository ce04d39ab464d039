// What a core knows about itself, and its special registers.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
};

namespace ascsim {

void DeclareKernelType(KernelMetaType type, SourceLine where = Here());
void SetMaskMode(Call call, bool counts);
void SetMaskRegister(Call call, uint64_t high, uint64_t low);
void SetMaskCounter(Call call, uint32_t count);
void SetMaskLanes(Call call, int64_t lanes, size_t element_bytes);
// How many elements the last GatherMask kept.
int64_t GatheredCount(Call call);
uint64_t ControlBits(int first, int last);
void SetControlBits(Call call, int first, int last, uint64_t value);

}  // namespace ascsim

#define KERNEL_TASK_TYPE_DEFAULT(type) ascsim::DeclareKernelType(type)
#define KERNEL_TASK_TYPE(key, type) static_cast<void>(type)

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

int64_t GetBlockIdx();
int64_t GetBlockNum();
int64_t GetSubBlockIdx();
int64_t GetSubBlockNum();
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
// It only counts calls; `ascsim prof` gives modelled times.
int64_t GetSystemCycle();
uint32_t GetRuntimeUBSize();
void GetArchVersion(uint32_t& version);

void InitSocState(ASCSIM_WHERE);

inline void SetMaskCount(ASCSIM_WHERE) { ascsim::SetMaskMode({"SetMaskCount", where}, true); }
inline void SetMaskNorm(ASCSIM_WHERE) { ascsim::SetMaskMode({"SetMaskNorm", where}, false); }
inline void ResetMask(ASCSIM_WHERE) { ascsim::SetMaskRegister({"ResetMask", where}, ~0ULL, ~0ULL); }

template <class T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, ASCSIM_WHERE) {
  ascsim::SetMaskRegister({"SetVectorMask", where}, high, low);
}

template <class T, MaskMode kMode = MaskMode::NORMAL>
void SetVectorMask(int32_t length, ASCSIM_WHERE) {
  if constexpr (kMode == MaskMode::COUNTER) {
    ascsim::SetMaskCounter({"SetVectorMask", where}, length);
  } else {
    ascsim::SetMaskLanes({"SetVectorMask", where}, length, sizeof(T));
  }
}

template <int8_t kFirst, int8_t kLast>
int64_t GetCtrlSpr() {
  static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64);
  return ascsim::ControlBits(kFirst, kLast);
}

template <int8_t kFirst, int8_t kLast>
void SetCtrlSpr(int64_t value, ASCSIM_WHERE) {
  static_assert(0 <= kFirst && kFirst <= kLast && kLast < 64);
  ascsim::SetControlBits({"SetCtrlSpr", where}, kFirst, kLast, value);
}

class AscendCUtils {
 public:
  // 1 lets 16-bit results be NaN or infinite. Any other value makes them saturate.
  static void SetOverflow(uint64_t mode, ASCSIM_WHERE) {
    ascsim::SetControlBits({"SetOverflow", where}, 48, 48, mode == 1 ? 1 : 0);
  }

  // The rest is internal, and the vendor's own operators use it.
  static int32_t GetBitSize(int32_t bytes) { return 8 * bytes; }
  static int32_t GetC0Size() { return 32; }
  static int32_t GetC0Count(int32_t element_bytes) { return GetC0Size() / element_bytes; }
  static int64_t GetRsvdCnt(ASCSIM_WHERE) { return ascsim::GatheredCount({"GetRsvdCnt", where}); }
  static void ResetMask(ASCSIM_WHERE) { AscendC::ResetMask(where); }

  template <class T, bool kSetsMask = true>
  static void SetMask(uint64_t high, uint64_t low, ASCSIM_WHERE) {
    if (kSetsMask) SetVectorMask<T>(high, low, where);
  }
  template <class T, bool kSetsMask = true>
  static void SetMask(int32_t lanes, ASCSIM_WHERE) {
    if (kSetsMask) SetVectorMask<T>(lanes, where);
  }
};

// The model has no instruction cache to prepare.
inline void ICachePreLoad(int64_t /*length*/) {}

}  // namespace AscendC

// The compiler's built-in variables.
extern __attribute__((visibility("default"))) thread_local int64_t block_idx, block_num;

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t get_ctrl() { return static_cast<int64_t>(ascsim::ControlBits(0, 63)); }
inline void set_ctrl(uint64_t value, ASCSIM_WHERE) {
  ascsim::SetControlBits({"set_ctrl", where}, 0, 63, value);
}
inline void set_mask_count(ASCSIM_WHERE) { AscendC::SetMaskCount(where); }
inline void set_mask_norm(ASCSIM_WHERE) { AscendC::SetMaskNorm(where); }
inline void set_vector_mask(uint64_t high, uint64_t low, ASCSIM_WHERE) {
  ascsim::SetMaskRegister({"set_vector_mask", where}, high, low);
}
