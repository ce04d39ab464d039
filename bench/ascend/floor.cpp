#include "floor.h"

#include <algorithm>
#include <set>

namespace ogive::bench {
namespace {

using ascend::Settings;

class Trials {
 public:
  Trials(const Model& model, const BarePipeline& pipeline, uint64_t count, CacheState cache)
      : model_(model), pipeline_(pipeline), count_(count), cache_(cache) {}

  double TaskUs(const ascend::Plan& plan) const {
    const auto launch = [&](const ascend::Operands& operands) { pipeline_.launch(operands, plan); };
    const DType dtype = pipeline_.workload.element_bytes == 4 ? DType::kFloat32 : DType::kFloat16;
    return model_.TimeOnce({"floor", dtype, launch}, count_, cache_).task_us;
  }

  ascend::Plan PlanWith(const Settings& settings) const {
    return ascend::PlanWith(pipeline_.workload, count_, kBiasColumns, settings);
  }

  // From the planner's choice, varies one setting at a time for as long as that helps.
  Settings Search() {
    const uint32_t all_cores = model_.chip().cores;
    Try(ChooseSettings(pipeline_.workload, count_, all_cores, model_.chip().l2_bytes));
    for (double before = 0; before != best_us_;) {
      before = best_us_;
      Vary(&Settings::bypassing_cores, {0U, all_cores});
      Vary(&Settings::blocks, {0U});
      Vary(&Settings::is_uneven, {false, true});
      const uint32_t cores = PlanWith(best_).cores;
      Vary(&Settings::cores, {std::max(cores / 2, 1U), std::max(cores * 5 / 6, 1U),
                              std::min(cores + cores / 6 + 1, all_cores),
                              std::min(cores * 2, all_cores), all_cores, 4U, 8U});
      const uint64_t fewest =
          ascend::DivideUp(count_, uint64_t{best_.cores} * pipeline_.workload.capacity);
      Vary(&Settings::tiles,
           {fewest, fewest + 1, fewest * 3 / 2, fewest * 2, fewest * 4, best_.tiles + 1});
    }
    return best_;
  }

 private:
  template <class T>
  void Vary(T Settings::*setting, std::initializer_list<T> values) {
    for (const T value : values) {
      Settings settings = best_;
      settings.*setting = value;
      Try(settings);
    }
  }

  void Try(const Settings& settings) {
    const ascend::Plan plan = PlanWith(settings);
    const ascend::Tiling& tiling = plan.tiling;
    if (!tried_.emplace(plan.cores, plan.blocks, tiling.tile, tiling.bypassing_cores, tiling.step)
             .second)
      return;
    const double task_us = TaskUs(plan);
    if (task_us >= best_us_) return;
    best_us_ = task_us;
    best_ = settings;
  }

  const Model& model_;
  const BarePipeline& pipeline_;
  uint64_t count_;
  CacheState cache_;
  std::set<std::tuple<uint32_t, uint32_t, uint32_t, uint32_t, uint32_t>>
      tried_;  // Many settings give one plan.
  Settings best_{};
  double best_us_ = std::numeric_limits<double>::infinity();
};

}  // namespace

double Floor::TaskUs(const Operation& operation, uint64_t count, CacheState cache) {
  const ascend::Workload work = WorkloadOf(operation.Id(), model_.module().architecture);
  const uint64_t bytes = SizeOf(operation.dtype);
  const BarePipeline& pipeline =
      *std::ranges::find_if(model_.module().empty_pipelines, [&](const BarePipeline& empty) {
        return empty.workload.sources == work.sources && empty.workload.has_bias == work.has_bias &&
               empty.workload.element_bytes == bytes;
      });
  const auto [time, is_new] = times_.try_emplace({&pipeline, count, cache});
  if (!is_new) return time->second;

  // Lengths that end in the same 32-byte block share one search.
  Trials trials(model_, pipeline, count, cache);
  const uint64_t blocks = ascend::DivideUp(count * bytes, ascend::kBlockBytes);
  const auto [best, is_unsearched] = best_settings_.try_emplace({&pipeline, blocks, cache});
  if (is_unsearched) best->second = trials.Search();
  return time->second = trials.TaskUs(trials.PlanWith(best->second));
}

}  // namespace ogive::bench
