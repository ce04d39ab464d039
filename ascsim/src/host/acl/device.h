#pragma once

#include "acl/acl_base.h"
#include "chips/chip.h"
#include "model/host_record.h"

namespace ascsim::acl {

// The session's chip, else the default one for the architecture that the program was built for.
const Chip& HostChip();

// Half of the visible vector cores, as on the whole chip.
uint32_t VisibleCubeCores();

// The size that the platform states. On the 910B that still includes the compiler's reserve.
uint32_t StatedUnifiedBytes();

// That of the calling thread's context, or kOnHost if it has none.
StreamId DefaultStream();

// An error unless the calling thread has chosen a device or a context, as a card requires.
aclError RequireContext(const char* function);

}  // namespace ascsim::acl
