// Loads and stores of the scalar unit.
#pragma once

#include "core/core.h"

namespace ascsim {

void IssueScalarAccess(Core& core, Call call, const Access& access, ScalarPath path,
                       bool is_atomic = false);

// Checks and issues an access that the caller is about to make.
void AccessGlobal(Core& core, Call call, const GlobalView& view, uint64_t bytes, bool writes,
                  ScalarPath path, bool is_atomic = false);

}  // namespace ascsim
