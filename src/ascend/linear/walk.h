// The order in which a cube core works: by run, by span along k, by tile, by step. A span is the
// steps of x that stay in L1 while the run's tiles take their turns.
#pragma once

#include <cstdint>

#include "ascend/linear/plan.h"

namespace ogive::ascend::linear {

struct OutputTile {
  uint32_t row, rows;
  uint32_t column, columns;
};

OGIVE_SCALAR OutputTile TileOf(const Tiling& tiling, const TileRun& run, uint32_t index) {
  const uint32_t column = run.column + index * kTileSide;
  return {run.row, run.rows, column, Least(kTileSide, tiling.n - column)};
}

// Stands at one step of one tile. k must not be 0.
class Walk {
 public:
  OGIVE_SCALAR Walk(const Tiling& tiling, uint32_t block)
      : tiling_(tiling),
        k_steps_(OGIVE_CEILING(tiling.k, tiling.k_step)),
        block_(block),
        run_(RunOf(tiling, block, 0)),
        next_run_(RunOf(tiling, block, 1)) {}

  OGIVE_SCALAR bool done() const { return run_.tiles == 0; }
  OGIVE_SCALAR OutputTile tile() const { return TileOf(tiling_, run_, tile_); }
  OGIVE_SCALAR uint32_t first_k() const { return k_step_ * tiling_.k_step; }
  OGIVE_SCALAR uint32_t depth() const { return Least(tiling_.k_step, tiling_.k - first_k()); }

  OGIVE_SCALAR bool starts_tile() const { return k_step_ == 0; }
  OGIVE_SCALAR bool ends_tile() const { return k_step_ + 1 == k_steps_; }
  OGIVE_SCALAR bool first_needs_x() const { return tile_ == 0; }
  OGIVE_SCALAR bool last_needs_x() const { return tile_ + 1 == run_.tiles; }

  OGIVE_SCALAR uint32_t x_slot() const { return (x_slot_ + k_step_ - span_start_) % tiling_.slots; }
  OGIVE_SCALAR uint32_t weight_slot() const { return weight_slot_; }
  // Counts this core's tiles. It may wrap, since what it chooses among comes in powers of two.
  OGIVE_SCALAR uint32_t serial() const { return tiles_before_ + tile_; }

  OGIVE_SCALAR void Next() {
    weight_slot_ = (weight_slot_ + 1) % tiling_.slots;
    // At the very end a long span lets the vector cores start on the first tile sooner.
    const bool is_long = span_start_ == 0 || next_run_.tiles == 0;
    const uint32_t span_end =
        is_long && k_steps_ - span_start_ <= tiling_.slots ? k_steps_ : span_start_ + 1;
    if (++k_step_ < span_end) return;
    if (++tile_ == run_.tiles) {
      tile_ = 0;
      x_slot_ = (x_slot_ + span_end - span_start_) % tiling_.slots;
      span_start_ = span_end % k_steps_;
      if (span_start_ == 0) {
        tiles_before_ += run_.tiles;
        run_ = next_run_;
        next_run_ = RunOf(tiling_, block_, ++turn_ + 1);
      }
    }
    k_step_ = span_start_;
  }

 private:
  Tiling tiling_;
  uint32_t k_steps_;
  uint32_t block_;
  TileRun run_;
  TileRun next_run_;
  uint32_t turn_ = 0;
  uint32_t span_start_ = 0;
  uint32_t tile_ = 0;
  uint32_t k_step_ = 0;
  uint32_t x_slot_ = 0;  // Of the span's first step.
  uint32_t weight_slot_ = 0;
  uint32_t tiles_before_ = 0;
};

}  // namespace ogive::ascend::linear
