// An Ascend C source defines OGIVE_ASCEND_ARCH as 2201 or 3510. __NPU_ARCH__ cannot serve, since
// the host half of the same file does not see it. Plain C++ leaves it undefined.
#pragma once

#ifndef OGIVE_ASCEND_ARCH
#define OGIVE_SCALAR inline
#define OGIVE_VECTOR inline
#else
#include "kernel_operator.h"

#if defined(__NPU_ARCH__) && __NPU_ARCH__ != OGIVE_ASCEND_ARCH
#error "This kernel is for another chip: --npu-arch does not match OGIVE_ASCEND_ARCH."
#endif

#define OGIVE_SCALAR __aicore__ inline
#if OGIVE_ASCEND_ARCH == 3510
#define OGIVE_VECTOR __simd_callee__ inline
#else
#define OGIVE_VECTOR __aicore__ inline
#endif
#endif
