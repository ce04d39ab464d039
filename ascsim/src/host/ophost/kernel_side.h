#pragma once

#include <cstdint>

namespace ascsim::op {

// While it lives, the calling thread runs a block of an operator's kernel.
class BlockScope {
 public:
  BlockScope(uint64_t tiling_key, uint8_t* workspace);
  ~BlockScope();
  BlockScope(const BlockScope&) = delete;
  BlockScope& operator=(const BlockScope&) = delete;
};

}  // namespace ascsim::op
