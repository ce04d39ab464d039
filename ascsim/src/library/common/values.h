// The steps that a Routine is written in. Each is one basic call unless it says otherwise. An
// operand with one row or one column is spread over the other's shape.
#pragma once

#include <cstdint>
#include <span>

#include "library/common/routine.h"
#include "numerics/vectorized.h"

namespace ascsim::library {

using AscendC::CMPMODE;
using AscendC::RoundMode;

// Values, or a number that takes the other operand's type.
struct Term {
  Term(const Values& given) : values(&given) {}
  Term(double given) : number(given) {}

  const Values* values = nullptr;
  double number = 0;
};

Values ScalarLike(const Values& other, double number);
Values Apply(Operation operation, const Values& a);
Values Apply(Operation operation, Term a, Term b);
// a * b + c
Values MulAdd(const Values& a, Term b, Term c);
Values Cast(Type type, const Values& a, RoundMode rounding = RoundMode::CAST_RINT);
Values RoundToWhole(const Values& a, RoundMode rounding);
// A condition, which is 1 or 0 as uint8_t. The operators &, | and ! combine conditions.
Values Compare(CMPMODE mode, const Values& a, Term b);
Values Select(const Values& condition, Term if_true, Term if_false);

inline Values operator+(Term a, Term b) { return Apply(Operation::kAdd, a, b); }
inline Values operator-(Term a, Term b) { return Apply(Operation::kSub, a, b); }
inline Values operator*(Term a, Term b) { return Apply(Operation::kMul, a, b); }
inline Values operator/(Term a, Term b) { return Apply(Operation::kDiv, a, b); }
inline Values operator&(Term a, Term b) { return Apply(Operation::kAnd, a, b); }
inline Values operator|(Term a, Term b) { return Apply(Operation::kOr, a, b); }
inline Values operator-(const Values& a) { return a * -1.0; }
inline Values operator!(const Values& a) { return Apply(Operation::kXor, a, 1.0); }
inline Values operator<(const Values& a, Term b) { return Compare(CMPMODE::LT, a, b); }
inline Values operator>(const Values& a, Term b) { return Compare(CMPMODE::GT, a, b); }
inline Values Equal(const Values& a, Term b) { return Compare(CMPMODE::EQ, a, b); }
// True of NaN.
inline Values Unequal(const Values& a, Term b) { return Compare(CMPMODE::NE, a, b); }
inline Values Min(Term a, Term b) { return Apply(Operation::kMin, a, b); }
inline Values Max(Term a, Term b) { return Apply(Operation::kMax, a, b); }
inline Values Abs(const Values& a) { return Apply(Operation::kAbs, a); }
inline Values Exp(const Values& a) { return Apply(Operation::kExp, a); }
inline Values Ln(const Values& a) { return Apply(Operation::kLn, a); }
inline Values Sqrt(const Values& a) { return Apply(Operation::kSqrt, a); }
inline Values Floor(const Values& a) { return RoundToWhole(a, RoundMode::CAST_FLOOR); }
inline Values Rint(const Values& a) { return RoundToWhole(a, RoundMode::CAST_RINT); }
// By Horner's rule, from the lowest power up.
Values Polynomial(const Values& x, std::span<const float> coefficients);
// For the vendor's most precise options: `function` in double precision, rounded once to float, and
// timed as a chain of `instructions` multiply-adds.
Values InDoubles(double (*function)(double, double), const Values& a, const Values& b,
                 uint32_t instructions);

// 0, 1, 2 and so on.
Values Indices(Routine& routine, Type type, uint32_t count);
Values Spread(const Values& a, uint32_t rows, uint32_t columns);
// These cost nothing, since an instruction's strides do as much.
Values Reshape(const Values& a, uint32_t rows, uint32_t columns);
Values Block(const Values& a, uint32_t first_row, uint32_t rows, uint32_t first_column,
             uint32_t columns);
Values StackRows(std::span<const Values> parts);

// Each takes several instructions, and combines in a tree. A column of a value for each row:
Values ReduceRows(Operation operation, const Values& a);
// A row of a value for each column.
Values ReduceColumns(Operation operation, const Values& a);

inline constexpr size_t kNoSource = ~size_t{0};

// Element i of the result is element source_of(i) of `a`, or zero for kNoSource.
template <class SourceOf>
Values Rearrange(VectorClass operation, const Values& a, uint32_t rows, uint32_t columns,
                 SourceOf source_of) {
  Values result = a.routine->Allocate(a.type, rows, columns);
  a.routine->Record(operation, result, {&a});
  if (!result.has_data()) return result;
  VisitBySize(SizeOf(a.type), [&]<class Bits>(Bits) {
    for (size_t i = 0; i < result.size(); ++i) {
      const size_t source = source_of(i);
      result.begin<Bits>()[i] = source == kNoSource ? 0 : a.begin<Bits>()[source];
    }
  });
  return result;
}

Values Transpose(const Values& a);

// In the format NZ, a matrix is cut into strips of 16 columns, which follow one another.
inline constexpr uint32_t kStripColumns = 16;
constexpr size_t PlaceInNz(size_t row, size_t column, size_t rows) {
  return (column / kStripColumns * rows + row) * kStripColumns + column % kStripColumns;
}

// Runs a formula of the call's sources, which it gets as float if they are of a floating type.
using Sources = const std::array<Values, 3>&;
Values ReadSource(Routine& routine, const Arguments& arguments, size_t index);

template <class Formula>
void Map(const Arguments& arguments, InPlace in_place, ScratchTiles tiles, Formula formula) {
  Perform(arguments, in_place, [&](Routine& routine) {
    routine.NeedTiles(tiles, arguments.dst.type, arguments.count);
    const std::array sources{ReadSource(routine, arguments, 0), ReadSource(routine, arguments, 1),
                             ReadSource(routine, arguments, 2)};
    routine.Write("dst", arguments.dst, formula(sources), arguments.count);
  });
}

// For one source of half or float. `reuses_source` is the call's template argument.
void MapFloats(const Arguments& arguments, InPlace in_place, ScratchTiles tiles,
               Values (*formula)(const Values&), bool reuses_source = false);
// If the vendor's call would use its source as one of these tiles.
void SpoilIfReused(Routine& routine, const Arguments& arguments, ScratchTiles tiles,
                   bool reuses_source);

}  // namespace ascsim::library
