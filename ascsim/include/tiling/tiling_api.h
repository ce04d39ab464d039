// The host's side of the library calls: their scratch sizes and their tilings.
#pragma once

#include "ascsim/block_sizes.h"
#include "ascsim/library/scratch_sizes.h"
#include "ascsim/library/tilings.h"
#include "ascsim/matmul/host_tiling.h"
#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "securec.h"
#include "tiling/platform/platform_ascendc.h"
