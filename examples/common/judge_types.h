// What the contest's main program declares before it includes a kernel.asc.
#pragma once

#include <cstdint>

#include "acl/acl.h"

#define TENSOR_GROUP_INFO_DEFINED

struct TensorInfo {
  const int64_t* shape;
  int64_t numDims;
  int32_t dtype;  // 0 float, 1 half, 2 bfloat16
};

struct TensorGroupInfo {
  const TensorInfo* tensors;
  int64_t numTensors;
};
