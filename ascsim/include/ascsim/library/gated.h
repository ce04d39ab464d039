// Silu and Swish, and the gated linear units, which multiply src0 by an activation of src1.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

void Swish(const Arguments& arguments, float beta);
void SwiGlu(const Arguments& arguments, float beta);
void GeGlu(const Arguments& arguments);
void ReGlu(const Arguments& arguments);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

ASCSIM_WITHOUT_SCRATCH(Silu, (class T, bool = false), (ASCSIM_DST_SRC, uint32_t count),
    ascsim::library::Swish(ASCSIM_ARGUMENTS(src.operand()), 1))
ASCSIM_WITHOUT_SCRATCH(Swish, (class T, bool = false), (ASCSIM_DST_SRC, uint32_t count, T beta),
    ascsim::library::Swish(ASCSIM_ARGUMENTS(src.operand()), beta))

#define ASCSIM_GATE_AND_BETA_PARAMETERS ASCSIM_TWO_SOURCES_PARAMETERS, float beta
#define ASCSIM_GATE_AND_BETA_OPERANDS ASCSIM_TWO_SOURCES_OPERANDS
ASCSIM_LIBRARY_CALL(SwiGLU, GATE_AND_BETA, (ascsim::library::SwiGlu(arguments, beta)), bool = false)
ASCSIM_LIBRARY_CALL(GeGLU, TWO_SOURCES, (ascsim::library::GeGlu(arguments)), bool = false)
ASCSIM_SCRATCH_OPTIONAL(ReGlu, (class T, bool = false), (ASCSIM_DST_SRC0_SRC1), (uint32_t count),
    ascsim::library::ReGlu(ASCSIM_ARGUMENTS(src0.operand(), src1.operand())))

}  // namespace AscendC
// clang-format on
