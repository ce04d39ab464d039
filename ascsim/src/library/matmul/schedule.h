// The order of a product's base blocks, and of a batch's products.
#pragma once

#include <cstdint>
#include <vector>

#include "library/matmul/problem.h"

namespace ascsim::matmul {

// In the order in which Iterate gives them.
std::vector<Tile> TilesOf(const Problem& problem);

struct BatchMember {
  Problem problem;
  uint64_t c_offset;  // In bytes.
};

// The products of one of the batch's loops.
std::vector<BatchMember> MembersOf(Call call, const Problem& problem, const Batch& batch,
                                   uint32_t loop);

}  // namespace ascsim::matmul
