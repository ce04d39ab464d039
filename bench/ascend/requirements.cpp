#include "requirements.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ascend/selection.h"
#include "table.h"

namespace ogive::bench {
namespace {

constexpr DType kF32 = DType::kFloat32;
constexpr DType kF16 = DType::kFloat16;
constexpr DType kAscendTypes[] = {kF32, kF16, DType::kBFloat16};
constexpr Op kForwardOps[] = {Op::kErf, Op::kGelu, Op::kGeluTanh};
constexpr uint64_t kLongest = 64 * kMi;

struct Case {
  double value;
  std::string where;
};

enum class Bound : uint8_t { kAtLeast, kAtMost };

struct Requirement {
  std::string what;
  Bound bound;
  double limit;
  const char* unit;
  std::vector<Case> cases;

  // Negative for a miss.
  double Margin(const Case& tried) const {
    return bound == Bound::kAtLeast ? tried.value - limit : limit - tried.value;
  }
};

std::vector<Operation> FastForward() {
  std::vector<Operation> operations;
  for (const Op op : kForwardOps) {
    for (const DType dtype : kAscendTypes) operations.push_back({op, dtype});
  }
  return operations;
}

std::vector<Operation> EveryOperation() {
  std::vector<Operation> operations;
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (!ascend::HasKernel(info)) continue;
    for (const DType dtype : kAscendTypes) {
      for (const Accuracy accuracy : {Accuracy::kFast, Accuracy::kStandard}) {
        operations.push_back({info.op, dtype, accuracy});
        if (!HasTwoCurves(info)) continue;
        operations.push_back({info.op, dtype, accuracy, Approximate::kTanh});
      }
    }
  }
  return operations;
}

Case Quotient(double above, double below, const std::string& where) {
  return {above / below, fmt::format("{}{:.2f} / {:.2f} us", where, above, below)};
}

std::string Place(const Operation& operation, uint64_t count) {
  return fmt::format("{}, {}: ", operation.Name(), LengthText(count));
}

// Each length after which the plan takes another path or starts to bypass L2.
std::vector<uint64_t> LengthsAtThresholds(const Model& model, const Operation& operation) {
  const auto kind = [&](uint64_t count) {
    const ascend::Plan plan = model.PlanOf(operation, count);
    return std::pair(plan.path, plan.tiling.bypassing_cores != 0);
  };
  std::vector<uint64_t> thresholds;
  for (uint64_t low = 1; low < kLongest;) {
    uint64_t high = low + 1 + low / 2048;
    if (kind(low) != kind(high)) {
      while (high - low > 1) {
        const uint64_t middle = (low + high) / 2;
        (kind(middle) == kind(low) ? low : high) = middle;
      }
      thresholds.push_back(low);
    }
    low = high;
  }
  return thresholds;
}

// Ours and a baseline, at 4M elements of float32.
std::pair<double, double> VectorTimes(Model& model, Op op, Accuracy accuracy, const char* name) {
  return {model.Time(model.Ours({op, kF32, accuracy}), 4 * kMi).vec_us,
          model.Time(model.Baseline(name, kF32), 4 * kMi).vec_us};
}

std::vector<Case> BaselineOverOurs(Model& model, Op op, Accuracy accuracy, const char* name) {
  const auto [ours, theirs] = VectorTimes(model, op, accuracy, name);
  return {Quotient(theirs, ours, "")};
}

std::vector<Case> OursOverBaseline(Model& model, Op op, Accuracy accuracy, const char* name) {
  const auto [ours, theirs] = VectorTimes(model, op, accuracy, name);
  return {Quotient(ours, theirs, "")};
}

// At 4M elements of float32, with the library's instructions in our pipeline and buffers.
std::vector<Case> OursOverLibrary(Model& model, const char* for_silu, const char* for_swiglu) {
  std::vector<Case> cases;
  for (const auto& [op, calls] : {std::pair(Op::kSilu, for_silu), {Op::kSwiglu, for_swiglu}}) {
    const BarePipeline& theirs = model.module().library_calls.at(calls);
    const auto launch = [&](const ascend::Operands& operands) {
      theirs.launch(operands, MakePlan(theirs.workload, operands.count, 1, model.chip()));
    };
    const Operation ours{op, kF32, Accuracy::kStandard};
    cases.push_back(Quotient(model.Time(model.Ours(ours), 4 * kMi).vec_us,
                             model.Time({calls, kF32, launch}, 4 * kMi).vec_us,
                             ours.Name() + ": "));
  }
  return cases;
}

std::vector<Case> SmallLengthsOverFloor(Bench& bench, bool in_bfloat16, bool quick) {
  std::vector<Case> cases;
  for (const Operation& operation : FastForward()) {
    if ((operation.dtype == DType::kBFloat16) != in_bfloat16) continue;
    const Kernel ours = bench.model.Ours(operation);
    // 10239 is a multiple of the quick step, so both ends are tried.
    for (uint64_t count = 1; count <= 10240; count += quick ? 3413 : 1) {
      const double time = bench.model.Time(ours, count, CacheState::kReplay).task_us;
      const double floor = bench.floor.TaskUs(operation, count, CacheState::kReplay);
      cases.push_back({time - floor,
                       fmt::format("{}{:.2f} - {:.2f} us", Place(operation, count), time, floor)});
    }
  }
  return cases;
}

std::vector<Case> ColdGeluOverFloor(Bench& bench, DType dtype) {
  const Operation gelu{Op::kGelu, dtype};
  return {Quotient(bench.model.Time(bench.model.Ours(gelu), kLongest, CacheState::kCold).task_us,
                   bench.floor.TaskUs(gelu, kLongest, CacheState::kCold), "")};
}

std::set<uint64_t> LengthsToCompare(const Model& model, const Operation& operation, bool quick) {
  std::set<uint64_t> lengths;
  for (uint64_t power = 1; power <= kLongest; power *= 2) {
    lengths.insert({power - 1, power, power + 1, 3 * power});
  }
  for (const uint64_t last : LengthsAtThresholds(model, operation))
    lengths.insert({last, last + 1});
  const uint64_t longest = quick ? kMi / 8 : kLongest + 1;
  std::erase_if(lengths, [&](uint64_t count) { return count == 0 || count > longest; });
  return lengths;
}

// Every example is tried as every operator, so the tanh form counts as GELU wherever it passes.
std::vector<Case> OursOverPassingBaselines(Model& model, CacheState cache, bool quick) {
  std::vector<Case> cases;
  for (const Operation& operation : FastForward()) {
    if (operation.dtype == DType::kBFloat16) continue;  // The contest has no such tolerance.
    const Kernel ours = model.Ours(operation);
    const std::set<uint64_t> lengths = LengthsToCompare(model, operation, quick);
    for (const Example& example : model.module().examples) {
      const Kernel theirs = model.Baseline(example.name, operation.dtype);
      if (!model.PassesContest(theirs, operation.op)) continue;
      for (const uint64_t count : lengths) {
        if (!theirs.Takes(count)) continue;
        cases.push_back(Quotient(model.Time(ours, count, cache).task_us,
                                 model.Time(theirs, count, cache).task_us,
                                 theirs.name + ", " + Place(operation, count)));
      }
    }
  }
  return cases;
}

std::vector<Case> JumpsBetweenPaths(Model& model, bool quick) {
  std::vector<Case> cases;
  for (const Operation& operation : FastForward()) {
    const Kernel ours = model.Ours(operation);
    for (const uint64_t last : LengthsAtThresholds(model, operation)) {
      if (quick && last > kMi) break;
      const double before = model.Time(ours, last).task_us;
      const double after = model.Time(ours, last + 1).task_us;
      cases.push_back(
          {100 * (std::max(before, after) / std::min(before, after) - 1),
           fmt::format("{}{:.2f} to {:.2f} us", Place(operation, last), before, after)});
    }
  }
  return cases;
}

std::vector<Case> OverFloorOrVectorTime(Bench& bench, bool quick) {
  std::vector<Case> cases;
  const std::vector<Operation> operations = EveryOperation();
  // The quick step is coprime to the number of types and tiers, so it meets each of them.
  for (std::size_t i = 0; i < operations.size(); i += quick ? 7 : 1) {
    const Operation& operation = operations[i];
    const ModelledTime time = bench.model.Time(bench.model.Ours(operation), 16 * kMi);
    const double floor = bench.floor.TaskUs(operation, 16 * kMi);
    cases.push_back(Quotient(time.task_us, std::max(floor, time.vec_us), operation.Name() + ": "));
  }
  return cases;
}

std::vector<Requirement> Measure(Bench& on_910b, Bench& on_950, bool quick) {
  using enum Bound;
  using enum Accuracy;
  Model& model = on_910b.model;
  const char* const winner = "gelu_contest_winner";
  const char* const unrolled = "gelu_tanh_vf_unrolled";
  const std::vector<Case> others_over_floor = SmallLengthsOverFloor(on_910b, false, quick);
  const std::vector<Case> bfloat16_over_floor = SmallLengthsOverFloor(on_910b, true, quick);
  return {
      {"Vector time at 4M: contest winner / fast f32 gelu", kAtLeast, 3.2, "x",
       BaselineOverOurs(model, Op::kGelu, kFast, winner)},
      {"Vector time at 4M: best public entry (logistic) / fast f32 gelu", kAtLeast, 1, "x",
       BaselineOverOurs(model, Op::kGelu, kFast, "gelu_logistic")},
      {"Vector time at 4M: contest winner / standard f32 gelu", kAtLeast, 2, "x",
       BaselineOverOurs(model, Op::kGelu, kStandard, winner)},
      {"Vector time at 4M: library Erf / fast f32 erf", kAtLeast, 2.5, "x",
       BaselineOverOurs(model, Op::kErf, kFast, "erf_rational_or_library (library)")},
      {"Vector time at 4M: silu, swiglu / library Sigmoid and Mul", kAtMost, 1, "x",
       OursOverLibrary(model, "Sigmoid, Mul", "Sigmoid, Mul, Mul")},
      {"Vector time at 4M: silu, swiglu / library Silu, SwiGLU", kAtMost, 1, "x",
       OursOverLibrary(model, "Silu", "SwiGLU")},
      {"1 to 10240, replay: fast f32 and f16 forward - floor", kAtMost, 0.3, " us",
       others_over_floor},
      {"The same, against what has been reached", kAtMost, 0.35, " us", others_over_floor},
      {"1 to 10240, replay: fast bf16 forward - floor", kAtMost, 0.3, " us", bfloat16_over_floor},
      {"The same, against what has been reached", kAtMost, 0.4, " us", bfloat16_over_floor},
      {"64M, cold: fast f32 gelu / floor", kAtMost, 1.05, "x", ColdGeluOverFloor(on_910b, kF32)},
      {"64M, cold: fast f16 gelu / floor", kAtMost, 1.10, "x", ColdGeluOverFloor(on_910b, kF16)},
      {"1 to 64M: fast forward / any baseline that passes", kAtMost, 1.02, "x",
       OursOverPassingBaselines(model, CacheState::kWarm, quick)},
      {"The same under replay", kAtMost, 1.02, "x",
       OursOverPassingBaselines(model, CacheState::kReplay, quick)},
      {"Fast forward: jump between paths", kAtMost, 10, "%", JumpsBetweenPaths(model, quick)},
      {"950, vector time at 4M: standard f32 gelu-tanh / unrolled VF", kAtMost, 1, "x",
       OursOverBaseline(on_950.model, Op::kGeluTanh, kStandard, unrolled)},
      {"950, vector time at 4M: fast f32 gelu / unrolled VF", kAtMost, 1, "x",
       OursOverBaseline(on_950.model, Op::kGelu, kFast, unrolled)},
      {"16M: any operator / max(floor, own vector time)", kAtMost, 1.15, "x",
       OverFloorOrVectorTime(on_910b, quick)},
      {"950, 16M: any operator / max(floor, own vector time)", kAtMost, 1.15, "x",
       OverFloorOrVectorTime(on_950, quick)},
  };
}

}  // namespace

