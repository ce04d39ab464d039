// The C API's flags, barriers and special registers.
#pragma once

#include "kernel_operator.h"

inline void asc_init(ASCSIM_WHERE) { AscendC::InitSocState(where); }
inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
inline int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }
inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
inline int64_t asc_get_ctrl() { return get_ctrl(); }
inline void asc_set_ctrl(uint64_t value, ASCSIM_WHERE) { set_ctrl(value, where); }

inline void asc_sync_pipe(pipe_t pipe, ASCSIM_WHERE) {
  ascsim::DrainPipe({"asc_sync_pipe", where}, pipe);
}
inline void asc_sync(ASCSIM_WHERE) { ascsim::DrainPipe({"asc_sync", where}, PIPE_ALL); }
inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id, ASCSIM_WHERE) {
  ascsim::RaiseFlag({"asc_sync_notify", where}, ascsim::EventBetween(from, to), id);
}
inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id, ASCSIM_WHERE) {
  ascsim::AwaitFlag({"asc_sync_wait", where}, ascsim::EventBetween(from, to), id);
}

// The modes are CrossCoreSetFlag's.
#define ASCSIM_CROSS_CORE(scope, mode)                                            \
  inline void asc_sync_##scope##_arrive(pipe_t pipe, uint16_t id, ASCSIM_WHERE) { \
    ascsim::SignalCores({"asc_sync_" #scope "_arrive", where}, mode, pipe, id);   \
  }                                                                               \
  inline void asc_sync_##scope##_wait(pipe_t pipe, uint16_t id, ASCSIM_WHERE) {   \
    ascsim::AwaitCores({"asc_sync_" #scope "_wait", where}, mode,                 \
                       ASCSIM_ARCH == 3510 ? pipe : PIPE_S, id);                  \
  }
ASCSIM_CROSS_CORE(inter, 0)
ASCSIM_CROSS_CORE(subblock, 1)
ASCSIM_CROSS_CORE(block, 2)

#if ASCSIM_ARCH == 3510
ASCSIM_CROSS_CORE(intra, 4)

inline int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }
inline void asc_lock(pipe_t pipe, uint8_t id, ASCSIM_WHERE) {
  ascsim::UseMutex({"asc_lock", where}, pipe, id, true);
}
inline void asc_unlock(pipe_t pipe, uint8_t id, ASCSIM_WHERE) {
  ascsim::UseMutex({"asc_unlock", where}, pipe, id, false);
}
#endif
#undef ASCSIM_CROSS_CORE

// A call's twin that waits for all pipes after it. `...` is its arguments, and `parameters` is in
// brackets.
#define ASCSIM_UNBRACKETED(...) __VA_ARGS__
#define ASCSIM_SYNCHRONOUS(Name, parameters, ...)                 \
  void Name##_sync(ASCSIM_UNBRACKETED parameters, ASCSIM_WHERE) { \
    Name(__VA_ARGS__, where);                                     \
    asc_sync(where);                                              \
  }
