#include "judge/case_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "judge/elements.h"
#include "judge/sources.h"

namespace ascsim::judge {
namespace {

constexpr int64_t kMostLaunchesPerCase = 64;

// The checker has already seen the case once; on long ones a second look costs too much.
constexpr int64_t kLongestCheckedTwice = 1 << 16;

constexpr size_t kMostPrinted = 1 << 16;

// On a card these cost only values, so the contest's share of misses decides.
constexpr std::string_view kLostValues[] = {"truncated-copy", "unwritten-output"};

bool IsError(const Finding& finding) { return finding.severity == "error"; }

std::optional<Failure> FailureOf(const Attempt& attempt, std::string reason) {
  const auto error = std::ranges::find_if(attempt.findings, IsError);
  if (error != attempt.findings.end()) reason = fmt::format("an error finding, [{}]", error->id);
  if (reason.empty()) return std::nullopt;
  return Failure{reason,           attempt.errors.first_outside,
                 attempt.findings, attempt.printed.substr(0, worker::Worker::kMostPrinted),
                 attempt.fill,     attempt.errors.outside};
}

std::string OutsideText(const Errors& errors) {
  return fmt::format("{} of {} elements are outside the tolerance", errors.outside, errors.count);
}

}  // namespace

bool IsListed(const Problem& problem, const Case& tried) {
  return std::ranges::count(problem.listed, tried) > 0;
}

bool IsLegal(const Problem& problem, const Case& tried) {
  try {
    problem.operands(tried);
    return true;
  } catch (const IllegalCase&) {
    return false;
  }
}

bool Attempt::HasError() const { return std::ranges::any_of(findings, IsError); }

std::optional<Failure> Attempt::ContestFailure() const {
  const auto is_fatal = [](const Finding& finding) {
    return IsError(finding) && std::ranges::count(kLostValues, finding.id) == 0;
  };
  // With no element outside, what was lost is unknown, and may be more on a card.
  if (reply.finished && reply.launches == 1 && errors.outside > 0 && too_many_outside.empty() &&
      std::ranges::none_of(findings, is_fatal)) {
    return std::nullopt;
  }
  if (reply.launches == 1) return FailureOf(*this, too_many_outside);
  return FailureOf(*this, fmt::format("{} kernel launches, where the contest wants exactly one",
                                      reply.launches));
}

std::optional<Failure> Attempt::CorrectnessFailure() const {
  if (errors.outside > 0) return FailureOf(*this, OutsideText(errors));
  if (reply.bytes_past_output > 0) {
    return FailureOf(*this, fmt::format("a stray write, up to {} bytes past the end of the output",
                                        reply.bytes_past_output));
  }
  return FailureOf(*this, reply.changed_input ? "a stray write, into an input" : "");
}

worker::Request CaseRunner::RequestFor(const Case& tried) const {
  return kernel_.RequestFor(problem_.operands(tried), tried.cores);
}

Attempt CaseRunner::Launch(const worker::Request& request) {
  const auto send = [&](worker::Channel& channel) {
    for (const op::Tensor* input : TensorsOf(request.operands.inputs)) {
      channel.SendBytes(input->data, BytesOf(*input));
    }
  };
  const auto receive = [&](worker::Channel& channel, const worker::Reply&) {
    for (const op::Tensor* output : TensorsOf(request.operands.outputs)) {
      channel.ReceiveBytes(output->data, BytesOf(*output));
    }
  };
  const std::string& path = kernel_.sources().path();
  Attempt attempt;
  if (request.library.empty()) {
    attempt.findings = {{"undeclared-type", "error", path, 0,
                         "the operator's definition lacks this combination of types"}};
    return attempt;
  }
  try {
    if (!worker_) worker_.emplace(kernel_.WorkerCommand());
    // The model counts CPU time, and says where a kernel hangs. This is for code that sleeps.
    attempt.reply = worker_->Ask(request, 4 * request.session->time_limit_s, send, receive);
    attempt.printed = worker_->TakePrinted(kMostPrinted);
    if (attempt.reply.refusal != worker::Reply::Refusal::kNone) {
      attempt.findings.push_back({"crash", "error", path, 0, attempt.reply.message});
    }
    for (const ascsim::Finding& finding : attempt.reply.findings) {
      attempt.findings.push_back(kernel_.Relocated(Flattened(finding)));
    }
    // A call that failed with no finding has left no result to compare.
    if (!attempt.reply.finished && !attempt.HasError()) {
      attempt.findings.push_back({"crash", "error", path, 0, "the stream reported a failure"});
    }
  } catch (const worker::WorkerDied& death) {
    worker_.reset();
    attempt.reply.hung = death.hung;
    attempt.printed = death.outcome.output.substr(0, worker::Worker::kMostPrinted);
    attempt.findings = {{death.hung ? "deadlock" : "crash", "error", path, 0,
                         std::string("the host code ") + death.what()}};
  }
  return attempt;
}

Attempt CaseRunner::Try(worker::Request request, const Case& tried, const Fill& fill,
                        bool is_as_listed) {
  Operands got = problem_.operands(tried);
  const Buffers inputs = Allocate(got.inputs);
  fill(got);
  // The reference comes first, since it may refuse these values.
  Operands want = got;
  const Buffers expected = Allocate(want.outputs);
  problem_.reference(tried, want);

  const Buffers outputs = Allocate(got.outputs);
  request.operands = kernel_.RequestFor(got).operands;
  Attempt attempt = Launch(request);
  has_hung_ = has_hung_ || attempt.reply.hung;
  attempt.fill = fill;
  if (!attempt.reply.finished) return attempt;

  std::vector<std::vector<double>> doubts;
  for (size_t output = 0; output < outputs.size(); ++output) {
    const Tolerance allowed = problem_.tolerance(tried, output);
    Errors errors = Compare(got, want, output, allowed);
    if (errors.outside > 0 && problem_.doubt && !is_as_listed) {
      if (doubts.empty()) doubts = problem_.doubt(tried, want);
      errors = Compare(got, want, output, allowed, doubts[output]);
    }
    attempt.errors.Merge(errors);
    if (attempt.too_many_outside.empty() &&
        static_cast<double>(errors.outside) > allowed.share * static_cast<double>(errors.count)) {
      attempt.too_many_outside =
          fmt::format("{}, and {:g}% may be", OutsideText(errors), 100 * allowed.share);
    }
  }
  if (attempt.errors.outside == 0) {  // The reference has the same infinities.
    std::erase_if(attempt.findings, [](const Finding& found) { return found.id == "non-finite"; });
  }
  return attempt;
}

Attempt CaseRunner::TryContestRange(const Case& tried, bool timed) {
  worker::Request request = RequestFor(tried);
  request.session->time = timed;
  const auto fill = [this, tried](const Operands& operands) {
    problem_.fill(tried, Values::kContestRange, 0, operands);
  };
  return Try(request, tried, fill, IsListed(problem_, tried));
}

Attempt CaseRunner::TryRounds(const Case& tried, int64_t rounds,
                              const std::function<void(int64_t, const Operands&)>& fill) {
  worker::Request request = RequestFor(tried);
  request.watches_past_outputs = true;
  Attempt last;
  Errors errors;
  for (int64_t round = 0; round < std::min(rounds, kMostLaunchesPerCase); ++round) {
    request.session->check = round == 0 && CountOf(tried.shape) <= kLongestCheckedTwice;
    try {
      last = Try(request, tried, std::bind_front(fill, round), false);
    } catch (const IllegalCase&) {
      continue;
    }
    // These values overflow on purpose.
    std::erase_if(last.findings, [](const Finding& found) { return found.id == "non-finite"; });
    errors.Merge(last.errors);
    if (last.CorrectnessFailure()) break;
  }
  last.errors = errors;
  return last;
}

Attempt CaseRunner::TryWholeLine(const Case& tried, int64_t values) {
  const int64_t step = problem_.is_elementwise ? std::max<int64_t>(1, CountOf(tried.shape)) : 1;
  return TryRounds(tried, std::max<int64_t>(1, (values + step - 1) / step),
                   [this, tried, step](int64_t round, const Operands& operands) {
                     problem_.fill(tried, Values::kWholeLine, round * step, operands);
                   });
}

Attempt CaseRunner::TryValues(const Case& tried, std::span<const SourceValue> values) {
  const int64_t count = CountOf(tried.shape);
  if (count == 0 || problem_.operands(tried).inputs.empty()) return {};
  const auto fill = [this, tried, count, values = std::vector(values.begin(), values.end())](
                        int64_t round, const Operands& operands) {
    problem_.fill(tried, Values::kContestRange, 0, operands);
    const op::Tensor& first = *TensorsOf(operands.inputs).at(0);
    const bool is_float = worker::TypeOf(first.type).is_float;
    const Elements elements(first);
    // Only an elementwise problem is known to take values from outside its range.
    double low = problem_.is_elementwise ? -HUGE_VAL : HUGE_VAL;
    double high = -low;
    for (int64_t at = 0; at < count && !problem_.is_elementwise; ++at) {
      low = std::min(low, elements[at]);
      high = std::max(high, elements[at]);
    }
    for (int64_t at = 0; at < count && round * count + at < std::ssize(values); ++at) {
      const auto [value, units] = values[round * count + at];
      if (value < low || value > high) continue;
      elements.Set(at, is_float ? value : value + units);
      if (is_float && std::isnormal(elements[at])) elements.Nudge(at, units);
    }
  };
  const int64_t rounds = (std::ssize(values) + count - 1) / count;
  return TryRounds(tried, problem_.is_elementwise ? rounds : std::min<int64_t>(rounds, 2), fill);
}

Attempt CaseRunner::TryWithoutValues(const Case& tried) {
  worker::Request request = RequestFor(tried);
  request.session->compute_values = request.session->check = false;
  return Launch(request);
}

}  // namespace ascsim::judge
