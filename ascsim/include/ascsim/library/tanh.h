// The hyperbolic tangent, and the logistic function, which is the same curve shifted.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Tanh(const Arguments& arguments, bool in_pieces);
void Sigmoid(const Arguments& arguments);

}  // namespace ascsim::library

namespace AscendC {

enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG;

ASCSIM_FLOATING_CALL(Tanh, (arguments, kConfig.algo != TanhAlgo::INTRINSIC),
                     bool kReusesSource = false, const TanhConfig& kConfig = DEFAULT_TANH_CONFIG)
ASCSIM_FLOATING_CALL(Sigmoid, (arguments), bool kReusesSource = false)

}  // namespace AscendC
