#include "lab/accuracy/sweep.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <future>
#include <mutex>

#include "core/elements.h"
#include "lab/files/generate.h"

namespace ogive::lab {
namespace {

constexpr int64_t kBatch = 1 << 20;
constexpr int64_t kBlock = 256;

// EdgeValues starts with the zeros, infinities, NaNs and largest values.
constexpr int64_t kSpecialCount = 8;

void Widen(ErrorBin& bin, const ErrorBin& other) {
  if (other.error > bin.error) bin.error = other.error;
  if (other.bound > bin.bound) bin.bound = other.bound;
}

// Indices into ErrorProfile's arrays.
struct Bins {
  int by_binade;
  int centre;  // Negative beyond its reach.

  explicit Bins(double x) {
    constexpr int kHalf = ErrorProfile::kBins / 2;
    constexpr double kReach = ErrorProfile::kCentreReach;
    const int exponent =
        static_cast<int>(std::bit_cast<uint32_t>(static_cast<float>(x)) >> 23 & 0xff);
    by_binade = std::signbit(x) ? kHalf - 1 - exponent : kHalf + exponent;
    centre = std::abs(x) < kReach ? static_cast<int>(kHalf + x * (kHalf / kReach)) : -1;
  }
  bool operator==(const Bins&) const = default;
};

void AddToProfile(const Bins& bins, const ErrorBin& point, ErrorProfile& profile) {
  Widen(profile.by_binade[bins.by_binade], point);
  if (bins.centre >= 0) Widen(profile.centre[bins.centre], point);
}

// Most blocks of neighbouring inputs keep the standard, set no record, and lie in one bin. This
// adds such a block as a whole, to the same effect as one by one, and returns false for any other.
bool AddRoutineBlock(const Standard& standard, std::span<const double> x, double second,
                     const double* got, SweepResult& into) {
  Expectation expected[kBlock];
  const Bins bins(x.front());
  if (bins != Bins(x.back()) || !standard.SurelyHoldsAtEach(x, second, got, expected)) return false;
  ErrorSummary& errors = into.errors;
  const double smallest_normal = SmallestNormal(standard.dtype());
  const double epsilon = UlpAt(standard.dtype(), 1);
  double sum = 0;
  double lowest = into.lowest;
  double highest = into.highest;
  ErrorBin worst;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto [want, tolerance] = expected[i];
    const double error = std::abs(got[i] - want);
    const double magnitude = std::abs(want);
    const double scale = magnitude > 1 ? 1 / magnitude : 1;
    Widen(worst, {error * scale, tolerance * scale});
    lowest = std::min(lowest, got[i]);
    highest = std::max(highest, got[i]);
    if (error == 0) continue;
    sum += error;
    if (errors.absolute.IsBeaten(error, 1) || errors.of_tolerance.IsBeaten(error, tolerance) ||
        errors.scaled.IsBeaten(error, std::max(1.0, magnitude))) {
      return false;
    }
    const auto binade = std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) >> 52 << 52);
    if (magnitude >= smallest_normal && (errors.relative.IsBeaten(error, magnitude) ||
                                         errors.ulp.IsBeaten(error, binade * epsilon))) {
      return false;
    }
  }
  // Until each measure has seen a result, even an error of zero is a record.
  if (!std::isfinite(sum) || errors.ulp.value < 0 || errors.of_tolerance.value < 0) return false;
  errors.count += std::ssize(x);
  errors.finite += std::ssize(x);
  errors.error_sum += sum;
  into.lowest = lowest;
  into.highest = highest;
  AddToProfile(bins, worst, into.profile);
  return true;
}

void Merge(const SweepResult& part, SweepResult& whole) {
  whole.errors.Merge(part.errors);
  whole.lowest = std::min(whole.lowest, part.lowest);
  whole.highest = std::max(whole.highest, part.highest);
  whole.specials.insert(whole.specials.end(), part.specials.begin(), part.specials.end());
  for (int i = 0; i < ErrorProfile::kBins; ++i) {
    Widen(whole.profile.centre[i], part.profile.centre[i]);
    Widen(whole.profile.by_binade[i], part.profile.by_binade[i]);
  }
}

// One thread's buffers and findings.
class Sweeper {
 public:
  Sweeper(const OperatorInfo& info, const Standard& standard, Evaluate evaluate)
      : input_count_(info.input_count),
        standard_(standard),
        dtype_(standard.dtype()),
        evaluate_(std::move(evaluate)) {}

  const SweepResult& result() const { return result_; }

  void TryPatterns(uint64_t first, int64_t count, uint64_t stride, double second) {
    x_.resize(count * SizeOf(dtype_));
    // Local copies, since a store of bytes could otherwise change the members.
    std::byte* const x = x_.data();
    const DType dtype = dtype_;
    for (int64_t i = 0; i < count; ++i) {
      const auto bits = static_cast<uint32_t>((first + i) * stride);
      if (dtype == DType::kFloat64) {
        StoreElement(dtype, x, i, std::bit_cast<float>(bits));
      } else if (dtype == DType::kFloat32) {
        std::memcpy(x + i * 4, &bits, 4);
      } else {
        std::memcpy(x + i * 2, &bits, 2);
      }
    }
    Try(static_cast<int64_t>(first), count, second, result_);
  }

