// What the library's host functions share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/library/tilings.h"
#include "library/common/scratch_sizes.h"

namespace ascsim::library {

inline bool HostPlansForRegisters() {
  return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch() ==
         NpuArch::DAV_3510;
}

// Zero if the shape has too few axes, which leaves a tiling empty.
inline uint32_t AxisOf(const AscendC::TensorShape& shape, size_t axis) {
  return axis < shape.GetDimNum() ? shape.GetDim(axis) : 0;
}

// Where the host's arguments may be anything, a divisor of zero gives zero.
constexpr uint64_t Quotient(uint64_t value, uint64_t divisor) {
  return divisor == 0 ? 0 : value / divisor;
}

// The elements of a block of 32 bytes.
constexpr uint32_t BlockOf(uint32_t element_bytes) {
  return kBlockBytes / std::clamp(element_bytes, 1U, 8U);
}

inline uint32_t BytesOf(AscendC::TensorDataType type) {
  return std::max(ge::GetSizeByDataType(type), 1);
}

// A shape as rows of its last axis.
struct Rows {
  explicit Rows(const AscendC::TensorShape& shape) {
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
      count *= length;
      length = shape.GetDim(axis);
    }
  }

  uint32_t count = 1;
  uint32_t length = 1;
};

}  // namespace ascsim::library
