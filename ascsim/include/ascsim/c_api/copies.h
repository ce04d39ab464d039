// The C API's copies to, from and within the Unified Buffer.
#pragma once

#include "ascsim/c_api/system.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

namespace ascsim {

template <class Mode>
GlobalView ViewThroughL2(const void* pointer, Mode mode) {
  return ViewOfGlobal(pointer, static_cast<uint8_t>(mode) >= 4);
}

// The 950's copies take strides from start to start. `unit` is what a run is padded to.
inline int64_t GapFor(uint64_t stride, uint64_t run_bytes, uint64_t unit = 1) {
  return static_cast<int64_t>(stride - (run_bytes + unit - 1) / unit * unit);
}

}  // namespace ascsim

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
inline void asc_copy_ub2ub(__ubuf__ void* dst, __ubuf__ void* src, uint16_t count, uint16_t length,
                           uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_ub2ub", where};
  ascsim::CopyBytes(call, ascsim::ViewOfPointer(call, dst), ascsim::ViewOfPointer(call, src),
                    ascsim::Bursts(count, length, source_gap, destination_gap));
}

#if ASCSIM_ARCH == 3510
template <class T, class Mode>
void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ T* src, uint16_t count, uint32_t bytes,
                          uint8_t left, uint8_t right, bool /*pads_with_constant*/, Mode l2_mode,
                          uint64_t source_stride, uint32_t destination_stride, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_gm2ub_align", where};
  if (count > 1 && destination_stride < bytes)
    ascsim::NotModelled({"asc_copy_gm2ub_align of bursts that overlap", where});
  const bool is_compact = count > 1 && destination_stride == bytes && bytes % 32 != 0;
  const uint64_t padded = bytes + (left + right) * sizeof(T);
  ascsim::CopyBytes(call, ascsim::ViewOfPointer(call, dst), ascsim::ViewThroughL2(src, l2_mode),
                    {sizeof(T), count, bytes, ascsim::GapFor(source_stride, bytes),
                     is_compact ? 0 : ascsim::GapFor(destination_stride, padded, 32), true,
                     is_compact},
                    {false, left, right, 0});
}

template <class T, class Mode>
void asc_copy_ub2gm_align(__gm__ T* dst, __ubuf__ T* src, uint16_t count, uint32_t bytes,
                          Mode l2_mode, uint64_t destination_stride, uint32_t source_stride,
                          ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_ub2gm_align", where};
  const bool is_compact = count > 1 && source_stride == bytes && bytes % 32 != 0;
  ascsim::CopyBytes(call, ascsim::ViewThroughL2(dst, l2_mode), ascsim::ViewOfPointer(call, src),
                    {sizeof(T), count, bytes,
                     is_compact ? 0 : ascsim::GapFor(source_stride, bytes, 32),
                     ascsim::GapFor(destination_stride, bytes), true, is_compact});
}

// Here the lengths and strides are in bytes.
inline void asc_copy_gm2ub(__ubuf__ void* dst, __gm__ void* src, uint16_t count, uint16_t bytes,
                           uint16_t source_stride, uint16_t destination_stride, ASCSIM_WHERE) {
  asc_copy_gm2ub_align(static_cast<uint8_t*>(dst), static_cast<uint8_t*>(src), count, bytes, 0, 0,
                       false, 0, source_stride, destination_stride, where);
}

inline void asc_copy_ub2gm(__gm__ void* dst, __ubuf__ void* src, uint16_t count, uint16_t bytes,
                           uint16_t destination_stride, uint16_t source_stride, ASCSIM_WHERE) {
  asc_copy_ub2gm_align(static_cast<uint8_t*>(dst), static_cast<uint8_t*>(src), count, bytes, 0,
                       destination_stride, source_stride, where);
}
#else
template <class T>
void asc_copy_gm2ub_align(__ubuf__ T* dst, __gm__ T* src, uint16_t count, uint32_t bytes,
                          uint8_t left, uint8_t right, uint32_t source_gap,
                          uint32_t destination_gap, ASCSIM_WHERE) {
  ascsim::CopyInUnaligned({"asc_copy_gm2ub_align", where}, dst, src, sizeof(T),
                          {count, bytes, source_gap, destination_gap}, left, right);
}

