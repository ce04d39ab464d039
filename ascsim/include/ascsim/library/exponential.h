// Logarithms, powers, and the hyperbolic and gamma functions.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"

namespace ascsim::library {

void Log(const Arguments& arguments);
void Log2(const Arguments& arguments);
void Log10(const Arguments& arguments);
void ExpBySeries(const Arguments& arguments, uint32_t terms, bool reuses_source);
void Power(const Arguments& arguments, bool in_double_floats);
void Sinh(const Arguments& arguments);
void Cosh(const Arguments& arguments);
void Asinh(const Arguments& arguments);
void Acosh(const Arguments& arguments);
void Atanh(const Arguments& arguments);
void Lgamma(const Arguments& arguments, bool reuses_source);
void Digamma(const Arguments& arguments, bool reuses_source);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_LOGARITHM(Name)                                                            \
  ASCSIM_WITHOUT_SCRATCH(Name, (class T, bool = false), (ASCSIM_DST_SRC, uint32_t count), \
                         ascsim::library::Name(ASCSIM_ARGUMENTS(src.operand())))          \
  template <class T, bool = false>                                                        \
  void Name(ASCSIM_DST_SRC, ASCSIM_WHERE) { Name(dst, src, src.GetSize(), where); }
ASCSIM_LOGARITHM(Log)
ASCSIM_LOGARITHM(Log10)
#undef ASCSIM_LOGARITHM
ASCSIM_FLOATING_CALL(Log2, (arguments), bool = false)

ASCSIM_SCRATCH_OPTIONAL(Exp, (class T, uint8_t kTerms, bool kReusesSource = false),
    (ASCSIM_DST_SRC), (uint32_t count),
    ascsim::library::ExpBySeries(ASCSIM_ARGUMENTS(src.operand()), kTerms, kReusesSource))

enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
struct PowerConfig {
  PowerAlgo algo = PowerAlgo::INTRINSIC;
};
inline constexpr PowerConfig defaultPowerConfig;

#define ASCSIM_TENSOR_TO_SCALAR_PARAMETERS const LocalTensor<T>& src, const T& exponent
#define ASCSIM_TENSOR_TO_SCALAR_OPERANDS src.operand(), ascsim::ScalarOperand(exponent)
#define ASCSIM_SCALAR_TO_TENSOR_PARAMETERS const T& base, const LocalTensor<T>& src
#define ASCSIM_SCALAR_TO_TENSOR_OPERANDS ascsim::ScalarOperand(base), src.operand()
#define ASCSIM_POWER(SOURCES)                                                                      \
  ASCSIM_LIBRARY_CALL(Power, SOURCES,                                                              \
                      (ascsim::library::Power(arguments, kConfig.algo != PowerAlgo::INTRINSIC)),   \
                      bool = false, const PowerConfig& kConfig = defaultPowerConfig)
ASCSIM_POWER(TWO_SOURCES)
ASCSIM_POWER(TENSOR_TO_SCALAR)
ASCSIM_POWER(SCALAR_TO_TENSOR)
#undef ASCSIM_POWER

ASCSIM_FLOATING_CALL(Sinh, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Cosh, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Asinh, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Acosh, (arguments), bool = false)
ASCSIM_FLOATING_CALL(Atanh, (arguments), bool = false)

ASCSIM_SCRATCH_OPTIONAL(Lgamma, (class T, bool kReusesSource = false), (ASCSIM_DST_SRC),
    (uint32_t count), ascsim::library::Lgamma(ASCSIM_ARGUMENTS(src.operand()), kReusesSource))
ASCSIM_SCRATCH_OPTIONAL(Digamma, (class T, bool kReusesSource = false), (ASCSIM_DST_SRC),
    (uint32_t count), ascsim::library::Digamma(ASCSIM_ARGUMENTS(src.operand()), kReusesSource))

}  // namespace AscendC
// clang-format on
