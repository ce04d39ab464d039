// The error function and its complement.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Erf(const Arguments& arguments, bool in_pieces);
void Erfc(const Arguments& arguments);

}  // namespace ascsim::library

namespace AscendC {

enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
struct ErfConfig {
  ErfAlgo algo = ErfAlgo::PADE_APPROXIMATION;
};
inline constexpr ErfConfig defaultErfConfig;

ASCSIM_FLOATING_CALL(Erf, (arguments, kConfig.algo != ErfAlgo::PADE_APPROXIMATION),
                     bool kReusesSource = false, const ErfConfig& kConfig = defaultErfConfig)
ASCSIM_FLOATING_CALL(Erfc, (arguments), bool kReusesSource = false)

}  // namespace AscendC