  void TryEdges(double second, bool counts, bool shows_specials) {
    const std::vector<double> edges = EdgeValues(dtype_);
    const auto count = static_cast<int64_t>(edges.size());
    x_.resize(count * SizeOf(dtype_));
    for (int64_t i = 0; i < count; ++i) StoreElement(dtype_, x_.data(), i, edges[i]);
    SweepResult repeated;
    Try(-count, count, second, counts ? result_ : repeated);
    for (int64_t i = 0; shows_specials && i < kSpecialCount; ++i) {
      ErrorSummary alone;
      const double inputs[] = {edges[i], second};
      const Result special =
          alone.Add(standard_, i, {inputs, input_count_}, LoadElement(dtype_, y_.data(), i));
      result_.specials.push_back({special, alone.outside == 0});
    }
  }

 private:
  void Try(int64_t first_index, int64_t count, double second, SweepResult& into) {
    y_.resize(x_.size());
    if (input_count_ == 2) {
      second_.resize(x_.size());
      for (int64_t i = 0; i < count; ++i) StoreElement(dtype_, second_.data(), i, second);
      second = LoadElement(dtype_, second_.data(), 0);
    }
    const void* operands[] = {x_.data(), second_.data()};
    evaluate_({operands, input_count_}, y_.data(), count);
    const bool is_in_order = first_index >= 0;  // Edge values are not.
    for (int64_t start = 0; start < count; start += kBlock) {
      const auto size = static_cast<std::size_t>(std::min(kBlock, count - start));
      double x[kBlock];
      double got[kBlock];
      for (std::size_t i = 0; i < size; ++i) x[i] = LoadElement(dtype_, x_.data(), start + i);
      for (std::size_t i = 0; i < size; ++i) got[i] = LoadElement(dtype_, y_.data(), start + i);
      if (is_in_order && AddRoutineBlock(standard_, {x, size}, second, got, into)) continue;
      for (std::size_t i = 0; i < size; ++i)
        Add(first_index + start + i, x[i], second, got[i], into);
    }
  }

  void Add(int64_t index, double x, double second, double got, SweepResult& into) const {
    const double inputs[] = {x, second};
    const Result result = into.errors.Add(standard_, index, {inputs, input_count_}, got);
    if (!std::isfinite(got)) return;
    if (got < into.lowest) into.lowest = got;
    if (got > into.highest) into.highest = got;
    if (!std::isfinite(result.expected.want)) return;
    const double scale = 1 / std::max(1.0, std::abs(result.expected.want));
    AddToProfile(Bins(x), {result.error() * scale, result.expected.tolerance * scale},
                 into.profile);
  }

  std::size_t input_count_;
  const Standard& standard_;
  DType dtype_;
  Evaluate evaluate_;
  std::vector<std::byte> x_;
  std::vector<std::byte> second_;
  std::vector<std::byte> y_;
  SweepResult result_;
};

}  // namespace

std::vector<double> DefaultSecondInputs(const OperatorInfo& info) {
  return {info.form == Form::kBias ? 0.0 : 1.0, -0.8125, 3.25};
}

SweepResult Sweep(const OperatorInfo& info, const Standard& standard, const SweepPlan& plan,
                  const std::function<Evaluate()>& make_evaluator, const Progress& progress) {
  const uint64_t last_pattern = SizeOf(standard.dtype()) == 2 ? 0xffff : 0xffff'ffff;
  const uint64_t per_pass = last_pattern / plan.stride + 1;
  const uint64_t batches_per_pass = (per_pass + kBatch - 1) / kBatch;
  const std::vector<double> seconds = info.input_count == 2 ? plan.second_inputs : std::vector{0.0};
  const uint64_t batches = batches_per_pass * seconds.size();

  std::atomic<uint64_t> next_batch = 0;
  std::mutex mutex;
  uint64_t done = 0;
  SweepResult whole;
  const auto work = [&] {
    try {
      Sweeper sweeper(info, standard, make_evaluator());
      for (uint64_t batch = next_batch++; batch < batches; batch = next_batch++) {
        const double second = seconds[batch / batches_per_pass];
        const uint64_t first = batch % batches_per_pass * kBatch;
        if (first == 0) sweeper.TryEdges(second, plan.stride > 1, batch == 0);
        sweeper.TryPatterns(first, std::min<int64_t>(kBatch, per_pass - first), plan.stride,
                            second);
        const std::lock_guard lock(mutex);
        progress(++done, batches);
      }
      const std::lock_guard lock(mutex);
      Merge(sweeper.result(), whole);
    } catch (...) {
      next_batch = batches;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min<uint64_t>(plan.threads, batches));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return whole;
}

}  // namespace ogive::lab
