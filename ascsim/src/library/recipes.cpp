#include "library/recipes.h"

#include <algorithm>
#include <array>
#include <span>

#include "library/coefficients.h"

namespace ascsim::library {
namespace {

using enum Operation;

class RecipeWriter {
 public:
  explicit RecipeWriter(bool uses_reciprocal) : uses_reciprocal_(uses_reciprocal) {}

  void operator()(Operation operation, Slot dst, Source a, Source b = {}) {
    Add({Step::kCompute, operation, dst, a, b});
  }
  void TestLess(Slot a, float bound) { Add({Step::kTestLess, kMove, kNoSlot, a, bound}); }
  void Select(Slot dst, Source if_less, Source otherwise) {
    Add({Step::kSelect, kMove, dst, if_less, otherwise});
  }

  // May overwrite `divisor`.
  void Divide(Slot dst, Slot dividend, Slot divisor) {
    if (!uses_reciprocal_) return (*this)(kDiv, dst, dividend, divisor);
    (*this)(kReciprocal, divisor, divisor);
    (*this)(kMul, dst, dividend, divisor);
  }

  // Leaves the polynomial of x in `sum`. A leading 1 saves a multiplication.
  void Horner(Slot sum, Slot product, Slot x, std::span<const float> coefficients) {
    const bool is_monic = coefficients.back() == 1;
    if (!is_monic) (*this)(kMul, product, x, coefficients.back());
    (*this)(kAdd, sum, is_monic ? x : product, coefficients[coefficients.size() - 2]);
    for (size_t power = coefficients.size() - 2; power-- > 0;) {
      (*this)(kMul, product, x, sum);
      (*this)(kAdd, sum, product, coefficients[power]);
    }
  }

  const Recipe& recipe() const { return recipe_; }

 private:
  void Add(const Step& step) {
    recipe_.steps.push_back(step);
    if (step.dst >= kA && step.dst != kNoSlot)
      recipe_.temporaries = std::max<uint32_t>(recipe_.temporaries, step.dst - kY);
  }

