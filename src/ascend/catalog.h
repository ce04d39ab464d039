// Which formula serves which operator, tier and type.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascend/kernel/formulas/erf.h"
#include "ascend/kernel/formulas/gelu.h"
#include "ascend/kernel/formulas/gelu_quick.h"
#include "ascend/kernel/formulas/gelu_tanh.h"
#include "ascend/kernel/formulas/silu.h"
#include "ascend/kernel/workload.h"

namespace ogive::ascend {

// The curves that have a file in kernel/formulas. Each file ends with a struct that names:
//   Half                       the formula for `fast` float16, computed in float16
//   Fast, Standard             the formulas for the value, computed in float32
//   FastSlope, StandardSlope   the same for the derivative
//   SlopeAndValue              one that leaves the derivative in y and the value in t, or void
//   kTakesBias, kGates         whether there are kernels for f(x + bias), and for f(x) * factor
enum class Function : uint8_t { kErf, kGelu, kGeluTanh, kGeluQuick, kSilu };

// Names one kernel.
struct KernelId {
  Function function;
  SecondOperand second;
  Element element;
  bool is_fast;
  bool is_slope = false;  // Goes with SecondOperand::kFactor.
};

namespace catalog {

template <class Formula, SecondOperand kSecond, class Visit>
bool WithElement(Element element, Visit& visit) {
  switch (element) {
    case Element::kFloat32:
      visit(Operator<Formula, kSecond, Element::kFloat32>{});
      return true;
    case Element::kFloat16:
      visit(Operator<Formula, kSecond, Element::kFloat16>{});
      return true;
    case Element::kBFloat16:
      visit(Operator<Formula, kSecond, Element::kBFloat16>{});
      return true;
  }
  return false;
}

template <bool kExists, class Fast, class Standard, SecondOperand kSecond, class Visit>
bool WithTier(const KernelId& id, Visit& visit) {
  if constexpr (kExists) {
    return id.is_fast ? WithElement<Fast, kSecond>(id.element, visit)
                      : WithElement<Standard, kSecond>(id.element, visit);
  }
  return false;
}

template <class Formulas, class Visit>
bool WithSecond(const KernelId& id, Visit& visit) {
  using Fast = typename Formulas::Fast;
  using Standard = typename Formulas::Standard;
  using Both = typename Formulas::SlopeAndValue;
  switch (id.second) {
    case SecondOperand::kNone:
      // A second operand would magnify or add to float16's rounding, so only this stays in float16.
      if (id.is_fast && id.element == Element::kFloat16) {
        visit(Operator<typename Formulas::Half, SecondOperand::kNone, Element::kFloat16>{});
        return true;
      }
      return WithTier<true, Fast, Standard, SecondOperand::kNone>(id, visit);
    case SecondOperand::kBias:
      return WithTier<Formulas::kTakesBias, Fast, Standard, SecondOperand::kBias>(id, visit);
    case SecondOperand::kFactor:
      if (id.is_slope) {
        return WithTier<true, typename Formulas::FastSlope, typename Formulas::StandardSlope,
                        SecondOperand::kFactor>(id, visit);
      }
      return WithTier<Formulas::kGates, Fast, Standard, SecondOperand::kFactor>(id, visit);
    case SecondOperand::kTwoFactors:
      return WithTier<!std::is_void_v<Both>, Both, Both, SecondOperand::kTwoFactors>(id, visit);
  }
  return false;
}

}  // namespace catalog

// Calls `visit` with a value of the kernel's Operator type. Returns false if there is no such
// kernel.
template <class Visit>
bool WithOperator(const KernelId& id, Visit visit) {
  switch (id.function) {
    case Function::kErf:
      return catalog::WithSecond<ErfFormulas>(id, visit);
    case Function::kGelu:
      return catalog::WithSecond<GeluFormulas>(id, visit);
    case Function::kGeluTanh:
      return catalog::WithSecond<GeluTanhFormulas>(id, visit);
    case Function::kGeluQuick:
      return catalog::WithSecond<GeluQuickFormulas>(id, visit);
    case Function::kSilu:
      return catalog::WithSecond<SiluFormulas>(id, visit);
  }
  return false;
}

inline Workload WorkloadOf(const KernelId& id, Architecture architecture,
                           const Thresholds& thresholds) {
  Workload work{};
  WithOperator(id, [&](auto op) {
    using Op = decltype(op);
    work = architecture == Architecture::kDav3510
               ? WorkloadOf<Op, Architecture::kDav3510>(thresholds)
               : WorkloadOf<Op, Architecture::kDav2201>(thresholds);
  });
  return work;
}

inline Workload WorkloadOf(const KernelId& id, Architecture architecture) {
  return WorkloadOf(id, architecture, ThresholdsOf(architecture));
}

}  // namespace ogive::ascend
