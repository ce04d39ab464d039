#include "judge/shrink.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace ascsim::judge {
namespace {

constexpr int kMostAttempts = 64;
constexpr int64_t kMostElements = 1 << 23;  // In all the attempts.

// The boldest first.
std::vector<Case> SmallerCases(const Case& failed) {
  std::vector<Case> cases;
  if (failed.cores != 0) cases.emplace_back(failed).cores = 0;
  if (!failed.attributes.empty()) cases.emplace_back(failed).attributes.clear();
  if (!failed.more_shapes.empty()) cases.emplace_back(failed).more_shapes.pop_back();
  for (size_t axis = 0; axis < failed.shape.size(); ++axis) {
    const int64_t length = failed.shape[axis];
    for (const int64_t shorter : {int64_t{1}, int64_t{2}, length % 32, length / 8, length / 2,
                                  length / 2 + 1, length - length / 4}) {
      if (shorter < 1 || shorter >= length) continue;
      Case& smaller = cases.emplace_back(failed);
      smaller.shape[axis] = shorter;
      for (Shape& other : smaller.more_shapes) std::ranges::replace(other, length, shorter);
    }
  }
  return cases;
}

}  // namespace

bool IsSmaller(const Case& one, const Case& other) {
  const auto size = [](const Case& tried) {
    return std::tuple(CountOf(tried.shape), tried.cores != 0, tried.attributes.size(),
                      tried.more_shapes.size());
  };
  return size(one) < size(other);
}

void ShrinkCase(Case failed, const std::function<bool(const Case&)>& fails) {
  std::set<Case> seen;
  int64_t elements = 0;
  for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
    for (const Case& smaller : SmallerCases(failed)) {
      if (!seen.insert(smaller).second) continue;
      elements += CountOf(smaller.shape);
      if (std::ssize(seen) > kMostAttempts || elements > kMostElements) return;
      if (!fails(smaller)) continue;
      failed = smaller;
      has_shrunk = true;
      break;
    }
  }
}

}  // namespace ascsim::judge