  bool uses_reciprocal_;
  Recipe recipe_;
};

// x exp(min(u, 0)) / (1 + exp(-|u|)) with u = 2 sqrt(2/pi) (x + 0.044715 x^3): the tanh form.
void WriteGelu(RecipeWriter& op) {
  op(kMul, kA, kX, kX);
  op(kMul, kB, kX, kA);
  op(kMul, kA, kB, 0.044715F);
  op(kAdd, kB, kX, kA);
  op(kMul, kA, kB, 1.5957691F);
  op(kMin, kB, kA, 0.0F);
  op(kExp, kB, kB);
  op(kAbs, kA, kA);
  op(kMul, kA, kA, -1.0F);
  op(kExp, kA, kA);
  op(kAdd, kA, kA, 1.0F);
  op.Divide(kA, kX, kA);
  op(kMul, kY, kA, kB);
}

// Defined as x / (1 + exp(-1.702 x)).
void WriteFasterGelu(RecipeWriter& op) {
  op(kMul, kA, kX, -1.702F);
  op(kExp, kA, kA);
  op(kAdd, kA, kA, 1.0F);
  op.Divide(kY, kX, kA);
}

// Defined as x (1/2 + sign(x) (1/2 - 0.1444 (min(0.7071 |x|, 1.769) - 1.769)^2)).
void WriteFasterGeluV2(RecipeWriter& op) {
  op(kMul, kA, kX, 0.7071F);
  op(kAbs, kA, kA);
  op(kMin, kA, kA, 1.769F);
  op(kAdd, kA, kA, -1.769F);
  op(kMul, kA, kA, kA);
  op(kMul, kA, kA, -0.1444F);
  op(kAdd, kA, kA, 0.5F);
  op(kAdd, kB, kX, 1e-12F);
  op(kAbs, kC, kB);
  op.Divide(kB, kB, kC);
  op(kMul, kA, kA, kB);
  op(kAdd, kA, kA, 0.5F);
  op(kMul, kY, kX, kA);
}

void WriteSigmoid(RecipeWriter& op) {
  op(kMul, kY, kX, -1.0F);
  op(kExp, kY, kY);
  op(kAdd, kY, kY, 1.0F);
  op(kMove, kA, 1.0F);
  op(kDiv, kY, kA, kY);
}

void WriteErf(RecipeWriter& op) {
  op(kMin, kA, kX, kErfClamp);
  op(kMax, kY, kA, -kErfClamp);
  op(kMul, kA, kY, kY);
  op.Horner(kC, kB, kA, kErfP);
  op(kMul, kB, kY, kC);
  op.Horner(kC, kY, kA, kErfQ);
  op(kDiv, kY, kB, kC);
}

// Both pieces share one run of multiply-adds, whose coefficients are selected lane by lane.
void WriteErfInPieces(RecipeWriter& op) {
  op(kAbs, kA, kX);
  op(kMin, kA, kA, kErfFarClamp);
  op.TestLess(kA, kErfSplit);
  op(kMul, kB, kX, kX);
  op.Select(kB, kB, kA);
  for (size_t power = std::size(kErfNear); power-- > 0;) {
    const bool is_first = power + 1 == std::size(kErfNear);
    op(kMove, kD, kErfNear[power]);
    op(kMove, kE, kErfFar[power]);
    op.Select(is_first ? kC : kD, kD, kE);
    if (!is_first) op(kFusedMulAdd, kC, kB, kD);
  }
  op(kNeg, kA, kA);
  op.Select(kA, kX, kA);
  op(kFusedMulAdd, kC, kA, kA);
  op(kExp, kD, kC);
  op(kMove, kE, 1.0F);
  op(kSub, kD, kE, kD);
  op(kMove, kE, -0.0F);
  op(kAnd, kE, kX, kE);
  op(kOr, kD, kD, kE);
  op.Select(kY, kC, kD);
}

// With s the sign of x, erfc(x) = s erfc(|x|) + 1 - s.
void WriteErfc(RecipeWriter& op) {
  op(kMin, kY, kX, kErfcClamp);
  op(kMax, kY, kY, -kErfcClamp);
  op(kAbs, kA, kY);
  op(kAdd, kA, kA, 0x1p-62F);
  op(kDiv, kY, kY, kA);
  op(kMin, kB, kA, kErfcClamp);
  op.Horner(kD, kC, kB, kErfcP);
  op.Horner(kC, kE, kB, kErfcQ);
  op(kDiv, kC, kD, kC);
  op(kMul, kA, kA, kA);
  op(kMul, kA, kA, -1.0F);
  op(kExp, kA, kA);
  op(kMul, kC, kA, kC);
  op(kMul, kB, kY, -1.0F);
  op(kAdd, kB, kB, 1.0F);
  op(kMul, kC, kC, kY);
  op(kAdd, kY, kC, kB);
}

// dst = (exp(2a) - 1) / (exp(2a) + 1), for a in kA.
void WriteTanhByExp(RecipeWriter& op, Slot dst) {
  op(kMul, kA, kA, 2.0F);
  op(kExp, kA, kA);
  op(kAdd, dst, kA, -1.0F);
  op(kAdd, kA, kA, 1.0F);
  op(kDiv, dst, dst, kA);
}

void WriteTanh(RecipeWriter& op) {
  op(kMin, kA, kX, 8.8F);
  op(kMax, kA, kA, -8.8F);
  WriteTanhByExp(op, kY);
}

// A polynomial near zero, where the other form cancels.
void WriteTanhInPieces(RecipeWriter& op) {
  op(kMul, kA, kX, kX);
  op(kMul, kB, kA, kTanhNear[3]);
  op(kAdd, kB, kB, kTanhNear[2]);
  op(kFusedMulAdd, kB, kA, kTanhNear[1]);
  op(kFusedMulAdd, kB, kA, kTanhNear[0]);
  op(kMul, kB, kB, kA);
  op(kFusedMulAdd, kB, kX, kX);
  op(kMin, kA, kX, 20.0F);
  WriteTanhByExp(op, kC);
  op(kAbs, kA, kX);
  op.TestLess(kA, kTanhSplit);
  op.Select(kY, kB, kC);
}

}  // namespace

const Recipe& RecipeOf(LibraryFunction function, bool uses_reciprocal) {
  // In the order of LibraryFunction.
  constexpr std::array kWriters = {WriteGelu,    WriteFasterGelu, WriteFasterGeluV2,
                                   WriteSigmoid, WriteErf,        WriteErfInPieces,
                                   WriteErfc,    WriteTanh,       WriteTanhInPieces};
  // Never destroyed: static destructors may launch kernels.
  static const auto* const recipes = [&] {
    auto* all = new std::vector<Recipe>;
    for (const auto write : kWriters) {
      for (const bool with_reciprocal : {false, true}) {
        RecipeWriter writer(with_reciprocal);
        write(writer);
        all->push_back(writer.recipe());
      }
    }
    return all;
  }();
  return recipes->at(2 * static_cast<size_t>(function) + (uses_reciprocal ? 1 : 0));
}

}  // namespace ascsim::library
