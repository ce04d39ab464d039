// The part of the Ascend Computing Language run-time that launching kernels needs.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_op.h"
#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

aclError aclInit(const char* configPath);
aclError aclFinalize(void);

// Why the calling thread's last failed call failed, or null. Reading it clears it.
const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
