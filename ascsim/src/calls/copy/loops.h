#pragma once

#include <cstdint>

#include "ascsim/membase/copy.h"
#include "core/core.h"

namespace ascsim {

inline GlobalView Advanced(GlobalView view, uint64_t bytes) {
  view.address += bytes;
  return view;
}

// If SetLoopModePara is in force for this direction, these make the copy once for each pass.
bool CopiesInLoops(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                   const CopyShape& shape, const AscendC::DataCopyPadParams& padding);
bool CopiesInLoops(Core& core, Call call, const GlobalView& dst, const LocalView& src,
                   const CopyShape& shape);

}  // namespace ascsim
