#pragma once

#include "acl/acl_base.h"
#include "model/host_record.h"

namespace ascsim::acl {

// The stream that the calling thread may queue work on; null means its context's default one.
aclError FindStream(const char* function, aclrtStream stream, StreamId& id);

// The host waits for that stream, or with kOnHost for all of them.
void Synchronize(StreamId stream);

}  // namespace ascsim::acl
