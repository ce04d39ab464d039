// The library calls' tiling structs, as a kernel sees them.
#pragma once

#include <cstdint>

#include "ascsim/library/tiling_structs.h"
#include "ascsim/matmul/cube_tiling.h"
