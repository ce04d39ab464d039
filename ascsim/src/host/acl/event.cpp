// Events, which order streams and measure modelled time.
#include <fmt/format.h>

#include <optional>

#include "acl/acl.h"
#include "host/acl/device.h"
#include "host/acl/handles.h"
#include "host/acl/status.h"
#include "host/acl/stream.h"
#include "runtime/current_session.h"
#include "runtime/device.h"

namespace ascsim::acl {
namespace {

struct Event {
  bool orders_streams = true;
  bool is_reusable = false;  // From aclrtCreateEventExWithFlag, which needs no reset.
  std::optional<double> recorded_us = std::nullopt;
};

aclError Create(const char* function, aclrtEvent* handle, Event event) {
  if (handle == nullptr) return RefuseNull(function);
  if (const aclError error = RequireContext(function)) return error;
  *handle = Table<Event>().Create(event);
  return ACL_SUCCESS;
}

aclError Find(const char* function, aclrtEvent handle, Event& event) {
  if (Table<Event>().With(handle, [&](const Event& found) { event = found; })) return ACL_SUCCESS;
  return RefuseAloud(ACL_ERROR_RT_INVALID_HANDLE,
                     fmt::format("{}: the event was never created, or is destroyed", function));
}

aclError Find(const char* function, aclrtEvent handle, aclrtStream stream, Event& event,
              StreamId& id) {
  if (const aclError error = Find(function, handle, event)) return error;
  return FindStream(function, stream, id);
}

aclError Emit(HostCall call, aclrtEvent event, StreamId stream = kOnHost) {
  TheDevice().Emit({.call = call, .stream = stream, .event = event});
  return ACL_SUCCESS;
}

}  // namespace
}  // namespace ascsim::acl

using namespace ascsim::acl;
using ascsim::HostCall;

aclError aclrtCreateEvent(aclrtEvent* event) { return Create(__func__, event, {}); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return Create(__func__, event, {(flag & ACL_EVENT_SYNC) != 0});
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return Create(__func__, event, {(flag & ACL_EVENT_SYNC) != 0, /*is_reusable=*/true});
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  Event found;
  if (const aclError error = Find(__func__, event, found)) return error;
  Table<Event>().Destroy(event);
  return Emit(HostCall::kDestroyEvent, event);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  Event found;
  ascsim::StreamId id = 0;
  if (const aclError error = Find(__func__, event, stream, found, id)) return error;
  ascsim::RequestTiming();
  const double now_us = ascsim::ModelledMicroseconds();
  Table<Event>().With(event, [&](Event& state) { state.recorded_us = now_us; });
  return Emit(HostCall::kRecordEvent, event, id);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  Event found;
  ascsim::StreamId id = 0;
  if (const aclError error = Find(__func__, event, stream, found, id)) return error;
  if (!found.orders_streams) {
    return RefuseAloud(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                       "aclrtStreamWaitEvent: this event cannot hold a stream back",
                       "add ACL_EVENT_SYNC to the flags that it is created with");
  }
  return Emit(HostCall::kWaitForEvent, event, id);
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event,
                                         int32_t /*timeout*/) {
  return aclrtStreamWaitEvent(stream, event);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  Event found;
  ascsim::StreamId id = 0;
  if (const aclError error = Find(__func__, event, stream, found, id)) return error;
  if (found.is_reusable || !found.orders_streams) {
    return RefuseAloud(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                       "aclrtResetEvent takes only an event from aclrtCreateEventWithFlag, with "
                       "ACL_EVENT_SYNC",
                       "leave the call out, and record the event again");
  }
  Table<Event>().With(event, [](Event& state) { state.recorded_us.reset(); });
  return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  if (status == nullptr) return RefuseNull(__func__);
  Event found;
  if (const aclError error = Find(__func__, event, found)) return error;
  if (!found.recorded_us && !found.is_reusable) {
    *status = ACL_EVENT_RECORDED_STATUS_NOT_READY;
    return ACL_SUCCESS;
  }
  *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return Emit(HostCall::kWaitForEvent, event);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  Event found;
  if (const aclError error = Find(__func__, event, found)) return error;
  return Emit(HostCall::kWaitForEvent, event);
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  if (ms == nullptr) return RefuseNull(__func__);
  Event start;
  Event end;
  if (const aclError error = Find(__func__, startEvent, start)) return error;
  if (const aclError error = Find(__func__, endEvent, end)) return error;
  if (!start.recorded_us || !end.recorded_us) {
    return Refuse(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "an event has not been recorded");
  }
  const ascsim::ProcessLock lock;
  const ascsim::StreamOrder& order = ascsim::TheDevice().order();
  if (!order.IsKnownComplete(startEvent) || !order.IsKnownComplete(endEvent)) {
    return RefuseAloud(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                       "aclrtEventElapsedTime: the stream may not have reached the event yet",
                       "call aclrtSynchronizeEvent or aclrtSynchronizeStream first");
  }
  *ms = static_cast<float>((*end.recorded_us - *start.recorded_us) / 1000);
  return ACL_SUCCESS;
}
