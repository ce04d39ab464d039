// The library calls' tiling structs, as a kernel sees them.
#pragma once

#include <cstdint>

#include "ascsim/library/tiling_structs.h"
