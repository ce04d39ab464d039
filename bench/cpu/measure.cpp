#include "measure.h"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "core/elements.h"
#include "formulas/contract.h"

namespace ogive::bench {

Buffer Allocate(int64_t bytes) {
  constexpr int64_t kHugePage = 2 << 20;
  bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  Buffer buffer(static_cast<std::byte*>(std::aligned_alloc(kHugePage, bytes)), &std::free);
  if (buffer == nullptr) throw std::bad_alloc();
  madvise(buffer.get(), bytes, MADV_HUGEPAGE);
  std::memset(buffer.get(), 0, bytes);
  return buffer;
}

void FillOrdinary(DType dtype, void* data, int64_t count, unsigned seed) {
  constexpr int64_t kPeriod = 1 << 18;
  std::mt19937 random(seed);
  std::normal_distribution<double> normal(0, 2);
  for (int64_t i = 0; i < std::min(count, kPeriod); ++i) {
    StoreElement(dtype, data, i, normal(random));
  }
  for (int64_t i = kPeriod; i < count; i += kPeriod) {
    std::memcpy(static_cast<std::byte*>(data) + i * SizeOf(dtype), data,
                std::min(kPeriod, count - i) * SizeOf(dtype));
  }
}

std::vector<std::vector<double>> TimeInterleaved(const std::vector<Contender>& contenders,
                                                 int64_t count, int repeats) {
  const bool is_large = count > kLargeCount;
  const int64_t batch = std::max<int64_t>(1, 4096 / count);  // Long enough for the clock.
  std::vector<std::vector<double>> times(contenders.size());
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937 random(1);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t k : order) {
      if (!is_large || repeat == 0) contenders[k].run();  // Its code and tables return to cache.
      const auto start = std::chrono::steady_clock::now();
      for (int64_t i = 0; i < batch; ++i) contenders[k].run();
      const std::chrono::duration<double, std::nano> took =
          std::chrono::steady_clock::now() - start;
      times[k].push_back(took.count() / static_cast<double>(batch));
    }
  }
  return times;
}

std::vector<double> WorstErrors(const std::vector<Contender>& contenders, const Problem& problem) {
  constexpr int64_t kInputs = 1 << 20;
  const OperatorInfo& info = Describe(problem.op);
  const Contract contract(info.curve, info.form, problem.dtype, Accuracy::kPrecise);
  const int64_t count = std::min(problem.count, kInputs);
  std::vector<double> worst(contenders.size());
  std::vector<double> wanted(count);
  for (int64_t first = 0; first < kInputs; first += count) {
    for (int64_t i = 0; i < count; ++i) {
      const double magnitude = std::exp2(-12 + 16.0 * static_cast<double>(first + i) / kInputs);
      StoreElement(problem.dtype, problem.x, i, i % 2 == 0 ? magnitude : -magnitude);
      StoreElement(problem.dtype, problem.second, i, 1);
      const double inputs[] = {LoadElement(problem.dtype, problem.x, i), 1};
      wanted[i] = contract.Expect({inputs, info.input_count}).want;
    }
    for (std::size_t k = 0; k < contenders.size(); ++k) {
      std::memset(problem.y, 0, count * SizeOf(problem.dtype));
      contenders[k].run();
      for (int64_t i = 0; i < count; ++i) {
        const double error = std::abs(LoadElement(problem.dtype, problem.y, i) - wanted[i]) /
                             std::max(1.0, std::abs(wanted[i]));
        worst[k] = std::isnan(error) ? INFINITY : std::max(worst[k], error);
      }
    }
  }
  return worst;
}

double Quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values[std::lround(share * static_cast<double>(values.size() - 1))];
}

}  // namespace ogive::bench
