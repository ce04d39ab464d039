#include "lab/judge/examiner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/elements.h"
#include "core/layout.h"

namespace ogive::lab {
namespace {

constexpr int64_t kMostLaunchesPerCase = 64;

// The checker has already seen the case once; on long ones a second look costs too much.
constexpr int64_t kLongestCheckedTwice = 1 << 16;

std::string FindingObjection(const LaunchOutcome& outcome) {
  for (const Finding& finding : outcome.findings) {
    if (finding.severity == "error") return fmt::format("an error finding, [{}]", finding.id);
  }
  return "";
}

// The inputs repeat, so a period whose results repeat too needs no second reference.
ErrorSummary Compare(const Standard& standard, const std::vector<std::vector<std::byte>>& inputs,
                     const std::vector<std::byte>& output, bool inputs_repeat) {
  const DType dtype = standard.dtype();
  const auto width = static_cast<int64_t>(SizeOf(dtype));
  const int64_t count = std::ssize(output) / width;
  ErrorSummary whole;
  ErrorSummary first_period;
  for (int64_t start = 0; start < count; start += InputPool::kPeriod) {
    const int64_t end = std::min(count, start + InputPool::kPeriod);
    if (inputs_repeat && start > 0 && end - start == InputPool::kPeriod &&
        std::memcmp(output.data(), &output[start * width], InputPool::kPeriod * width) == 0) {
      whole.Merge(first_period);
      continue;
    }
    ErrorSummary period;
    for (int64_t i = start; i < end; ++i) {
      double operands[kMaxInputs];
      for (std::size_t k = 0; k < inputs.size(); ++k) {
        operands[k] = LoadElement(dtype, inputs[k].data(), i % (std::ssize(inputs[k]) / width));
      }
      period.Add(standard, i, {operands, inputs.size()}, LoadElement(dtype, output.data(), i));
    }
    if (start == 0) first_period = period;
    whole.Merge(period);
  }
  return whole;
}

}  // namespace

int64_t Case::count() const { return CountOf(shape); }

std::string ContestObjection(const Attempt& attempt, DType dtype) {
  const LaunchOutcome& outcome = attempt.outcome;
  if (outcome.HasError()) return FindingObjection(outcome);
  if (outcome.launches != 1) {
    return fmt::format("{} kernel launches, where the contest wants exactly one", outcome.launches);
  }
  const double allowed = ContestRuleFor(dtype).mismatch_share;
  if (attempt.errors.share_outside() <= allowed) return "";
  return fmt::format("{} of {} elements are outside the tolerance, and {}% may be",
                     attempt.errors.outside, attempt.errors.count, 100 * allowed);
}

std::string CorrectnessObjection(const Attempt& attempt) {
  const LaunchOutcome& outcome = attempt.outcome;
  if (outcome.HasError()) return FindingObjection(outcome);
  if (attempt.errors.outside > 0) {
    return fmt::format("{} of {} elements are outside the tolerance", attempt.errors.outside,
                       attempt.errors.count);
  }
  if (outcome.bytes_past_output > 0) {
    return fmt::format("a stray write, up to {} bytes past the end of the output",
                       outcome.bytes_past_output);
  }
  return outcome.changed_input ? "a stray write, into an input" : "";
}

const Examiner::Pools& Examiner::PoolsFor(DType dtype) {
  if (!pools_.contains(dtype)) {
    pools_.emplace(dtype, Pools{InputPool::ContestRange(dtype), InputPool::WholeLine(dtype),
                                InputPool::SecondInput(dtype)});
  }
  return pools_.at(dtype);
}

Attempt Examiner::Try(const Case& tried, LaunchRequest request, const InputPool& pool,
                      int64_t first) {
  request.cores = tried.cores;
  std::vector<std::vector<std::byte>> inputs;
  std::vector<const void*> addresses;
  for (std::size_t i = 0; i < info_.input_count; ++i) {
    const InputPool& source = i == 0 ? pool : PoolsFor(tried.dtype).second;
    addresses.push_back(inputs.emplace_back(source.Take(first, CountOf(request.shapes[i]))).data());
  }
  std::vector<std::byte> output(inputs[0].size());
  Attempt attempt{process_.Launch(request, addresses, output.data()), {}};
  has_hung_ = has_hung_ || attempt.outcome.hung;
  if (!attempt.outcome.finished) return attempt;
  const Standard standard(info_, approximate_, tried.dtype, Accuracy::kFast,
                          ContestRuleFor(tried.dtype).tolerance);
  attempt.errors = Compare(standard, inputs, output, inputs.back().size() == output.size());
  return attempt;
}

Attempt Examiner::TryContestRange(const Case& tried, bool timed) {
  LaunchRequest request = process_.Request(tried.dtype, tried.shape);
  request.time = timed;
  return Try(tried, request, PoolsFor(tried.dtype).contest_range, 0);
}

Attempt Examiner::TryWholeLine(const Case& tried, int64_t values) {
  const int64_t count = tried.count();
  LaunchRequest request = process_.Request(tried.dtype, tried.shape);
  request.watch_past_output = true;
  ErrorSummary errors;
  for (int64_t launch = 0;; ++launch) {
    request.check = launch == 0 && count <= kLongestCheckedTwice;
    Attempt attempt = Try(tried, request, PoolsFor(tried.dtype).whole_line, launch * count);
    errors.Merge(attempt.errors);
    const bool is_enough = (launch + 1) * count >= values || launch + 1 == kMostLaunchesPerCase;
    if (is_enough || count == 0 || !CorrectnessObjection({attempt.outcome, {}}).empty()) {
      return {attempt.outcome, errors};
    }
  }
}

LaunchOutcome Examiner::TryWithoutValues(const Case& tried) {
  LaunchRequest request = process_.Request(tried.dtype, tried.shape);
  request.values = request.check = false;
  return process_.Launch(request, {}, nullptr);
}

}  // namespace ogive::lab
