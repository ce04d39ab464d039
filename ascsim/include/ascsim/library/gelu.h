// GELU in its tanh form, and two rougher ones.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

struct GeluOptions {
  bool computes_in_float;
  bool uses_reciprocal;  // In place of Div, where there are no vector registers.
};

void Gelu(const Arguments& arguments, GeluOptions options);
void FasterGelu(const Arguments& arguments, GeluOptions options);
void FasterGeluV2(const Arguments& arguments, GeluOptions options);

}  // namespace ascsim::library

namespace AscendC {

#define ASCSIM_GELU(Name)                                                     \
  ASCSIM_FLOATING_CALL(Name, (arguments, {kHighPrecision, kHighPerformance}), \
                       bool kHighPrecision = false, bool kHighPerformance = false)
ASCSIM_GELU(Gelu)
ASCSIM_GELU(FasterGelu)
ASCSIM_GELU(FasterGeluV2)
#undef ASCSIM_GELU

}  // namespace AscendC
