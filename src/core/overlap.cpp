#include "core/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/layout.h"

namespace ogive {
namespace {

// Decides whether sum(step[i] * n[i]) = target has a solution with each n[i] in its own range.
class BoundedSum {
 public:
  void Add(int64_t step, int64_t lowest, int64_t highest) {
    if (step < 0) return Add(-step, -highest, -lowest);
    if (step == 0) return;
    shift_ += step * lowest;
    for (int i = 0; i < count_; ++i) {
      if (terms_[i].step == step) {
        terms_[i].most += highest - lowest;
        return;
      }
    }
    terms_[count_++] = {step, highest - lowest, 0, 0};
  }

  // Looks for any target in [first, last].
  Overlap Solve(int64_t first, int64_t last) {
    std::sort(terms_, terms_ + count_,
              [](const Term& a, const Term& b) { return a.step < b.step; });
    int64_t reach = 0;
    int64_t divisor = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].reach_below = reach;
      reach += terms_[i].step * terms_[i].most;
      terms_[i].divisor = divisor = std::gcd(divisor, terms_[i].step);
    }
    for (int64_t target = first; target <= last; ++target) {
      if (Reaches(count_ - 1, target - shift_)) return Overlap::kPartial;
    }
    return budget_ > 0 ? Overlap::kNone : Overlap::kUndecided;
  }

 private:
  struct Term {
    int64_t step;
    int64_t most;
    int64_t reach_below;  // The largest sum of the smaller terms.
    int64_t divisor;      // Of this step and every smaller one.
  };

  bool Reaches(int top, int64_t target) {
    if (top < 0 || target <= 0) return target == 0;
    const Term& term = terms_[top];
    if (target % term.divisor != 0) return false;
    for (int64_t n = std::min(term.most, target / term.step);
         n >= 0 && target - n * term.step <= term.reach_below && --budget_ > 0; --n) {
      if (Reaches(top - 1, target - n * term.step)) return true;
    }
    return false;
  }

  Term terms_[2 * Layout::kMaxRank];
  int count_ = 0;
  int64_t shift_ = 0;
  int64_t budget_ = int64_t{1} << 22;  // Some tens of milliseconds.
};

bool WalkAlike(const Layout& a, const Layout& b) {
  if (a.rank != b.rank) return false;
  for (int axis = 0; axis < a.rank; ++axis) {
    if (a.shape[axis] != b.shape[axis] || a.strides[axis][0] != b.strides[axis][0]) return false;
  }
  return true;
}

// The first and last element's offsets, in address order.
std::pair<int64_t, int64_t> Span(const Layout& layout) {
  std::pair<int64_t, int64_t> span;
  for (int axis = 0; axis < layout.rank; ++axis) {
    const int64_t reach = layout.strides[axis][0] * (layout.shape[axis] - 1);
    (reach < 0 ? span.first : span.second) += reach;
  }
  return span;
}

}  // namespace

Overlap OverlapOf(const ConstView& a, const ConstView& b) {
  const Layout first(a);
  const Layout second(b);
  const auto distance = static_cast<int64_t>(reinterpret_cast<uintptr_t>(b.data()) -
                                             reinterpret_cast<uintptr_t>(a.data()));
  if (distance == 0 && WalkAlike(first, second)) return Overlap::kSameView;

  // Unaligned views can share part of an element: b then starts between two whole offsets from a.
  const auto size = static_cast<int64_t>(SizeOf(a.dtype()));
  const int64_t below = distance / size - (distance % size < 0 ? 1 : 0);
  const int64_t above = below + (distance % size != 0 ? 1 : 0);
  const auto [a_low, a_high] = Span(first);
  const auto [b_low, b_high] = Span(second);
  if (below + b_low > a_high || above + b_high < a_low) return Overlap::kNone;

  BoundedSum sum;
  for (int i = 0; i < first.rank; ++i) sum.Add(first.strides[i][0], 0, first.shape[i] - 1);
  for (int i = 0; i < second.rank; ++i) sum.Add(-second.strides[i][0], 0, second.shape[i] - 1);
  return sum.Solve(below, above);
}

Overlap SelfOverlapOf(const ConstView& view) {
  const Layout layout(view);
  // Two indices differ first on some axis; on the later ones they may differ by anything.
  for (int axis = 0; axis < layout.rank; ++axis) {
    if (layout.shape[axis] == 1) continue;
    BoundedSum sum;
    sum.Add(layout.strides[axis][0], 1, layout.shape[axis] - 1);
    for (int later = axis + 1; later < layout.rank; ++later) {
      sum.Add(layout.strides[later][0], 1 - layout.shape[later], layout.shape[later] - 1);
    }
    if (const Overlap overlap = sum.Solve(0, 0); overlap != Overlap::kNone) return overlap;
  }
  return Overlap::kNone;
}

}  // namespace ogive
