// One linear-gelu problem on random data, held against a float64 product.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

#include "core/call.h"
#include "core/elements.h"
#include "core/names.h"
#include "formulas/contract.h"

namespace ogive {

struct LinearCase {
  using Bytes = std::vector<std::byte>;

  // The sums have a spread of about 2, so that they cover GELU's bend.
  LinearCase(LinearShape extents, DType type, bool with_bias)
      : shape(extents),
        dtype(type),
        has_bias(with_bias),
        x_shape{shape.m, shape.k},
        weight_shape{shape.n, shape.k},
        y_shape{shape.m, shape.n},
        x(Random(shape.m * shape.k, 3)),
        weight(Random(shape.n * shape.k, 2 / std::sqrt(shape.k + 1.0))),
        bias(Random(has_bias ? shape.n : 0, 1)),
        y(shape.m * shape.n * SizeOf(dtype), std::byte{0xFF}) {}

  template <class Runner>
  void Check(const Options& options, Runner run) {
    const ConstView inputs[] = {{x.data(), dtype, x_shape},
                                {weight.data(), dtype, weight_shape},
                                {bias.data(), dtype, shape.n}};
    const View output(y.data(), dtype, y_shape);
    run(Op::kLinearGelu, std::span(inputs, has_bias ? 3 : 2), std::span(&output, 1), options);
    ExpectRight(options);
  }

  void ExpectRight(const Options& options) const {
    const Contract contract(CurveOf(Describe(Op::kLinearGelu), options.approximate), Form::kLinear,
                            dtype, options.accuracy);
    const std::vector<double> rows = Widened(x);
    const std::vector<double> weights = Widened(weight);
    for (int64_t i = 0; i < shape.m * shape.n; ++i) {
      const auto sum = LinearSum(dtype, std::span(rows).subspan(i / shape.n * shape.k, shape.k),
                                 std::span(weights).subspan(i % shape.n * shape.k, shape.k),
                                 has_bias ? LoadElement(dtype, bias.data(), i % shape.n) : 0);
      const Expectation expected = contract.Expect(sum);
      const double got = LoadElement(dtype, y.data(), i);
      if (contract.Holds(sum, expected, got)) continue;
      FAIL() << Name(dtype) << " " << shape.m << " x " << shape.k << " x " << shape.n << " at ("
             << i / shape.n << ", " << i % shape.n << "): got " << got << ", want "
             << expected.want;
    }
  }

  Bytes Random(int64_t count, double reach) {
    Bytes data(count * SizeOf(dtype));
    std::uniform_real_distribution<double> draw(-reach, reach);
    for (int64_t i = 0; i < count; ++i) StoreElement(dtype, data.data(), i, draw(engine));
    return data;
  }

  std::vector<double> Widened(const Bytes& data) const {
    std::vector<double> values(data.size() / SizeOf(dtype));
    for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = LoadElement(dtype, data.data(), i);
    return values;
  }

  std::mt19937 engine{1};
  LinearShape shape;
  DType dtype;
  bool has_bias;
  std::array<int64_t, 2> x_shape, weight_shape, y_shape;
  Bytes x, weight, bias, y;
};

}  // namespace ogive
