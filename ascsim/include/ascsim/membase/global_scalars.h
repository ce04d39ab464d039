// The scalar unit and global memory: its data cache, the ways around that, and the waits between
// cores that are built on flags in global memory.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

enum cache_line_t : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace ascsim {

// Takes a cache_line_t and a dcci_dst_t.
void CleanDataCache(Call call, uintptr_t address, uint64_t lines, uint64_t memory);
// Takes a mem_dsb_t.
void AwaitScalarAccesses(Call call, uint8_t memory);

// Each checks and issues an access that its caller is about to make.
void AccessUncached(Call call, const void* address, size_t bytes, bool writes);
// An atomic operation is a read, and then a write only if the value changes.
void ReadAtomically(Call call, const void* address, size_t bytes);
void WriteAtomically(Call call, const void* address, size_t bytes);

template <class T, class Change>
T UpdateAtomically(Call call, T* address, Change change) {
  ReadAtomically(call, address, sizeof(T));
  const T old = *address;
  const T changed = change(old);
  if (BitsOf(changed) == BitsOf(old)) return old;
  WriteAtomically(call, address, sizeof(T));
  *address = changed;
  return old;
}

// Waits until the flag is `sets` no more, and then makes it so.
void FlipBlockFlag(Call call, const GlobalView& flags, const LocalView& scratch, int32_t block,
                   int32_t event, bool vector_cores_only, bool sets);
enum class TurnStep : uint8_t { kStart, kAwait, kPass };
void TakeTurns(Call call, const GlobalView& flags, const LocalView& scratch, TurnStep step);

}  // namespace ascsim

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <class T, CacheLine kLines, DcciDst kMemory = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, ASCSIM_WHERE) {
  ascsim::CleanDataCache({"DataCacheCleanAndInvalid", where}, tensor.view().address,
                         static_cast<uint64_t>(kLines), static_cast<uint64_t>(kMemory));
}
template <class T, CacheLine kLines, DcciDst kMemory = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*tensor*/, ASCSIM_WHERE) {
  ascsim::CleanDataCache({"DataCacheCleanAndInvalid", where}, 0, static_cast<uint64_t>(kLines),
                         static_cast<uint64_t>(kMemory));
}

template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>& tensor, T offset, ASCSIM_WHERE) {
  ascsim::GlobalView line = tensor.view();
  line.address += offset;
  ascsim::GlobalElement({"DataCachePreload", where}, line, 1, ascsim::ScalarUse::kRead);
}

template <MemDsbT kMemory>
void DataSyncBarrier(ASCSIM_WHERE) {
  ascsim::AwaitScalarAccesses({"DataSyncBarrier", where}, static_cast<uint8_t>(kMemory));
}

template <class T>
T ReadGmByPassDCache(__gm__ T* address, ASCSIM_WHERE) {
  ascsim::AccessUncached({"ReadGmByPassDCache", where}, address, sizeof(T), false);
  return *address;
}
template <class T>
void WriteGmByPassDCache(__gm__ T* address, T value, ASCSIM_WHERE) {
  ascsim::AccessUncached({"WriteGmByPassDCache", where}, address, sizeof(T), true);
  *address = value;
}

#define ASCSIM_ATOMIC(Name, result)                                                  \
  template <class T>                                                                 \
  T Atomic##Name(__gm__ T* address, T value, ASCSIM_WHERE) {                         \
    return ascsim::UpdateAtomically({"Atomic" #Name, where}, address,                \
                                    [&]([[maybe_unused]] T old) { return result; }); \
  }
ASCSIM_ATOMIC(Add, old + value)
ASCSIM_ATOMIC(Max, old < value ? value : old)
ASCSIM_ATOMIC(Min, value < old ? value : old)
ASCSIM_ATOMIC(Exch, value)
#undef ASCSIM_ATOMIC

template <class T>
T AtomicCas(__gm__ T* address, T expected, T value, ASCSIM_WHERE) {
  return ascsim::UpdateAtomically({"AtomicCas", where}, address,
                                  [&](T old) { return old == expected ? value : old; });
}

template <bool kVectorCoresOnly = true>
void IBSet(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& scratch, int32_t block,
           int32_t event, ASCSIM_WHERE) {
  ascsim::FlipBlockFlag({"IBSet", where}, flags.view(), scratch.view(), block, event,
                        kVectorCoresOnly, true);
}
template <bool kVectorCoresOnly = true>
void IBWait(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& scratch, int32_t block,
            int32_t event, ASCSIM_WHERE) {
  ascsim::FlipBlockFlag({"IBWait", where}, flags.view(), scratch.view(), block, event,
                        kVectorCoresOnly, false);
}

#define ASCSIM_TURN_STEP(Name, step)                                                            \
  inline void Name(GlobalTensor<int32_t>& flags, LocalTensor<int32_t>& scratch, ASCSIM_WHERE) { \
    ascsim::TakeTurns({#Name, where}, flags.view(), scratch.view(), ascsim::TurnStep::step);    \
  }
ASCSIM_TURN_STEP(InitDetermineComputeWorkspace, kStart)
ASCSIM_TURN_STEP(WaitPreBlock, kAwait)
ASCSIM_TURN_STEP(NotifyNextBlock, kPass)
#undef ASCSIM_TURN_STEP

}  // namespace AscendC

inline void dcci(const volatile __gm__ void* address, uint64_t lines,
                 uint64_t memory = CACHELINE_ALL, ASCSIM_WHERE) {
  ascsim::CleanDataCache({"dcci", where}, reinterpret_cast<uintptr_t>(address), lines, memory);
}
inline void dsb(mem_dsb_t memory, ASCSIM_WHERE) {
  ascsim::AwaitScalarAccesses({"dsb", where}, memory);
}
