// The calls of dav-3510 on bits and on truth values, which take a byte each.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/library/configs.h"

namespace ascsim::library {

enum class FloatClass : uint8_t { kNan, kInfinite, kFinite };

// Both take kAnd, kOr, kXor or kNot.
void Bitwise(const Arguments& arguments, Operation operation);
void Logical(const Arguments& arguments, Operation operation);
void Classify(const Arguments& arguments, FloatClass wanted);
// The third source is the condition.
void Where(const Arguments& arguments);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_CONFIG_OF(Name, NAME) const Name##Config& kConfig = DEFAULT_##NAME##_CONFIG
#define ASCSIM_BOOLEAN_DST(Name) \
  static_assert(std::is_same_v<T, bool>, #Name " writes a LocalTensor<bool>")

#define ASCSIM_BINARY_LOGIC(Name, NAME)                                                            \
  ASCSIM_RESERVED_CONFIG(Bitwise##Name, BITWISE_##NAME)                                            \
  ASCSIM_WITHOUT_SCRATCH(Bitwise##Name,                                                            \
      (ASCSIM_CONFIG_OF(Bitwise##Name, BITWISE_##NAME), class T),                                  \
      (ASCSIM_DST_SRC0_SRC1, uint32_t count),                                                      \
      ascsim::library::Bitwise(ASCSIM_ARGUMENTS(src0.operand(), src1.operand()),                   \
                               ascsim::Operation::k##Name))                                        \
  ASCSIM_RESERVED_CONFIG(Logical##Name, LOGICAL_##NAME)                                            \
  ASCSIM_WITHOUT_SCRATCH(Logical##Name,                                                            \
      (ASCSIM_CONFIG_OF(Logical##Name, LOGICAL_##NAME), class T, class U),                         \
      (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,          \
       uint32_t count),                                                                            \
      ASCSIM_BOOLEAN_DST(Logical##Name);                                                           \
      ascsim::library::Logical(ASCSIM_ARGUMENTS(src0.operand(), src1.operand()),                   \
                               ascsim::Operation::k##Name))
ASCSIM_BINARY_LOGIC(And, AND)
ASCSIM_BINARY_LOGIC(Or, OR)
ASCSIM_BINARY_LOGIC(Xor, XOR)
#undef ASCSIM_BINARY_LOGIC

ASCSIM_RESERVED_CONFIG(BitwiseNot, BITWISE_NOT)
ASCSIM_WITHOUT_SCRATCH(BitwiseNot, (ASCSIM_CONFIG_OF(BitwiseNot, BITWISE_NOT), class T),
    (ASCSIM_DST_SRC, uint32_t count),
    ascsim::library::Bitwise(ASCSIM_ARGUMENTS(src.operand()), ascsim::Operation::kNot))
ASCSIM_RESERVED_CONFIG(LogicalNot, LOGICAL_NOT)
ASCSIM_WITHOUT_SCRATCH(LogicalNot, (ASCSIM_CONFIG_OF(LogicalNot, LOGICAL_NOT), class T, class U),
    (const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count),
    ASCSIM_BOOLEAN_DST(LogicalNot);
    ascsim::library::Logical(ASCSIM_ARGUMENTS(src.operand()), ascsim::Operation::kNot))

// One source is a scalar or a tensor's first element, as for Adds.
#define ASCSIM_SCALAR_LOGIC(Name, NAME, operation)                                                 \
  struct Name##Config {                                                                            \
    bool isReuseSource;                                                                            \
    int8_t scalarTensorIndex;                                                                      \
  };                                                                                               \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                              \
  ASCSIM_WITHOUT_SCRATCH(Name, (ASCSIM_CONFIG_OF(Name, NAME), class T, class A, class B),          \
      (const LocalTensor<T>& dst, const A& src0, const B& src1, uint32_t count),                   \
      ASCSIM_BOOLEAN_DST(Name);                                                                    \
      using U = ascsim::ElementOf<A, B>;                                                           \
      constexpr int kScalar = ascsim::ScalarIndex<A, B>({kConfig.scalarTensorIndex});              \
      ascsim::library::Logical(ASCSIM_ARGUMENTS(ascsim::TensorOrScalar<U>(src0, kScalar == 0),     \
                                                ascsim::TensorOrScalar<U>(src1, kScalar == 1)),    \
                               ascsim::Operation::operation))
ASCSIM_SCALAR_LOGIC(LogicalAnds, LOGICAL_ANDS, kAnd)
ASCSIM_SCALAR_LOGIC(LogicalOrs, LOGICAL_ORS, kOr)
#undef ASCSIM_SCALAR_LOGIC

#define ASCSIM_CLASSIFY(Name, NAME, wanted)                                                        \
  ASCSIM_RESERVED_CONFIG(Name, NAME)                                                               \
  ASCSIM_SCRATCH_OPTIONAL(Name, (ASCSIM_CONFIG_OF(Name, NAME), class T, class U),                  \
      (const LocalTensor<T>& dst, const LocalTensor<U>& src), (uint32_t count),                    \
      ascsim::library::Classify(ASCSIM_ARGUMENTS(src.operand()),                                   \
                                ascsim::library::FloatClass::wanted))
ASCSIM_CLASSIFY(IsNan, IS_NAN, kNan)
ASCSIM_CLASSIFY(IsInf, IS_INF, kInfinite)
#undef ASCSIM_CLASSIFY
ASCSIM_WITHOUT_SCRATCH(IsFinite, (class T, class U),
    (const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count),
    ascsim::library::Classify(ASCSIM_ARGUMENTS(src.operand()),
                              ascsim::library::FloatClass::kFinite))

// Each source is a tensor or a scalar.
ASCSIM_WITHOUT_SCRATCH(Where, (class T, class A, class B, class V),
    (const LocalTensor<T>& dst, const A& src0, const B& src1, const LocalTensor<V>& condition,
     uint32_t count),
    static_assert(std::is_same_v<V, bool>, "the condition of Where is a LocalTensor<bool>");
    ascsim::library::Where(ASCSIM_ARGUMENTS(ascsim::TensorOrScalar<T>(src0, false),
                                            ascsim::TensorOrScalar<T>(src1, false),
                                            condition.operand())))

#undef ASCSIM_BOOLEAN_DST
#undef ASCSIM_CONFIG_OF

}  // namespace AscendC
// clang-format on
