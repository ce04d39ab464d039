#include "numerics/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "numerics/float_functions.h"
#include "numerics/operations.h"
#include "numerics/vectorized.h"

namespace ascsim {
namespace {

using AscendC::CMPMODE;

constexpr size_t kChunk = 512;  // Elements; temporaries of this length stay in the L1 cache.
constexpr float kSmallestFloat = 0x1p-126F;
constexpr float kSmallestHalf = 0x1p-14F;

// Float has more than twice their precision, so rounding to it first changes no result of one step.
void Compute16BitChunk(const OperationRow& row, bool is_half, ArithmeticMode mode, uint16_t* dst,
                       const uint16_t* first, const uint16_t* second, size_t count) {
  float d[kChunk];
  float a[kChunk];
  float b[kChunk];
  Widen(is_half, a, first, count);
  if (row.reads_b()) Widen(is_half, b, second, count);

  if (row.reads_destination()) {
    Widen(is_half, d, dst, count);
    const float* factor = row.inputs == Inputs::kATimesBPlusD ? b : d;
    const float* addend = row.inputs == Inputs::kATimesBPlusD ? d : b;
    if (mode.fuses_multiply_add) {
      Generate(d, count, [&](size_t i) { return FusedToOdd(a[i], factor[i], addend[i]); });
    } else {
      Compute(Operation::kMul, Type::kFloat, mode, a, a, factor, count);
      Narrow(is_half, dst, a, count);
      Widen(is_half, a, dst, count);
      Compute(Operation::kAdd, Type::kFloat, mode, d, a, addend, count);
    }
    return Narrow(is_half, dst, d, count);
  }

  const bool takes_farther = std::exchange(mode.worst_case, false) && !row.floats.is_exact;
  row.floats.run(
      {mode, is_half ? kSmallestHalf : kSmallestFloat, d, a, row.reads_b() ? b : a, 0, count});
  Narrow(is_half, dst, d, count);
  if (!takes_farther) return;
  Widen(is_half, a, dst, count);
  for (size_t i = 0; i < count; ++i) dst[i] = FartherNeighbour(dst[i], a[i], d[i]);
}

template <class T>
void CompareAs(CMPMODE mode, uint8_t* results, const T* a, const T* b, size_t count) {
  // Bits 0 to 3 say whether the mode accepts less, equal, greater and unordered.
  constexpr uint8_t kAccepts[] = {0b0001, 0b0100, 0b0010, 0b0011, 0b0110, 0b1101};
  const uint8_t accepts = kAccepts[static_cast<int>(mode)];
  Generate(results, count, [=](size_t i) {
    const int order = a[i] < b[i] ? 1 : a[i] == b[i] ? 2 : a[i] > b[i] ? 4 : 8;
    return (accepts & order) != 0;
  });
}

}  // namespace

size_t SizeOf(Type type) {
  constexpr uint8_t kSizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 1};
  return kSizes[static_cast<int>(type)];
}

std::string_view Name(Type type) {
  constexpr std::string_view kNames[] = {"int8_t",  "uint8_t",    "int16_t", "uint16_t",
                                         "int32_t", "uint32_t",   "int64_t", "uint64_t",
                                         "half",    "bfloat16_t", "float",   "this type"};
  return kNames[static_cast<int>(type)];
}

void Compute(Operation operation, Type type, ArithmeticMode mode, void* dst, const void* a,
             const void* b, size_t count) {
  const OperationRow& row = RowOf(operation);
  if (!row.reads_b()) b = a;
  if (!IsFloating(type) || row.floats.run == nullptr) {
    if (row.integers == nullptr) throw std::logic_error("an operation was given the wrong type");
    return row.integers(type, dst, a, b, count);
  }
  if (type == Type::kFloat) {
    row.floats.run({mode, kSmallestFloat, static_cast<float*>(dst), static_cast<const float*>(a),
                    static_cast<const float*>(b), 0, count});
  } else {
    for (size_t done = 0; done < count; done += kChunk) {
      Compute16BitChunk(row, type == Type::kHalf, mode, static_cast<uint16_t*>(dst) + done,
                        static_cast<const uint16_t*>(a) + done,
                        static_cast<const uint16_t*>(b) + done, std::min(kChunk, count - done));
    }
  }
  if (row.then_relu) Compute(Operation::kRelu, type, mode, dst, dst, dst, count);
}

void ComputeWithScalar(Operation operation, Type type, ArithmeticMode mode, void* dst,
                       const void* a, uint64_t scalar, size_t count) {
  const OperationRow& row = RowOf(operation);
  if (type == Type::kFloat && row.floats.run != nullptr && row.floats.is_exact && !row.then_relu) {
    return row.floats.run({mode, kSmallestFloat, static_cast<float*>(dst),
                           static_cast<const float*>(a), nullptr,
                           std::bit_cast<float>(static_cast<uint32_t>(scalar)), count});
  }
  uint64_t spread[kChunk];
  Fill(type, spread, scalar, std::min(kChunk, count));
  for (size_t done = 0; done < count; done += kChunk) {
    const size_t offset = done * SizeOf(type);
    Compute(operation, type, mode, static_cast<std::byte*>(dst) + offset,
            static_cast<const std::byte*>(a) + offset, spread, std::min(kChunk, count - done));
  }
}

void Fill(Type type, void* dst, uint64_t scalar, size_t count) {
  VisitBySize(SizeOf(type), [&](auto tag) {
    using Bits = decltype(tag);
    Generate(static_cast<Bits*>(dst), count, [=](size_t) { return static_cast<Bits>(scalar); });
  });
}

void CompareElements(CMPMODE mode, Type type, uint8_t* results, const void* a, const void* b,
                     size_t count) {
  const auto compare = [&](auto tag) {
    using T = decltype(tag);
    CompareAs(mode, results, static_cast<const T*>(a), static_cast<const T*>(b), count);
  };
  if (!IsFloating(type)) return VisitInteger(type, compare);
  if (type == Type::kFloat) return compare(float{});
  float wide_a[kChunk];
  float wide_b[kChunk];
  for (size_t done = 0; done < count; done += kChunk) {
    const size_t length = std::min(kChunk, count - done);
    Widen(type == Type::kHalf, wide_a, static_cast<const uint16_t*>(a) + done, length);
    Widen(type == Type::kHalf, wide_b, static_cast<const uint16_t*>(b) + done, length);
    CompareAs(mode, results + done, wide_a, wide_b, length);
  }
}

}  // namespace ascsim
