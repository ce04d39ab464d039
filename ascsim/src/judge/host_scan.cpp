#include "judge/host_scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judge/sources.h"
#include "system/errors.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

// A tiling function costs more than a run_kernel does.
constexpr int64_t kLongestForEntry = 1 << 21;
constexpr int64_t kLongestForProject = 1 << 19;

// How a kernel names each type that can be guessed.
constexpr std::pair<ge::DataType, std::string_view> kTypeNames[] = {
    {ge::DT_FLOAT, "float"},     {ge::DT_FLOAT16, "half"},  {ge::DT_FLOAT16, "float16_t"},
    {ge::DT_BF16, "bfloat16_t"}, {ge::DT_INT32, "int32_t"}, {ge::DT_INT64, "int64_t"},
    {ge::DT_INT16, "int16_t"},   {ge::DT_INT8, "int8_t"},   {ge::DT_UINT8, "uint8_t"}};

// In a worker of its own, so that nothing that the host code leaks or prints reaches a case.
class Scanner {
 public:
  explicit Scanner(const BuiltKernel& kernel) : kernel_(kernel) {}

  bool has_hung() const { return has_hung_; }

  // None if the host code crashed or hung.
  std::optional<std::vector<worker::HostPath>> Scan(const Operands& at_last, worker::Scan scan) {
    worker::Request request = kernel_.RequestFor(at_last);
    if (request.library.empty()) return std::vector<worker::HostPath>();
    request.session->compute_values = request.session->check = false;
    request.scan = std::move(scan);
    try {
      if (!worker_) worker_.emplace(kernel_.WorkerCommand());
      return worker_->Ask(request, 20 + 4 * kernel_.settings().model.time_limit_s).paths;
    } catch (const worker::WorkerDied& death) {
      worker_.reset();
      has_hung_ = death.hung;
      return std::nullopt;
    }
  }

 private:
  const BuiltKernel& kernel_;
  std::optional<worker::Worker> worker_;
  bool has_hung_ = false;
};

std::vector<int64_t*> AxesOf(Operands& operands) {
  std::vector<int64_t*> axes;
  for (auto* side : {&operands.inputs, &operands.outputs}) {
    for (op::Tensor* tensor : TensorsOf(*side)) {
      for (int64_t& axis : tensor->shape) axes.push_back(&axis);
    }
  }
  return axes;
}

// The operands at any length, where each of their axes grows in step with it.
class Growth {
 public:
  Growth(const Problem& problem, const Axis& axis) {
    if (axis.longest > 0 && axis.longest < 2 * kSample) return;
    try {
      sample_ = problem.operands(axis.at(kSample));
      Operands next = problem.operands(axis.at(kSample + 1));
      Operands far = problem.operands(axis.at(2 * kSample));
      const auto own = AxesOf(sample_);
      const auto nexts = AxesOf(next);
      const auto fars = AxesOf(far);
      if (nexts.size() != own.size() || fars.size() != own.size()) return;
      for (size_t at = 0; at < own.size(); ++at) {
        const int64_t step = steps_.emplace_back(*nexts[at] - *own[at]);
        if (step < 0 || *fars[at] != *own[at] + kSample * step) return;
        if (step > 0) first_ = std::max(first_, kSample - (*own[at] - 1) / step);
      }
      is_even_ = far.attributes == sample_.attributes;
    } catch (const IllegalCase&) {
      is_even_ = false;
    }
  }

  bool is_even() const { return is_even_; }
  int64_t first() const { return first_; }
  const std::vector<int64_t>& steps() const { return steps_; }

  Operands At(int64_t length) const {
    Operands operands = sample_;
    const std::vector<int64_t*> axes = AxesOf(operands);
    for (size_t at = 0; at < axes.size(); ++at) *axes[at] += (length - kSample) * steps_[at];
    return operands;
  }

 private:
  static constexpr int64_t kSample = 13;

  Operands sample_;
  std::vector<int64_t> steps_;
  int64_t first_ = 1;
  bool is_even_ = false;
};

// An integer type counts only as a template's argument, since any source has one for its lengths.
bool Names(const Sources& sources, ge::DataType type) {
  for (const Sources::File& file : sources.files()) {
    const std::vector<toolchain::Token> tokens = TokensOf(file.text);
    for (size_t at = 1; at < tokens.size(); ++at) {
      if (std::ranges::count(kTypeNames, std::pair(type, tokens[at].text)) > 0 &&
          (worker::TypeOf(type).is_float || tokens[at - 1].Is("<"))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::vector<int64_t> ExtremeLengths(const CaseRunner& runner, const Axis& axis) {
  const Growth growth(runner.problem(), axis);
  if (!growth.is_even()) return {};
  int64_t last = runner.kernel().declaration() != nullptr ? kLongestForProject : kLongestForEntry;
  if (axis.longest > 0) last = std::min(last, axis.longest);
  Scanner scanner(runner.kernel());
  std::set<int64_t> lengths;
  const auto survives = [&](int64_t low, int64_t high) {
    const auto paths = scanner.Scan(growth.At(high), {low, high, growth.steps()});
    for (const worker::HostPath& path : paths.value_or(std::vector<worker::HostPath>())) {
      lengths.insert(path.lengths.begin(), path.lengths.end());
    }
    return paths.has_value();
  };
  int64_t first = growth.first();
  if (!survives(first, last) && !scanner.has_hung()) {
    while (first < last && !scanner.has_hung()) {
      const int64_t middle = first + (last - first) / 2;
      if (survives(first, middle)) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    lengths.insert(first);
  }
  return {lengths.begin(), lengths.end()};
}

void AddClaimedTypes(const CaseRunner& runner, std::vector<Case>& starts,
                     std::vector<Finding>& notes) {
  const Problem& problem = runner.problem();
  if (problem.listed.empty()) return;
  const Sources& sources = runner.kernel().sources();
  Scanner scanner(runner.kernel());
  const auto path_of = [&](const Case& tried) {
    const auto paths = scanner.Scan(problem.operands(tried), {});
    return paths && !paths->empty() ? paths->front() : worker::HostPath();
  };
  std::vector<worker::HostPath> known;
  for (const Case& start : starts) known.push_back(path_of(start));
  for (const Case& guess : problem.guesses) {
    const bool is_float = worker::TypeOf(guess.type).is_float;
    try {
      const worker::HostPath path =
          Names(sources, guess.type) ? path_of(guess) : worker::HostPath();
      // One kernel for all types would be told any type's code, so that counts only for a float.
      const auto is_same = [&](const worker::HostPath& other) {
        return other.code == path.code && (!is_float || other.arguments == path.arguments);
      };
      if (path.launches > 0 && std::ranges::none_of(known, is_same)) {
        known.push_back(path);
        starts.push_back(guess);
      } else if ((guess.type == ge::DT_FLOAT || guess.type == ge::DT_FLOAT16) &&
                 worker::TypeOf(starts[0].type).is_float &&
                 worker::TypeOf(starts[0].type).parts == 1) {
        notes.push_back({"untried", "warning", sources.path(), 0,
                         fmt::format("{0} is not tried, since run_kernel has no code for it and "
                                     "the folder does not list the problem's types\n"
                                     "  fix: if the statement has it, judge with --dtype {0}",
                                     TypeName(guess.type))});
      }
    } catch (const IllegalCase&) {
      continue;
    } catch (const Unavailable& lack) {
      notes.push_back({"untried", "warning", problem.source, 0,
                       fmt::format("{} is not tried: {}", TypeName(guess.type), lack.what())});
    }
  }
}

}  // namespace ascsim::judge
