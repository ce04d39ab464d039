// Two helpers that op_common has, and that each repository repeats in a namespace of its own.
#pragma once

#include "ascsim/op/common/log.h"

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/) {
  return platform_ascendc::PlatformAscendC(nullptr).GetCurNpuArch() == NpuArch::DAV_3510;
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOneElement = {1};
  return shape.IsScalar() ? kOneElement : shape;
}

}  // namespace Ops::Base
