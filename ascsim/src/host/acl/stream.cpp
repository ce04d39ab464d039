// Streams. Work is done by the time its call returns, so a stream only remembers whether a kernel
// on it faulted. The checker keeps track of what a card would still have queued.
#include "host/acl/stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>

#include "acl/acl.h"
#include "ascsim/host/launch.h"
#include "host/acl/device.h"
#include "host/acl/handles.h"
#include "host/acl/status.h"
#include "model/fault.h"
#include "runtime/device.h"
#include "runtime/launch.h"
#include "runtime/launch_interceptor.h"
#include "runtime/session_state.h"

namespace ascsim {
namespace acl {
namespace {

constexpr const char* kNoStream = "the stream was never created, or is destroyed";
constexpr const char* kForeignStream = "the stream belongs to another context than this thread's";

struct Stream {
  StreamId id = kOnHost;
  StreamId default_stream = kOnHost;  // Of its context.
  bool faulted = false;
};

std::atomic<StreamId> streams_made = 0;
thread_local bool default_stream_faulted = false;
thread_local bool any_stream_faulted = false;

std::optional<Stream> Lookup(aclrtStream handle) {
  std::optional<Stream> found;
  if (handle == nullptr) found = {DefaultStream(), DefaultStream()};
  Table<Stream>().With(handle, [&](const Stream& stream) { found = stream; });
  return found;
}

// Waiting is allowed on another context's stream.
aclError FindAnyStream(const char* function, aclrtStream handle, Stream& stream) {
  if (const aclError error = RequireContext(function)) return error;
  const std::optional<Stream> found = Lookup(handle);
  if (!found) {
    return RefuseAloud(ACL_ERROR_RT_STREAM_CONTEXT, fmt::format("{}: {}", function, kNoStream));
  }
  stream = *found;
  return ACL_SUCCESS;
}

aclError ReportFault(bool faulted) {
  if (!faulted) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "a kernel faulted; see ascsim's findings");
}

aclError Destroy(const char* function, aclrtStream handle, bool waits) {
  if (handle == nullptr) return RefuseNull(function);
  const std::optional<Stream> stream = Lookup(handle);
  if (!stream) {
    return RefuseAloud(ACL_ERROR_RT_STREAM_CONTEXT, fmt::format("{}: {}", function, kNoStream));
  }
  if (waits) Synchronize(stream->id);
  Table<Stream>().Destroy(handle);
  return ACL_SUCCESS;
}

// ICPU_RUN_KF works on GmAlloc's memory, and needs no device.
bool NeedsDevice(const KernelCall& call, aclrtStream stream) {
  return stream != nullptr ||
         std::ranges::any_of(std::span(call.arguments, call.argument_count), [](const void* each) {
           const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(each);
           return buffer && !buffer->host_visible;
         });
}

// A launch returns no code that the program could test, so this is an error.
void RefuseLaunch(const KernelCall& call, aclError code, const char* reason, const char* fix) {
  const std::string message = fmt::format("kernel {} is not launched: {}", call.name, reason);
  Refuse(code, message);
  CurrentSession().Report(
      MakeFinding(FindingId::kCallRefused, Severity::kError, call.where, message, fix));
}

}  // namespace

aclError FindStream(const char* function, aclrtStream stream, StreamId& id) {
  Stream found;
  if (const aclError error = FindAnyStream(function, stream, found)) return error;
  if (found.default_stream != DefaultStream()) {
    return RefuseAloud(ACL_ERROR_RT_STREAM_CONTEXT, fmt::format("{}: {}", function, kForeignStream),
                       "call aclrtSetCurrentContext with the context that made the stream");
  }
  id = found.id;
  return ACL_SUCCESS;
}

void Synchronize(StreamId stream) {
  TheDevice().Emit({.call = HostCall::kSynchronize, .stream = stream});
}

}  // namespace acl

void LaunchOnStream(const KernelCall& call, void* stream) {
  using namespace acl;
  if (LaunchInterceptor::Takes(call)) return;
  const std::optional<Stream> found = Lookup(stream);
  const bool needs_device = NeedsDevice(call, stream);
  if (needs_device && DefaultStream() == kOnHost) {
    return RefuseLaunch(call, ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context",
                        "call aclrtSetDevice or aclrtSetCurrentContext in each thread");
  }
  if (!found || found->default_stream != DefaultStream()) {
    return RefuseLaunch(call, ACL_ERROR_RT_STREAM_CONTEXT, found ? kForeignStream : kNoStream,
                        "use a stream that aclrtCreateStream made in the current context");
  }
  if (RunKernel(call, found->id)) return;
  any_stream_faulted = true;
  if (!Table<Stream>().With(stream, [](Stream& state) { state.faulted = true; })) {
    default_stream_faulted = true;
  }
}

}  // namespace ascsim

using namespace ascsim::acl;

aclError aclrtCreateStream(aclrtStream* stream) {
  if (stream == nullptr) return RefuseNull(__func__);
  if (const aclError error = RequireContext(__func__)) return error;
  *stream = Table<Stream>().Create({++streams_made, DefaultStream()});
  return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                     uint32_t /*flag*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t /*mode*/) {
  Stream found;
  return FindAnyStream(__func__, stream, found);
}

aclError aclrtDestroyStream(aclrtStream stream) { return Destroy(__func__, stream, true); }

aclError aclrtDestroyStreamForce(aclrtStream stream) { return Destroy(__func__, stream, false); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  Stream found;
  if (const aclError error = FindAnyStream(__func__, stream, found)) return error;
  Synchronize(found.id);
  bool faulted = stream == nullptr && std::exchange(default_stream_faulted, false);
  Table<Stream>().With(stream,
                       [&](Stream& state) { faulted = std::exchange(state.faulted, false); });
  if (faulted) any_stream_faulted = false;
  return ReportFault(faulted);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
  if (const aclError error = RequireContext(__func__)) return error;
  Synchronize(ascsim::kOnHost);
  default_stream_faulted = false;
  return ReportFault(std::exchange(any_stream_faulted, false));
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return aclrtSynchronizeDevice(); }

// The answer tells the host that the work is done, as waiting would.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  if (status == nullptr) return RefuseNull(__func__);
  Stream found;
  if (const aclError error = FindAnyStream(__func__, stream, found)) return error;
  Synchronize(found.id);
  *status = ACL_STREAM_STATUS_COMPLETE;
  return ACL_SUCCESS;
}