template <class T>
void asc_copy_ub2gm_align(__gm__ T* dst, __ubuf__ T* src, uint16_t count, uint32_t bytes,
                          uint8_t /*left*/, uint8_t /*right*/, uint32_t source_gap,
                          uint32_t destination_gap, ASCSIM_WHERE) {
  ascsim::CopyOutUnaligned({"asc_copy_ub2gm_align", where}, dst, src, sizeof(T),
                           {count, bytes, source_gap, destination_gap});
}

inline void asc_copy_gm2ub(__ubuf__ void* dst, __gm__ void* src, uint16_t count, uint16_t length,
                           uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_gm2ub", where};
  ascsim::CopyBytes(call, ascsim::ViewOfPointer(call, dst), ascsim::ViewOfGlobal(src),
                    ascsim::Bursts(count, length, source_gap, destination_gap));
}

inline void asc_copy_ub2gm(__gm__ void* dst, __ubuf__ void* src, uint16_t count, uint16_t length,
                           uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) {
  const ascsim::Call call{"asc_copy_ub2gm", where};
  ascsim::CopyBytes(call, ascsim::ViewOfGlobal(dst), ascsim::ViewOfPointer(call, src),
                    ascsim::Bursts(count, length, source_gap, destination_gap));
}
#endif

// One run of so many bytes. Unless it `is_exact`, that is rounded down to whole blocks.
#define ASCSIM_ONE_RUN(head, Name, Dst, dst_view, Src, src_view, unit, is_exact)      \
  head void Name(Dst* dst, Src* src, uint32_t bytes, ASCSIM_WHERE) {                  \
    const ascsim::Call call{#Name, where};                                            \
    ascsim::CopyBytes(call, ascsim::dst_view, ascsim::src_view,                       \
                      {unit, 1, bytes, 0, 0, is_exact});                              \
  }                                                                                   \
  head ASCSIM_SYNCHRONOUS(Name, (Dst* dst, Src* src, uint32_t bytes), dst, src, bytes)
ASCSIM_ONE_RUN(inline, asc_copy_ub2ub, __ubuf__ void, ViewOfPointer(call, dst), __ubuf__ void,
               ViewOfPointer(call, src), 1, false)
ASCSIM_ONE_RUN(inline, asc_copy_gm2ub, __ubuf__ void, ViewOfPointer(call, dst), __gm__ void,
               ViewOfGlobal(src), 1, ASCSIM_ARCH == 3510)
ASCSIM_ONE_RUN(inline, asc_copy_ub2gm, __gm__ void, ViewOfGlobal(dst), __ubuf__ void,
               ViewOfPointer(call, src), 1, ASCSIM_ARCH == 3510)
ASCSIM_ONE_RUN(template <class T>, asc_copy_gm2ub_align, __ubuf__ T, ViewOfPointer(call, dst),
               __gm__ T, ViewOfGlobal(src), sizeof(T), true)
ASCSIM_ONE_RUN(template <class T>, asc_copy_ub2gm_align, __gm__ T, ViewOfGlobal(dst), __ubuf__ T,
               ViewOfPointer(call, src), sizeof(T), true)
#undef ASCSIM_ONE_RUN

template <class T>
void asc_set_copy_pad_val(T value, ASCSIM_WHERE) {
  ascsim::SetPadBits({"asc_set_copy_pad_val", where}, ascsim::BitsOf(value));
}

#define ASCSIM_ATOMIC(operation, Operation, type, T) \
  inline void asc_set_atomic_##operation##_##type(ASCSIM_WHERE) { \
    AscendC::SetAtomic##Operation<T>(where);                      \
  }
#define ASCSIM_ATOMICS(type, T) \
  ASCSIM_ATOMIC(add, Add, type, T) ASCSIM_ATOMIC(max, Max, type, T) ASCSIM_ATOMIC(min, Min, type, T)
ASCSIM_ATOMICS(float, float) ASCSIM_ATOMICS(float16, half) ASCSIM_ATOMICS(bfloat, bfloat16_t)
ASCSIM_ATOMICS(int, int32_t) ASCSIM_ATOMICS(int16, int16_t) ASCSIM_ATOMICS(int8, int8_t)
#undef ASCSIM_ATOMICS
#undef ASCSIM_ATOMIC

inline void asc_set_atomic_none(ASCSIM_WHERE) { AscendC::SetAtomicNone(where); }
// clang-format on