bool CheckRequirements(Bench& on_910b, Bench& on_950, bool quick) {
  constexpr std::ptrdiff_t kMostShown = 12;
  std::vector<Row> rows = {{"Requirement", "Limit", "Modelled", "Met", "Cases", "Worst case"}};
  std::string misses;
  std::vector<std::string> missed_limits;
  for (Requirement& requirement : Measure(on_910b, on_950, quick)) {
    auto& [what, bound, limit, unit, cases] = requirement;
    if (cases.empty()) throw std::logic_error(what + " has no cases");
    const auto margin = [&](const Case& tried) { return requirement.Margin(tried); };
    std::ranges::stable_sort(cases, {}, margin);
    const std::ptrdiff_t missed =
        std::ranges::count_if(cases, [&](const Case& tried) { return !(margin(tried) >= 0); });
    rows.push_back({what,
                    fmt::format("{} {}{}", bound == Bound::kAtLeast ? ">=" : "<=", limit, unit),
                    fmt::format("{:.3f}{}", cases.front().value, unit), missed == 0 ? "yes" : "NO",
                    std::to_string(cases.size()), cases.front().where});
    if (missed == 0) continue;
    misses += fmt::format("Missed in {} of {} cases: {}\n", missed, cases.size(), what);
    missed_limits.push_back(what);
    for (std::ptrdiff_t i = 0; i < std::min(missed, kMostShown); ++i) {
      misses += fmt::format("- {:.3f}{}, {}\n", cases[i].value, unit, cases[i].where);
    }
  }
  fmt::print("### Requirements\n\n");
  PrintTable(rows);
  fmt::print("{}Limits missed: {}\n", misses, missed_limits.size());
  for (const std::string& what : missed_limits) fmt::print("- {}\n", what);
  return missed_limits.empty();
}

}  // namespace ogive::bench
