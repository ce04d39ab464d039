// Streams and events. Work is done by the time its call returns, so a stream only remembers
// whether a kernel on it faulted.
#include <fmt/format.h>

#include <optional>
#include <utility>

#include "acl/acl.h"
#include "ascsim/host/launch.h"
#include "host/acl/device.h"
#include "host/acl/handles.h"
#include "host/acl/status.h"
#include "runtime/current_session.h"
#include "runtime/device.h"

namespace ascsim {
namespace acl {
namespace {

struct Stream {
  bool faulted = false;
};

struct Event {
  std::optional<double> recorded_us;
};

thread_local bool default_stream_faulted = false;
thread_local bool any_stream_faulted = false;

aclError RequireStream(const char* function, aclrtStream stream) {
  if (stream == nullptr || Table<Stream>().Contains(stream)) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_STREAM_CONTEXT,
                     fmt::format("{}: the stream was never created, or is destroyed", function));
}

template <class Visitor>
aclError WithEvent(const char* function, aclrtEvent event, Visitor visit) {
  if (Table<Event>().With(event, visit)) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_RT_INVALID_HANDLE, fmt::format("{}: no such event", function));
}

void Emit(HostCall call, aclrtStream stream) { TheDevice().Emit({.call = call, .stream = stream}); }

aclError ReportFault(bool faulted) {
  if (!faulted) return ACL_SUCCESS;
  return Refuse(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "a kernel faulted; see ascsim's findings");
}

}  // namespace
}  // namespace acl

void LaunchOnStream(const KernelCall& call, void* stream) {
  using namespace acl;
  if (RequireStream(call.name, stream) != ACL_SUCCESS) return;
  Emit(HostCall::kLaunch, stream);
  if (RunKernel(call)) return;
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
  *stream = Table<Stream>().Create();
  return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                     uint32_t /*flag*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  if (stream == nullptr) return RefuseNull(__func__);
  return Table<Stream>().Destroy(stream) ? ACL_SUCCESS : RequireStream(__func__, stream);
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  if (const aclError error = RequireStream(__func__, stream)) return error;
  Emit(ascsim::HostCall::kSynchronize, stream);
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
  Emit(ascsim::HostCall::kSynchronize, nullptr);
  default_stream_faulted = false;
  return ReportFault(std::exchange(any_stream_faulted, false));
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return aclrtSynchronizeDevice(); }

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  if (status == nullptr) return RefuseNull(__func__);
  *status = ACL_STREAM_STATUS_COMPLETE;
  return RequireStream(__func__, stream);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  if (const aclError error = RequireStream(__func__, stream)) return error;
  return aclrtSynchronizeEvent(event);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  if (event == nullptr) return RefuseNull(__func__);
  if (const aclError error = RequireContext(__func__)) return error;
  *event = Table<Event>().Create();
  return ACL_SUCCESS;
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return aclrtCreateEvent(event);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Table<Event>().Destroy(event) ? ACL_SUCCESS : WithEvent(__func__, event, [](Event&) {});
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  if (const aclError error = RequireStream(__func__, stream)) return error;
  Emit(ascsim::HostCall::kRecordEvent, stream);
  ascsim::RequestTiming();
  const double now_us = ascsim::ModelledMicroseconds();
  return WithEvent(__func__, event, [&](Event& state) { state.recorded_us = now_us; });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  if (const aclError error = RequireStream(__func__, stream)) return error;
  return WithEvent(__func__, event, [](Event& state) { state.recorded_us.reset(); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  if (status == nullptr) return RefuseNull(__func__);
  return WithEvent(__func__, event, [&](const Event& state) {
    *status = state.recorded_us ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return WithEvent(__func__, event, [](Event&) {});
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  if (ms == nullptr) return RefuseNull(__func__);
  Event start;
  Event end;
  if (const aclError error = WithEvent(__func__, startEvent, [&](Event& e) { start = e; }))
    return error;
  if (const aclError error = WithEvent(__func__, endEvent, [&](Event& e) { end = e; }))
    return error;
  if (!start.recorded_us || !end.recorded_us) {
    return Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "an event has not been recorded");
  }
  *ms = static_cast<float>((*end.recorded_us - *start.recorded_us) / 1000);
  return ACL_SUCCESS;
}
