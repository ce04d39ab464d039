// A graph may run an operator's tiling function on the device. A single call runs it on the host,
// as the model does, so this registration changes nothing here.
#pragma once

#include "register/op_def_registry.h"

namespace optiling {

struct DeviceOpImplRegister {
  DeviceOpImplRegister Tiling(ge::graphStatus (* /*function*/)(gert::TilingContext*)) const {
    return *this;
  }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(name)                                                   \
  [[maybe_unused]] static const ::optiling::DeviceOpImplRegister device_tiling_##name = \
      ::optiling::DeviceOpImplRegister()
