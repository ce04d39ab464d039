// Which types each chip computes with. Each of these ends the launch if the chip does not.
#pragma once

#include <cstdint>

#include "ascsim/membase/operands.h"
#include "core/core.h"

namespace ascsim {

using TypeSet = uint16_t;

template <class... Types>
constexpr TypeSet SetOf(Types... types) {
  return ((1U << static_cast<int>(types)) | ...);
}

inline constexpr TypeSet kFloats = SetOf(Type::kHalf, Type::kFloat);
inline constexpr TypeSet kBfloats = SetOf(Type::kBfloat16);
inline constexpr TypeSet kIntegers8 = SetOf(Type::kInt8, Type::kUint8);
inline constexpr TypeSet kIntegers16 = SetOf(Type::kInt16, Type::kUint16);
inline constexpr TypeSet kIntegers32 = SetOf(Type::kInt32, Type::kUint32);
inline constexpr TypeSet kIntegers64 = SetOf(Type::kInt64, Type::kUint64);
inline constexpr TypeSet kIntegers = kIntegers8 | kIntegers16 | kIntegers32 | kIntegers64;
inline constexpr TypeSet kTypes16And32 = kFloats | kBfloats | kIntegers16 | kIntegers32;
inline constexpr TypeSet kAllTypes = kFloats | kBfloats | kIntegers;

void RequireType(const Core& core, Call call, Type type, TypeSet on_2201, TypeSet on_3510);
void RequireOperation(const Core& core, Call call, Operation operation, Type to, Type from);
void RequireCast(const Core& core, Call call, Type to, Type from, AscendC::RoundMode rounding);
void RequireScalarForm(const Core& core, Call call, const Operand& a, const Operand& b);
// `what` completes the call's name, as in "Adds" " with the scalar first".
void Require3510(const Core& core, Call call, const char* what = "");

}  // namespace ascsim
