// Roundings, remainders, signs, clamps and multiply-adds.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"

namespace ascsim::library {

void RoundToWhole(const Arguments& arguments, AscendC::RoundMode rounding);
void Rint(const Arguments& arguments);
void Truncate(const Arguments& arguments, AscendC::RoundMode rounding);
void Frac(const Arguments& arguments);
// Each correction lets the quotient have 24 more bits.
void Fmod(const Arguments& arguments, bool is_corrected, uint32_t corrections);
void Sign(const Arguments& arguments);
void ClampMin(const Arguments& arguments, float least);
void ClampMax(const Arguments& arguments, float most);
void Clamp(const Arguments& arguments);
void Axpy(const Arguments& arguments);
void Fma(const Arguments& arguments);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

ASCSIM_RESERVED_CONFIG(Rint, RINT)
ASCSIM_RESERVED_CONFIG(Clamp, CLAMP)
ASCSIM_RESERVED_CONFIG(Fma, FMA)

#define ASCSIM_ROUNDING(Name, MODE)                                                           \
  ASCSIM_SCRATCH_OPTIONAL(Name, (class T, bool = false), (ASCSIM_DST_SRC), (uint32_t count),  \
      ascsim::library::RoundToWhole(ASCSIM_ARGUMENTS(src.operand()), RoundMode::MODE))
ASCSIM_ROUNDING(Floor, CAST_FLOOR)
ASCSIM_ROUNDING(Ceil, CAST_CEIL)
ASCSIM_ROUNDING(Round, CAST_RINT)
#undef ASCSIM_ROUNDING
ASCSIM_LIBRARY_CALL(Trunc, ONE_SOURCE,
    (ascsim::library::RoundToWhole(arguments, RoundMode::CAST_TRUNC)), bool = false)
ASCSIM_SCRATCH_OPTIONAL(Rint, (const RintConfig& = DEFAULT_RINT_CONFIG, class T), (ASCSIM_DST_SRC),
    (uint32_t count), ascsim::library::Rint(ASCSIM_ARGUMENTS(src.operand())))
ASCSIM_WITHOUT_SCRATCH(Truncate, (class T, RoundMode kRounding), (ASCSIM_DST_SRC, uint32_t count),
    ascsim::library::Truncate(ASCSIM_ARGUMENTS(src.operand()), kRounding))
ASCSIM_FLOATING_CALL(Frac, (arguments), bool = false)

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
ASCSIM_LIBRARY_CALL(Fmod, TWO_SOURCES,
    (ascsim::library::Fmod(arguments, kConfig.algo != FmodAlgo::NORMAL, kConfig.iterationNum)),
    bool = false, const FmodConfig& kConfig = DEFAULT_FMOD_CONFIG)

ASCSIM_FLOATING_CALL(Sign, (arguments), bool = false)

ASCSIM_SCRATCH_OPTIONAL(ClampMin, (class T, bool = false), (ASCSIM_DST_SRC),
    (T least, uint32_t count), ascsim::library::ClampMin(ASCSIM_ARGUMENTS(src.operand()), least))
ASCSIM_SCRATCH_OPTIONAL(ClampMax, (class T, bool = false), (ASCSIM_DST_SRC),
    (T most, uint32_t count), ascsim::library::ClampMax(ASCSIM_ARGUMENTS(src.operand()), most))
// Each limit is a tensor or a scalar.
ASCSIM_WITHOUT_SCRATCH(Clamp,
    (const ClampConfig& = DEFAULT_CLAMP_CONFIG, class T, class A, class B),
    (ASCSIM_DST_SRC, const A& least, const B& most, uint32_t count),
    ascsim::library::Clamp(ASCSIM_ARGUMENTS(src.operand(), ascsim::TensorOrScalar<T>(least, false),
                                            ascsim::TensorOrScalar<T>(most, false))))

ASCSIM_WITH_SCRATCH(Axpy, (class T, class U, bool = false),
    (const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalar), (uint32_t count),
    ascsim::library::Axpy(ASCSIM_ARGUMENTS(src.operand(), ascsim::ScalarOperand(scalar))))
ASCSIM_SCRATCH_OPTIONAL(Fma, (const FmaConfig& = DEFAULT_FMA_CONFIG, class T),
    (ASCSIM_DST_SRC0_SRC1, const LocalTensor<T>& src2), (uint32_t count),
    ascsim::library::Fma(ASCSIM_ARGUMENTS(src0.operand(), src1.operand(), src2.operand())))

}  // namespace AscendC
// clang-format on
