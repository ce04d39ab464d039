#include "cpu/plan.h"

#include <hwy/cache_control.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace ogive::cpu {
namespace {

constexpr int64_t kCacheLine = 64;
constexpr int kMaxOperands = std::tuple_size_v<Pointers>;

// From here on, bringing the output to a cache line's start repays the extra padded step.
constexpr int64_t kLongRun = 1024;

// An ordinary store first reads its cache line, which is wasted if the line is evicted before it is
// used. That happens to an output that is larger than the last-level cache.
bool OutgrowsCache(int64_t bytes) {
  constexpr int64_t kSmallest = 8 << 20;
  // A server reports the sum over many chiplets or tenants, of which one thread sees a part.
  constexpr int64_t kLargest = 32 << 20;
  if (bytes < kSmallest) return false;
  static std::atomic<int64_t> cache_bytes{0};
  if (cache_bytes == 0) {
    int64_t reported = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    reported = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    cache_bytes = reported > 0 ? std::clamp(reported, kSmallest, kLargest) : kLargest;
  }
  return bytes >= cache_bytes;
}

int64_t PastCacheLine(const std::byte* address) {
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(address) % kCacheLine);
}

}  // namespace

template <class T>
void ColumnSums::Add(const T* values, int64_t count) {
  const FloatMode mode(Subnormals::kKept);
  while (count > 0) {
    const int64_t length = std::min(count, columns - next);
    for (int64_t i = 0; i < length; ++i) sums[next + i] += values[i];
    values += length;
    count -= length;
    next = next + length == columns ? 0 : next + length;
  }
}

Plan::Plan(const Call& call)
    : element_size_(static_cast<int64_t>(SizeOf(call.dtype))),
      grain_(1 << 16),
      input_count_(static_cast<int>(call.inputs.size())),
      operand_count_(input_count_ + (call.info.form == Form::kGateBackward ? 2 : 1)) {
  const SimdKernels& simd = BestSimdKernels();
  subnormals_ = simd.subnormals;
  kernel_ = simd.float32[static_cast<int>(call.options.accuracy)].At(call.curve, call.info.form);
  if (call.dtype != DType::kFloat32 || kernel_.run == nullptr) ChooseOtherKernel(call, simd);
  may_stream_ = OutgrowsCache(call.count * element_size_);
}

// Out of line, so that a small float32 call does not pay for it.
[[gnu::noinline]] void Plan::ChooseOtherKernel(const Call& call, const SimdKernels& simd) {
  const Form form = call.info.form;
  if (element_size_ == 2 && form == Form::kForward) {
    const bool is_fast = call.options.accuracy == Accuracy::kFast;
    kernel_ = is_fast ? FastShortKernel(simd, call.curve, call.dtype) : Kernel{};
    if (kernel_.run == nullptr) kernel_ = TableKernel(call.curve, call.dtype);
    return;
  }
  const bool is_double = call.dtype == DType::kFloat64;
  if (is_double) {
    kernel_ = simd.float64.At(call.curve, form);
    grain_ = 1 << 14;
  }
  if (kernel_.run == nullptr) {
    kernel_ = LibmKernel(call.curve, form, is_double ? DType::kFloat64 : DType::kFloat32);
    grain_ = 1 << 11;
    subnormals_ = Subnormals::kKept;
  }
  if (element_size_ == 2) {
    conversion_ = call.dtype == DType::kFloat16 ? &simd.float16 : &simd.bfloat16;
    kernel_.step = std::max(kernel_.step, conversion_->step);
  }
}

void Plan::Apply(const Pointers& operands, int64_t count, ColumnSums* sums) const {
  const FloatMode mode(subnormals_);
  if (conversion_ != nullptr || sums != nullptr) return ApplyInBlocks(operands, count, sums);
  if (count >= kLongRun && kernel_.step > 1) return ApplyLong(operands, count);
  const int64_t whole = count & -kernel_.step;
  kernel_.run(operands, whole, Stores::kCached);
  if (whole < count) ApplyToEnd(operands, whole, count);
}

Pointers Plan::Advanced(const Pointers& operands, int64_t count) const {
  Pointers advanced{};
  for (int k = 0; k < operand_count_; ++k) advanced[k] = operands[k] + count * element_size_;
  return advanced;
}

bool Plan::IsInPlace(const Pointers& operands) const {
  bool is_in_place = false;
  for (int k = input_count_; k < operand_count_; ++k) {
    for (int input = 0; input < input_count_; ++input)
      is_in_place |= operands[k] == operands[input];
  }
  return is_in_place;
}

