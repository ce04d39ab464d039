#pragma once

#include "../inc/sizes.h"
#include "kernel_operator_list_tensor_intf.h"

// As the vendor's operators do it, without ListTensorDesc.
__aicore__ inline __gm__ float* Member(GM_ADDR list, uint32_t index) {
  __gm__ uint64_t* words = reinterpret_cast<__gm__ uint64_t*>(list);
  return reinterpret_cast<__gm__ float*>(words[words[0] / 8 + index]);
}
