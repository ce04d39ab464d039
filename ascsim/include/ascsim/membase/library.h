// The library calls, which are made of basic calls. Scratch comes from a tensor of bytes or,
// without one, from the Unified Buffer above the TPipe's buffers.
#pragma once

#include "ascsim/library/arithmetic.h"
#include "ascsim/library/erf.h"
#include "ascsim/library/exponential.h"
#include "ascsim/library/fill.h"
#include "ascsim/library/gated.h"
#include "ascsim/library/gelu.h"
#include "ascsim/library/layouts.h"
#include "ascsim/library/logic.h"
#include "ascsim/library/masking.h"
#include "ascsim/library/normalization.h"
#include "ascsim/library/quantization.h"
#include "ascsim/library/reductions.h"
#include "ascsim/library/softmax.h"
#include "ascsim/library/sorting.h"
#include "ascsim/library/tanh.h"
#include "ascsim/library/tensor_list.h"
#include "ascsim/library/trigonometric.h"
#include "ascsim/library/xor.h"
