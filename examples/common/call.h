#pragma once

#include "kernel_operator.h"

namespace examples {

// The arguments of the contest's run_kernel. The judge's main program defines TensorGroupInfo.
struct Call {
  GM_ADDR x;
  const TensorGroupInfo& info;
  GM_ADDR y;
  int64_t cores;
  aclrtStream stream;

  bool IsFloat() const { return info.tensors[0].dtype == 0; }
  bool IsHalf() const { return info.tensors[0].dtype == 1; }
  uint64_t Length() const {
    uint64_t length = 1;
    for (int64_t i = 0; i < info.tensors[0].numDims; ++i) length *= info.tensors[0].shape[i];
    return length;
  }
};

}  // namespace examples
