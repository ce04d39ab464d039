#include "ascsim/library/logic.h"

#include <cmath>

#include "library/common/values.h"

namespace ascsim::library {
namespace {

Values Read(Routine& routine, const Arguments& arguments, size_t index) {
  return routine.Read(NameOfSource(arguments, index), arguments.sources[index], arguments.count);
}

// A condition as elements, which are 1 or 0.
Values AsElements(const Values& condition, Type type) {
  const Values zero = condition.routine->Scalar(type, 0);
  return Select(condition, 1, zero);
}

}  // namespace

void Bitwise(const Arguments& arguments, Operation operation) {
  RequireTypes(arguments, arguments.dst.type, 0, kIntegers);
  Map(arguments, InPlace::kSurvived, {}, [&](Sources x) {
    return operation == Operation::kNot ? Apply(operation, x[0]) : Apply(operation, x[0], x[1]);
  });
}

void Logical(const Arguments& arguments, Operation operation) {
  RequireTypes(arguments, arguments.sources[0].type, 0, kAllTypes);
  Perform(arguments, InPlace::kSurvived, [&](Routine& routine) {
    const auto truth_of = [&](size_t index) { return Unequal(Read(routine, arguments, index), 0); };
    const Values a = truth_of(0);
    const Values result = operation == Operation::kNot ? !a : Apply(operation, a, truth_of(1));
    routine.Write("dst", arguments.dst, AsElements(result, Type::kUint8), arguments.count);
  });
}

void Classify(const Arguments& arguments, FloatClass wanted) {
  const Type type = arguments.sources[0].type;
  RequireTypes(arguments, type, 0, wanted == FloatClass::kFinite ? kFloats | kBfloats : kFloats);
  RequireTypes(arguments, arguments.dst.type, 0, SetOf(type, Type::kUint8));
  Perform(arguments, InPlace::kSurvived, [&](Routine& routine) {
    const Values x = Read(routine, arguments, 0);
    const Values is_wanted = wanted == FloatClass::kNan        ? Unequal(x, x)
                             : wanted == FloatClass::kInfinite ? Equal(Abs(x), HUGE_VAL)
                                                               : (x < HUGE_VAL) & (x > -HUGE_VAL);
    routine.Write("dst", arguments.dst, AsElements(is_wanted, arguments.dst.type));
  });
}

void Where(const Arguments& arguments) {
  RequireTypes(arguments, arguments.dst.type, 0, kAllTypes);
  Perform(arguments, InPlace::kSurvived, [&](Routine& routine) {
    const Values if_true = Read(routine, arguments, 0);
    const Values if_false = Read(routine, arguments, 1);
    Values condition = routine.Read("condition", arguments.sources[2], arguments.count);
    condition.lane_bytes = if_true.lane_bytes;  // The load unpacks it.
    routine.Write("dst", arguments.dst, Select(Unequal(condition, 0), if_true, if_false));
  });
}

}  // namespace ascsim::library
