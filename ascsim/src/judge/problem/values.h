// The input values of a stated problem. Each depends on its place alone, so any case can be
// repeated.
#pragma once

#include <cstdint>
#include <limits>

#include "judge/problem/statement.h"

namespace ascsim::judge {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Values repeat after this many. It is a prime, so that no tile size hides a misplaced element.
inline constexpr int64_t kPeriod = 262147;

// `inputs` have the types and shapes of `stated`.
void FillInRange(const StatedCase& stated, const std::vector<Operand>& inputs);

// For an elementwise problem: at each place, one input in turn has a value from anywhere in its
// type, the special ones first. `first` is the place of the first element.
void FillWholeLine(const StatedCase& stated, int64_t first, const std::vector<Operand>& inputs);
inline constexpr int64_t kSpecialValues = 16;

// For any other: the first input is large, small, zero, at its range's ends, or has a NaN.
void FillEdgeRound(const StatedCase& stated, int64_t round, const std::vector<Operand>& inputs);
inline constexpr int64_t kEdgeRounds = 6;

uint64_t Scrambled(uint64_t number);

}  // namespace ascsim::judge
