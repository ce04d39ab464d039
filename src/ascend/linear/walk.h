// The order in which a cube core works: by job, by span along k, by patch, by piece. A span is the
// pieces of x that stay in L1 while the job's patches take their turns.
#pragma once

#include <cstdint>

#include "ascend/linear/plan.h"

namespace ogive::ascend::linear {

struct Patch {
  uint32_t row, rows;
  uint32_t column, columns;
};

OGIVE_SCALAR Patch PatchOf(const Tiling& tiling, const Job& job, uint32_t index) {
  const uint32_t column = job.column + index * kPatch;
  return {job.row, job.rows, column, Least(kPatch, tiling.n - column)};
}

// Stands at one piece of one patch. k must not be 0.
class Walk {
 public:
  OGIVE_SCALAR Walk(const Tiling& tiling, uint32_t block)
      : tiling_(tiling),
        pieces_(OGIVE_CEILING(tiling.k, tiling.piece)),
        block_(block),
        job_(JobOf(tiling, block, 0)),
        next_job_(JobOf(tiling, block, 1)) {}

  OGIVE_SCALAR bool done() const { return job_.patches == 0; }
  OGIVE_SCALAR Patch patch() const { return PatchOf(tiling_, job_, patch_); }
  OGIVE_SCALAR uint32_t first_k() const { return piece_ * tiling_.piece; }
  OGIVE_SCALAR uint32_t depth() const { return Least(tiling_.piece, tiling_.k - first_k()); }

  OGIVE_SCALAR bool starts_patch() const { return piece_ == 0; }
  OGIVE_SCALAR bool ends_patch() const { return piece_ + 1 == pieces_; }
  OGIVE_SCALAR bool first_needs_x() const { return patch_ == 0; }
  OGIVE_SCALAR bool last_needs_x() const { return patch_ + 1 == job_.patches; }

  OGIVE_SCALAR uint32_t x_slot() const { return (x_slot_ + piece_ - span_start_) % tiling_.slots; }
  OGIVE_SCALAR uint32_t weight_slot() const { return weight_slot_; }
  // Counts this core's patches. It may wrap, since what it chooses among comes in powers of two.
  OGIVE_SCALAR uint32_t serial() const { return patches_before_ + patch_; }

  OGIVE_SCALAR void Next() {
    weight_slot_ = (weight_slot_ + 1) % tiling_.slots;
    // At the very end a long span lets the vector cores start on the first patch sooner.
    const bool is_long = span_start_ == 0 || next_job_.patches == 0;
    const uint32_t span_end =
        is_long && pieces_ - span_start_ <= tiling_.slots ? pieces_ : span_start_ + 1;
    if (++piece_ < span_end) return;
    if (++patch_ == job_.patches) {
      patch_ = 0;
      x_slot_ = (x_slot_ + span_end - span_start_) % tiling_.slots;
      span_start_ = span_end % pieces_;
      if (span_start_ == 0) {
        patches_before_ += job_.patches;
        job_ = next_job_;
        next_job_ = JobOf(tiling_, block_, ++turn_ + 1);
      }
    }
    piece_ = span_start_;
  }

 private:
  Tiling tiling_;
  uint32_t pieces_;
  uint32_t block_;
  Job job_;
  Job next_job_;
  uint32_t turn_ = 0;
  uint32_t span_start_ = 0;
  uint32_t patch_ = 0;
  uint32_t piece_ = 0;
  uint32_t x_slot_ = 0;  // Of the span's first piece.
  uint32_t weight_slot_ = 0;
  uint32_t patches_before_ = 0;
};

}  // namespace ogive::ascend::linear
