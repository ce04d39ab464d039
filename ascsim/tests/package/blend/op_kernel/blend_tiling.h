#pragma once

#include <cstdint>

struct BlendTiling {
  uint32_t count;
  float factor;
  bool has_bias;
};
