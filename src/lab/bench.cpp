#include "lab/bench.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>
#include <vector>

#include "lab/files/generate.h"
#include "lab/operate.h"

namespace ogive::lab {
namespace {

// Enough calls that the clock's own cost does not show.
template <class Work>
double SecondsPerCall(int64_t calls, Work work) {
  const auto start = std::chrono::steady_clock::now();
  for (int64_t i = 0; i < calls; ++i) work();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / static_cast<double>(calls);
}

}  // namespace

Speed MeasureSpeed(const OperatorInfo& info, DType dtype, int64_t count, Options options) {
  const auto bytes = static_cast<int64_t>(count * SizeOf(dtype));
  std::vector<std::vector<std::byte>> operands(info.input_count + 1, std::vector<std::byte>(bytes));
  const void* inputs[kMaxInputs] = {};
  Speed speed{0, std::nullopt, bytes};
  int64_t columns = count;
  for (std::size_t i = 0; i < info.input_count; ++i) {
    Generator({}, dtype, i).Fill(operands[i].data(), count);
    inputs[i] = operands[i].data();
    constexpr int64_t kTypicalRow = 4096;
    if (info.inputs[i].is_row && count % kTypicalRow == 0) columns = kTypicalRow;
    speed.bytes_moved += info.inputs[i].is_row ? bytes / (count / columns) : bytes;
  }
  void* output = operands.back().data();
  const auto operate = [&] {
    Operate(info, dtype, count / columns, columns, inputs, output, options);
  };

  if (IsModelled(options.device)) {
    Report report;
    options.report = &report;
    operate();
    speed.seconds = report.modelled.value().task_us * 1e-6;
    return speed;
  }
  void* (*volatile copy)(void*, const void*, std::size_t) = std::memcpy;  // Never optimised away.
  const int64_t calls = std::max<int64_t>(1, 16384 / count);
  const int64_t repeats = std::clamp<int64_t>((int64_t{1} << 27) / count, 11, 300);
  speed.seconds = *(speed.copy_seconds = std::numeric_limits<double>::infinity());
  for (int64_t i = 0; i < repeats; ++i) {
    speed.seconds = std::min(speed.seconds, SecondsPerCall(calls, operate));
    speed.copy_seconds = std::min(*speed.copy_seconds,
                                  SecondsPerCall(calls, [&] { copy(output, inputs[0], bytes); }));
  }
  return speed;
}

}  // namespace ogive::lab
