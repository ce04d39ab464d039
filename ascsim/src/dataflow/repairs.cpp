#include "dataflow/repairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "dataflow/escapes.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

using Entry = Slice::Entry;
using Values = std::vector<double>;

constexpr uint64_t kMostEvaluations = 1 << 26;
constexpr size_t kEarlierCalls = 64;
constexpr size_t kRecentResults = 8;
constexpr size_t kFewestToSolveFor = 3;  // Examples, for a change that has a number to choose.

struct Function {
  const char* name;
  double (*of)(double);
};

constexpr Function kFunctions[] = {
    {"Abs", [](double x) { return std::abs(x); }},
    {"a negation", [](double x) { return -x; }},
    {"Relu", [](double x) { return std::max(x, 0.0); }},
    {"Exp", [](double x) { return std::exp(x); }},
    {"Ln", [](double x) { return std::log(x); }},
    {"Sqrt", [](double x) { return std::sqrt(x); }},
    {"Rsqrt", [](double x) { return 1 / std::sqrt(x); }},
    {"Reciprocal", [](double x) { return 1 / x; }},
    {"a square", [](double x) { return x * x; }},
    {"Tanh", [](double x) { return std::tanh(x); }},
    {"Sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
    {"Silu", [](double x) { return x / (1 + std::exp(-x)); }},
    {"Erf", [](double x) { return std::erf(x); }},
    {"Erfc", [](double x) { return std::erfc(x); }},
    {"Gelu", [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }},
    {"Sin", [](double x) { return std::sin(x); }},
    {"Cos", [](double x) { return std::cos(x); }},
    {"Floor", [](double x) { return std::floor(x); }},
    {"Ceil", [](double x) { return std::ceil(x); }},
};

constexpr std::pair<const char*, Operation> kOperations[] = {
    {"a sum", Operation::kAdd},     {"a difference", Operation::kSub},
    {"a product", Operation::kMul}, {"a quotient", Operation::kDiv},
    {"a maximum", Operation::kMax}, {"a minimum", Operation::kMin}};

constexpr std::pair<const char*, AscendC::CMPMODE> kComparisons[] = {
    {"LT", AscendC::CMPMODE::LT}, {"GT", AscendC::CMPMODE::GT}, {"LE", AscendC::CMPMODE::LE},
    {"GE", AscendC::CMPMODE::GE}, {"EQ", AscendC::CMPMODE::EQ}, {"NE", AscendC::CMPMODE::NE}};

constexpr std::pair<const char*, AscendC::RoundMode> kRoundings[] = {
    {"CAST_RINT", AscendC::RoundMode::CAST_RINT},
    {"CAST_FLOOR", AscendC::RoundMode::CAST_FLOOR},
    {"CAST_CEIL", AscendC::RoundMode::CAST_CEIL},
    {"CAST_ROUND", AscendC::RoundMode::CAST_ROUND},
    {"CAST_TRUNC", AscendC::RoundMode::CAST_TRUNC}};

// Scalar code mostly takes a mean, a reciprocal or a reciprocal root of what it read. Zero: it is
// taken to give what it gave.
constexpr double kScalarCodePowers[] = {0, -1, -0.5, 1, 0.5};

// In the order in which they are believed.
enum class Change : uint8_t { kCall, kOperand, kConstant, kIndex, kMissingCall };

// One entry, as a change sees it.
struct Visit {
  double Operand(int i) const { return values[entry.operands[i]]; }
  double AsRun() const { return example.slice.Compute(entry, *entry.step, values); }
  double With(const Step& step) const { return example.slice.Compute(entry, step, values); }

  const Example& example;
  const Entry& entry;
  const Values& values;
};
using Rewrite = std::function<double(const Visit&)>;

bool IsAuthorsCall(const Step& step) {
  return step.formula < Formula::kConstant || step.formula == Formula::kRoundByAdding;
}

bool IsOfSameCall(const Step& one, const Step& other) {
  return IsSameCall(one.call, other.call) && one.formula == other.formula &&
         one.operation == other.operation && one.type == other.type;
}

// Whether an operand of a library call's step comes from outside the call.
bool IsArgument(const Slice& slice, const Entry& entry, int operand) {
  return entry.operands[operand] != Slice::kNone &&
         Line(*slice.entries()[entry.operands[operand]].step) != Line(*entry.step);
}

// The argument of a library call, from one of its steps.
double ArgumentOf(const Visit& visit) {
  const std::vector<Entry>& entries = visit.example.slice.entries();
  const Line line(*visit.entry.step);
  std::vector<int32_t> left{static_cast<int32_t>(visit.values.size())};
  while (!left.empty()) {
    const int32_t at = left.back();
    left.pop_back();
    const Step& step = *entries[at].step;
    if (Line(step) != line) return visit.values[at];
    for (const int32_t operand : entries[at].operands) {
      if (operand != Slice::kNone) left.push_back(operand);
    }
  }
  return visit.AsRun();
}

class Search {
 public:
  Search(const Tape& tape, const Reporter& buffers, std::span<const Example> examples,
         int64_t row_length)
      : tape_(tape), buffers_(buffers), examples_(examples), row_length_(row_length) {}

  std::vector<Repair> Run() {
    std::map<NodeId, const Entry*> first_of_step;  // In program order.
    std::set<const Step*> seen;
    for (const Entry& entry : examples_[0].slice.entries()) {
      if (seen.insert(entry.step).second) first_of_step[entry.id] = &entry;
      has_scalar_code_ |= entry.step->formula == Formula::kScalarCode && entry.has_operands();
    }
    std::set<Line> library_calls;
    for (const auto& first : first_of_step) {
      const Entry* const entry = first.second;
      const Step& step = *entry->step;
      if (step.is_in_library) {
        if (!entry->has_operands() || !IsArgument(examples_[0].slice, *entry, 0) ||
            !library_calls.emplace(step).second) {
          continue;
        }
        TryLibraryCall(step);
        TryOperands(*entry);
        continue;
      }
      TryStep(*entry);
      // A helper function may be wrong for every caller. That is tried at the second of them.
      const auto is_earlier_caller = [&](const auto& other) {
        return other.first < entry->id && IsOfSameCall(*other.second->step, step);
      };
      changes_all_callers_ = std::ranges::count_if(first_of_step, is_earlier_caller) == 1;
      if (changes_all_callers_) TryStep(*entry);
      changes_all_callers_ = false;
    }
    // This is the dearest search, so it is the last resort.
    for (const auto& [id, entry] : first_of_step) {
      const Step& step = *entry->step;
      if (found_.empty() && IsAuthorsCall(step) && !step.is_in_library) TryDestinations(*entry);
    }
    return Ranked();
  }

 private:
  struct Redirection {
    const Step* overwritten;
    const Step* spared;
  };
  struct Found {
    Change change;
    double miss;  // The worst error that is left, over its tolerance.
    Repair repair;
  };

  bool IsChanged(const Step& changed, const Step& step) const {
    if (&changed == &step) return true;
    if (changed.formula == Formula::kStore) return step.formula == Formula::kLoad;
    if (changed.is_in_library) return step.is_in_library && Line(step) == Line(changed);
    return changes_all_callers_ && IsOfSameCall(changed, step);
  }

  // The step's latest result before `id`, in the same lane.
  std::optional<double> EarlierValue(NodeId id, const Step& step) {
    evaluations_ += kEarlierCalls;
    for (const NodeId earlier : tape_.EarlierInLane(id, kEarlierCalls)) {
      if (&tape_.StepOf(earlier) == &step) return tape_[earlier].shadow;
    }
    return std::nullopt;
  }

  // As if `writer` had overwritten the results of one step, and spared those of another.
  double Redirected(const Visit& visit, const Step& writer) {
    double operands[3] = {};
    bool is_changed = false;
    for (int i = 0; i < 3 && visit.entry.operands[i] != Slice::kNone; ++i) {
      const Entry& source = visit.example.slice.entries()[visit.entry.operands[i]];
      std::optional<double> other;
      if (source.step == &writer) {
        other = EarlierValue(source.id, *redirection_->spared);
      } else if (source.step == redirection_->overwritten && visit.entry.step != &writer) {
        other = EarlierValue(visit.entry.id, writer);
      }
      is_changed |= other.has_value();
      operands[i] = other.value_or(visit.Operand(i));
    }
    return is_changed ? Evaluate(*visit.entry.step, operands[0], operands[1], operands[2])
                      : visit.AsRun();
  }

  double ResultOf(const Example& example, const Step& step, const Rewrite& rewrite, double power) {
    const Slice& slice = example.slice;
    evaluations_ += slice.entries().size();
    const auto compute = [&](const Entry& entry, const Values& values) {
      double value = entry.node.value;
      if (redirection_ && entry.has_operands() && entry.step->formula != Formula::kScalarCode) {
        value = Redirected({example, entry, values}, step);
      } else if (!redirection_ && IsChanged(step, *entry.step) &&
                 (entry.has_operands() || !IsAuthorsCall(*entry.step))) {
        value = rewrite({example, entry, values});
      } else if (power == 0 || entry.step->formula != Formula::kScalarCode ||
                 !entry.has_operands()) {
        value = slice.Compute(entry, *entry.step, values);
      } else {
        // The first of these entries stands for what was read, and the next for what came of it.
        const Entry& read = slice.entries()[entry.operands[0]];
        const double ratio = values[entry.operands[0]] / read.node.value;
        if (std::isfinite(ratio))
          value *= read.step->formula == Formula::kScalarCode ? std::pow(ratio, power) : ratio;
      }
      return value;
    };
    return slice.Run(compute).back();
  }

  std::optional<double> Miss(const Step& step, const Rewrite& rewrite, double power) {
    double worst = 0;
    for (const Example& example : examples_) {
      if (evaluations_ > kMostEvaluations) return std::nullopt;
      const double result = ResultOf(example, step, rewrite, power);
      if (IsSame(result, example.element.want)) continue;
      const double miss = std::abs(result - example.element.want) / example.element.tolerance;
      if (!(miss <= 1)) return std::nullopt;
      worst = std::max(worst, miss);
    }
    return worst;
  }

  std::span<const double> Powers() const {
    return std::span(kScalarCodePowers).first(has_scalar_code_ ? std::size(kScalarCodePowers) : 1);
  }

  void Keep(Change change, double miss, Step step, const std::string& text) {
    if (changes_all_callers_) step.stack = 0;
    found_.push_back({change, miss, {step, "they come right " + text}});
  }

  bool Try(Change change, const Step& step, const std::string& text, const Rewrite& rewrite) {
    return std::ranges::any_of(Powers(), [&](double power) {
      const std::optional<double> miss = Miss(step, rewrite, power);
      if (miss) Keep(change, *miss, step, text);
      return miss.has_value();
    });
  }

  // Chooses a number by the secant method on one example, and tries it on all.
  void Solve(Change change, const Step& step, double start,
             const std::function<std::string(double)>& text,
             const std::function<double(const Visit&, double)>& rewrite) {
    if (examples_.size() < kFewestToSolveFor || evaluations_ > kMostEvaluations) return;
    const Example& example = *std::ranges::max_element(examples_, {}, [](const Example& other) {
      const double off = std::abs(other.slice.root().node.shadow - other.element.want);
      return std::isfinite(off) ? off / other.element.tolerance : 0;
    });
    double number = 0;
    const Rewrite with_number = [&](const Visit& visit) { return rewrite(visit, number); };
    for (const double power : Powers()) {
      const auto off_at = [&](double tried) {
        number = tried;
        return ResultOf(example, step, with_number, power) - example.element.want;
      };
      for (const double from : {start, -start, start / 4, start * 4}) {
        double x[] = {from, from == 0 ? 0x1p-6 : from * (1 + 0x1p-6)};
        double off[] = {off_at(x[0]), off_at(x[1])};
        for (int i = 0; i < 12 && std::abs(off[1]) > example.element.tolerance * 1e-4; ++i) {
          const double next = x[1] - off[1] * (x[1] - x[0]) / (off[1] - off[0]);
          if (!std::isfinite(next)) break;
          x[0] = std::exchange(x[1], next);
          off[0] = std::exchange(off[1], off_at(next));
        }
        if (const std::optional<double> miss = Miss(step, with_number, power))
          return Keep(change, *miss, step, text(number));
        if (std::abs(off[1]) <= example.element.tolerance && from != start) break;
      }
    }
  }

  void TryStep(const Entry& entry) {
    const Step& step = *entry.step;
    if (step.formula == Formula::kLoad || step.formula == Formula::kStore) {
      TryIndices(step);
    } else if (step.formula == Formula::kConstant || step.formula == Formula::kScalarCode) {
      TryScalar(entry);
    } else if (IsAuthorsCall(step) && entry.has_operands()) {
      TryCall(entry);
      if (step.formula != Formula::kReduce) TryOperands(entry);
    }
    if (IsFloating(step.type) && (step.formula == Formula::kLoad || IsAuthorsCall(step)) &&
        (step.formula != Formula::kReduce || step.operation == Operation::kMove)) {
      TryMissingCall(step);
    }
  }

  void TryLibraryCall(const Step& step) {
    Try(Change::kCall, step, fmt::format("without this {}", step.call.name), ArgumentOf);
    for (const Function& function : kFunctions) {
      const std::string text =
          std::string_view(function.name) == step.call.name
              ? fmt::format("with the exact {} in place of the library's approximation",
                            function.name)
              : fmt::format("with {} in place of {}", function.name, step.call.name);
      Try(Change::kCall, step, text,
          [&](const Visit& visit) { return function.of(ArgumentOf(visit)); });
    }
  }

  void TryCall(const Entry& entry) {
    const Step& step = *entry.step;
    const char* name = step.call.name;
    const auto try_step = [&](const Step& other, const char* what, const char* instead_of) {
      Try(Change::kCall, step, fmt::format("with {} in place of {}", what, instead_of),
          [&](const Visit& visit) { return visit.With(other); });
    };
    Step other = step;
    if (step.formula == Formula::kCompare) {
      for (const auto& [text, comparison] : kComparisons) {
        other.comparison = comparison;
        try_step(other, text, "this comparison");
      }
    } else if (step.formula == Formula::kCast) {
      for (const auto& [text, rounding] : kRoundings) {
        other.rounding = rounding;
        if (IsDiscrete(step)) try_step(other, text, "this rounding");
      }
    } else if (entry.operands[1] == Slice::kNone) {
      if (step.formula == Formula::kReduce || step.operation == Operation::kMove) return;
      Try(Change::kCall, step, fmt::format("without this {}", name),
          [](const Visit& visit) { return visit.Operand(0); });
      for (const Function& function : kFunctions) {
        Try(Change::kCall, step, fmt::format("with {} in place of {}", function.name, name),
            [&](const Visit& visit) { return function.of(visit.Operand(0)); });
      }
    } else {
      Try(Change::kCall, step, fmt::format("if the sources of {} change places", name),
          [&](const Visit& visit) {
            const double third = entry.operands[2] == Slice::kNone ? 0 : visit.Operand(2);
            return Evaluate(step, visit.Operand(1), visit.Operand(0), third);
          });
      if (step.formula == Formula::kSelect) return;
      other.formula = Formula::kElementwise;
      for (const auto& [text, operation] : kOperations) {
        other.operation = operation;
        try_step(other, text, name);
      }
      if (step.formula == Formula::kReduce) return TryLongerReduction(step);
      for (const int kept : {0, 1}) {
        Try(Change::kCall, step, fmt::format("without this {}", name),
            [&](const Visit& visit) { return visit.Operand(kept); });
      }
    }
  }

  // The lanes after a reduction's last one are the nodes that follow it in its batch.
  void TryLongerReduction(const Step& partial) {
    const auto last = std::ranges::find_if(tape_.steps(), [&](const Step& step) {
      return step.formula == Formula::kReduce && step.operation == Operation::kMove &&
             Line(step) == Line(partial);
    });
    const auto extended = [&](const Visit& visit, int64_t more) {
      const Entry& before = visit.example.slice.entries()[visit.entry.operands[0]];
      double value = visit.Operand(0);
      for (NodeId id = before.node.operands[1] + 1; before.step == &partial && more > 0; --more) {
        if (!tape_.Holds(id) || tape_[id].step != tape_[id - 1].step) break;
        value = Evaluate(partial, value, tape_[id++].shadow, 0);
      }
      return value;
    };
    for (int64_t more = 1; more <= row_length_ && last != tape_.steps().end(); more *= 2) {
      const int64_t tried = 2 * more > row_length_ ? row_length_ : more;
      if (Try(Change::kIndex, *last, fmt::format("if {} takes more elements", partial.call.name),
              [&](const Visit& visit) { return extended(visit, tried); })) {
        return;
      }
    }
  }

  void TryOperands(const Entry& entry) {
    const Step& step = *entry.step;
    std::set<uint32_t> tried;
    for (const NodeId earlier : tape_.EarlierInLane(entry.id, kEarlierCalls)) {
      const Step& source = tape_.StepOf(earlier);
      if (source.type != step.from || !tried.insert(tape_[earlier].step).second) continue;
      if (source.is_in_library && !IsLastOfItsLine(earlier, entry.id)) continue;
      const auto replaced = [&](const Visit& visit, int which) {
        double operands[3] = {};
        for (int i = 0; i < 3; ++i) {
          if (visit.entry.operands[i] != Slice::kNone) operands[i] = visit.Operand(i);
        }
        evaluations_ += kEarlierCalls;
        for (const NodeId id : tape_.EarlierInLane(visit.entry.id, kEarlierCalls)) {
          if (&tape_.StepOf(id) != &source) continue;
          for (int i = 0; i < 3; ++i) {
            if (step.is_in_library ? IsArgument(visit.example.slice, visit.entry, i) : i == which)
              operands[i] = tape_[id].shadow;
          }
          break;
        }
        if (!visit.entry.has_operands()) return visit.AsRun();
        return Evaluate(*visit.entry.step, operands[0], operands[1], operands[2]);
      };
      for (const int which : {0, 1}) {
        if (entry.operands[which] == Slice::kNone || (step.is_in_library && which > 0)) continue;
        if (Try(Change::kOperand, step,
                fmt::format("if the {}source of {} is the result of line {}",
                            step.is_in_library || entry.operands[1] == Slice::kNone ? ""
                            : which == 0                                            ? "first "
                                                                                    : "second ",
                            step.call.name, source.call.where.line),
                [&](const Visit& visit) { return replaced(visit, which); }) &&
            !source.is_used && source.formula != Formula::kLoad) {
          Keep(Change::kOperand, found_.back().miss, source,
               fmt::format("if line {} gets the result of this {}, which nothing reads",
                           step.call.where.line, source.call.name));
        }
      }
    }
  }

  void TryDestinations(const Entry& entry) {
    const Step& step = *entry.step;
    std::vector<const Step*> earlier;
    for (const NodeId id : tape_.EarlierInLane(entry.id, kEarlierCalls)) {
      const Step& other = tape_.StepOf(id);
      const bool is_recent = earlier.size() < kRecentResults || other.formula == Formula::kLoad;
      if (is_recent && other.type == step.type && std::ranges::count(earlier, &other) == 0)
        earlier.push_back(&other);
    }
    for (const Step* overwritten : earlier) {
      for (const Step* spared : earlier) {
        if (spared == overwritten) continue;
        redirection_ = {overwritten, spared};
        if (const std::optional<double> miss = Miss(step, {}, 0)) {
          Keep(Change::kOperand, *miss, step,
               fmt::format("if {} writes over the result of line {}, and not that of line {}",
                           step.call.name, overwritten->call.where.line, spared->call.where.line));
        }
      }
    }
    redirection_.reset();
  }

  bool IsLastOfItsLine(NodeId earlier, NodeId user) const {
    const Line line(tape_.StepOf(earlier));
    const std::vector<NodeId> all = tape_.EarlierInLane(user, kEarlierCalls);
    return *std::ranges::find(all, line, [&](NodeId id) { return Line(tape_.StepOf(id)); }) ==
           earlier;
  }

  void TryScalar(const Entry& entry) {
    const Step& step = *entry.step;
    if (step.formula == Formula::kConstant || !step.has_varied) {
      return Solve(
          Change::kConstant, step, entry.node.value,
          [&](double number) {
            return fmt::format("if the scalar of {} is {:.4g}, and not {:.6g}", step.call.name,
                               number, entry.node.value);
          },
          [](const Visit&, double number) { return number; });
    }
    Solve(
        Change::kConstant, step, 1,
        [&](double factor) {
          return fmt::format("if the scalar code at or before {} gives {:.4g} times as much",
                             step.call.name, factor);
        },
        [](const Visit& visit, double factor) { return visit.entry.node.value * factor; });
  }

  void TryMissingCall(const Step& step) {
    for (const Function& function : kFunctions) {
      Try(Change::kMissingCall, step, fmt::format("with {} after this line", function.name),
          [&](const Visit& visit) { return function.of(visit.AsRun()); });
    }
    Solve(
        Change::kMissingCall, step, 1,
        [](double factor) { return fmt::format("if this result is multiplied by {:.4g}", factor); },
        [](const Visit& visit, double factor) { return visit.AsRun() * factor; });
    Solve(
        Change::kMissingCall, step, 0,
        [](double term) { return fmt::format("if {:.4g} is added to this result", term); },
        [](const Visit& visit, double term) { return visit.AsRun() + term; });
  }

  // Where a load reads, in elements.
  struct Address {
    int buffer;
    int64_t index;
  };
  using Readdress = std::function<Address(Address, int64_t output_index)>;

  // Given the store, it moves every load instead, which comes to the same.
  bool TryAddress(const Step& step, const std::string& text, const Readdress& readdress) {
    const auto loaded = [&](const Example& example, const Entry& entry) {
      const auto size = static_cast<int64_t>(SizeOf(entry.step->type));
      const int buffer = buffers_.GlobalIndex(entry.node.address());
      if (buffer < 0) return entry.node.value;
      const std::vector<GlobalBuffer>& all = buffers_.launch().buffers;
      const Address now = readdress(
          {buffer, static_cast<int64_t>(entry.node.address() - all[buffer].address) / size},
          example.element.index);
      const GlobalBuffer& other = all[now.buffer];
      if (now.index < 0 || (now.index + 1) * size > static_cast<int64_t>(other.bytes))
        return std::nan("");
      const auto* at = reinterpret_cast<const std::byte*>(other.address) + now.index * size;
      return Decode(entry.step->type, BitsAt(at, size));
    };
    return Try(Change::kIndex, step, text,
               [&](const Visit& visit) { return loaded(visit.example, visit.entry); });
  }

  void TryIndices(const Step& step) {
    const char* name = step.call.name;
    const std::pair<const char*, Readdress> own[] = {
        {"the output's own index",
         [](Address at, int64_t i) {
           return Address{at.buffer, i};
         }},
        {"the output's column",
         [&](Address at, int64_t i) {
           return Address{at.buffer, i % row_length_};
         }},
        {"the output's row",
         [&](Address at, int64_t i) {
           return Address{at.buffer, i / row_length_};
         }},
        {"the same column of the output's row", [&](Address at, int64_t i) {
           return Address{at.buffer, i - i % row_length_ + at.index % row_length_};
         }}};
    for (const auto& [text, readdress] : own) {
      const bool is_store = step.formula == Formula::kStore;
      if (TryAddress(step,
                     is_store ? fmt::format("if {} stores them where they were loaded from", name)
                              : fmt::format("if {} reads at {}", name, text),
                     readdress)) {
        return;
      }
    }
    if (step.formula == Formula::kStore) return;
    for (int buffer = 0; buffer < std::ssize(buffers_.launch().buffers); ++buffer) {
      TryAddress(step, fmt::format("if {} reads {}", name, buffers_.GlobalName(buffer)),
                 [&](Address at, int64_t) {
                   return Address{buffer, at.index};
                 });
    }
    for (int64_t distance = 1; distance <= 1 << 14; distance *= 2) {
      for (const int64_t shift : {distance, -distance}) {
        TryAddress(step, fmt::format("if {} reads {:+} elements from where it does", name, shift),
                   [&](Address at, int64_t) {
                     return Address{at.buffer, at.index + shift};
                   });
      }
    }
  }

  std::vector<Repair> Ranked() {
    if (found_.empty()) return {};
    // A change that only just fits is a coincidence, beside one that fits closely.
    const double close = 4 * std::ranges::min(found_, {}, &Found::miss).miss + 0.25;
    std::ranges::stable_sort(found_, {}, [&](const Found& found) {
      return std::pair(found.miss > close, found.change);
    });
    std::vector<Repair> repairs;
    for (const Found& found : found_) repairs.push_back(found.repair);
    return repairs;
  }

  const Tape& tape_;
  const Reporter& buffers_;
  std::span<const Example> examples_;
  int64_t row_length_;
  std::optional<Redirection> redirection_;
  bool has_scalar_code_ = false;
  bool changes_all_callers_ = false;
  uint64_t evaluations_ = 0;
  std::vector<Found> found_;
};

}  // namespace

std::vector<Repair> FindRepairs(const Tape& tape, const Reporter& buffers,
                                std::span<const Example> examples, int64_t row_length) {
  return Search(tape, buffers, examples, row_length).Run();
}

}  // namespace ascsim::dataflow
