#include "lab/files/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/elements.h"
#include "core/names.h"
#include "formulas/contract.h"
#include "lab/files/operands.h"
#include "tensorio/writer.h"

namespace ogive::lab {

std::vector<double> EdgeValues(DType dtype) {
  using Limits = std::numeric_limits<double>;
  const double magnitudes[] = {
      0,
      Limits::infinity(),
      Limits::quiet_NaN(),
      LargestFinite(dtype),
      SmallestNormal(dtype),
      UlpAt(dtype, 0),  // The smallest subnormal.
      1e-4,
      0.5,
      1,
      2,
      3,
      0.7517915,  // GELU's minimum.
      2.7,        // The tanh form is furthest from GELU.
      3.9004288,
      4.5,  // erf rounds to 1, and fits overshoot it.
      5.5,
      6,
      10,
      13,  // 1 + erf cancels; then GELU underflows.
      20,
      50,
      100,  // Unclamped polynomials turn round, and exp overflows.
      256,
      60000,  // x^2, then 2x, overflow in float16.
  };
  std::vector<double> edges;
  for (const double magnitude : magnitudes) edges.insert(edges.end(), {magnitude, -magnitude});
  return edges;
}

Generator::Generator(const Distribution& distribution, DType dtype, uint64_t seed)
    : distribution_(distribution), dtype_(dtype), engine_(seed), edges_(EdgeValues(dtype)) {
  if (std::max(-distribution.low, distribution.high) > LargestFinite(dtype)) {
    ThrowInvalid(fmt::format("the range [{}, {}] does not fit {}, which ends at {}",
                             distribution.low, distribution.high, Name(dtype),
                             LargestFinite(dtype)));
  }
}

double Generator::Unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

double Generator::Next() {
  const double unit = Unit();
  if (distribution_.kind == Distribution::Kind::kUniform) {
    return std::lerp(distribution_.low, distribution_.high, unit);
  }
  if (distribution_.kind == Distribution::Kind::kNormal) {
    return std::sqrt(-2 * std::log(1 - unit)) * std::cos(2 * std::numbers::pi * Unit());
  }
  if (drawn_ < edges_.size()) return edges_[drawn_++];
  if (unit < 0.25) return edges_[engine_() % edges_.size()];
  if (unit < 0.5) return 32 * Unit() - 16;
  const double exponent =
      std::lerp(std::log2(UlpAt(dtype_, 0)), std::log2(LargestFinite(dtype_)), Unit());
  return std::copysign(std::exp2(exponent), unit - 0.75);
}

void Generator::Fill(void* elements, int64_t count) {
  for (int64_t i = 0; i < count; ++i) StoreElement(dtype_, elements, i, Next());
}

void GenerateFile(const std::string& path, const std::vector<int64_t>& shape, DType dtype,
                  const Distribution& distribution, uint64_t seed, const Progress& progress) {
  Generator generator(distribution, dtype, seed);
  const tensorio::TensorInfo info{ToElementType(dtype), shape, "x"};
  tensorio::Writer writer(path, info);
  std::vector<std::byte> piece(std::min(kPieceElements, info.count()) * SizeOf(dtype));
  for (int64_t first = 0; first < info.count(); first += kPieceElements) {
    const int64_t count = std::min(kPieceElements, info.count() - first);
    generator.Fill(piece.data(), count);
    writer.Append(piece.data(), count);
    progress(first + count, info.count());
  }
  writer.Commit();
}

}  // namespace ogive::lab
