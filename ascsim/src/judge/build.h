// Compiles a user's kernel, unchanged, into libraries that the worker loads.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ascsim/judge.h"
#include "judge/build_cache.h"
#include "system/files.h"
#include "worker/worker.h"

namespace ascsim::toolchain {
struct CompileResult;
class OpBuilder;
}  // namespace ascsim::toolchain

namespace ascsim::judge {

Finding Flattened(const ascsim::Finding& finding);

// For `ascsim cc`: the macros and the release.
std::vector<std::string> CompilerFlags(const Settings& settings);

class BuiltKernel {
 public:
  // Builds a kernel.asc, or a project's host side. A source that does not compile throws nothing:
  // see errors().
  BuiltKernel(const Sources& sources, const Settings& settings);
  ~BuiltKernel();

  const Sources& sources() const { return sources_; }
  const Settings& settings() const { return settings_; }
  int cores() const { return cores_; }

  // The compiler's first errors, or the calls that the model lacks. Empty if it can run.
  const std::vector<Finding>& errors() const { return errors_; }
  // What the vendor's compiler may refuse, and where a project's build departs from its CMake
  // files.
  const std::vector<Finding>& warnings() const { return warnings_; }

  const op::Declaration* declaration() const;                     // Of a project that compiles.
  int operand_count() const { return described_.operand_count; }  // Of a run_kernel.

  // Throws std::invalid_argument unless it takes as many operands as the problem `name` has.
  void RequireOperands(const std::string& name, const Operands& operands) const;
  bool Declares(const Operands& operands) const;  // Their types. A kernel.asc takes any.

  // Builds a project's kernel for the types of each call, and adds to errors().
  void Prepare(const std::vector<Operands>& calls);

  Command WorkerCommand() const;
  // Its library is empty if none was prepared for these types.
  worker::Request RequestFor(Operands operands, int cores = 0) const;

  // With the user's paths in place of a snapshot's.
  Finding Relocated(Finding finding) const;

 private:
  std::optional<size_t> VariantOf(const Operands& operands) const;
  std::string LibraryPath(size_t variant) const;
  void AddWarning(const Finding& warning);
  void TakeFindings(const toolchain::CompileResult& result);
  bool Restore(const std::string& part, const std::string& library);
  void Keep(const std::string& part, const std::string& library) const;
  void BuildDirect();
  void BuildHost();

  const Sources& sources_;
  Settings settings_;
  std::vector<std::string> flags_;
  BuildCache cache_;
  int cores_ = 0;
  TemporaryDirectory folder_;
  std::vector<Finding> errors_;
  std::vector<Finding> warnings_;
  worker::Reply described_;
  std::set<size_t> built_;  // The variants that have a library. A kernel.asc is variant 0.
  std::set<std::string> snapshot_roots_;  // Those that the libraries were built in.
  std::unique_ptr<toolchain::OpBuilder> builder_;
};

}  // namespace ascsim::judge
