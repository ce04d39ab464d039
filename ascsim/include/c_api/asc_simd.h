// The C API, which names the same instructions as the tensor calls, on pointers.
#pragma once

#include "ascsim/c_api/copies.h"
#include "ascsim/c_api/cube.h"
#include "ascsim/c_api/registers.h"
#include "ascsim/c_api/system.h"
#include "ascsim/c_api/vector.h"
#include "kernel_operator.h"
