#include "library/common/values.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "numerics/operations.h"

namespace ascsim::library {
namespace {

bool IsScalar(const Values& a) { return a.id == 0; }

uint64_t FirstBits(const Values& a) {
  uint64_t bits = 0;
  if (a.has_data()) std::memcpy(&bits, a.begin(), SizeOf(a.type));
  return bits;
}

Values Resolve(Term term, const Values& other) {
  return term.values != nullptr ? *term.values : ScalarLike(other, term.number);
}

// The extent of a result along one axis, where 1 gives way to any other.
uint32_t Wider(uint32_t a, uint32_t b) { return a == 1 ? b : a; }

Values ResultLike(const Values& a, uint32_t rows, uint32_t columns) {
  Values result = a.routine->Allocate(a.type, rows, columns);
  result.lane_bytes = a.lane_bytes;
  return result;
}

// The copies that Spread makes, with no instruction.
Values Replicate(const Values& a, uint32_t rows, uint32_t columns) {
  if (a.rows == rows && a.columns == columns) return a;
  Values result = ResultLike(a, rows, columns);
  result.id = a.id;
  const size_t size = SizeOf(a.type);
  for (size_t row = 0; row < rows && result.has_data(); ++row) {
    const std::byte* from = a.begin() + (a.rows == 1 ? 0 : row) * a.columns * size;
    std::byte* to = result.begin() + row * columns * size;
    if (a.columns == columns) {
      std::memcpy(to, from, columns * size);
    } else {
      uint64_t bits = 0;
      std::memcpy(&bits, from, size);
      Fill(a.type, to, bits, columns);
    }
  }
  if (a.version == 0) {
    result.version = 0;
  } else {
    a.routine->FollowMove(
        LanesOf(result),
        Strided(LanesOf(a), columns, 0, a.columns == 1 ? 0 : 1, a.rows == 1 ? 0 : a.columns),
        result.size());
  }
  return result;
}

// As a source. Strides of zero spread a row, or a column once each of its elements fills a block.
Values AsSource(const Values& a, uint32_t rows, uint32_t columns) {
  Values result = Replicate(a, rows, columns);
  if (!IsScalar(a) && a.columns != columns) {
    a.routine->Record(VectorClass::kShuffle, result, {&a},
                      uint64_t{a.rows} * kBlockBytes / a.lane_bytes);
  }
  return result;
}

}  // namespace

Values ScalarLike(const Values& other, double number) {
  const auto as_float = static_cast<float>(number);
  const auto as_integer = IsFloating(other.type) ? 0 : static_cast<int64_t>(number);
  uint64_t bits = 0;
  IsFloating(other.type) && other.type != Type::kFloat
      ? Convert(other.type, Type::kFloat, RoundMode::CAST_RINT, false, &bits, &as_float, 1)
      : void(bits = other.type == Type::kFloat ? BitsOf(as_float) : BitsOf(as_integer));
  return other.routine->Scalar(other.type, bits);
}

Values Apply(Operation operation, const Values& a) {
  Values result = ResultLike(a, a.rows, a.columns);
  a.routine->Record(RowOf(operation).cost, result, {&a});
  if (result.has_data())
    Compute(operation, a.type, a.routine->arithmetic(), result.begin(), a.begin(), nullptr,
            a.size());
  a.routine->Follow({.operation = operation, .a = LanesOf(a)}, result);
  return result;
}

Values Apply(Operation operation, Term left, Term right) {
  const Values& either = left.values != nullptr ? *left.values : *right.values;
  Values a = Resolve(left, either);
  Values b = Resolve(right, either);
  const bool commutes = operation == Operation::kAdd || operation == Operation::kMul;
  if (IsScalar(a) && commutes) std::swap(a, b);
  Routine& routine = *a.routine;
  Values result = ResultLike(either, Wider(a.rows, b.rows), Wider(a.columns, b.columns));
  a = IsScalar(a) ? Spread(a, result.rows, result.columns)
                  : AsSource(a, result.rows, result.columns);
  if (!IsScalar(b)) b = AsSource(b, result.rows, result.columns);
  const OperationRow& row = RowOf(operation);
  routine.Record(IsScalar(b) ? row.cost_with_scalar : row.cost, result, {&a, &b});
  if (!result.has_data()) return result;
  if (IsScalar(b)) {
    ComputeWithScalar(operation, a.type, routine.arithmetic(), result.begin(), a.begin(),
                      FirstBits(b), result.size());
  } else {
    Compute(operation, a.type, routine.arithmetic(), result.begin(), a.begin(), b.begin(),
            result.size());
  }
  routine.Follow({.operation = operation, .a = LanesOf(a), .b = LanesOf(b)}, result);
  return result;
}

Values MulAdd(const Values& a, Term factor, Term addend) {
  if (!a.routine->arithmetic().fuses_multiply_add) return a * factor + addend;
  const Values b = AsSource(Resolve(factor, a), a.rows, a.columns);
  const Values c = AsSource(Resolve(addend, a), a.rows, a.columns);
  Values result = ResultLike(a, a.rows, a.columns);
  a.routine->Record(VectorClass::kMulAddDst, result, {&a, &b, &c});
  if (!result.has_data()) return result;
  std::memcpy(result.begin(), c.begin(), a.size() * SizeOf(a.type));
  Compute(Operation::kMulAddDst, a.type, a.routine->arithmetic(), result.begin(), a.begin(),
          b.begin(), a.size());
  a.routine->Follow(
      {.operation = Operation::kMulAddDst, .a = LanesOf(a), .b = LanesOf(b), .c = LanesOf(c)},
      result);
  return result;
}

Values Cast(Type type, const Values& a, RoundMode rounding) {
  if (type == a.type) return a;
  Values result = a.routine->Allocate(type, a.rows, a.columns);
  IsScalar(a) ? void(result.id = 0) : a.routine->Record(VectorClass::kCast, result, {&a});
  if (result.has_data())
    Convert(type, a.type, rounding, !IsFloating(type), result.begin(), a.begin(), a.size());
  a.routine->Follow({.formula = Formula::kCast, .rounding = rounding, .a = LanesOf(a)}, result);
  return result;
}

Values RoundToWhole(const Values& a, RoundMode rounding) {
  Values result = ResultLike(a, a.rows, a.columns);
  a.routine->Record(VectorClass::kCast, result, {&a});
  if (result.has_data())
    Convert(a.type, a.type, rounding, false, result.begin(), a.begin(), a.size());
  a.routine->Follow({.formula = Formula::kCast, .rounding = rounding, .a = LanesOf(a)}, result);
  return result;
}

Values Compare(CMPMODE mode, const Values& left, Term right) {
  const Values given = Resolve(right, left);
  Values result = left.routine->Allocate(Type::kUint8, Wider(left.rows, given.rows),
                                         Wider(left.columns, given.columns));
  result.lane_bytes = left.lane_bytes;
  const Values a = AsSource(left, result.rows, result.columns);
  const Values b = AsSource(given, result.rows, result.columns);
  a.routine->Record(VectorClass::kCompare, result, {&a, &b});
  if (result.has_data())
    CompareElements(mode, a.type, result.begin<uint8_t>(), a.begin(), b.begin(), result.size());
  a.routine->Follow(
      {.formula = Formula::kCompare, .comparison = mode, .a = LanesOf(a), .b = LanesOf(b)}, result);
  return result;
}

Values Select(const Values& condition, Term if_true, Term if_false) {
  const Values& either = if_true.values != nullptr ? *if_true.values : *if_false.values;
  const Values first = Resolve(if_true, either);
  const Values second = Resolve(if_false, either);
  Values result = ResultLike(either, Wider(condition.rows, Wider(first.rows, second.rows)),
                             Wider(condition.columns, Wider(first.columns, second.columns)));
  const Values choice = AsSource(condition, result.rows, result.columns);
  const Values a = AsSource(first, result.rows, result.columns);
  const Values b = AsSource(second, result.rows, result.columns);
  a.routine->Record(VectorClass::kSelect, result, {&choice, &a, &b});
  if (!result.has_data()) return result;
  VisitBySize(SizeOf(a.type), [&]<class Bits>(Bits) {
    Generate(result.begin<Bits>(), result.size(),
             [is_set = choice.begin<uint8_t>(), ones = a.begin<Bits>(),
              zeros = b.begin<Bits>()](size_t i) {
               const Bits one = ones[i];
               const Bits zero = zeros[i];
               return is_set[i] != 0 ? one : zero;
             });
  });
  a.routine->Follow(
      {.formula = Formula::kSelect, .a = LanesOf(a), .b = LanesOf(b), .c = LanesOf(choice)},
      result);
  return result;
}

Values Polynomial(const Values& x, std::span<const float> coefficients) {
  size_t power = coefficients.size() - 2;
  Values sum = MulAdd(x, coefficients.back(), coefficients[power]);
  while (power-- > 0) sum = MulAdd(sum, x, coefficients[power]);
  return sum;
}

Values InDoubles(double (*function)(double, double), const Values& first, const Values& second,
                 uint32_t instructions) {
  Values result =
      ResultLike(first, Wider(first.rows, second.rows), Wider(first.columns, second.columns));
  const Values a = AsSource(first, result.rows, result.columns);
  const Values b = AsSource(second, result.rows, result.columns);
  result.id = a.id;
  for (uint32_t i = 0; i < instructions; ++i) {
    const Values before = result;
    a.routine->Record(VectorClass::kMulAddDst, result, {&before, &b});
  }
  for (size_t i = 0; i < result.size() && result.has_data(); ++i)
    result.begin<float>()[i] =
        static_cast<float>(function(a.begin<float>()[i], b.begin<float>()[i]));
  return result;
}

Values Indices(Routine& routine, Type type, uint32_t count) {
  Values result = routine.Allocate(type, 1, count);
  routine.Record(VectorClass::kAdd, result, {});
  if (!result.has_data()) return result;
  const Values numbers = routine.Allocate(Type::kUint32, 1, count);
  for (uint32_t i = 0; i < count; ++i) numbers.begin<uint32_t>()[i] = i;
  Convert(type, Type::kUint32, RoundMode::CAST_RINT, false, result.begin(), numbers.begin(), count);
  return result;
}

Values Spread(const Values& a, uint32_t rows, uint32_t columns) {
  if (a.rows == rows && a.columns == columns && !IsScalar(a)) return a;
  const Values source = AsSource(a, rows, columns);
  Values result = source;
  const bool blocks_suffice =
      !IsScalar(a) && a.rows == rows && columns * a.lane_bytes <= kBlockBytes;
  if (!blocks_suffice)
    a.routine->Record(IsScalar(a) ? VectorClass::kDuplicate : VectorClass::kMove, result,
                      {&source});
  return result;
}

Values Reshape(const Values& a, uint32_t rows, uint32_t columns) {
  Values result = a;
  result.rows = rows;
  result.columns = columns;
  return result;
}

Values Block(const Values& a, uint32_t first_row, uint32_t rows, uint32_t first_column,
             uint32_t columns) {
  if (rows == a.rows && columns == a.columns) return a;
  Values result = ResultLike(a, rows, columns);
  result.id = a.id;
  const size_t size = SizeOf(a.type);
  for (size_t row = 0; row < rows && result.has_data(); ++row) {
    std::memcpy(result.begin() + row * columns * size,
                a.begin() + ((first_row + row) * a.columns + first_column) * size, columns * size);
  }
  const size_t first = size_t{first_row} * a.columns + first_column;
  a.routine->FollowMove(LanesOf(result), Strided(LanesOf(a), columns, first, 1, a.columns),
                        result.size());
  return result;
}

Values StackRows(std::span<const Values> parts) {
  uint32_t rows = 0;
  for (const Values& part : parts) rows += part.rows;
  Values result = ResultLike(parts.front(), rows, parts.front().columns);
  result.id = parts.back().id;
  if (!result.has_data()) return result;
  size_t first = 0;
  for (const Values& part : parts) {
    const size_t size = SizeOf(part.type);
    std::copy_n(part.begin(), part.size() * size, result.begin() + first * size);
    part.routine->FollowMove(Strided(LanesOf(result), part.columns, first, 1, part.columns),
                             LanesOf(part), part.size());
    first += part.size();
  }
  return result;
}

Values Transpose(const Values& a) {
  Values result = Rearrange(VectorClass::kShuffle, a, a.columns, a.rows,
                            [&](size_t i) { return i % a.rows * a.columns + i / a.rows; });
  a.routine->FollowMove(LanesOf(result), Strided(LanesOf(a), a.rows, 0, a.columns, 1), a.size());
  return result;
}

Values ReduceRows(Operation operation, const Values& a) {
  Routine& routine = *a.routine;
  const uint32_t lanes = kRepeatBytes / a.lane_bytes;
  Values result = ResultLike(a, a.rows, 1);
  // A row's repeats are folded into one, which an instruction then reduces.
  Values folded = a;
  for (uint64_t repeats = CeilDiv(a.columns, lanes); repeats > 1; repeats -= repeats / 2) {
    const Values before = folded;
    routine.Record(RowOf(operation).cost, folded, {&before}, a.rows * (repeats / 2) * lanes);
  }
  routine.Record(VectorClass::kReduce, result, {&folded}, uint64_t{a.rows} * lanes);
  if (!result.has_data() || a.columns == 0) return result;

  // Neighbours are combined until one is left.
  VisitBySize(SizeOf(a.type), [&]<class Bits>(Bits) {
    std::vector<Bits> evens(a.columns);
    std::vector<Bits> odds(a.columns / 2);
    for (size_t row = 0; row < a.rows; ++row) {
      std::copy_n(a.begin<Bits>() + row * a.columns, a.columns, evens.begin());
      for (size_t count = a.columns; count > 1; count -= count / 2) {
        for (size_t i = 0; i < count / 2; ++i) {
          odds[i] = evens[2 * i + 1];
          evens[i] = evens[2 * i];
        }
        if (count % 2 == 1) evens[count / 2] = evens[count - 1];
        Compute(operation, a.type, routine.arithmetic(), evens.data(), evens.data(), odds.data(),
                count / 2);
      }
      result.begin<Bits>()[row] = evens[0];
    }
  });
  routine.Follow(
      {.formula = Formula::kReduce, .operation = operation, .group = a.columns, .a = LanesOf(a)},
      result);
  return result;
}

Values ReduceColumns(Operation operation, const Values& a) {
  Values rest = a;
  while (rest.rows > 1) {
    const uint32_t kept = std::bit_ceil(rest.rows) / 2;
    const uint32_t folded = rest.rows - kept;
    const std::array parts{Apply(operation, Block(rest, 0, folded, 0, a.columns),
                                 Block(rest, kept, folded, 0, a.columns)),
                           Block(rest, folded, kept - folded, 0, a.columns)};
    rest = StackRows(parts);
    rest.id = parts[0].id;
  }
  return rest;
}

Values ReadSource(Routine& routine, const Arguments& arguments, size_t index) {
  const Operand& source = arguments.sources[index];
  if (source.kind == Operand::kAbsent) return {};
  const Values values = routine.Read(NameOfSource(arguments, index), source, arguments.count);
  return IsFloating(source.type) ? Cast(Type::kFloat, values) : values;
}

void SpoilIfReused(Routine& routine, const Arguments& arguments, ScratchTiles tiles,
                   bool reuses_source) {
  if (reuses_source && tiles.can_reuse_source && arguments.dst.type == Type::kFloat &&
      !HasRegisters()) {
    routine.Spoil(arguments.sources[0], arguments.count);
  }
}

void MapFloats(const Arguments& arguments, InPlace in_place, ScratchTiles tiles,
               Values (*formula)(const Values&), bool reuses_source) {
  RequireTypes(arguments, kFloats);
  Map(arguments, in_place, tiles.Reusing(reuses_source), [&](Sources x) {
    SpoilIfReused(*x[0].routine, arguments, tiles, reuses_source);
    return formula(x[0]);
  });
}

}  // namespace ascsim::library
