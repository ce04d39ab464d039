// The host side of an operator project.
#pragma once

// Projects count on the toolkit's headers to bring these along.
#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "ascsim/op/registry.h"
#include "graph/operator.h"
#include "graph/tensor.h"
#include "graph/utils/type_utils.h"
#include "securec.h"

#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY

// Host sources open this namespace, having included nothing that is in it.
namespace AscendC {}
