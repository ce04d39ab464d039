#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/ophost/project.h"

namespace ascsim::op {

// A call that has been checked against its operator's declaration. It points into the Call.
struct BoundCall {
  using Groups = std::vector<std::span<const Tensor>>;  // Each parameter's tensors.

  // Throws std::invalid_argument if the call does not fit.
  BoundCall(const Project& project, const Call& call);

  Groups inputs;
  Groups outputs;
  Node node;                                       // What the host functions see.
  std::vector<std::vector<uint64_t>> host_values;  // Copies of the inputs that they may read.
  unsigned host_limit_s;
};

}  // namespace ascsim::op
