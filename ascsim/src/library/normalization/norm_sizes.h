// The scratch that both the host's functions and the calls work out, in bytes.
#pragma once

#include <cstdint>

#include "library/common/host.h"

namespace ascsim::library {

constexpr uint64_t FloatBytes(uint64_t count) {
  return RoundUp(count * sizeof(float), kBlockBytes);
}

// `columns` includes the padding.
inline ScratchBytes NormalizeScratch(uint64_t rows, uint64_t columns, uint32_t gamma_bytes) {
  return {std::max(FloatBytes(rows), (gamma_bytes == sizeof(float) ? 2 : 4) * FloatBytes(columns)),
          2 * FloatBytes(columns) + 2 * FloatBytes(RoundUp(rows, 8) * columns)};
}

// The arrays of float that LayerNormGrad keeps on dav-2201.
constexpr uint32_t GradArrays(uint32_t element_bytes, bool reuses_source) {
  return element_bytes == 2 ? 9 : reuses_source ? 4 : 6;
}

inline ScratchBytes WelfordUpdateScratch(uint64_t count, uint32_t element_bytes,
                                         bool reuses_source) {
  const uint64_t least = uint64_t{kRepeatBytes} * (element_bytes == 2 ? 3 : reuses_source ? 1 : 2);
  return {least, CeilDiv(count * sizeof(float), kRepeatBytes) * least};
}

inline ScratchBytes WelfordFinalizeScratch(uint64_t count) {
  return {4 * kRepeatBytes, 2 * kRepeatBytes + 2 * count * sizeof(float)};
}

}  // namespace ascsim::library