// Aligns the output, so that no store straddles two cache lines and all may be streamed.
void Plan::ApplyLong(const Pointers& operands, int64_t count) const {
  const int64_t head = (-PastCacheLine(operands[input_count_]) & (kCacheLine - 1)) / element_size_;
  const bool is_in_place = IsInPlace(operands);
  if (is_in_place) {
    ApplyPadded(operands, head, nullptr);
  } else {
    kernel_.run(operands, (head + kernel_.step - 1) & -kernel_.step, Stores::kCached);
  }
  const Pointers body = Advanced(operands, head);
  bool streams = may_stream_ && !is_in_place;  // Working in place has fetched the line already.
  for (int k = input_count_; k < operand_count_; ++k) streams &= PastCacheLine(body[k]) == 0;
  const int64_t whole = (count - head) & -kernel_.step;
  kernel_.run(body, whole, streams ? Stores::kStreaming : Stores::kCached);
  if (streams) hwy::FlushStream();
  if (head + whole < count) ApplyToEnd(operands, head + whole, count);
}

// Less than a step is left. While the inputs are intact, the last step can simply overlap the rest.
void Plan::ApplyToEnd(const Pointers& operands, int64_t done, int64_t count) const {
  if (count >= kernel_.step && !IsInPlace(operands)) {
    kernel_.run(Advanced(operands, count - kernel_.step), kernel_.step, Stores::kCached);
  } else {
    ApplyPadded(Advanced(operands, done), count - done, nullptr);
  }
}

void Plan::ApplyInBlocks(const Pointers& operands, int64_t count, ColumnSums* sums) const {
  const int64_t whole = count & -kernel_.step;
  const int64_t block = kBlockBytes / std::max<int64_t>(element_size_, sizeof(float));
  for (int64_t done = 0; done < whole; done += block) {
    const int64_t length = std::min(block, whole - done);
    ApplyBuffered(Advanced(operands, done), length, length, sums);
  }
  ApplyPadded(Advanced(operands, whole), count - whole, sums);
}

// At most kMaxStep elements, or half as many of float64.
void Plan::ApplyPadded(const Pointers& operands, int64_t count, ColumnSums* sums) const {
  if (count == 0) return;
  alignas(kCacheLine) std::byte buffers[kMaxOperands][kMaxStep * sizeof(float)];
  const int64_t padded_count = (count + kernel_.step - 1) & -kernel_.step;
  const int64_t bytes = count * element_size_;
  Pointers padded{};
  for (int k = 0; k < operand_count_; ++k) padded[k] = buffers[k];
  for (int k = 0; k < input_count_; ++k) {
    std::memset(buffers[k], 0, padded_count * element_size_);
    std::memcpy(buffers[k], operands[k], bytes);
  }
  if (conversion_ != nullptr || sums != nullptr) {
    ApplyBuffered(padded, padded_count, count, sums);
  } else {
    kernel_.run(padded, padded_count, Stores::kCached);
  }
  for (int k = input_count_; k < operand_count_; ++k) std::memcpy(operands[k], buffers[k], bytes);
}

// One block of whole steps whose results are narrowed or summed on their way out. Only the first
// `live` elements are summed.
void Plan::ApplyBuffered(const Pointers& operands, int64_t count, int64_t live,
                         ColumnSums* sums) const {
  union {
    alignas(kCacheLine) float floats[kBlockBytes / sizeof(float)];
    double doubles[kBlockBytes / sizeof(double)];
  } buffers[kMaxOperands];
  Pointers wide = operands;
  for (int k = conversion_ != nullptr ? 0 : input_count_; k < operand_count_; ++k) {
    wide[k] = reinterpret_cast<std::byte*>(&buffers[k]);
    if (k < input_count_) conversion_->widen(operands[k], buffers[k].floats, count);
  }
  kernel_.run(wide, count, Stores::kCached);
  for (int k = input_count_; k < operand_count_; ++k) {
    if (conversion_ != nullptr) {
      conversion_->narrow(buffers[k].floats, operands[k], count);
    } else {
      std::memcpy(operands[k], wide[k], count * element_size_);
    }
  }
  if (sums == nullptr) return;
  if (element_size_ == sizeof(double)) {
    sums->Add(buffers[input_count_].doubles, live);
  } else {
    sums->Add(buffers[input_count_].floats, live);
  }
}

}  // namespace ogive::cpu
