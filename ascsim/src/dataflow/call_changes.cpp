#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string_view>

#include "dataflow/changes.h"

namespace ascsim::dataflow {
namespace {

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
    {"Log2", [](double x) { return std::log2(x); }},
    {"Log10", [](double x) { return std::log10(x); }},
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
    {"Gelu's tanh form",
     [](double x) {
       const double inner = std::sqrt(2 * std::numbers::inv_pi) * (x + 0.044715 * x * x * x);
       return x / (1 + std::exp(-2 * inner));
     }},
    {"Sin", [](double x) { return std::sin(x); }},
    {"Cos", [](double x) { return std::cos(x); }},
    {"Tan", [](double x) { return std::tan(x); }},
    {"Asin", [](double x) { return std::asin(x); }},
    {"Acos", [](double x) { return std::acos(x); }},
    {"Atan", [](double x) { return std::atan(x); }},
    {"Sinh", [](double x) { return std::sinh(x); }},
    {"Cosh", [](double x) { return std::cosh(x); }},
    {"Asinh", [](double x) { return std::asinh(x); }},
    {"Acosh", [](double x) { return std::acosh(x); }},
    {"Atanh", [](double x) { return std::atanh(x); }},
    {"Floor", [](double x) { return std::floor(x); }},
    {"Ceil", [](double x) { return std::ceil(x); }},
    {"Round", [](double x) { return std::nearbyint(x); }},
    {"Trunc", [](double x) { return std::trunc(x); }},
    {"Frac", [](double x) { return x - std::trunc(x); }},
    {"Sign", [](double x) { return x == 0 ? 0 : std::copysign(1.0, x); }},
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

double Combined(Operation operation, double a, double b) {
  return Evaluate({.formula = Formula::kElementwise, .operation = operation}, a, b, 0);
}

// With `function` in place of the library call that the visited step is part of. The steps that
// read the argument apply it, and each later one hands that on.
double InPlaceOfLibraryCall(const Visit& visit, double (*function)(double)) {
  const Slice& slice = visit.example.slice;
  for (int i = 0; i < 3 && visit.entry.operands[i] != Slice::kNone; ++i) {
    if (IsArgument(slice, visit.entry, i)) return function(visit.Operand(i));
    if (slice.entries()[visit.entry.operands[i]].is_of_input) return visit.Operand(i);
  }
  return visit.AsRun();
}

// A call that is missing beside a step.
struct Gap {
  std::string where;
  // Runs the step, with `call` in the gap.
  std::function<double(const Visit&, const std::function<double(double)>& call)> fill;
};

// A copy has no line of arithmetic beside it, so its first reader stands for it.
Gap GapAfter(const Target& target) {
  return {target.blamed != nullptr ? "on the input before this line" : "after this line",
          [](const Visit& visit, const auto& call) { return call(visit.AsRun()); }};
}

Gap GapBefore(int operand) {
  return {"before this line", [operand](const Visit& visit, const auto& call) {
            return visit.WithOperands([&](int i, double value) {
              const bool is_changed = visit.entry.step->is_in_library
                                          ? IsArgument(visit.example.slice, visit.entry, i)
                                          : i == operand;
              return is_changed ? call(value) : value;
            });
          }};
}

void SolveInGap(RepairSearch& search, const Target& target, const Gap& gap, const char* name,
                Operation operation, std::optional<double> start) {
  search.Solve(
      Change::kMissingCall, target, start,
      [&](double number) { return fmt::format("with {} of {:.4g} {}", name, number, gap.where); },
      [&](const Visit& visit, double number) {
        return gap.fill(visit, [&](double value) { return Combined(operation, value, number); });
      });
}

void TryBinaryCallsInGap(RepairSearch& search, const Target& target, const Gap& gap) {
  for (const Step* source : search.EarlierSteps(target.entry.id, target.entry.id)) {
    const int line = source->call.where.line;
    const auto other_of = [&](const Visit& visit) {
      return search.EarlierValue(visit.entry.id, visit.entry.id, *source).value_or(NAN);
    };
    for (const auto& named : kOperations) {
      for (const bool is_first : {true, false}) {
        const Operation operation = named.second;
        if (!is_first && operation != Operation::kSub && operation != Operation::kDiv) continue;
        search.Try(
            Change::kMissingCall, target,
            fmt::format("with {} {}, with the result of line {}", named.first, gap.where, line),
            [&](const Visit& visit) {
              return gap.fill(visit, [&](double value) {
                return is_first ? Combined(operation, value, other_of(visit))
                                : Combined(operation, other_of(visit), value);
              });
            });
      }
    }
    search.Solve(
        Change::kMissingCall, target, 0,
        [&](double factor) {
          return fmt::format("if {:.4g} times the result of line {} is added {}", factor, line,
                             gap.where);
        },
        [&](const Visit& visit, double factor) {
          return gap.fill(visit, [&](double value) { return value + factor * other_of(visit); });
        });
  }
}

void TryHornerStep(RepairSearch& search, const Target& target, const Gap& gap) {
  for (const Step* source : search.EarlierSteps(target.entry.id, target.entry.id)) {
    if (!source->is_used) continue;
    search.Solve(
        Change::kMissingCall, target, std::nullopt,
        [&](double term) {
          return fmt::format(
              "with a step of Horner's rule {}: times the result of line {}, plus {:.4g}",
              gap.where, source->call.where.line, term);
        },
        [&](const Visit& visit, double term) {
          const double x =
              search.EarlierValue(visit.entry.id, visit.entry.id, *source).value_or(NAN);
          return gap.fill(visit, [&](double value) { return value * x + term; });
        });
  }
}

}  // namespace

void TryOtherCall(RepairSearch& search, const Target& target) {
  const Step& step = target.step();
  const char* name = step.call.name;
  const auto try_call = [&](const std::string& text, const Rewrite& rewrite) {
    search.Try(Change::kCall, target, text, rewrite);
  };
  Step other = step;
  const auto try_other = [&](const char* what, const char* instead_of) {
    try_call(fmt::format("with {} in place of {}", what, instead_of),
             [&](const Visit& visit) { return visit.With(other); });
  };
  if (step.formula == Formula::kCompare) {
    for (const auto& [text, comparison] : kComparisons) {
      other.comparison = comparison;
      try_other(text, "this comparison");
    }
  } else if (step.formula == Formula::kCast) {
    for (const auto& [text, rounding] : kRoundings) {
      other.rounding = rounding;
      if (IsDiscrete(step)) try_other(text, "this rounding");
    }
  } else if (target.entry.operands[1] == Slice::kNone) {
    if (step.formula == Formula::kReduce || step.operation == Operation::kMove) return;
    try_call(fmt::format("without this {}", name),
             [](const Visit& visit) { return visit.Operand(0); });
    for (const Function& function : kFunctions) {
      try_call(fmt::format("with {} in place of {}", function.name, name),
               [&](const Visit& visit) { return function.of(visit.Operand(0)); });
    }
  } else {
    try_call(fmt::format("if the sources of {} change places", name), [](const Visit& visit) {
      return visit.WithOperands(
          [&](int i, double value) { return i < 2 ? visit.Operand(1 - i) : value; });
    });
    if (step.formula == Formula::kSelect) return;
    other.formula = Formula::kElementwise;
    for (const auto& [text, operation] : kOperations) {
      other.operation = operation;
      try_other(text, name);
    }
    for (int kept = 0; kept < 3 && step.formula != Formula::kReduce; ++kept) {
      if (target.entry.operands[kept] == Slice::kNone) break;
      try_call(fmt::format("without this {}", name),
               [&](const Visit& visit) { return visit.Operand(kept); });
    }
  }
}

void TryOtherLibraryCall(RepairSearch& search, const Target& target) {
  const char* name = target.step().call.name;
  search.Try(Change::kCall, target, fmt::format("without this {}", name), [](const Visit& visit) {
    return InPlaceOfLibraryCall(visit, [](double x) { return x; });
  });
  for (const Function& function : kFunctions) {
    search.Try(Change::kCall, target,
               std::string_view(function.name) == name
                   ? fmt::format("with the exact {} in place of the library's approximation", name)
                   : fmt::format("with {} in place of {}", function.name, name),
               [&](const Visit& visit) { return InPlaceOfLibraryCall(visit, function.of); });
  }
}

void TryOtherScalar(RepairSearch& search, const Target& target) {
  const Step& step = target.step();
  const double value = target.entry.node.value;
  if (step.formula == Formula::kConstant || !step.has_varied) {
    return search.Solve(
        Change::kConstant, target, value,
        [&](double number) {
          return fmt::format("if the scalar of {} is {:.4g}, and not {:.6g}", step.call.name,
                             number, value);
        },
        [](const Visit&, double number) { return number; });
  }
  search.Solve(
      Change::kConstant, target, 1,
      [&](double factor) {
        return fmt::format("if the scalar code at or before {} gives {:.4g} times as much",
                           step.call.name, factor);
      },
      [](const Visit& visit, double factor) { return visit.entry.node.value * factor; });
}

void TryMissingCall(RepairSearch& search, const Target& target) {
  const Gap gap = GapAfter(target);
  for (const Function& function : kFunctions) {
    search.Try(Change::kMissingCall, target, fmt::format("with {} {}", function.name, gap.where),
               [&](const Visit& visit) { return function.of(visit.AsRun()); });
  }
  SolveInGap(search, target, gap, "a Muls", Operation::kMul, 1);
  SolveInGap(search, target, gap, "an Adds", Operation::kAdd, 0);
}

void TryMissingBinaryCall(RepairSearch& search, const Target& target) {
  const Step& step = target.step();
  if (!step.is_in_library) {
    const Gap gap = GapAfter(target);
    SolveInGap(search, target, gap, "a Muls", Operation::kMul, std::nullopt);
    SolveInGap(search, target, gap, "an Adds", Operation::kAdd, std::nullopt);
    SolveInGap(search, target, gap, "a Mins", Operation::kMin, std::nullopt);
    SolveInGap(search, target, gap, "a Maxs", Operation::kMax, std::nullopt);
    TryBinaryCallsInGap(search, target, gap);
    TryHornerStep(search, target, gap);
  }
  for (int operand = 0; operand < (step.is_in_library ? 1 : 2); ++operand) {
    if (!target.entry.has_operands() || target.entry.operands[operand] == Slice::kNone) break;
    const Gap gap = GapBefore(operand);
    TryBinaryCallsInGap(search, target, gap);
    if (!step.is_in_library) continue;
    SolveInGap(search, target, gap, "a Muls", Operation::kMul, 1);
    SolveInGap(search, target, gap, "an Adds", Operation::kAdd, 0);
  }
}

}  // namespace ascsim::dataflow
