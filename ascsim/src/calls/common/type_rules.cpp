// Source: the type tables of the vendor's API reference.
#include "calls/common/type_rules.h"

#include <fmt/format.h>

#include <string>

namespace ascsim {
namespace {

using AscendC::RoundMode;

struct Support {
  TypeSet on_2201;
  TypeSet on_3510;
};

constexpr Support SupportOf(Operation operation) {
  using enum Operation;
  constexpr TypeSet kArithmetic = kFloats | SetOf(Type::kInt16, Type::kInt32);
  constexpr TypeSet kSigned = kArithmetic | SetOf(Type::kInt8, Type::kInt64);
  switch (operation) {
    case kMove:
      return {kTypes16And32, kAllTypes};
    case kAbs:
      return {kFloats, kSigned};
    case kNeg:
      return {0, kSigned};
    case kRelu:
      return {kFloats | SetOf(Type::kInt32), kFloats | SetOf(Type::kInt32, Type::kInt64)};
    case kNot:
      return {kIntegers16, kIntegers | kFloats};
    case kAnd:
    case kOr:
    case kXor:
      return {kIntegers16, kIntegers};
    case kShiftLeft:
    case kShiftRight:
    case kShiftRightRounded:
      return {kIntegers16 | kIntegers32, kIntegers};
    case kAdd:
    case kSub:
    case kMax:
    case kMin:
      return {kArithmetic, kAllTypes};
    case kMul:
      return {kArithmetic, kAllTypes & ~kIntegers8};
    case kDiv:
      return {kFloats, kFloats | (kIntegers & ~kIntegers8)};
    case kAddRelu:
    case kSubRelu:
      return {kFloats | SetOf(Type::kInt16), kFloats | kIntegers64 | SetOf(Type::kInt16)};
    case kMulAddDst:
    case kFusedMulAdd:
      return {kFloats, kFloats | kBfloats | kIntegers64};
    case kReciprocal:
    case kFusedMulAddRelu:
      return {kFloats, kFloats | kIntegers64};
    case kExp:
    case kLn:
    case kSqrt:
    case kRsqrt:
    case kLeakyRelu:
      break;
  }
  return {kFloats, kFloats};
}

constexpr const char* kRoundingNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                          "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};

// Sets of rounding modes, with a bit for each in the order above.
constexpr uint8_t kExact = 0b0000001;
constexpr uint8_t kRounded = 0b0111110;
constexpr uint8_t kEither = kExact | kRounded;
constexpr uint8_t kAnyMode = 0b1111111;

struct CastRule {
  Type from;
  TypeSet to;
  uint8_t on_2201;
  uint8_t on_3510;
};

constexpr CastRule kCastRules[] = {
    {Type::kFloat, SetOf(Type::kHalf), kAnyMode, kAnyMode},
    {Type::kFloat, SetOf(Type::kBfloat16, Type::kFloat, Type::kInt16, Type::kInt32, Type::kInt64),
     kRounded, kRounded},
    {Type::kHalf, SetOf(Type::kFloat), kExact, kExact},
    {Type::kHalf, kIntegers8, kEither, kEither},
    {Type::kHalf, SetOf(Type::kInt16, Type::kInt32), kRounded, kRounded},
    {Type::kHalf, kBfloats, 0, kRounded},
    {Type::kBfloat16, SetOf(Type::kFloat), kExact, kExact},
    {Type::kBfloat16, SetOf(Type::kInt32), kRounded, kRounded},
    {Type::kBfloat16, SetOf(Type::kHalf), 0, kRounded},
    {Type::kInt8, SetOf(Type::kHalf), kExact, kExact},
    {Type::kInt8, SetOf(Type::kInt16, Type::kInt32), 0, kExact},
    {Type::kUint8, SetOf(Type::kHalf), kExact, kExact},
    {Type::kUint8, SetOf(Type::kUint16, Type::kUint32), 0, kExact},
    {Type::kInt16, SetOf(Type::kHalf), kEither, kEither},
    {Type::kInt16, SetOf(Type::kFloat), kExact, kExact},
    {Type::kInt16, kIntegers32 | SetOf(Type::kUint8), 0, kExact},
    {Type::kUint16, SetOf(Type::kUint8, Type::kUint32), 0, kExact},
    {Type::kInt32, SetOf(Type::kHalf), kAnyMode, kAnyMode},
    {Type::kInt32, SetOf(Type::kFloat), kEither, kEither},
    {Type::kInt32, SetOf(Type::kInt16, Type::kInt64), kExact, kExact},
    {Type::kInt32, SetOf(Type::kUint8, Type::kUint16), 0, kExact},
    {Type::kUint32, kIntegers16 | SetOf(Type::kUint8), 0, kExact},
    {Type::kInt64, SetOf(Type::kInt32), kExact, kExact},
    {Type::kInt64, SetOf(Type::kFloat), kRounded, kRounded},
};

int ArchitectureNumber(const Core& core) { return static_cast<int>(core.chip().architecture); }

void RequireKnownType(Call call, Type type) {
  if (type != Type::kOther) return;
  Fail(FindingId::kNotModelled, call.where,
       fmt::format("{} is modelled for half, bfloat16_t, float and the integers, not for this type",
                   call.name));
}

// The calls whose destination may differ in type from their sources.
bool CanMix(const Core& core, Operation operation, Type to, Type from) {
  if (operation == Operation::kMulAddDst) return to == Type::kFloat && from == Type::kHalf;
  if (from == Type::kInt64)
    return ArchitectureNumber(core) == 3510 && (to == Type::kFloat || to == Type::kInt32);
  if (from == Type::kFloat)
    return to == Type::kHalf && (operation != Operation::kMul || ArchitectureNumber(core) == 3510);
  if (operation == Operation::kMul) return from == Type::kHalf && SizeOf(to) == 1;
  return to == Type::kInt8;
}

}  // namespace

void RequireType(const Core& core, Call call, Type type, TypeSet on_2201, TypeSet on_3510) {
  const TypeSet supported = ArchitectureNumber(core) == 3510 ? on_3510 : on_2201;
  if ((supported & SetOf(type)) != 0) return;
  RequireKnownType(call, type);
  std::string names;
  for (int other = 0; other < static_cast<int>(Type::kOther); ++other) {
    if ((supported >> other & 1) == 0) continue;
    names.append(names.empty() ? "" : ", ").append(Name(static_cast<Type>(other)));
  }
  if (names.empty()) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("dav-{} has no {}", ArchitectureNumber(core), call.name));
  }
  Fail(
      FindingId::kUnsupportedOnChip, call.where,
      fmt::format("{} does not take {} on dav-{}", call.name, Name(type), ArchitectureNumber(core)),
      fmt::format("Cast or reinterpret the tensors as one of {}", names));
}

