// The toolkit's own operators that only move and convert elements. The model carries them out in
// stream order, and gives them no time. Each returns null if its arguments do not fit.
#pragma once

#include "ascsim/aclnn/opdev.h"

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor);
const aclTensor* ReFormat(const aclTensor* x, const op::Format& format,
                          aclOpExecutor* executor = nullptr);
const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* shape,
                             aclOpExecutor* executor);
const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor);
const aclTensor* Fill(const aclTensor* dims, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor);
const aclTensor* ZerosLike(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* OnesLike(const aclTensor* x, aclOpExecutor* executor);

// Declared so that code which has them on some path builds. They are not modelled.
const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t groups,
                           aclOpExecutor* executor);
const aclTensor* TransDataSpecial(const aclTensor* x, op::Format format, int64_t groups,
                                  aclOpExecutor* executor);

}  // namespace l0op
