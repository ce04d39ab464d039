// Its source must call no inline function that others share, since the linker might keep the copy
// that needs AVX-512. So this header has only plain types.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ogive::cpu {

inline constexpr int64_t kFloat16Lanes = 32;

// The fast tier, for whole vectors. The processor must have AVX512-FP16.
void GeluInFloat16(const std::byte* from, std::byte* to, int64_t count);
void GeluTanhInFloat16(const std::byte* from, std::byte* to, int64_t count);

}  // namespace ogive::cpu
