// The scratch space that the library calls need, for the host to plan with.
#pragma once

#include <cstdint>

#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

using TensorShape = ge::Shape;

// With `least` bytes a call works in small pieces; more than `most` is of no use to it.
void GetErfMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source,
                         uint32_t& most, uint32_t& least);
void GetErfcMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source,
                          uint32_t& most, uint32_t& least);
void GetTanhMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source,
                          uint32_t& most, uint32_t& least);
void GetSigmoidMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source,
                             uint32_t& most, uint32_t& least);
void GetXorMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, bool reuses_source,
                         uint32_t& most, uint32_t& least);
void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t element_bytes, uint32_t& most,
                          uint32_t& least);
uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t element_bytes);
uint32_t GetGeluMinTmpSize(const TensorShape& shape, uint32_t element_bytes);

// The scratch is `tiles` times the source's size, plus `extra_bytes`.
void GetErfTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes);
void GetErfcTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes);
void GetTanhTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes);
void GetXorTmpBufferFactorSize(uint32_t element_bytes, uint32_t& tiles, uint32_t& extra_bytes);

}  // namespace AscendC
