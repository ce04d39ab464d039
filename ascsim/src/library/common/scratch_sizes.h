// The scratch that the host is told to plan for.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/chip.h"
#include "tiling/tiling_api.h"

namespace ascsim::library {

// How many temporaries of the source's size a call keeps. Half is widened, so it needs more.
struct ScratchTiles {
  uint32_t for_float;
  uint32_t for_half;

  uint32_t Count(uint32_t element_bytes) const { return element_bytes == 4 ? for_float : for_half; }
  uint32_t Least(uint32_t element_bytes) const { return Count(element_bytes) * kRepeatBytes; }
  uint32_t Most(const AscendC::TensorShape& shape, uint32_t element_bytes) const {
    return std::max<uint32_t>(Least(element_bytes),
                              Count(element_bytes) * shape.GetShapeSize() * element_bytes);
  }
};

}  // namespace ascsim::library

// These define the host's functions for a call, from the ScratchTiles that `...` makes.
#define MAX_MIN_TMP_SIZE(Name, ...)                                                        \
  void AscendC::Get##Name##MaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, \
                                         bool /*reuses_source*/, uint32_t& most,           \
                                         uint32_t& least) {                                \
    most = ascsim::library::ScratchTiles{__VA_ARGS__}.Most(shape, element_bytes);          \
    least = ascsim::library::ScratchTiles{__VA_ARGS__}.Least(element_bytes);               \
  }
#define MAX_MIN_AND_FACTOR_SIZES(Name, ...)                                             \
  MAX_MIN_TMP_SIZE(Name, __VA_ARGS__)                                                   \
  void AscendC::Get##Name##TmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, \
                                               uint32_t& extra_bytes) {                 \
    tiles = ascsim::library::ScratchTiles{__VA_ARGS__}.Count(element_bytes);            \
    extra_bytes = 0;                                                                    \
  }
