#pragma once

#include <string>

#include "acl/acl_base.h"

namespace ascsim::acl {

// Keeps the reason for aclGetRecentErrMsg, and returns `code`.
aclError Refuse(aclError code, std::string reason);

// As Refuse, with a warning at the caller's line: for mistakes after which a program that ignores
// the code would go on with wrong data.
aclError RefuseAloud(aclError code, const std::string& reason, std::string fix = {});

aclError RefuseNull(const char* function);

}  // namespace ascsim::acl
