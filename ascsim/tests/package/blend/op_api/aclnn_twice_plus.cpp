// A hand-written interface, as in the vendor's operator repositories.
#include "aclnn_twice_plus.h"

#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "level0/broadcast_to.h"
#include "opdev/make_op_executor.h"

namespace l0op {

const aclTensor* LogicalOr(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);

static_assert(std::is_same_v<decltype(op::FVector<bool>{true}.data()), bool*>);

static const aclTensor* TwicePlus(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  const int gain = 2;
  const aclTensor* gains = executor->ConvertToTensor(&gain, 1, ge::DT_INT64);
  const aclTensor* shift = executor->ConvertToTensor(executor->AllocScalar(0), ge::DT_FLOAT);
  aclTensor* out = executor->AllocTensor(ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND);
  const auto inputs = OP_INPUT(x, gains, shift, executor->AllocTensorList(&y, 1));
  CHECK_RET(INFER_SHAPE(Blend, inputs, OP_OUTPUT(out)) == ACLNN_SUCCESS, nullptr);
  CHECK_RET(ADD_TO_LAUNCHER_LIST_AICORE(Blend, inputs, OP_OUTPUT(out), OP_ATTR(1.0f)) == 0,
            nullptr);
  return out;
}

}  // namespace l0op

aclnnStatus aclnnTwicePlusGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                           aclTensor* out, uint64_t* bytes,
                                           aclOpExecutor** executor) {
  OP_CHECK_SHAPE_NOT_EQUAL(self, out, return ACLNN_ERR_PARAM_INVALID);
  auto made = CREATE_EXECUTOR();
  if (self->GetDataType() == ge::DT_BOOL) l0op::LogicalOr(self, other, made.get());
  const auto as_float = [&](const aclTensor* tensor) {
    return l0op::Cast(l0op::Contiguous(tensor, made.get()), ge::DT_FLOAT, made.get());
  };
  const op::ShapeVector dims = op::ToShapeVector(self->GetViewShape());
  const aclIntArray* shape = made->AllocIntArray(dims.data(), dims.size());
  const aclTensor* sum = l0op::TwicePlus(
      as_float(self), l0op::BroadcastTo(as_float(other), shape, made.get()), made.get());
  CHECK_RET(l0op::ViewCopy(l0op::Cast(sum, out->GetDataType(), made.get()), out, made.get()),
            ACLNN_ERR_INNER_NULLPTR);
  *bytes = made->GetWorkspaceSize();
  made.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnTwicePlus(void* workspace, uint64_t bytes, aclOpExecutor* executor,
                           aclrtStream stream) {
  return CommonOpExecutorRun(workspace, bytes, executor, stream);
}
