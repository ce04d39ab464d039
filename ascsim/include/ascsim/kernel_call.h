// The one way into the model: `<<<>>>`, ICPU_RUN_KF and ACLRT_LAUNCH_KERNEL all end here.
#pragma once

#include <cstdint>

#include "ascsim/source_line.h"

namespace ascsim {

// The compiler options that change how a kernel behaves.
struct KernelBuild {
  int architecture = 2201;         // __NPU_ARCH__
  bool auto_sync = true;           // --cce-auto-sync
  bool vf_fusion = true;           // --cce-simd-vf-fusion
  bool reserves_api_bytes = true;  // Off with --cce-disable-asc-reserved-ubuf.
  bool reserves_vf_stack = true;   // Off with --cce-disable-vf-stack-reserved-ubuf.
};

struct KernelCall {
  const char* name = "";
  SourceLine where;
  KernelBuild build;
  uint32_t blocks = 1;
  // One entry for each of the kernel's arguments: its value if it is a pointer, else null.
  const void* const* arguments = nullptr;
  int argument_count = 0;
  // Runs the kernel function once. It is called for each block.
  void (*body)(void* context) = nullptr;
  void* context = nullptr;
  // Where `body` keeps each argument, so that the run-time can replace a stray pointer. May be
  // null.
  void* const* variables = nullptr;
  const uint64_t* variable_bytes = nullptr;  // The size of each. May be null.
};

}  // namespace ascsim
