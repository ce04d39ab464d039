// Launches host code as a kernel, so that a test can inject what no compiler would let through.
#pragma once

#include "acl/acl.h"
#include "ascsim/host/launch.h"
#include "ascsim/membase/tensor.h"

template <class Body>
void LaunchAs(const char* name, void* argument, Body body, aclrtStream stream = nullptr) {
  const auto run = [](void* context) { (*static_cast<Body*>(context))(); };
  ascsim::LaunchOnStream({name, ascsim::Here(), {}, 1, &argument, 1, run, &body}, stream);
}

inline void* Allocate(size_t bytes) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return memory;
}

inline AscendC::GlobalTensor<float> TensorAt(void* memory) {
  AscendC::GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(static_cast<float*>(memory));
  return tensor;
}
