#include "dataflow/repair_search.h"

#include <algorithm>
#include <cmath>

#include "dataflow/escapes.h"

namespace ascsim::dataflow {
namespace {

constexpr uint64_t kMostEvaluations = 1 << 27;
constexpr uint64_t kEvaluationsOfLookUp = 16;
constexpr size_t kMostEarlierBatches = 1024;
constexpr size_t kMostEarlierSteps = 32;
constexpr size_t kFewestToSolveFor = 3;  // Examples.
constexpr double kCloseMiss = 0.25;

// Scalar code mostly takes a mean, a reciprocal or a reciprocal root of what it read. Zero: it is
// taken to give what it gave.
constexpr double kScalarCodePowers[] = {0, -1, -0.5, 1, 0.5};

using Curve = std::function<double(double)>;

// By the secant method, from a few points near `start`.
std::vector<double> RootsNear(const Curve& curve, double start, double tolerance) {
  std::vector<double> roots;
  const double unit = start == 0 ? 1 : start;
  for (const double from : {start, -unit, unit / 4, unit * 4}) {
    double x[] = {from, from == 0 ? 0x1p-6 : from * (1 + 0x1p-6)};
    double y[] = {curve(x[0]), curve(x[1])};
    for (int i = 0; i < 12 && std::abs(y[1]) > tolerance * 1e-4; ++i) {
      const double next = x[1] - y[1] * (x[1] - x[0]) / (y[1] - y[0]);
      if (!std::isfinite(next)) break;
      x[0] = std::exchange(x[1], next);
      y[0] = std::exchange(y[1], curve(next));
    }
    if (!(std::abs(y[1]) <= tolerance)) continue;
    roots.push_back(x[1]);
    if (from != start) break;
  }
  return roots;
}

// By bisection, wherever the sign changes between two powers of four.
std::vector<double> RootsAnywhere(const Curve& curve) {
  constexpr int kLargestPower = 12;
  std::vector<double> roots;
  for (const double sign : {1, -1}) {
    double inner = 0;
    double at_inner = curve(inner);
    for (int power = -kLargestPower; power <= kLargestPower; ++power) {
      const double outer = std::ldexp(sign, 2 * power);
      const double at_outer = curve(outer);
      if (at_inner * at_outer <= 0 && at_inner != at_outer) {
        double ends[] = {inner, outer};
        for (int i = 0; i < 28; ++i) {
          const double middle = (ends[0] + ends[1]) / 2;
          ends[curve(middle) * at_inner > 0 ? 0 : 1] = middle;
        }
        roots.push_back(ends[1]);
      }
      inner = outer;
      at_inner = at_outer;
    }
  }
  return roots;
}

bool IsRewritten(const Target& target, const Slice::Entry& entry) {
  const Step& step = *entry.step;
  const Step& changed = target.step();
  if (target.reach == Target::kEveryResult)
    return entry.has_operands() && step.formula != Formula::kScalarCode;
  if (!entry.has_operands() && IsAuthorsCall(step)) return false;
  if (&changed == &step) return true;
  // To move a store comes to the same as to move every load.
  if (changed.formula == Formula::kStore) return step.formula == Formula::kLoad;
  if (changed.is_in_library)
    return step.is_in_library && entry.has_operands() && Line(step) == Line(changed);
  // One constant is taken for scalar code's result in those iterations that follow a scalar read.
  const auto is_fixed = [](const Step& scalar) {
    return scalar.formula == Formula::kConstant ||
           (scalar.formula == Formula::kScalarCode && !scalar.has_varied);
  };
  if (is_fixed(changed) && is_fixed(step) && !step.is_in_library &&
      IsSameCall(changed.call, step.call))
    return target.reach == Target::kAllCallers || step.stack == changed.stack;
  return target.reach == Target::kAllCallers && IsOfSameCall(changed, step);
}

}  // namespace

double Visit::WithOperands(const std::function<double(int, double)>& change) const {
  double operands[3] = {};
  bool is_changed = false;
  for (int i = 0; i < 3 && entry.operands[i] != Slice::kNone; ++i) {
    operands[i] = change(i, Operand(i));
    is_changed |= !IsSame(operands[i], Operand(i));
  }
  return is_changed ? Evaluate(*entry.step, operands[0], operands[1], operands[2]) : AsRun();
}

bool IsAuthorsCall(const Step& step) {
  return step.formula < Formula::kConstant || step.formula == Formula::kRoundByAdding;
}

bool IsOfSameCall(const Step& one, const Step& other) {
  return IsSameCall(one.call, other.call) && one.formula == other.formula &&
         one.operation == other.operation && one.type == other.type;
}

bool IsArgument(const Slice& slice, const Slice::Entry& entry, int operand) {
  return entry.operands[operand] != Slice::kNone &&
         Line(*slice.entries()[entry.operands[operand]].step) != Line(*entry.step);
}

RepairSearch::RepairSearch(const Tape& tape, std::span<const Example> examples)
    : tape_(tape), examples_(examples) {
  for (const Slice::Entry& entry : first_slice().entries())
    has_scalar_code_ |= entry.step->formula == Formula::kScalarCode && entry.has_operands();
}

bool RepairSearch::is_spent() const { return evaluations_ > kMostEvaluations; }

std::span<const double> RepairSearch::Powers() const {
  return std::span(kScalarCodePowers).first(has_scalar_code_ ? std::size(kScalarCodePowers) : 1);
}

const std::vector<Batch>& RepairSearch::LatestResults(NodeId user, uint32_t lanes) {
  const size_t end = tape_.BatchesBefore(user);
  const auto [entry, is_new] = latest_results_.try_emplace({end, lanes});
  std::vector<Batch>& latest = entry->second;
  const size_t begin = is_new ? end - std::min(end, kMostEarlierBatches) : end;
  for (size_t index = end; index-- > begin && latest.size() < kMostEarlierSteps;) {
    const Batch batch = tape_.batches()[index];
    const Step& step = tape_.StepOf(batch.first);
    // Of a library call, only the last step leaves a result.
    const auto supersedes = [&](Batch later) {
      const Step& other = tape_.StepOf(later.first);
      return &other == &step || (other.is_in_library && Line(other) == Line(step));
    };
    if (batch.count == lanes && std::ranges::none_of(latest, supersedes)) latest.push_back(batch);
  }
  return latest;
}

std::vector<const Step*> RepairSearch::EarlierSteps(NodeId user, NodeId lane) {
  std::vector<const Step*> steps;
  const std::optional<Batch> own = tape_.BatchOf(lane);
  if (!own) return steps;
  const Line line(tape_.StepOf(user));
  for (const Batch batch : LatestResults(user, own->count)) {
    const Step& step = tape_.StepOf(batch.first);
    if (Line(step) != line) steps.push_back(&step);
  }
  return steps;
}

std::optional<double> RepairSearch::EarlierValue(NodeId user, NodeId lane, const Step& source) {
  evaluations_ += kEvaluationsOfLookUp;
  const std::optional<Batch> own = tape_.BatchOf(lane);
  if (!own) return std::nullopt;
  for (const Batch batch : LatestResults(user, own->count)) {
    if (&tape_.StepOf(batch.first) == &source) return tape_[batch.first + lane - own->first].shadow;
  }
  return std::nullopt;
}

double RepairSearch::ResultOf(const Example& example, const Target& target, const Rewrite& rewrite,
                              double power) {
  const Slice& slice = example.slice;
  evaluations_ += slice.entries().size();
  const auto compute = [&](const Slice::Entry& entry, const std::vector<double>& values) {
    if (IsRewritten(target, entry)) return rewrite({example, entry, values});
    if (power == 0 || entry.step->formula != Formula::kScalarCode || !entry.has_operands())
      return slice.Compute(entry, *entry.step, values);
    // The first of these entries stands for what was read, and the next for what came of it.
    const Slice::Entry& read = slice.entries()[entry.operands[0]];
    const double ratio = values[entry.operands[0]] / read.node.value;
    if (!std::isfinite(ratio)) return entry.node.value;
    return entry.node.value *
           (read.step->formula == Formula::kScalarCode ? std::pow(ratio, power) : ratio);
  };
  return slice.Run(compute).back();
}

std::optional<double> RepairSearch::Miss(const Target& target, const Rewrite& rewrite,
                                         double power) {
  double worst = 0;
  for (const Example& example : examples_) {
    if (is_spent()) return std::nullopt;
    const double result = ResultOf(example, target, rewrite, power);
    if (IsSame(result, example.element.want)) continue;
    const double miss = std::abs(result - example.element.want) / example.element.tolerance;
    if (!(miss <= 1)) return std::nullopt;
    worst = std::max(worst, miss);
  }
  return worst;
}

void RepairSearch::Keep(Change change, double miss, const Target& target, const std::string& text) {
  Step step = target.blamed != nullptr ? *target.blamed : target.step();
  if (target.reach == Target::kAllCallers) step.stack = 0;
  found_.push_back(
      {change, miss, {step, "they come right " + text, change == Change::kMissingCall}});
}

void RepairSearch::AlsoBlame(const Step& step, const std::string& text) {
  found_.push_back({found_.back().change, found_.back().miss, {step, "they come right " + text}});
}

bool RepairSearch::Try(Change change, const Target& target, const std::string& text,
                       const Rewrite& rewrite) {
  return std::ranges::any_of(Powers(), [&](double power) {
    const std::optional<double> miss = Miss(target, rewrite, power);
    if (miss) Keep(change, *miss, target, text);
    return miss.has_value();
  });
}

// The number is chosen on one example, and tried on all.
void RepairSearch::Solve(Change change, const Target& target, std::optional<double> start,
                         const std::function<std::string(double)>& text,
                         const std::function<double(const Visit&, double)>& rewrite) {
  if (examples_.size() < kFewestToSolveFor) return;
  const Example& example = *std::ranges::max_element(examples_, {}, [](const Example& other) {
    const double off = std::abs(other.slice.root().node.shadow - other.element.want);
    return std::isfinite(off) ? off / other.element.tolerance : 0;
  });
  double number = 0;
  const Rewrite with_number = [&](const Visit& visit) { return rewrite(visit, number); };
  for (const double power : Powers()) {
    if (is_spent()) return;
    const Curve off_at = [&](double tried) {
      number = tried;
      return ResultOf(example, target, with_number, power) - example.element.want;
    };
    for (const double root :
         start ? RootsNear(off_at, *start, example.element.tolerance) : RootsAnywhere(off_at)) {
      number = root;
      if (const std::optional<double> miss = Miss(target, with_number, power))
        return Keep(change, *miss, target, text(root));
    }
  }
}

bool RepairSearch::HasCloseFit() const {
  return std::ranges::any_of(found_, [](const Found& found) { return found.miss < kCloseMiss; });
}

bool RepairSearch::HasRepairOf(const Step& call) const {
  return std::ranges::any_of(found_, [&](const Found& found) {
    return found.miss < kCloseMiss && IsSameCall(found.repair.step.call, call.call);
  });
}

std::vector<Repair> RepairSearch::Ranked() {
  if (found_.empty()) return {};
  // A change that only just fits is a coincidence, beside one that fits closely.
  const double close = 4 * std::ranges::min(found_, {}, &Found::miss).miss + kCloseMiss;
  std::ranges::stable_sort(
      found_, {}, [&](const Found& found) { return std::pair(found.miss > close, found.change); });
  std::vector<Repair> repairs;
  for (const Found& found : found_) repairs.push_back(found.repair);
  return repairs;
}

}  // namespace ascsim::dataflow
