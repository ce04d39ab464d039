#include "tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "table.h"

namespace ogive::bench {
namespace {

using ascend::Thresholds;

struct Scenario {
  const char* name;
  double weight;
  CacheState cache;
  ascsim::TimingScales scales;
};

// Cards give 27 to 75 ns for each block, where the model has 40. The other ranges are judgement.
constexpr std::array<Scenario, 10> kScenarios = {{
    {"As modelled", 4, CacheState::kReplay, {}},
    {"Warm", 4, CacheState::kWarm, {}},
    {"Dispatch x 0.65", 0.5, CacheState::kReplay, {.dispatch = 0.65}},
    {"Dispatch x 1.9", 0.5, CacheState::kReplay, {.dispatch = 1.9}},
    {"Code size x 0.5", 0.5, CacheState::kReplay, {.code_fetch = 0.5}},
    {"Code size x 2", 0.5, CacheState::kReplay, {.code_fetch = 2}},
    {"Memory latency x 0.7", 0.5, CacheState::kReplay, {.memory_latency = 0.7}},
    {"Memory latency x 1.5", 0.5, CacheState::kReplay, {.memory_latency = 1.5}},
    {"Scalar unit x 0.5", 0.5, CacheState::kReplay, {.scalar = 0.5}},
    {"Scalar unit x 2", 0.5, CacheState::kReplay, {.scalar = 2}},
}};
using Times = std::array<double, kScenarios.size()>;

// From the lightest arithmetic to the heaviest, and one with two sources.
constexpr Operation kOperations[] = {{Op::kGelu, DType::kFloat16},
                                     {Op::kGelu, DType::kFloat32},
                                     {Op::kErf, DType::kBFloat16, Accuracy::kStandard},
                                     {Op::kGeglu, DType::kFloat32}};
constexpr uint64_t kLengths[] = {100, 3000, 10240, 30000, 100000, 300000, kMi, 3 * kMi};

struct Knob {
  double Thresholds::*value;
  std::vector<double> choices;
};

// One operator at one length, with every plan that has been tried for it.
class Trial {
 public:
  Trial(const Model& model, const Operation& operation, uint64_t count)
      : model_(model), operation_(operation), count_(count) {}

  const Times& Under(const Thresholds& thresholds, bool adds_idle_blocks = true) {
    const ascend::Workload work =
        WorkloadOf(operation_.Id(), model_.module().architecture, thresholds);
    ascend::Plan plan = MakePlan(work, count_, kBiasColumns, model_.chip());
    if (!adds_idle_blocks) plan.blocks = plan.cores;
    const auto [entry, is_new] =
        times_.try_emplace({plan.cores, plan.blocks, plan.tiling.tile, plan.tiling.step});
    const auto launch = [&](const ascend::Operands& operands) {
      model_.module().launch_ours(operation_.Id(), operands, plan, nullptr);
    };
    for (size_t index = 0; is_new && index < kScenarios.size(); ++index) {
      const Scenario& scenario = kScenarios[index];
      entry->second[index] = model_
                                 .TimeOnce({operation_.Name(), operation_.dtype, launch}, count_,
                                           scenario.cache, scenario.scales)
                                 .task_us;
    }
    return entry->second;
  }

  double Best(size_t scenario) const {
    double best = HUGE_VAL;
    for (const auto& [plan, times] : times_) best = std::min(best, times[scenario]);
    return best;
  }

