// What the plain copies hand over to the cube core's code.
#pragma once

#include "ascsim/membase/copy.h"
#include "core/core.h"

namespace ascsim {

// A DataCopy between two LocalTensors that are not both in the Unified Buffer.
void CopyBetweenMemories(Core& core, Call call, const LocalView& dst, const LocalView& src,
                         CopyShape shape);

// Whether a vector core is filling a TSCM queue, which the cube core then does for it.
bool IsForService(const Core& core, const LocalView& dst);
void CopyThroughService(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                        const CopyShape& shape, const AscendC::DataCopyPadParams& padding);

}  // namespace ascsim
