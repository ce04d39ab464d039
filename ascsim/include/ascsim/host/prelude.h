// What the vendor's compiler has built in. `ascsim cc` includes it ahead of every source.
#pragma once

#include "ascsim/host/launch.h"
#include "ascsim/keywords.h"

// The driver finds kernels by these words in the preprocessed text, and removes them.
#undef __global__
#undef __cube__
#undef __mix__
#define __global__ __ascsim_global__
#define __cube__ __ascsim_mix__(1, 0)
#define __mix__ __ascsim_mix__
