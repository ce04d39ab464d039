// The two operators with two outputs, which the sweeps do not reach.
#include <gtest/gtest.h>

#include "formulas/reference.h"
#include "lab/files/generate.h"
#include "ogive/ogive.hpp"
#include "ogive/threads.hpp"

namespace ogive {
namespace {

std::vector<float> Random(int64_t count, uint64_t seed) {
  std::vector<float> values(count);
  lab::Generator({lab::Distribution::Kind::kUniform, -3, 3}, DType::kFloat32, seed)
      .Fill(values.data(), count);
  return values;
}

TEST(FusedBackward, BiasGradientIsTheColumnSumOnAnyNumberOfThreads) {
  for (const auto& [rows, columns] :
       {std::pair<int64_t, int64_t>{9001, 67}, {3, 200'003}, {0, 5}}) {
    const int64_t shape[] = {rows, columns};
    const std::vector<float> x = Random(rows * columns, 1);
    const std::vector<float> bias = Random(columns, 2);
    const std::vector<float> dy = Random(rows * columns, 3);
    std::vector<float> dx(x.size());
    const auto gradient_on = [&](int threads) {
      std::vector<float> dbias(bias.size(), 1.0f);
      const ConstView inputs[] = {
          {x.data(), DType::kFloat32, shape}, bias, {dy.data(), DType::kFloat32, shape}};
      const View outputs[] = {{dx.data(), DType::kFloat32, shape}, dbias};
      SetNumThreads(threads);
      ogive::Run(Op::kBiasGeluBackward, inputs, outputs);
      SetNumThreads(0);
      return dbias;
    };
    const std::vector<float> dbias = gradient_on(1);
    EXPECT_TRUE(gradient_on(7) == dbias);
    for (int64_t column = 0; column < columns; ++column) {
      double sum = 0;
      for (int64_t i = column; i < rows * columns; i += columns) {
        const double want = reference::Slope(Curve::kGelu, x[i] + bias[column]) * dy[i];
        ASSERT_NEAR(dx[i], want, 1e-6 * std::abs(dy[i]));
        sum += want;
      }
      ASSERT_NEAR(dbias[column], sum, 3e-6 * rows);
    }
  }
}

TEST(FusedBackward, GegluGivesBothGradients) {
  const std::vector<float> gate = Random(1001, 1);
  const std::vector<float> up = Random(1001, 2);
  const std::vector<float> dy = Random(1001, 3);
  std::vector<float> dgate(1001);
  std::vector<float> dup(1001);
  const ConstView inputs[] = {gate, up, dy};
  const View outputs[] = {dgate, dup};
  ogive::Run(Op::kGegluBackward, inputs, outputs, {.approximate = Approximate::kTanh});
  for (std::size_t i = 0; i < gate.size(); ++i) {
    const double scale = double{up[i]} * dy[i];
    ASSERT_NEAR(dgate[i], reference::Slope(Curve::kGeluTanh, gate[i]) * scale,
                1e-6 * std::abs(scale));
    ASSERT_NEAR(dup[i], reference::Value(Curve::kGeluTanh, gate[i]) * dy[i],
                2e-6 * std::abs(dy[i]));
  }
}

}  // namespace
}  // namespace ogive
