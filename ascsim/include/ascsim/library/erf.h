// The error function.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Erf(const Arguments& arguments, bool in_pieces);

}  // namespace ascsim::library

namespace AscendC {

enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
inline constexpr ErfConfig defaultErfConfig;

ASCSIM_FLOATING_CALL(Erf, (arguments, kConfig.algo != ErfAlgo::PADE_APPROXIMATION),
                     bool kReusesSource = false, const ErfConfig& kConfig = defaultErfConfig)

}  // namespace AscendC
