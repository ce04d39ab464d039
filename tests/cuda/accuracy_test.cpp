// Every operator, type and tier against the accuracy contract.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <vector>

#include "core/elements.h"
#include "core/names.h"
#include "cuda/coefficients.h"
#include "cuda/instructions.h"
#include "formulas/contract.h"
#include "place.h"

namespace ogive::cuda {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();

constexpr uint64_t kPatterns = uint64_t{1} << 32;

std::vector<double> Float32Patterns(uint64_t begin, uint64_t end, uint64_t step) {
  std::vector<double> all;
  for (uint64_t bits = begin; bits < std::min(end, kPatterns); bits += step) {
    all.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  }
  return all;
}

// Every 16-bit pattern, or a sample of float32's with the formulas' seams and the limits.
std::vector<double> Arguments(DType dtype) {
  std::vector<double> all;
  if (SizeOf(dtype) == 2) {
    for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
      const auto pattern = static_cast<uint16_t>(bits);
      all.push_back(LoadElement(dtype, &pattern, 0));
    }
    return all;
  }
  all = Float32Patterns(0, kPatterns, 131071);
  for (const float seam :
       {kErfSeriesEnd, kErfClamp, kGeluClamp, 1.0f, 0x1p-126f, 128.0f, 1000.0f}) {
    for (int ulps = -64; ulps <= 64; ++ulps) {
      const float near = std::bit_cast<float>(std::bit_cast<int32_t>(seam) + ulps);
      all.insert(all.end(), {near, -near});
    }
  }
  for (const double limit : {0.0, kInf, LargestFinite(dtype)})
    all.insert(all.end(), {limit, -limit});
  return all;
}

class Accuracies : public AtEachPlace {
 protected:
  // Returns the worst error of a normal result, as a fraction of its bound.
  double Check(const OperatorInfo& info, DType dtype, const Options& options,
               const std::vector<double>& xs) {
    constexpr double kOtherInputs[] = {0.75, -1.5};
    const auto count = static_cast<int64_t>(xs.size());
    std::vector<View> views;
    for (std::size_t k = 0; k < info.input_count + info.output_count; ++k) {
      const View& view = views.emplace_back(Allocate(count * SizeOf(dtype)), dtype, count);
      for (int64_t i = 0; i < count && k < info.input_count; ++i) {
        StoreElement(dtype, view.data(), i, k == 0 ? xs[i] : kOtherInputs[k - 1]);
      }
    }
    const std::vector<ConstView> inputs(views.begin(), views.begin() + info.input_count);
    const std::span<const View> outputs = std::span(views).last(info.output_count);
    RunHere(info.op, inputs, outputs, options);

    const Contract contract(CurveOf(info, options.approximate), info.form, dtype, options.accuracy);
    double worst = 0;
    for (std::size_t k = 0; k < outputs.size() && !HasFailure(); ++k) {
      for (int64_t i = 0; i < count; ++i) {
        const double element[] = {xs[i], kOtherInputs[0], kOtherInputs[1]};
        const std::span<const double> given(element, info.input_count);
        // With one row, dbias is dx.
        Expectation expected = contract.Expect(given, info.outputs[k].is_row ? 0 : k);
        // The bounds in ULP for float64 are the cpu's. A GPU has its math library's accuracy.
        if (dtype == DType::kFloat64) expected.tolerance = std::max(expected.tolerance, 4e-15);
        const double got = LoadElement(dtype, outputs[k].data(), i);
        if (!contract.Holds(given, expected, got)) {
          ADD_FAILURE() << info.name << " " << Name(dtype) << " " << Name(options.accuracy)
                        << " at " << testing::PrintToString(xs[i]) << ": got "
                        << testing::PrintToString(got) << ", want "
                        << testing::PrintToString(expected.want) << " +- " << expected.tolerance;
          break;
        }
        const double fraction = std::abs(got - expected.want) / expected.tolerance;
        if (std::isfinite(fraction) && std::abs(expected.want) >= SmallestNormal(dtype))
          worst = std::max(worst, fraction);
      }
    }
    FreeAll();
    return worst;
  }
};

TEST_P(Accuracies, EveryOperatorTypeAndTierKeepsTheContract) {
  for (const DType dtype : kDTypes) {
    const std::vector<double> xs = Arguments(dtype);
    for (const OperatorInfo& info : kElementwiseOperators) {
      if (Describe(info.curve).is_cpu_only) continue;
      for (const Accuracy accuracy : kAccuracies) {
        Check(info, dtype, {.accuracy = accuracy}, xs);
        if (!HasTwoCurves(info)) continue;
        Check(info, dtype, {.accuracy = accuracy, .approximate = Approximate::kTanh}, xs);
      }
    }
  }
}

class WorstCase : public Accuracies {};

// The host cannot know how a GPU's 2^x and 1/x round, so it tries the extremes that NVIDIA allows.
// OGIVE_SWEEP_STEP sets how many float32 patterns are passed over for each one tried.
TEST_P(WorstCase, Float32HoldsAtTheInstructionsWorstErrors) {
  const char* given = std::getenv("OGIVE_SWEEP_STEP");
  const uint64_t step = given == nullptr ? 8191 : std::max(1L, std::strtol(given, nullptr, 10));
  const uint64_t batch = step << 16;
  for (const OperatorInfo& info : kElementwiseOperators) {
    if (Describe(info.curve).is_cpu_only ||
        (info.form != Form::kForward && info.form != Form::kBackward))
      continue;
    const bool has_reciprocal = info.curve != Curve::kErf && info.curve != Curve::kGelu;
    double worst = 0;
    for (const HostErrors errors :
         {HostErrors{1, 1}, HostErrors{-1, -1}, HostErrors{1, -1}, HostErrors{-1, 1}}) {
      if (errors.exp2 != errors.reciprocal && !has_reciprocal) continue;
      host_errors = errors;
      worst = std::max(worst, Check(info, DType::kFloat32, {}, Arguments(DType::kFloat32)));
      for (uint64_t begin = 0; begin < kPatterns && !HasFailure(); begin += batch) {
        const std::vector<double> xs = Float32Patterns(begin, begin + batch, step);
        worst = std::max(worst, Check(info, DType::kFloat32, {}, xs));
      }
    }
    std::printf("%-20s worst error is %.2f of the standard bound\n", info.name.data(), worst);
  }
}

INSTANTIATE_TEST_SUITE_P(, WorstCase, testing::Values(Place::kHost), AtEachPlace::NameOf);
INSTANTIATE_TEST_SUITE_P(, Accuracies, testing::Values(Place::kHost, Place::kGpu),
                         AtEachPlace::NameOf);

}  // namespace
}  // namespace ogive::cuda
