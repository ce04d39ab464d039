// A vector unit that computes nothing. It runs the same formulas as the kernels do, and notes the
// Ascend C call that each step makes on its chip.
#pragma once

#include <fmt/format.h>

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "export/listing.h"
#include "export/sources.h"

namespace ogive::exporter {

struct Vector {
  const char* name;
};

struct Step {
  std::string call;
  std::string_view comment;  // From the step's line in its formula.
};

struct Recorder {
  bool has_registers;
  bool in_half;
  bool is_widened;
  std::vector<Step> steps{};
  std::vector<std::pair<std::string, std::string>> constants{};  // Registers, and their values.
  std::set<std::string> used{};                                  // The names of vectors.
  Vector x{"x"}, y{"y"}, t{"t"}, square{"square"}, spare{"spare"};

  const std::string& Use(const Vector& vector) { return *used.insert(vector.name).first; }

  std::string Literal(float value) const {
    return in_half ? fmt::format("half({})", FloatLiteral(value)) : FloatLiteral(value);
  }

  void Note(std::string_view call, std::string_view operands, std::string_view comment) {
    steps.push_back(
        {fmt::format("{}({}, {})", call, operands, has_registers ? "all" : "count"), comment});
  }
};

template <bool kHasRegisters>
struct VectorUnit : Recorder {
  static constexpr bool kFuses = kHasRegisters;
};

#define OGIVE_WHERE const char *file = __builtin_FILE(), int line = __builtin_LINE()
#define OGIVE_UNARY_STEP(Name)                                             \
  inline void Name(Recorder& u, Vector& to, Vector& a, OGIVE_WHERE) {      \
    u.Note(#Name, u.Use(to) + ", " + u.Use(a), CommentOnLine(file, line)); \
  }
#define OGIVE_BINARY_STEP(Name)                                                              \
  inline void Name(Recorder& u, Vector& to, Vector& a, Vector& b, OGIVE_WHERE) {             \
    u.Note(#Name, u.Use(to) + ", " + u.Use(a) + ", " + u.Use(b), CommentOnLine(file, line)); \
  }
#define OGIVE_CONSTANT_STEP(Name)                                                                \
  inline void Name(Recorder& u, Vector& to, Vector& a, float k, OGIVE_WHERE) {                   \
    u.Note(#Name, u.Use(to) + ", " + u.Use(a) + ", " + u.Literal(k), CommentOnLine(file, line)); \
  }

OGIVE_UNARY_STEP(Abs)
OGIVE_UNARY_STEP(Relu)
OGIVE_UNARY_STEP(Exp)
OGIVE_BINARY_STEP(Add)
OGIVE_BINARY_STEP(Mul)
OGIVE_BINARY_STEP(Div)
OGIVE_BINARY_STEP(Min)
OGIVE_BINARY_STEP(MulAddDst)
OGIVE_CONSTANT_STEP(Adds)
OGIVE_CONSTANT_STEP(Muls)
OGIVE_CONSTANT_STEP(Mins)
OGIVE_CONSTANT_STEP(Maxs)
OGIVE_CONSTANT_STEP(Axpy)

template <class Fit, int kPower>
void MultiplyAdd(Recorder& u, Vector& to, Vector& a) {
  const std::string coefficient = fmt::format("p{}", kPower);
  u.constants.emplace_back(coefficient, u.Literal(Fit::kP[kPower]));
  u.Note("MulDstAdd", fmt::format("{}, {}, {}", u.Use(to), u.Use(a), coefficient), "");
}

void SaveSign(Recorder& u, Vector& to, Vector& a);
void RestoreSign(Recorder& u, Vector& saved, Vector& negative);
Vector& Load(Recorder& u, Vector& to, Vector& from);
void Store(Recorder& u, Vector& to, Vector& from);

}  // namespace ogive::exporter
