// What the source that `ascsim package` writes for libcust_opapi.so calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ascsim/aclnn/executor.h"

namespace ascsim::aclnn {

// A library for op::Operator, which the package holds as data.
struct PackagedKernel {
  int architecture;
  size_t variant;
  const char* begin;
  const char* end;
};

// Always true, so that it can set a global.
bool AddOperator(const char* name, std::vector<PackagedKernel> kernels);

// The first call of an interface that is made from the operator's definition. An output that is
// named like an input is given as that input.
aclnnStatus PrepareCall(const char* function, const char* op_name, Arguments arguments,
                        uint64_t* workspace_bytes, aclOpExecutor** executor);

}  // namespace ascsim::aclnn
