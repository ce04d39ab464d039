#include "judge/case_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "judge/sources.h"

namespace ascsim::judge {
namespace {

constexpr int64_t kMostLaunchesPerCase = 64;

// The checker has already seen the case once; on long ones a second look costs too much.
constexpr int64_t kLongestCheckedTwice = 1 << 16;

using Buffers = std::vector<std::vector<std::byte>>;

Buffers Allocate(std::vector<Operand>& operands) {
  Buffers buffers;
  for (op::Tensor* tensor : TensorsOf(operands)) {
    tensor->data = buffers.emplace_back(BytesOf(*tensor)).data();
  }
  return buffers;
}

std::optional<Failure> FailureOf(const Attempt& attempt, std::string reason) {
  const auto error = std::ranges::find(attempt.findings, "error", &Finding::severity);
  if (error != attempt.findings.end()) reason = fmt::format("an error finding, [{}]", error->id);
  if (reason.empty()) return std::nullopt;
  return Failure{reason, attempt.errors.first_outside, attempt.findings, attempt.printed};
}

std::string OutsideText(const Errors& errors) {
  return fmt::format("{} of {} elements are outside the tolerance", errors.outside, errors.count);
}

}  // namespace

bool Attempt::HasError() const {
  return std::ranges::count(findings, "error", &Finding::severity) > 0;
}

std::optional<Failure> Attempt::ContestFailure() const {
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
  return kernel_.RequestFor(tried, problem_.operands(tried));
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
  try {
    if (!worker_) worker_.emplace(kernel_.WorkerCommand());
    // The model counts CPU time, and says where a kernel hangs. This is for code that sleeps.
    attempt.reply = worker_->Ask(request, 4 * request.session->time_limit_s, send, receive);
    attempt.printed = worker_->TakePrinted();
    if (attempt.reply.refusal != worker::Reply::Refusal::kNone) {
      attempt.findings.push_back({"crash", "error", path, 0, attempt.reply.message});
    }
    for (const ascsim::Finding& finding : attempt.reply.findings) {
      attempt.findings.push_back(kernel_.sources().Relocated(Flattened(finding)));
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

Attempt CaseRunner::Try(worker::Request request, const Case& tried, Values values, int64_t first) {
  Operands got = problem_.operands(tried);
  const Buffers inputs = Allocate(got.inputs);
  const Buffers outputs = Allocate(got.outputs);
  problem_.fill(values, first, got);
  request.operands = kernel_.RequestFor(tried, got).operands;
  Attempt attempt = Launch(request);
  has_hung_ = has_hung_ || attempt.reply.hung;
  if (!attempt.reply.finished) return attempt;

  Operands want = got;
  const Buffers expected = Allocate(want.outputs);
  problem_.reference(want);
  const std::vector<Errors> by_output = Compare(problem_, got, want);
  for (size_t output = 0; output < by_output.size(); ++output) {
    const Errors& errors = by_output[output];
    attempt.errors.Merge(errors);
    const double share = problem_.tolerance(TensorsOf(got.outputs)[output]->type).share;
    if (attempt.too_many_outside.empty() && errors.outside > 0 &&
        static_cast<double>(errors.outside) / static_cast<double>(errors.count) > share) {
      attempt.too_many_outside =
          fmt::format("{}, and {}% may be", OutsideText(errors), 100 * share);
    }
  }
  return attempt;
}

Attempt CaseRunner::TryContestRange(const Case& tried, bool timed) {
  worker::Request request = RequestFor(tried);
  request.session->time = timed;
  return Try(request, tried, Values::kContestRange, 0);
}

Attempt CaseRunner::TryWholeLine(const Case& tried, int64_t values) {
  const int64_t count = CountOf(tried.shape);
  worker::Request request = RequestFor(tried);
  request.watches_past_outputs = true;
  Errors errors;
  for (int64_t launch = 0;; ++launch) {
    request.session->check = launch == 0 && count <= kLongestCheckedTwice;
    Attempt attempt = Try(request, tried, Values::kWholeLine, launch * count);
    errors.Merge(std::exchange(attempt.errors, {}));
    const bool is_enough = (launch + 1) * count >= values || launch + 1 == kMostLaunchesPerCase;
    if (is_enough || count == 0 || attempt.CorrectnessFailure()) {
      attempt.errors = errors;
      return attempt;
    }
  }
}

Attempt CaseRunner::TryWithoutValues(const Case& tried) {
  worker::Request request = RequestFor(tried);
  request.session->compute_values = request.session->check = false;
  return Launch(request);
}

}  // namespace ascsim::judge
