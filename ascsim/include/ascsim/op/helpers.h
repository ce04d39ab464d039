// The logging, checking and rounding helpers that newer project templates take from op_common.
#pragma once

#include <cstdio>

#include "register/op_def_registry.h"

#define OP_LOGE(source, format, ...) std::fprintf(stderr, "[ERROR] " format "\n", ##__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
// The toolkit hides these levels by default.
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI(...) static_cast<void>(0)
#define OP_LOGD(...) static_cast<void>(0)

#define OP_CHECK_IF(failed, log, leave) \
  do {                                  \
    if (failed) {                       \
      log;                              \
      leave;                            \
    }                                   \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

namespace Ops::Base {

// A divisor of zero leaves the value as it is.
template <class T>
T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <class T>
T CeilDiv(T value, T divisor) {
  if (divisor == 0) return value;
  return value / divisor + (value % divisor != 0 && (value > 0) == (divisor > 0) ? 1 : 0);
}

template <class T>
T FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}

template <class T>
T CeilAlign(T value, T unit) {
  return CeilDiv(value, unit) * unit;
}

template <class Context>
uint32_t GetUbBlockSize(Context* /*context*/) {
  return 32;
}

template <class Context>
uint32_t GetVRegSize(Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetVecRegLen();
}

inline std::string ToString(ge::DataType type) {
  return ge::TypeUtils::DataTypeToSerialString(type);
}

}  // namespace Ops::Base
