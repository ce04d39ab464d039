#include "host/acl/status.h"

#include <fmt/format.h>

#include <utility>

#include "acl/acl.h"
#include "checker/host/host_site.h"
#include "core/process_lock.h"
#include "runtime/session_state.h"

namespace ascsim::acl {
namespace {

thread_local aclError last_error = ACL_SUCCESS;
thread_local std::string last_reason;
thread_local bool reason_is_unread = false;

}  // namespace

aclError Refuse(aclError code, std::string reason) {
  last_reason = std::move(reason);
  reason_is_unread = true;
  return last_error = code;
}

aclError RefuseAloud(aclError code, const std::string& reason, std::string fix) {
  const ProcessLock lock;
  CurrentSession().Report(
      MakeFinding(FindingId::kCallRefused, Severity::kWarning, CurrentHostSite(),
                  fmt::format("{} (ACL error {})", reason, code), std::move(fix),
                  {"the call does nothing, and returns that code"}));
  return Refuse(code, reason);
}

aclError RefuseNull(const char* function) {
  return Refuse(ACL_ERROR_INVALID_PARAM, fmt::format("{} was given a null pointer", function));
}

}  // namespace ascsim::acl

const char* aclGetRecentErrMsg() {
  using namespace ascsim::acl;
  return std::exchange(reason_is_unread, false) ? last_reason.c_str() : nullptr;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return ascsim::acl::last_error; }

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
  return std::exchange(ascsim::acl::last_error, ACL_SUCCESS);
}
