// A user's kernel, running in a child process under time and memory limits. This contains
// accidents; it is not a sandbox.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

#include "core/operators.h"
#include "lab/kernel/build.h"
#include "lab/kernel/protocol.h"

namespace ogive::lab {

struct LaunchOutcome : LaunchReply {
  std::string printed;  // The start of what the user's code printed.

  bool HasError() const;
};

class KernelProcess {
 public:
  // Throws if the kernel cannot be loaded, or has other operands than the operator.
  KernelProcess(const BuiltKernel& kernel, const OperatorInfo& info);
  ~KernelProcess();
  KernelProcess(const KernelProcess&) = delete;
  KernelProcess& operator=(const KernelProcess&) = delete;

  // A request with the operator's operands for an input of this shape, and the kernel's settings.
  LaunchRequest Request(DType dtype, const std::vector<int64_t>& shape) const;

  // A crash or a hang becomes a finding, and the next call starts a new child.
  LaunchOutcome Launch(const LaunchRequest& request, std::span<const void* const> inputs,
                       void* output);

 private:
  void Start();
  Finding Stop(bool hung, double limit_s);
  std::string TakePrinted() const;

  const BuiltKernel& kernel_;
  const OperatorInfo& info_;
  KernelInterface interface_;
  pid_t child_ = -1;
  int socket_ = -1;
  int printed_ = -1;
};

}  // namespace ogive::lab
