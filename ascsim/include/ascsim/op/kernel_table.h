// The entry points of an operator's kernel, which `ascsim op` generates after its source.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/kernel_call.h"
#include "ascsim/op/kernel_side.h"

namespace ascsim::op {

struct KernelEntry {
  uint64_t key;
  void (*run)(uint8_t* const* arguments);
};

struct KernelTable {
  const char* operator_name;
  size_t variant;
  const char* kernel_name;
  SourceLine where;
  KernelBuild build;
  bool is_template;  // Otherwise there is one entry, for every key.
  const KernelEntry* entries;
  size_t entry_count;
  const Branch* const* branches;
};

}  // namespace ascsim::op
