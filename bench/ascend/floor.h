// The floor: the task time of Ogive's pipeline with no arithmetic, at the best settings that a
// search on the model finds. It does not rely on the planner, which is what it is there to judge.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "model.h"

namespace ogive::bench {

class Floor {
 public:
  explicit Floor(const Model& model) : model_(model) {}

  // For the copies that `operation` makes.
  double TaskUs(const Operation& operation, uint64_t count, CacheState cache = CacheState::kWarm);

 private:
  using Key = std::tuple<const BarePipeline*, uint64_t, CacheState>;

  const Model& model_;
  std::map<Key, ascend::Settings> best_settings_;
  std::map<Key, double> times_;
};

}  // namespace ogive::bench
