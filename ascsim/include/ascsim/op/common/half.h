// op_common's 16-bit floats for the host, with which tiling code puts a scalar into its data.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/float16.h"

namespace Ops::Base {

struct fp16_t {
  fp16_t() = default;
  fp16_t(uint16_t bits) : val(bits) {}
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  fp16_t(T number) : val(half(number).bits()) {}

  float toFloat() const { return half::FromBits(val); }
  operator float() const { return toFloat(); }

  uint16_t val = 0;
};

struct bfloat16 {
  bfloat16() = default;
  bfloat16(float number) : value(bfloat16_t(number).bits()) {}

  operator float() const { return bfloat16_t::FromBits(value); }

  uint16_t value = 0;
};

}  // namespace Ops::Base