 private:
  const Model& model_;
  Operation operation_;
  uint64_t count_;
  std::map<std::array<uint32_t, 4>, Times> times_;
};

class Tuner {
 public:
  // `dispatch_cycles` lie between two groups of cores, as modelled.
  Tuner(const Model& model, double dispatch_cycles)
      : best_{dispatch_cycles / 2, dispatch_cycles, 80, 150, 1} {
    for (const Operation& operation : kOperations) {
      for (const uint64_t count : kLengths) trials_.emplace_back(model, operation, count);
    }
    const auto around = [](double value) {
      return std::vector{std::round(value / 2), std::round(value * 0.75), value,
                         std::round(value * 1.5)};
    };
    const Knob knobs[] = {{&Thresholds::group_cost, around(best_.group_cost)},
                          {&Thresholds::head_start, around(best_.head_start)},
                          {&Thresholds::read_bytes_per_cycle, {48, 80, 110}},
                          {&Thresholds::copy_bound_tile, {75, 150, 300}},
                          {&Thresholds::start_up_share, {0.75, 1, 1.5}}};
    // One knob at a time, for as long as that helps.
    double least = Cost(best_);
    for (double before = HUGE_VAL; least < before;) {
      before = least;
      for (const auto& [value, choices] : knobs) {
        for (const double choice : choices) {
          Thresholds tried = best_;
          tried.*value = choice;
          if (const double cost = Cost(tried); cost < least) {
            least = cost;
            best_ = tried;
          }
        }
      }
    }
  }

  std::string Initialiser() const {
    const auto& [a, b, c, d, e] = best_;
    return fmt::format("{{{:g}, {:g}, {:g}, {:g}, {:g}}}", a, b, c, d, e);
  }

  // The mean and the worst loss against the best plan, and the most that idle blocks gain and lose.
  Row Regret(size_t scenario) {
    double log_sum = 0;
    double worst = 1;
    double most_gained = 0;
    double most_lost = 0;
    for (Trial& trial : trials_) {
      const double without = trial.Under(best_, /*adds_idle_blocks=*/false)[scenario];
      const double chosen = trial.Under(best_)[scenario];
      log_sum += std::log(chosen / trial.Best(scenario));
      worst = std::max(worst, chosen / trial.Best(scenario));
      most_gained = std::max(most_gained, without - chosen);
      most_lost = std::max(most_lost, chosen - without);
    }
    return {fmt::format("{:.1f}%, {:.0f}%", 100 * std::expm1(log_sum / trials_.size()),
                        100 * (worst - 1)),
            fmt::format("{:.2f}, {:.2f} us", most_gained, most_lost)};
  }

 private:
  double Cost(const Thresholds& thresholds) {
    double cost = 0;
    for (Trial& trial : trials_) {
      const Times& times = trial.Under(thresholds);
      for (size_t index = 0; index < times.size(); ++index) {
        cost += kScenarios[index].weight * std::log(times[index]);
      }
    }
    return cost;
  }

  Thresholds best_;
  std::vector<Trial> trials_;
};

constexpr const char* kHeader =
    R"(// Written by `ogive-bench-ascend --tune`, which searches the model for them.
#pragma once

namespace ogive::ascend {{

// They set the lengths at which the planner takes more cores and more tiles. Costs are in cycles.
struct Thresholds {{
  double group_cost;
  double head_start;
  double read_bytes_per_cycle;  // Of one core: between the rates from L2 and from HBM.
  double copy_bound_tile;       // What a tile costs where the copies set the pace.
  double start_up_share;        // A tile's cost against that of starting its vector work.
}};

constexpr Thresholds kThresholds910B = {};
constexpr Thresholds kThresholds950 = {};

}}  // namespace ogive::ascend
)";

}  // namespace

void PrintThresholds(const Model& on_910b, const Model& on_950) {
  Tuner tuners[] = {{on_910b, 288}, {on_950, 24}};
  std::vector<Row> rows = {{"Model", "910B: mean and worst loss", "Idle blocks gain, lose",
                            "950: mean and worst loss", "Idle blocks gain, lose"}};
  for (size_t scenario = 0; scenario < kScenarios.size(); ++scenario) {
    Row& row = rows.emplace_back(Row{kScenarios[scenario].name});
    for (Tuner& tuner : tuners) std::ranges::copy(tuner.Regret(scenario), std::back_inserter(row));
  }
  PrintTable(rows, stderr);
  fmt::print(kHeader, tuners[0].Initialiser(), tuners[1].Initialiser());
}

}  // namespace ogive::bench
