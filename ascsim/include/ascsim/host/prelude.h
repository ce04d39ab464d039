// What the vendor's compiler has built in. `ascsim cc` includes it ahead of every source.
#pragma once

#include "ascsim/host/launch.h"
#include "ascsim/keywords.h"

// The driver finds kernels by this word in the preprocessed text, and removes it.
#undef __global__
#define __global__ __ascsim_global__
