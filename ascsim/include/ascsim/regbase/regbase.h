// Ascend C's register API, which only dav-3510 has.
#pragma once

#include "ascsim/regbase/function.h"
#include "ascsim/regbase/modes.h"

#if ASCSIM_ARCH == 3510

#include "ascsim/regbase/arithmetic.h"
#include "ascsim/regbase/lanes.h"
#include "ascsim/regbase/masks.h"
#include "ascsim/regbase/memory.h"
#include "ascsim/regbase/older_names.h"

namespace AscendC {
namespace MicroAPI = Reg;
}

#else

namespace AscendC::Reg {

// Declared only so that the compiler's first complaint names the cause.
template <class T>
struct RegTensor {
  static_assert(sizeof(T) == 0, "dav-2201 has no vector registers; build with --npu-arch=dav-3510");
};

}  // namespace AscendC::Reg

#endif
