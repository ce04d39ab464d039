#include "dataflow/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

using Entry = Slice::Entry;

constexpr double kLeastShare = 0.01;
constexpr double kLeastCancellation = 32;
constexpr int kShortestLongSum = 32;

bool IsSum(const Step& step) {
  using enum Operation;
  if (step.formula == Formula::kReduce) return step.operation == kAdd;
  return step.formula == Formula::kElementwise &&
         (step.operation == kAdd || step.operation == kSub || step.operation == kMulAddDst);
}

double UnitRoundoff(Type type) {
  return type == Type::kFloat ? 0x1p-24 : type == Type::kHalf ? 0x1p-11 : 0x1p-8;
}

// What one line does in a slice.
struct Tally {
  const Entry* worst = nullptr;
  double worst_error = 0;
  double exact = 0;  // Of the worst.
  int additions = 0;
};

std::string CauseOf(const Tally& tally) {
  const Step& step = *tally.worst->step;
  const double value = tally.worst->node.value;
  const std::string call =
      fmt::format("{}{}", step.is_in_library ? "a step of " : "", step.call.name);
  const std::string_view type = Name(step.type);
  if (!std::isfinite(value) || std::abs(tally.exact) > LimitsOf(step.type).highest) {
    return std::isfinite(tally.exact) ? fmt::format("{} overflows {}: the exact result is {}", call,
                                                    type, NumberText(tally.exact))
                                      : fmt::format("{} overflows {}", call, type);
  }
  if (tally.additions >= kShortestLongSum)
    return fmt::format("{} makes a long sum in {}: {} terms", call, type, tally.additions + 1);
  const double smallest = step.type == Type::kHalf ? 0x1p-14 : 0x1p-126;
  if (std::abs(tally.exact) < smallest) {
    return fmt::format("{} underflows {}: {} becomes {}", call, type, NumberText(tally.exact),
                       NumberText(value));
  }
  const bool may_be_approximate =
      step.formula == Formula::kElementwise &&
      (step.operation == Operation::kRsqrt || step.operation == Operation::kReciprocal);
  if (may_be_approximate && tally.worst_error > UnitRoundoff(step.type)) {
    return fmt::format("{} is approximate on this chip, here to {:.1e}: use {}", call,
                       tally.worst_error,
                       step.operation == Operation::kRsqrt ? "Sqrt and Div" : "Div");
  }
  return fmt::format("{} rounds to {}", call, type);
}

}  // namespace

double RelativeError(double value, double exact, double floor) {
  if (IsSame(value, exact)) return 0;
  const double error = std::abs(value - exact) / std::max(std::abs(exact), floor);
  return error < 1 ? error : 1;
}

void Ranking::Credit(std::map<Line, Part>& parts, const Step& step, double error,
                     std::string cause) {
  Part& part = parts[Line(step)];
  part.error += error;
  if (error <= part.worst) return;
  part.worst = error;
  part.step = &step;
  part.cause = std::move(cause);
}

double Ranking::Add(const Slice& slice, double floor) {
  const std::vector<Entry>& entries = slice.entries();
  std::map<Line, Tally> tallies;
  std::vector<Tally*> tally_of;
  std::vector<double> errors;
  for (const Entry& entry : entries) {
    const bool is_as_last = !tally_of.empty() && (&entry)[-1].step == entry.step;
    Tally& tally =
        *tally_of.emplace_back(is_as_last ? tally_of.back() : &tallies[Line(*entry.step)]);
    const double local = errors.emplace_back(slice.LocalError(entry));
    tally.additions += IsSum(*entry.step) && !entry.step->is_in_library ? 1 : 0;
    if (local == 0) continue;
    const double exact = std::isfinite(local) ? entry.node.value - local : entry.node.shadow;
    const double error = RelativeError(entry.node.value, exact) + (std::isfinite(local) ? 0 : 1);
    if (error > tally.worst_error) tally = {&entry, error, exact, tally.additions};
  }

  // Scalar code is taken to pass on the relative error of what it reads.
  const auto error_in_scalar_code = [&](const auto& value_of) {
    double most = 0;
    for (const int32_t read : slice.read_by_scalar_code())
      most = std::max(most, RelativeError(value_of(read), entries[read].node.shadow));
    return most;
  };
  const Node& root = slice.root().node;
  double sum = 0;
  for (const auto& [line, tally] : tallies) {
    if (tally.worst == nullptr) continue;
    const Tally* const rounded = &tally;
    const std::vector<double>& values =
        slice.Run([&](const Entry& entry, const std::vector<double>& before) {
          const double exact = slice.Compute(entry, *entry.step, before);
          const size_t index = before.size();
          if (tally_of[index] != rounded || errors[index] == 0) return exact;
          return std::isfinite(errors[index]) ? exact + errors[index] : entry.node.value;
        });
    const double error = std::max(RelativeError(values.back(), root.shadow, floor),
                                  error_in_scalar_code([&](int32_t read) { return values[read]; }));
    if (error > 0) Credit(roundings_, *tally.worst->step, error, CauseOf(tally));
    sum += error;
  }
  total_ += sum;

  const double root_error = RelativeError(root.value, root.shadow, floor);
  const Entry* cancelling = nullptr;
  double most = kLeastCancellation;
  for (const Entry& entry : entries) {
    const Node& node = entry.node;
    if (entry.step->formula != Formula::kElementwise || !IsSum(*entry.step) ||
        !entry.has_operands() || !std::isfinite(node.value)) {
      continue;
    }
    const int32_t term = entry.operands[entry.step->operation == Operation::kMulAddDst ? 2 : 0];
    const double factor = std::abs(entries[term].node.shadow / node.shadow);
    if (!(factor > most) || RelativeError(node.value, node.shadow) < root_error / 2) continue;
    const std::vector<double>& values =
        slice.Run([&](const Entry& other, const std::vector<double>& before) {
          return &other == &entry ? node.value : slice.Compute(other, *other.step, before);
        });
    if (RelativeError(values.back(), root.shadow, floor) < root_error / 2) continue;
    cancelling = &entry;
    most = 2 * factor;
  }
  if (cancelling != nullptr && root_error > 0) {
    Credit(cancellations_, *cancelling->step, sum,
           fmt::format("{} cancels: its result is {:.2g} times smaller than its operands",
                       cancelling->step->call.name, most / 2));
  }
  return error_in_scalar_code([&](int32_t read) { return entries[read].node.value; });
}

std::vector<Remark> Ranking::Remarks(const Tape& tape) const {
  std::vector<std::pair<double, Remark>> ranked;
  for (const auto* parts : {&roundings_, &cancellations_}) {
    for (const auto& [line, part] : *parts) {
      const double share = part.error / total_;
      if (share < kLeastShare) continue;
      const char* verb = parts == &roundings_ ? "adds" : "magnifies";
      ranked.push_back(
          {share, tape.RemarkOn(*part.step, fmt::format("{} {:.0f}% of the error; {}", verb,
                                                        100 * share, part.cause))});
    }
  }
  std::ranges::stable_sort(ranked, std::greater{}, &std::pair<double, Remark>::first);
  std::vector<Remark> remarks;
  for (auto& [share, remark] : ranked) remarks.push_back(std::move(remark));
  return remarks;
}

}  // namespace ascsim::dataflow