void RequireOperation(const Core& core, Call call, Operation operation, Type to, Type from) {
  const Support support = SupportOf(operation);
  RequireType(core, call, from, support.on_2201, support.on_3510);
  if (to == from || CanMix(core, operation, to, from)) return;
  Fail(FindingId::kUnsupportedOnChip, call.where,
       fmt::format("{} does not make {} from {} on dav-{}", call.name, Name(to), Name(from),
                   ArchitectureNumber(core)),
       "compute in one type, and Cast");
}

void RequireCast(const Core& core, Call call, Type to, Type from, RoundMode rounding) {
  uint8_t modes = 0;
  for (const CastRule& rule : kCastRules) {
    if (rule.from != from || (rule.to & SetOf(to)) == 0) continue;
    modes = ArchitectureNumber(core) == 3510 ? rule.on_3510 : rule.on_2201;
    break;
  }
  const auto mode = static_cast<size_t>(rounding);
  const bool is_named = mode < std::size(kRoundingNames);
  if (is_named && (modes >> mode & 1) != 0) return;
  RequireKnownType(call, to);
  RequireKnownType(call, from);
  if (modes == 0) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("dav-{} has no Cast from {} to {}", ArchitectureNumber(core), Name(from),
                     Name(to)),
         to == from ? "copy with DataCopy or Adds instead"
                    : "convert in two steps, through half or float");
  }
  Fail(FindingId::kUnsupportedOnChip, call.where,
       fmt::format("Cast from {} to {} does not take {}", Name(from), Name(to),
                   is_named ? kRoundingNames[mode] : "this rounding mode"),
       modes == kExact ? "use CAST_NONE"
                       : "use CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
}

void RequireScalarForm(const Core& core, Call call, const Operand& a, const Operand& b) {
  if (a.kind == Operand::kElement || b.kind == Operand::kElement) {
    Require3510(core, call, " that takes its scalar from a tensor");
  }
  if (a.is_scalar() && b.kind != Operand::kAbsent)
    Require3510(core, call, " with the scalar first");
}

void Require3510(const Core& core, Call call, const char* what) {
  if (ArchitectureNumber(core) == 3510) return;
  Fail(FindingId::kUnsupportedOnChip, call.where,
       fmt::format("dav-2201 has no {}{}", call.name, what));
}

}  // namespace ascsim
