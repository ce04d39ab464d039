// All that a hand-written op_api folder takes from the toolkit's opdev/ headers.
#pragma once

// The toolkit's headers bring these, and such folders count on it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "ascsim/aclnn/executor.h"
#include "ascsim/aclnn/utilities.h"

namespace ascsim::aclnn {

// A warning at the caller's line, which aclGetRecentErrMsg returns too.
void LogError(aclnnStatus code, const char* format, ...);

}  // namespace ascsim::aclnn

using std::string;

namespace ge {

// When an AI CPU operator's output shapes are known.
enum UnknowShapeOpType {
  DEPEND_IN_SHAPE = 1,
  DEPEND_CONST_VALUE,
  DEPEND_SHAPE_RANGE,
  DEPEND_COMPUTE
};

}  // namespace ge

namespace op::internal {

struct AicpuTaskSpace {
  template <class... Settings>
  explicit AicpuTaskSpace(const Settings&... /*settings*/) {}
};

}  // namespace op::internal

#define OP_LOGE(code, ...) ::ascsim::aclnn::LogError(code, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI(...) static_cast<void>(0)
#define OP_LOGD(...) static_cast<void>(0)

#define OP_CHECK(condition, log, leave) \
  if (!(condition)) {                   \
    log;                                \
    leave;                              \
  }
#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, )
#define CHECK_RET(condition, result) OP_CHECK(condition, , return result)
#define CHECK_COND(condition, code, ...) \
  OP_CHECK(condition, OP_LOGE(code, __VA_ARGS__), return code)
#define CHECK_RET_CODE(call, ...) \
  if (const aclnnStatus ascsim_code = call) CHECK_COND(false, ascsim_code, __VA_ARGS__)

// These feed the vendor's profiler and caches.
#define OP_TYPE_REGISTER(name)
#define L0_DFX(...)
#define L2_DFX_PHASE_1(...)
#define L2_DFX_PHASE_1_WITHOUT_CACHE(...)
#define L2_DFX_PHASE_2(...)

#define OP_INPUT(...) ::ascsim::aclnn::GroupOf<::ascsim::aclnn::Inputs>(__VA_ARGS__)
#define OP_OUTPUT(...) ::ascsim::aclnn::GroupOf<::ascsim::aclnn::Outputs>(__VA_ARGS__)
#define OP_ATTR(...) ::ascsim::aclnn::GroupOf<::ascsim::aclnn::Attributes>(__VA_ARGS__)
#define OP_OPTION(...) ::ascsim::aclnn::NoEffect()
#define OP_MODE(...) ::ascsim::aclnn::NoEffect()
#define OP_EMPTY_ARG ::ascsim::aclnn::NoEffect()
#define OP_OUTSHAPE(...) \
  (::ascsim::aclnn::EndAsNotModelled("a shape that the kernel gives"), OP_EMPTY_ARG)
#define OP_WORKSPACE(...) \
  (::ascsim::aclnn::EndAsNotModelled("a workspace from OP_WORKSPACE"), OP_EMPTY_ARG)

#define CREATE_EXECUTOR() UniqueExecutor(__func__)
#define INFER_SHAPE(name, ...) executor->InferShapes(#name, ::ascsim::aclnn::Arguments(__VA_ARGS__))
#define ADD_TO_LAUNCHER_LIST_AICORE(name, ...) \
  executor->AddLaunch(#name, ::ascsim::aclnn::Arguments(__VA_ARGS__))
#define ADD_TO_LAUNCHER_LIST_AICPU(name, ...) \
  (::ascsim::aclnn::EndAsNotModelled(#name " on the AI CPU"), aclnnStatus{})
