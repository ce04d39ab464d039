// The host side of an operator project.
#pragma once

// Projects count on the toolkit's headers to bring these along.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <set>
#include <sstream>

#include "ascsim/op/registry.h"
#include "graph/tensor.h"
#include "graph/utils/type_utils.h"
#include "securec.h"
