// The two forms of a user's operator, loaded into the worker, behind one interface.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "worker/messages.h"

namespace ascsim::worker {

// All throw op::HostError if the library cannot be loaded or its host code refuses.
void Describe(const Request& request, Reply& reply);

// Completes the outputs as a project has them: their shapes if it is to infer those, and the data
// of an output that is named like an input, which is that input, changed in place.
void CompleteOutputs(const Request& request, Operands& operands);

// `operands` are in device memory. A kernel.asc has no tiling key, and returns nothing.
std::optional<op::Launched> Call(const Request& request, const Operands& operands,
                                 const std::vector<void*>& addresses, void* stream);

// A project's tiling function alone.
op::Tiling Tile(const Request& request, const Operands& operands);

}  // namespace ascsim::worker
