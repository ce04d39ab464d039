// A kernel's arguments that point to the host's memory, or to device memory that is freed. They
// matter only if the kernel goes through them. So it is given an inaccessible address in the place
// of each, and the fault there is put down to that argument.
#pragma once

#include <deque>
#include <string>

#include "ascsim/finding.h"
#include "ascsim/kernel_call.h"
#include "core/guarded_memory.h"
#include "core/host_pointers.h"

namespace ascsim {

class StrayPointers {
 public:
  explicit StrayPointers(const KernelCall& call);

  // The finding of a fault on this thread, in terms of its cause where that is such a pointer.
  Finding Explain(Finding fault) const;

  // Those inside its structs and small buffers. They cannot be told from numbers, so they stay.
  const HostPointers& within() const { return within_; }

 private:
  void Scan(const void* data, uint64_t bytes, int argument, const char* holder);

  struct Stray {
    Stray(int position, const void* value);

    int argument;
    const void* pointer;
    GuardedMemory trap;
  };

  const KernelCall& call_;
  std::deque<Stray> strays_;
  HostPointers within_;
};

}  // namespace ascsim
