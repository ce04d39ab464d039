// The words and types that the vendor's compiler has built in.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/float16.h"
#include "ascsim/source_line.h"

// `ascsim cc` builds a kernel for each kind of core, as the vendor's compiler does. Another
// compiler's one build asks, as under the vendor's CPU debugger.
#ifndef ASCSIM_ARCH
#define g_coreType (::ascsim::IsCubeCore() ? ::AscendC::AIC : ::AscendC::AIV)
#define ASCSIM_CORE_TEST(condition) (condition)
#else
#define ASCSIM_CORE_TEST(condition) constexpr(condition)
// The + keeps -Wall from seeing a constant compared with itself.
#if defined(__DAV_CUBE__)
#define SPLIT_CORE_CUBE
#define g_coreType (+::AscendC::AIC)
#elif defined(__DAV_VEC__)
#define SPLIT_CORE_VEC
#define g_coreType (+::AscendC::AIV)
#else
#define g_coreType (+::AscendC::MIX)
#endif
#endif

#define ASCEND_IS_AIC ASCSIM_CORE_TEST(g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV ASCSIM_CORE_TEST(g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCSIM_CORE_TEST(g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCSIM_CORE_TEST(g_coreType != ::AscendC::AIV)

// `ascsim cc` defines ASCSIM_ARCH in all of its passes, and __NPU_ARCH__ only for the device. Its
// preprocessor leaves the keywords in the text, for the front end. Another compiler drops them.
#ifdef ASCSIM_ARCH
#define ASCSIM_KEYWORD(word, otherwise) word
#else
#define ASCSIM_KEYWORD(word, otherwise) otherwise
#ifdef __NPU_ARCH__
#define ASCSIM_ARCH __NPU_ARCH__
#else
#define ASCSIM_ARCH 2201
#endif
#endif

#ifndef ASCSIM_HAS_KEYWORDS
#define __global__ ASCSIM_KEYWORD(__global__, )
#define __aicore__ ASCSIM_KEYWORD(__aicore__, )
#define __host__ ASCSIM_KEYWORD(__host__, )
#define __vector__ ASCSIM_KEYWORD(__vector__, )
#define __cube__ ASCSIM_KEYWORD(__cube__, )
#define __mix__(cube_cores, vector_cores) ASCSIM_KEYWORD(__mix__(cube_cores, vector_cores), )
#define __simd_vf__ ASCSIM_KEYWORD(__simd_vf__, )
#define __simd_callee__ ASCSIM_KEYWORD(__simd_callee__, )
#define __BLOCK_LOCAL__ ASCSIM_KEYWORD(__BLOCK_LOCAL__, thread_local)
#define __kfc_workspace__ ASCSIM_KEYWORD(__kfc_workspace__, )
#define __gm__ ASCSIM_KEYWORD(__gm__, )
#define __ubuf__ ASCSIM_KEYWORD(__ubuf__, )
#define __cbuf__ ASCSIM_KEYWORD(__cbuf__, )
#define __ca__ ASCSIM_KEYWORD(__ca__, )
#define __cb__ ASCSIM_KEYWORD(__cb__, )
#define __cc__ ASCSIM_KEYWORD(__cc__, )
#define __fbuf__ ASCSIM_KEYWORD(__fbuf__, )
#endif

#define __host_aicore__ __host__ __aicore__
#define __local_mem__ __ubuf__
#define __schedmode__(mode)
#define __inline__ inline
#define __forceinline__ inline

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

namespace ascsim {
bool IsCubeCore();
// The front end starts the body of a __cube__ or __mix__ kernel with this.
void DeclareCores(uint32_t cube_cores, uint32_t vector_cores, SourceLine where = Here());
// And with this, that of one which names no kind of core, but has work for a cube core.
void DeduceCores();
}  // namespace ascsim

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
