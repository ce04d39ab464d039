// The cpu device. From the outside in: this file cuts a call into tasks (parallel.h), walk.h turns
// strides into dense stretches, plan.h handles types and leftovers, and kernels.h computes.
#include <hwy/targets.h>

#include <algorithm>
#include <string>

#include "core/backends.h"
#include "core/layout.h"
#include "cpu/bias_gradient.h"
#include "cpu/blas_library.h"
#include "cpu/float_mode.h"
#include "cpu/linear.h"
#include "cpu/parallel.h"
#include "cpu/plan.h"
#include "cpu/walk.h"
#include "ogive/threads.hpp"

namespace ogive::cpu {
namespace {

// Out of line, so that a small call does not pay for this large stack frame.
[[gnu::noinline]] void RunInTasks(const Call& call, const Plan& plan) {
  const Layout layout(call);
  const Pointers origins = OriginsOf(call);
  if (call.count < 2 * plan.grain()) return Walk(plan, layout, origins, 0, call.count);
  // Larger tasks keep threads off each other's pages, as long as there are enough to share out.
  const int64_t size = plan.grain() * std::clamp<int64_t>(call.count / plan.grain() / 256, 1, 8);
  ParallelFor((call.count + size - 1) / size, [&](int64_t task) {
    Walk(plan, layout, origins, task * size, std::min((task + 1) * size, call.count));
  });
}

std::string DescribeBlas() {
  try {
    const BlasLibrary& blas = TheBlas();
    return "BLAS: " + (blas.maker.empty() ? blas.path : blas.maker + " (" + blas.path + ")");
  } catch (const Error& error) {
    return std::string("no BLAS: ") + error.what();
  }
}

}  // namespace

void Run(const Call& call) {
  if (call.info.form == Form::kBiasBackward || call.info.form == Form::kLinear) {
    const FloatMode mode(Subnormals::kKept);  // For their sums. A plan sets its kernel's mode.
    if (call.info.form == Form::kBiasBackward) return RunBiasGradient(call);
    if (call.count > 0) RunLinear(call);
    return;
  }
  if (call.count == 0) return;
  const Plan plan(call);
  const bool is_one_stretch =
      call.is_dense && (call.info.form != Form::kBias || call.columns() == call.count);
  if (is_one_stretch && call.count < 2 * plan.grain()) {
    return plan.Apply(OriginsOf(call), call.count);
  }
  RunInTasks(call, plan);
}

std::vector<DeviceInfo> Devices() {
  const int64_t target = BestSimdKernels().target;
  const int threads = NumThreads();
  const std::string name = target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
  const std::string unit = threads == 1 ? " thread" : " threads";
  return {
      {"cpu", true, true, name + ", " + std::to_string(threads) + unit + "; " + DescribeBlas()}};
}

}  // namespace ogive::cpu
