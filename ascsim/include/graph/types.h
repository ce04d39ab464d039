#pragma once

#include "ascsim/op/codes.h"
#include "graph/c_types.h"
