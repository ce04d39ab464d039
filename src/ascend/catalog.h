// Which formula serves which operator, tier and type.
#pragma once

#include <cstdint>

#include "ascend/kernel/operator.h"

namespace ogive::ascend {

enum class Function : uint8_t { kErf, kGelu, kGeluTanh, kErfSlope, kGeluSlope, kGeluTanhSlope };

// Names one kernel. A slope goes with Second::kFactor, and erf with Second::kNone.
struct KernelId {
  Function function;
  Second second;
  Element element;
  bool is_fast;
};

namespace catalog {

template <class Formula, Second kSecond, class Visit>
void WithElement(const KernelId& id, Visit& visit) {
  if (id.element == Element::kFloat32) {
    visit(Operator<Formula, kSecond, Element::kFloat32>{});
  } else if (id.element == Element::kFloat16) {
    visit(Operator<Formula, kSecond, Element::kFloat16>{});
  } else {
    visit(Operator<Formula, kSecond, Element::kBFloat16>{});
  }
}

template <class Formula, class Visit>
void WithSecond(const KernelId& id, Visit& visit) {
  if (id.second == Second::kNone) {
    WithElement<Formula, Second::kNone>(id, visit);
  } else if (id.second == Second::kBias) {
    WithElement<Formula, Second::kBias>(id, visit);
  } else {
    WithElement<Formula, Second::kFactor>(id, visit);
  }
}

template <class Formula>
using InHalf = Operator<Formula, Second::kNone, Element::kFloat16>;

}  // namespace catalog

// Calls `visit` with a value of the kernel's Operator type.
template <class Visit>
void WithOperator(const KernelId& id, Visit visit) {
  using catalog::InHalf;
  using catalog::WithElement;
  using catalog::WithSecond;
  // A second operand would magnify or add to float16's rounding, so only these stay in float16.
  const bool in_half = id.is_fast && id.element == Element::kFloat16 && id.second == Second::kNone;
  switch (id.function) {
    case Function::kErf:
      if (in_half) return visit(InHalf<ErfFromTail<HalfErfFit>>{});
      if (id.is_fast) return WithElement<ErfFromTail<FastErfFit>, Second::kNone>(id, visit);
      return WithElement<ErfFromTail<StandardErfFit>, Second::kNone>(id, visit);
    case Function::kGelu:
      if (in_half) return visit(InHalf<GeluFromTail<HalfGeluFit>>{});
      if (id.is_fast) return WithSecond<GeluFromTiedTail>(id, visit);
      return WithSecond<GeluFromTail<StandardGeluFit>>(id, visit);
    case Function::kGeluTanh:
      if (in_half) return visit(InHalf<GeluFromTail<HalfGeluTanhFit>>{});
      return WithSecond<GeluTanh>(id, visit);
    case Function::kErfSlope:
      return WithElement<ErfSlope, Second::kFactor>(id, visit);
    case Function::kGeluSlope:
      if (id.is_fast) return WithElement<GeluSlope<FastGeluSlopeFit>, Second::kFactor>(id, visit);
      return WithElement<GeluSlope<StandardGeluSlopeFit>, Second::kFactor>(id, visit);
    case Function::kGeluTanhSlope:
      return WithElement<GeluTanhSlope, Second::kFactor>(id, visit);
  }
}

inline Workload WorkloadOf(const KernelId& id, Architecture architecture) {
  Workload work = {architecture, id.second, 0, 0, 0, 0};
  WithOperator(id, [&](auto op) {
    using Op = decltype(op);
    work = Op::template kWorkload<Architecture::kDav2201>;
    if (architecture == Architecture::kDav3510)
      work = Op::template kWorkload<Architecture::kDav3510>;
  });
  return work;
}

}  // namespace ogive::ascend
