#include "model.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>

#include "ascend/selection.h"
#include "core/elements.h"
#include "core/names.h"
#include "lab/accuracy/contest_rule.h"
#include "lab/accuracy/sweep.h"

namespace ogive::bench {
namespace {

void Check(aclError status) {
  if (status != ACL_SUCCESS) throw std::runtime_error(fmt::format("ACL error {}", status));
}

// A session of the model, with its device set for this thread.
class Visit {
 public:
  explicit Visit(const ascsim::SessionOptions& options) : session_(options) {
    Check(aclrtSetDevice(0));
  }
  ~Visit() {
    for (void* memory : allocations_) aclrtFree(memory);
    aclrtResetDevice(0);
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

  void* Allocate(uint64_t bytes) {
    void* memory = nullptr;
    Check(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    return allocations_.emplace_back(memory);
  }

  // Returns the one launch that has happened, unless it went wrong.
  ascsim::LaunchSummary Finish(const Kernel& kernel) {
    const ascsim::SessionReport report = session_.TakeReport();
    for (const ascsim::Finding& finding : report.findings) {
      if (finding.severity != ascsim::Severity::kError) continue;
      throw std::runtime_error(kernel.name + ": " + Describe(finding));
    }
    if (report.launches.size() != 1) {
      throw std::runtime_error(fmt::format("{}: {} launches", kernel.name, report.launches.size()));
    }
    return report.launches.front();
  }

 private:
  ascsim::Session session_;
  std::vector<void*> allocations_;
};

ascsim::SessionOptions OptionsFor(const Module& module) {
  ascsim::SessionOptions options;
  options.chip = module.chip;
  return options;
}

lab::Standard ContestStandard(Op op, DType dtype) {
  return {Describe(op), Approximate::kNone, dtype, Accuracy::kFast,
          lab::ContestRuleFor(dtype).tolerance};
}

}  // namespace

ascend::KernelId Operation::Id() const {
  return ascend::SelectKernel(Describe(op), CurveOf(Describe(op), approximate), dtype, accuracy);
}

std::string Operation::Name() const {
  return fmt::format("{} {} {}{}", ogive::Name(accuracy), ogive::Name(dtype), Describe(op).name,
                     approximate == Approximate::kTanh ? " (tanh)" : "");
}

Model::Model(Module module) : module_(std::move(module)) {
  const Visit visit(OptionsFor(module_));
  int64_t cores = 0;
  Check(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores));
  chip_ = ascend::ChipWith(module_.architecture, static_cast<uint32_t>(cores));
}

ascend::Plan Model::PlanOf(const Operation& operation, uint64_t count) const {
  return MakePlan(WorkloadOf(operation.Id(), module_.architecture), count, kBiasColumns, chip_);
}

Kernel Model::Ours(const Operation& operation) const {
  return {operation.Name(), operation.dtype, [this, operation](const ascend::Operands& operands) {
            module_.launch_ours(operation.Id(), operands, PlanOf(operation, operands.count),
                                nullptr);
          }};
}

Kernel Model::Baseline(std::string_view name, DType dtype) const {
  const auto example = std::ranges::find(module_.examples, name, &Example::name);
  if (example == module_.examples.end()) {
    throw std::invalid_argument(fmt::format("{} has no example {}", module_.chip, name));
  }
  const auto launch = [this, example, dtype](const ascend::Operands& operands) {
    const auto length = static_cast<int64_t>(operands.count);
    const TensorInfo tensor{&length, 1, dtype == DType::kFloat32 ? 0 : 1};
    example->run_kernel(static_cast<uint8_t*>(operands.x), {&tensor, 1},
                        static_cast<uint8_t*>(operands.y), {&tensor, 1}, chip_.cores, nullptr);
  };
  return {example->name, dtype, launch, example->shortest, example->longest};
}

ModelledTime Model::Time(const Kernel& kernel, uint64_t count, CacheState cache) {
  const auto [entry, is_new] = times_.try_emplace({kernel.name, kernel.dtype, count, cache});
  if (is_new) entry->second = TimeOnce(kernel, count, cache);
  return entry->second;
}

ModelledTime Model::TimeOnce(const Kernel& kernel, uint64_t count, CacheState cache,
                             const ascsim::TimingScales& scales) const {
  ascsim::SessionOptions options = OptionsFor(module_);
  options.check = options.compute_values = false;
  options.time = true;
  options.cache = cache;
  options.scales = scales;
  Visit visit(options);
  const uint64_t bytes = count * SizeOf(kernel.dtype);
  kernel.launch({visit.Allocate(bytes), visit.Allocate(bytes), visit.Allocate(bytes), count,
                 kBiasColumns, visit.Allocate(bytes), visit.Allocate(bytes)});
  return visit.Finish(kernel).time.value();
}

// Cuts or pads the input to lengths that the kernel takes.
void Model::Evaluate(const Kernel& kernel, const void* x, void* y, uint64_t count) const {
  ascsim::SessionOptions options = OptionsFor(module_);
  options.numerics = ascsim::Numerics::kWorstCase;
  const uint64_t size = SizeOf(kernel.dtype);
  for (uint64_t done = 0, piece = 0; done < count; done += piece) {
    piece = std::min(count - done, kernel.longest);
    const uint64_t length = std::max(piece, kernel.shortest);
    Visit visit(options);
    void* input = visit.Allocate(length * size);
    void* output = visit.Allocate(length * size);
    Check(aclrtMemset(input, length * size, 0, length * size));
    Check(aclrtMemcpy(input, length * size, static_cast<const std::byte*>(x) + done * size,
                      piece * size, ACL_MEMCPY_HOST_TO_DEVICE));
    kernel.launch({input, nullptr, output, length, length});
    aclrtSynchronizeStream(nullptr);  // Finish names any fault.
    Check(aclrtMemcpy(static_cast<std::byte*>(y) + done * size, piece * size, output, piece * size,
                      ACL_MEMCPY_DEVICE_TO_HOST));
    visit.Finish(kernel);
  }
}

bool Model::PassesContest(const Kernel& kernel, Op op) {
  const auto [entry, is_new] = verdicts_.try_emplace({kernel.name, kernel.dtype, op});
  if (!is_new) return entry->second;
  constexpr int64_t kPoints = 20001;
  const DType dtype = kernel.dtype;
  std::vector<std::byte> x(kPoints * SizeOf(dtype));
  std::vector<std::byte> y(x.size());
  for (int64_t i = 0; i < kPoints; ++i) {
    StoreElement(dtype, x.data(), i, -10 + 20.0 * i / (kPoints - 1));
  }
  Evaluate(kernel, x.data(), y.data(), kPoints);
  const lab::Standard standard = ContestStandard(op, dtype);
  lab::ErrorSummary errors;
  for (int64_t i = 0; i < kPoints; ++i) {
    const double input = LoadElement(dtype, x.data(), i);
    errors.Add(standard, i, {&input, 1}, LoadElement(dtype, y.data(), i));
  }
  return entry->second = errors.share_outside() <= lab::ContestRuleFor(dtype).mismatch_share;
}

lab::ErrorSummary Model::WholeLineErrors(const Kernel& kernel, Op op, uint64_t stride) const {
  lab::Evaluate evaluate = [&](std::span<const void* const> x, void* y, int64_t count) {
    Evaluate(kernel, x.front(), y, count);
  };
  lab::SweepPlan plan;
  plan.stride = kernel.dtype == DType::kFloat32 ? stride : 1;
  return Sweep(
             Describe(op), ContestStandard(op, kernel.dtype), plan, [&] { return evaluate; },
             [](uint64_t, uint64_t) {})
      .errors;
}

}  // namespace ogive::bench
