#pragma once

#include <functional>

#include "ascsim/kernel_call.h"

namespace ascsim {

// While it lives, this thread's launches go to a function and never run. That shows what host code
// decides, at no cost for the kernel.
class LaunchInterceptor {
 public:
  explicit LaunchInterceptor(std::function<void(const KernelCall&)> take);
  ~LaunchInterceptor();
  LaunchInterceptor(const LaunchInterceptor&) = delete;
  LaunchInterceptor& operator=(const LaunchInterceptor&) = delete;

  // False if this thread has none.
  static bool Takes(const KernelCall& call);

 private:
  std::function<void(const KernelCall&)> take_;
  LaunchInterceptor* outer_;
};

}  // namespace ascsim
