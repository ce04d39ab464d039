// The last step of `ascsim op`: runs the built operator on the request's files, in the worker.
#pragma once

#include <cstddef>
#include <string>

#include "cli/launcher.h"
#include "cli/op_request.h"

namespace ascsim::cli {

struct BuiltOperator {
  const op::Declaration& declaration;
  size_t variant;
  std::string library;
};

// Returns the exit status. No output is replaced unless the run passed and all can be written.
int RunOperator(const BuiltOperator& built, const OpRequest& request, const ModelFlags& model);

}  // namespace ascsim::cli
