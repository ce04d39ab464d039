// The host's view of a row: a kernel, its inputs, and what each element of its output must be.
//
// A kernel gets the inputs `a` and `b`, and an output `y` that starts out as `d`. Unless the row
// says otherwise they hold small whole numbers, which every type has exactly.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace calls {

// Holds every value of every element type.
using Real = long double;

// The arrays that follow one another in global memory. kIndices holds Index(i) as uint32_t, and
// kBits holds Bit(i), lowest first.
enum Region : uint32_t { kY, kA, kB, kD, kIndices, kBits, kScratch, kRegions };
constexpr uint32_t kRegionBytes = 8192;

// Shuffles each 64 positions among themselves.
constexpr int Index(int i) { return i / 64 * 64 + (i * 37 + 5) % 64; }
constexpr bool Bit(int i) { return (i * i + i / 7) % 5 < 2; }

struct Element {
  const char* name;
  int bytes;
  bool is_signed;
  int precision;  // Significant bits of a floating type; zero for an integer.
};

// Lists repeat until their array is full.
struct Setup {
  Setup A(std::vector<Real> values) const;
  Setup B(std::vector<Real> values) const;
  Setup D(std::vector<Real> values) const;
  Setup Blocks(uint32_t count) const;
  Setup WorstCase() const;
  Setup Unchecked() const;
  Setup Prints(const char* text) const;
  Setup Finds(const char* id) const;

  std::vector<Real> a, b, d;
  uint32_t blocks = 1;
  bool is_worst_case = false;
  bool is_checked = true;
  const char* printed = "";  // A regular expression for all of the standard output.
  const char* finding = "";
};

// An integer output must equal `value`, cut to a whole number and wrapped.
struct Want {
  Want(Real exactly) : value(exactly) {}

  Real value;
  Real tolerance = 0;
  int ulps = 0;
};

Want Within(Real value, Real tolerance);
Want Ulps(Real value, int ulps);
// For an element whose value the manual leaves open.
Want Anything();

// What a row's expectation may use, about element `i` of the output.
struct At {
  int i;
  const Real *a, *b, *d;
  Element out, in;
  int lanes;  // In 256 bytes of the wider of the two types.

  // The output starts with these, and keeps the rest of d.
  Want Starts(std::initializer_list<Want> values) const;
  // An index, which reductions and sorts store as bits of the output's type.
  Real FromBits(uint64_t bits) const;
  // As a cast with the rounding mode of that name gives it; integers saturate.
  Real Converted(Real value, const char* mode) const;

  // Byte `i` of a string of `count` bits.
  template <class Predicate>
  Want Bits(int count, Predicate is_set) const {
    if (i >= count / 8) return d[i];
    int byte = 0;
    for (int bit = 0; bit < 8; ++bit) byte |= (is_set(8 * i + bit) ? 1 : 0) << bit;
    return static_cast<Real>(byte);
  }
};

// The output holds the value where it is written, and keeps d elsewhere. As macros, these leave the
// value alone there, where its indices may lie outside the arrays.
#define WHERE(is_written, ...) ((is_written) ? Want(__VA_ARGS__) : Want(at.d[at.i]))
#define BELOW(count, ...) WHERE(at.i < (count), __VA_ARGS__)

Real Sum(const Real* values, int count, int step = 1);
// Of the first of the largest, and of the smallest.
int ArgMax(const Real* values, int count);
int ArgMin(const Real* values, int count);
std::vector<Real> Ramp(Real first, Real step, int count);

struct TypePair {
  Element out, in;
};

struct Row {
  const char* file;
  int line;
  const char* statements;
  Setup setup;
  std::vector<TypePair> types;
  void (*launch)(uint32_t blocks, uint8_t* memory, uint32_t type);
  Want (*want)(const At& at);
};

// Makes a test of the row.
bool Add(const Row& row);

}  // namespace calls
