#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

#include "peer.h"

namespace ogive::bench {

// Zeroed memory on huge pages where the system allows, so that page placement adds no noise.
using Buffer = std::unique_ptr<std::byte, decltype(&std::free)>;
Buffer Allocate(int64_t bytes);

// Normal with a standard deviation of 2.
void FillOrdinary(DType dtype, void* data, int64_t count, unsigned seed);

// Beyond this many elements, a run does not find its data in the caches.
inline constexpr int64_t kLargeCount = 1 << 20;

// Nanoseconds for one run, by contender and repeat. Each repeat runs everybody in a fresh order.
std::vector<std::vector<double>> TimeInterleaved(const std::vector<Contender>& contenders,
                                                 int64_t count, int repeats);

// Each contender's worst error over max(1, abs y), on 2^20 inputs that cover magnitudes from 2^-12
// to 16. Overwrites the problem's inputs.
std::vector<double> WorstErrors(const std::vector<Contender>& contenders, const Problem& problem);

double Quantile(std::vector<double> values, double share);

}  // namespace ogive::bench
