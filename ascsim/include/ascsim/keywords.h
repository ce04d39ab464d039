// The words and types that the vendor's compiler has built in.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/float16.h"
#include "ascsim/source_line.h"

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif

#ifndef __global__
#define __global__
#endif
#define __aicore__
#define __host__
#define __vector__
#define __cube__
#define __mix__(cube_cores, vector_cores)
#define __schedmode__(mode)
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __local_mem__
#define __inline__ inline
#define __forceinline__ inline
#define __BLOCK_LOCAL__ thread_local

#ifndef GM_ADDR
#define GM_ADDR uint8_t*
#endif

namespace ascsim {
// The vendor's compiler builds a kernel once for each kind of core. Here one build asks.
bool IsCubeCore();
// `ascsim cc` starts the body of a __cube__ or __mix__ kernel with this.
void DeclareCores(uint32_t cube_cores, uint32_t vector_cores, SourceLine where = Here());
}  // namespace ascsim

#define ASCEND_IS_AIC (::ascsim::IsCubeCore())
#define ASCEND_IS_AIV (!::ascsim::IsCubeCore())
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

using float16_t = half;
using float32_t = float;

enum pipe_t : uint8_t {
  PIPE_S,
  PIPE_V,
  PIPE_M,
  PIPE_MTE1,
  PIPE_MTE2,
  PIPE_MTE3,
  PIPE_ALL,
  PIPE_FIX = 10
};

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};
