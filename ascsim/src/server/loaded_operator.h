// A user's project or entry, built once and called many times on the caller's own data.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judge/build.h"
#include "judge/sources.h"

namespace ascsim::server {

struct CallResult {
  std::vector<judge::Finding> findings;
  bool was_built = true;
  worker::Reply reply;
  std::string printed;
  std::vector<std::vector<std::byte>> outputs;  // Of each tensor of reply.outputs, if it finished.
};

// Throws std::invalid_argument for what does not fit it, and Unavailable.
class LoadedOperator {
 public:
  // With no chip in the settings, a project gets one that it declares.
  LoadedOperator(const std::string& path, judge::Settings settings);

  const judge::BuiltKernel& built() const { return *built_; }

  // The inputs are in host memory. A project chooses the outputs' types where they are undefined.
  CallResult Call(Operands operands, bool infers_shapes);

 private:
  void CompleteTypes(Operands& operands) const;
  void Launch(const worker::Request& request, CallResult& result);

  std::shared_ptr<const judge::Sources> sources_;  // A copy, so that all types build the same text.
  std::optional<judge::BuiltKernel> built_;
  std::optional<worker::Worker> worker_;
};

}  // namespace ascsim::server
