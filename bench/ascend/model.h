// Runs kernels on the model of one chip, for their time or for their error.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "ascsim/session.h"
#include "lab/accuracy/errors.h"
#include "module.h"

namespace ogive::bench {

using ascsim::CacheState;
using ascsim::ModelledTime;

constexpr uint64_t kMi = 1 << 20;
constexpr uint64_t kBiasColumns = 4096;

// A kernel for one element type.
struct Kernel {
  std::string name;
  DType dtype;
  std::function<void(const ascend::Operands&)> launch;
  uint64_t shortest = 1;
  uint64_t longest = std::numeric_limits<uint64_t>::max();

  bool Takes(uint64_t count) const { return shortest <= count && count <= longest; }
};

struct Operation {
  Op op;
  DType dtype;
  Accuracy accuracy = Accuracy::kFast;
  Approximate approximate = Approximate::kNone;

  ascend::KernelId Id() const;
  std::string Name() const;  // "fast f32 gelu"
};

class Model {
 public:
  explicit Model(Module module);

  const Module& module() const { return module_; }
  const ascend::Chip& chip() const { return chip_; }

  ascend::Plan PlanOf(const Operation& operation, uint64_t count) const;
  Kernel Ours(const Operation& operation) const;
  Kernel Baseline(std::string_view name, DType dtype) const;

  // Remembers each answer by the kernel's name.
  ModelledTime Time(const Kernel& kernel, uint64_t count, CacheState cache = CacheState::kWarm);
  ModelledTime TimeOnce(const Kernel& kernel, uint64_t count, CacheState cache,
                        const ascsim::TimingScales& scales = {}) const;

  // These two use the model's worst-case numerics, and throw if it finds a fault in the kernel.
  // The contest's rule, on an even grid over [-10, 10]:
  bool PassesContest(const Kernel& kernel, Op op);
  // The contest's tolerance, at every `stride`th float32 or every float16, and at the edge values:
  lab::ErrorSummary WholeLineErrors(const Kernel& kernel, Op op, uint64_t stride) const;

 private:
  void Evaluate(const Kernel& kernel, const void* x, void* y, uint64_t count) const;

  Module module_;
  ascend::Chip chip_{};
  std::map<std::tuple<std::string, DType, uint64_t, CacheState>, ModelledTime> times_;
  std::map<std::tuple<std::string, DType, Op>, bool> verdicts_;
};

}  // namespace ogive::bench
