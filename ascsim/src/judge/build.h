// Compiles a user's kernel, unchanged, into libraries that the worker loads.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ascsim/judge.h"
#include "system/files.h"
#include "worker/worker.h"

namespace ascsim::toolchain {
struct CompileResult;
}

namespace ascsim::judge {

Finding Flattened(const ascsim::Finding& finding);

class BuiltKernel {
 public:
  // A source that does not compile throws nothing: see errors(). One that has other operands than
  // the problem does.
  BuiltKernel(const Sources& sources, const Problem& problem, const Settings& settings);

  const Sources& sources() const { return sources_; }
  const Settings& settings() const { return settings_; }
  int cores() const { return cores_; }

  // The compiler's first errors, or the calls that the model lacks. Empty if it can run.
  const std::vector<Finding>& errors() const { return errors_; }
  // Where a project's build departs from its CMake files.
  const std::vector<Finding>& warnings() const { return warnings_; }

  Command WorkerCommand() const;
  worker::Request RequestFor(const Case& tried, Operands operands) const;

 private:
  void TakeFindings(const toolchain::CompileResult& result);
  void BuildDirect(std::vector<std::string> flags, const Problem& problem);
  void BuildProject(const std::vector<std::string>& flags, const Problem& problem);
  void RequireOperandCount(const Problem& problem, size_t least, size_t most) const;

  const Sources& sources_;
  Settings settings_;
  int cores_ = 0;
  TemporaryDirectory folder_;
  std::vector<Finding> errors_;
  std::vector<Finding> warnings_;
  std::map<ge::DataType, std::string> libraries_;
  op::Declaration declaration_;  // Of a project.
};

}  // namespace ascsim::judge
