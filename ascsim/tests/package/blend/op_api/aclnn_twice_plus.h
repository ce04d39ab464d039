#pragma once

#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

// out = 2 * self + other, for integers too. `other` is broadcast.
extern "C" ACLNN_API aclnnStatus aclnnTwicePlusGetWorkspaceSize(const aclTensor* self,
                                                                const aclTensor* other,
                                                                aclTensor* out, uint64_t* bytes,
                                                                aclOpExecutor** executor);
extern "C" ACLNN_API aclnnStatus aclnnTwicePlus(void* workspace, uint64_t bytes,
                                                aclOpExecutor* executor, aclrtStream stream);
