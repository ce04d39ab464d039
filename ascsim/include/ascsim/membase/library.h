// The library calls, which are made of basic calls. Scratch comes from a tensor of bytes or,
// without one, from the Unified Buffer above the TPipe's buffers.
#pragma once

#include "ascsim/library/erf.h"
#include "ascsim/library/erfc.h"
#include "ascsim/library/gelu.h"
#include "ascsim/library/sigmoid.h"
#include "ascsim/library/tanh.h"
#include "ascsim/library/xor.h"
