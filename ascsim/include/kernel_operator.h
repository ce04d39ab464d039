// Ascend C, on the model. docs/ascsim-coverage.md lists what is here.
//
// The templates only describe their operands to compiled functions, which ask the running core
// which chip it is. So kernels compile quickly, and no inline code differs between architectures.
#pragma once

#include "ascsim/capacities.h"
#include "ascsim/cube/image.h"
#include "ascsim/cube/l1.h"
#include "ascsim/cube/operands.h"
#include "ascsim/cube/product.h"
#include "ascsim/cube/results.h"
#include "ascsim/frontend_hooks.h"
#include "ascsim/keywords.h"
#include "ascsim/membase/copy.h"
#include "ascsim/membase/debug.h"
#include "ascsim/membase/elementwise.h"
#include "ascsim/membase/gather.h"
#include "ascsim/membase/global_scalars.h"
#include "ascsim/membase/library.h"
#include "ascsim/membase/pipe.h"
#include "ascsim/membase/reduce.h"
#include "ascsim/membase/reorder.h"
#include "ascsim/membase/select.h"
#include "ascsim/membase/strided_copy.h"
#include "ascsim/membase/sync.h"
#include "ascsim/membase/system.h"
#include "ascsim/membase/tensor.h"
#include "ascsim/membase/utilities.h"
#include "ascsim/not_modelled.h"
#include "ascsim/op/call_addresses.h"
#include "ascsim/op/kernel_side.h"
#include "ascsim/regbase/regbase.h"
