#pragma once

#include <cstdint>

struct ShiftTiling {
  uint32_t length;
  uint32_t tile;
  int32_t amount;
};
