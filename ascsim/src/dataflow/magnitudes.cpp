#include "dataflow/magnitudes.h"

#include <algorithm>
#include <cmath>

#include "dataflow/elements.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr size_t kMostKnown = 16;
constexpr uint32_t kFewestLanes = 512;  // Fewer are kept and scanned at less cost.
constexpr double kRoundingGrowth = 1.02;

bool IsDense(const LaneArray& array) {
  return array.home == LaneArray::kUnified && array.is_linear() && array.step == array.size;
}

// None for an operation that small operands can take to infinity. NaN stays NaN.
std::optional<double> BoundAfter(Operation operation, double a, double b, double c) {
  using enum Operation;
  const auto is = [&](auto... others) { return ((operation == others) || ...); };
  if (is(kMove, kAbs, kNeg, kRelu)) return a;
  if (is(kMax, kMin)) return a < b || std::isnan(b) ? b : a;
  if (is(kAdd, kSub, kAddRelu, kSubRelu)) return a + b;
  if (is(kMul)) return a * b;
  if (is(kMulAddDst)) return a * b + c;
  if (is(kFusedMulAdd, kFusedMulAddRelu)) return c * a + b;
  return std::nullopt;
}

}  // namespace

double Magnitudes::BoundOf(const LaneArray& array, uint32_t lanes, bool scans) {
  if (array.home == LaneArray::kAbsent) return 0;
  if (array.home == LaneArray::kScalar) return std::abs(ValueOfLane(array, 0));
  if (!IsDense(array) || !IsFloating(array.type)) return NAN;
  const uint64_t bytes = uint64_t{lanes} * array.size;
  if (scans) {
    const double bound = LargestMagnitude(array.type, array.bytes, bytes);
    Note(array, lanes, bound);
    return bound;
  }
  for (const Known& known : known_) {
    if (known.type == array.type && known.begin <= array.first && array.first + bytes <= known.end)
      return known.bound;
  }
  return NAN;
}

std::optional<double> Magnitudes::Predict(const Computation& computation, bool may_scan) {
  const LaneArray& dst = computation.dst;
  const uint32_t lanes = computation.lanes;
  if (lanes < kFewestLanes || computation.formula != Formula::kElementwise || !IsDense(dst) ||
      !IsFloating(dst.type) || !computation.is_all_active() ||
      !BoundAfter(computation.operation, 0, 0, 0)) {
    return std::nullopt;
  }
  const LaneArray* const sources[] = {&computation.a, &computation.b, &computation.c};
  double bounds[3] = {};
  for (int i = 0; i < 3; ++i) {
    bounds[i] = BoundOf(*sources[i], lanes, false);
    if (std::isnan(bounds[i]) && may_scan) bounds[i] = BoundOf(*sources[i], lanes, true);
  }
  const double bound =
      kRoundingGrowth * *BoundAfter(computation.operation, bounds[0], bounds[1], bounds[2]);
  return bound < LimitsOf(dst.type).highest / 2 ? std::optional(bound) : std::nullopt;
}

void Magnitudes::Note(const LaneArray& array, uint32_t lanes, double bound) {
  const uint64_t end = array.first + uint64_t{lanes} * array.size;
  Forget(array.first, end);
  if (known_.size() == kMostKnown) known_.erase(known_.begin());
  known_.push_back({array.first, end, array.type, bound});
}

void Magnitudes::Forget(uint64_t begin, uint64_t end) {
  std::erase_if(known_, [&](const Known& known) { return known.begin < end && begin < known.end; });
}

}  // namespace ascsim::dataflow
