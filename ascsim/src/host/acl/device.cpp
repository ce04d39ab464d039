// Initialisation, the device and its contexts.
#include "host/acl/device.h"

#include <fmt/format.h>

#include <atomic>
#include <fstream>
#include <nlohmann/json.hpp>

#include "acl/acl.h"
#include "ascsim/host/launch.h"
#include "host/acl/handles.h"
#include "host/acl/status.h"
#include "host/acl/stream.h"
#include "runtime/current_session.h"

namespace ascsim {
namespace acl {
namespace {

struct Context {
  StreamId default_stream = kOnHost;
};

std::atomic<StreamId> contexts_made = 0;

std::atomic<Architecture> program_architecture = Architecture::kDav2201;
std::atomic<bool> initialized = false;
std::atomic<bool> has_default_device = false;  // By the file that aclInit was given.

// aclrtSetDevice makes the default context, and the last matching aclrtResetDevice ends it.
struct DefaultContext {
  void* handle = nullptr;
  int64_t users = 0;
} default_context;

thread_local void* chosen_context = nullptr;
// A thread that has used the default context finds it again once another thread has remade it.
thread_local bool chose_default_context = false;

void* CreateContext() { return Table<Context>().Create({-++contexts_made}); }

void Choose(void* context) {
  const ProcessLock lock;
  chosen_context = context;
  chose_default_context = context == default_context.handle;
}

// Null if the thread has none.
void* CurrentContext() {
  const ProcessLock lock;
  if (chose_default_context) chosen_context = default_context.handle;
  if (!Table<Context>().Contains(chosen_context) && has_default_device) aclrtSetDevice(0);
  return Table<Context>().Contains(chosen_context) ? chosen_context : nullptr;
}

bool NamesDefaultDevice(const char* path) {
  if (path == nullptr) return false;
  const auto settings = nlohmann::json::parse(std::ifstream(path), nullptr, false);
  return settings.is_object() && settings.contains("defaultDevice");
}

aclError RequireDevice(const char* function, int64_t device) {
  if (device == 0) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_INVALID_DEVICEID,
                     fmt::format("{}: there is no device {}, only device 0", function, device));
}

aclError ResetDevice(const char* function, int32_t device, bool for_every_user) {
  if (const aclError error = RequireDevice(function, device)) return error;
  const ascsim::ProcessLock lock;
  if (for_every_user || --default_context.users <= 0) {
    Synchronize(kOnHost);
    Table<Context>().Destroy(default_context.handle);
    default_context.users = 0;
  }
  return ACL_SUCCESS;
}

}  // namespace

const Chip& HostChip() { return CurrentChip(program_architecture); }

uint32_t VisibleCubeCores() { return (VisibleVectorCores(HostChip()) + 1) / 2; }

uint32_t StatedUnifiedBytes() {
  const Chip& chip = HostChip();

  return chip.unified_bytes -
         (chip.features.platform_counts_reserve ? 0 : chip.reserved_unified_bytes);
}

StreamId DefaultStream() {
  StreamId stream = kOnHost;
  Table<Context>().With(CurrentContext(),
                        [&](const Context& context) { stream = context.default_stream; });
  return stream;
}

aclError RequireContext(const char* function) {
  if (CurrentContext() != nullptr) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_CONTEXT_NULL,
                     fmt::format("{}: this thread has no context", function),
                     "call aclrtSetDevice or aclrtSetCurrentContext in each thread");
}

}  // namespace acl

void NoteArchitecture(int architecture) {
  acl::program_architecture = static_cast<Architecture>(architecture);
}

}  // namespace ascsim

using namespace ascsim::acl;

aclError aclInit(const char* configPath) {
  if (initialized.exchange(true)) {
    return Refuse(ACL_ERROR_REPEAT_INITIALIZE, "aclInit was called twice");
  }
  has_default_device = NamesDefaultDevice(configPath);
  return ACL_SUCCESS;
}

aclError aclFinalize() {
  if (initialized.exchange(false)) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_REPEAT_FINALIZE, "aclFinalize has no matching aclInit");
}

aclError aclrtSetDevice(int32_t deviceId) {
  if (const aclError error = RequireDevice(__func__, deviceId)) return error;
  const ascsim::ProcessLock lock;
  if (default_context.users++ == 0) default_context.handle = CreateContext();
  Choose(default_context.handle);
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) { return ResetDevice(__func__, deviceId, false); }

aclError aclrtResetDeviceForce(int32_t deviceId) { return ResetDevice(__func__, deviceId, true); }

aclError aclrtGetDevice(int32_t* deviceId) {
  if (deviceId == nullptr) return RefuseNull(__func__);
  aclrtContext context = nullptr;
  if (const aclError error = aclrtGetCurrentContext(&context)) return error;
  *deviceId = 0;
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  if (count == nullptr) return RefuseNull(__func__);
  *count = 1;
  return ACL_SUCCESS;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  if (runMode == nullptr) return RefuseNull(__func__);
  *runMode = ACL_HOST;
  return ACL_SUCCESS;
}

// Chip names are string literals, so they end in a zero.
const char* aclrtGetSocName() { return HostChip().name.data(); }

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  if (const aclError error = RequireDevice(__func__, deviceId)) return error;
  if (value == nullptr) return RefuseNull(__func__);
  const ascsim::Chip& chip = HostChip();
  const auto answer = [&](uint64_t number) {
    *value = static_cast<int64_t>(number);
    return ACL_SUCCESS;
  };
  switch (attr) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return answer(VisibleCubeCores());
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return answer(ascsim::VisibleVectorCores(chip));
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return answer(StatedUnifiedBytes());
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return answer(chip.global_bytes);
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return answer(chip.l2_bytes);
    case ACL_DEV_ATTR_NPU_ARCH:
      return answer(static_cast<uint64_t>(chip.architecture));
  }
  return RefuseAloud(
      ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
      fmt::format("{}: attribute {} is not modelled", __func__, static_cast<int>(attr)));
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  if (value == nullptr) return RefuseNull(__func__);
  *value = type == ACL_RT_DEV_RES_CUBE_CORE ? VisibleCubeCores()
                                            : ascsim::VisibleVectorCores(HostChip());
  return ACL_SUCCESS;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  if (const aclError error = RequireDevice(__func__, deviceId)) return error;
  if (context == nullptr) return RefuseNull(__func__);
  *context = CreateContext();
  Choose(*context);
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (!Table<Context>().Destroy(context)) {
    return Refuse(ACL_ERROR_RT_CONTEXT_NULL, "aclrtDestroyContext: no such context");
  }
  const ascsim::ProcessLock lock;
  Synchronize(ascsim::kOnHost);
  if (chosen_context == context) Choose(default_context.handle);
  return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  if (!Table<Context>().Contains(context)) {
    return Refuse(ACL_ERROR_RT_CONTEXT_NULL, "aclrtSetCurrentContext: no such context");
  }
  Choose(context);
  return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (context == nullptr) return RefuseNull(__func__);
  if (CurrentContext() == nullptr) {
    return Refuse(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context");
  }
  *context = CurrentContext();
  return ACL_SUCCESS;
}
