// Comes first in a kernel.asc, for an editor's Clang alone. That has no plug-in, but it knows
// `<<<>>>` from CUDA, so the source is read as CUDA with every function on both sides.
#pragma once

#include <new>  // Its operators are built in, and cannot change sides.

// Clang's wrappers of the standard headers expect CUDA's words. That of <new> is not wanted.
#define __device__
#define __CLANG_CUDA_WRAPPERS_NEW

#pragma clang force_cuda_host_device begin

#include "ascsim/host/prelude.h"
#include "before_kernel.h"

#undef __global__
#define __global__ __attribute__((global))

// Clang calls one of these with what is between the brackets.
extern "C" int cudaConfigureCall(uint32_t blocks, ascsim::launch::Reserved reserved = {},
                                 void* stream = nullptr);
extern "C" int __cudaPushCallConfiguration(uint32_t blocks, ascsim::launch::Reserved reserved = {},
                                           void* stream = nullptr);
