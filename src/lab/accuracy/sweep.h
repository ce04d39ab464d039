// Accuracy by exhaustion: every bit pattern of a type, against the reference.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "lab/accuracy/errors.h"
#include "lab/progress.h"

namespace ogive::lab {

// Computes `count` results from dense inputs of that length.
using Evaluate =
    std::function<void(std::span<const void* const> inputs, void* output, int64_t count)>;

struct SweepPlan {
  uint64_t stride = 1;                // Between bit patterns. The edge values are tried as well.
  std::vector<double> second_inputs;  // A pass for each, if the operator has two inputs.
  int threads = 1;
};

// Exact in every type: one value that changes nothing, and two that round and change the sign.
std::vector<double> DefaultSecondInputs(const OperatorInfo& info);

// The worst error and the widest bound in a range of x, both over max(1, abs(want)).
struct ErrorBin {
  double error = 0;
  double bound = 0;
};

struct ErrorProfile {
  static constexpr int kBins = 512;
  static constexpr double kCentreReach = 8;
  std::array<ErrorBin, kBins> centre;     // Even steps across [-kCentreReach, kCentreReach).
  std::array<ErrorBin, kBins> by_binade;  // From the most negative float32 to the most positive.
};

struct SpecialValue {
  Result result;
  bool holds;
};

struct SweepResult {
  ErrorSummary errors;
  double lowest = std::numeric_limits<double>::infinity();  // Of the finite results.
  double highest = -std::numeric_limits<double>::infinity();
  std::vector<SpecialValue> specials;  // Zeros, infinities, NaN and the largest values.
  ErrorProfile profile;
};

// Each thread gets an evaluator of its own. float64 is swept over the float32 values.
SweepResult Sweep(const OperatorInfo& info, const Standard& standard, const SweepPlan& plan,
                  const std::function<Evaluate()>& make_evaluator, const Progress& progress);

}  // namespace ogive::lab
