// op_common's integer helpers for a kernel. They are meant for values that are not negative.
#pragma once

#include <cstdint>

#include "kernel_operator.h"

namespace Ops::Base {

template <class T>
__aicore__ inline T FloorDiv(T value, T divisor) {
  return value / divisor;
}

template <class T>
__aicore__ inline T FloorAlign(T value, T unit) {
  return value - value % unit;
}

template <class T>
__aicore__ inline T CeilDiv(T value, T divisor) {
  return value / divisor + (value % divisor > 0 ? 1 : 0);
}

template <class T>
__aicore__ inline T CeilAlign(T value, T unit) {
  return CeilDiv(value, unit) * unit;
}

}  // namespace Ops::Base
