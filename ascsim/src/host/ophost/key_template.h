#pragma once

#include <cstddef>
#include <vector>

#include "ascsim/op/registry.h"
#include "host/ophost/description.h"

namespace ascsim::op {

// Every combination that ASCENDC_TPL_SEL allows for one variant of the operator. Throws HostError
// if a selection does not fit the declaration, or there are more than kMaxInstances.
inline constexpr size_t kMaxInstances = 1024;
std::vector<KernelInstance> SelectedInstances(const Registry& registry,
                                              const Declaration& declaration, size_t variant);

}  // namespace ascsim::op
