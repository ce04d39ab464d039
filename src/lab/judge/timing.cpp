#include "lab/judge/timing.h"

#include <algorithm>
#include <cmath>

#include "lab/operate.h"

namespace ogive::lab {

std::optional<double> OurTaskMicroseconds(const JudgePlan& plan, const std::string& chip,
                                          const Case& tried) {
  if (tried.cores != 0) return std::nullopt;
  const std::string device = "sim:" + chip;
  Report report;
  const Options options{.accuracy = Accuracy::kFast,
                        .approximate = plan.approximate,
                        .device = device,
                        .report = &report};
  const std::vector<std::byte> zeros(tried.count() * SizeOf(tried.dtype));
  std::vector<std::byte> output(zeros.size());
  const void* inputs[kMaxInputs] = {zeros.data(), zeros.data()};
  const int64_t columns = tried.shape.empty() ? 1 : tried.shape.back();
  Operate(plan.info, tried.dtype, tried.count() / columns, columns, inputs, output.data(), options);
  return report.modelled.value().task_us;
}

double ContestScore(double task_us, double rival_us) {
  return 100 / (1 + std::log(std::max(1.0, task_us / rival_us)) / std::log(1.5));
}

Standing CompareTimes(const KernelTime& mine, const KernelTime& other) {
  if (std::abs(mine.task_us - other.task_us) <= std::max(mine.error_us, other.error_us)) {
    return Standing::kTooClose;
  }
  return mine.task_us < other.task_us ? Standing::kFaster : Standing::kSlower;
}

}  // namespace ogive::lab
