// A 16-bit type has only 65536 values, so the forward form looks its result up. That is correctly
// rounded by construction, and quicker than any but the fast tier's formulas.
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>

#include "core/elements.h"
#include "cpu/float_mode.h"
#include "cpu/kernels.h"
#include "formulas/reference.h"

namespace ogive::cpu {
namespace {

using Table = std::array<uint16_t, 1 << 16>;

std::unique_ptr<Table> Build(Curve curve, DType dtype) {
  const FloatMode mode(Subnormals::kKept);
  auto table = std::make_unique<Table>();
  for (std::size_t i = 0; i < table->size(); ++i) {
    const auto bits = static_cast<uint16_t>(i);
    const double x = LoadElement(dtype, &bits, 0);
    double y = reference::Value(curve, x);
    // Near zero a ramp is x / 2 plus a positive term that double loses. That term decides the
    // rounding when x / 2 lies midway between two subnormals.
    if (Describe(curve).symmetry == Symmetry::kRamp && x != 0 && std::abs(x) < 0x1p-40)
      y += std::abs(x) * 0x1p-40;
    StoreElement(dtype, table->data(), static_cast<int64_t>(i), y);
  }
  return table;
}

template <Curve kCurve, DType kType>
std::atomic<const Table*> built_table{nullptr};

template <Curve kCurve, DType kType>
void LookUp(const Pointers& operands, int64_t count, Stores /*stores*/) {
  const uint16_t* const table = built_table<kCurve, kType>.load(std::memory_order_acquire)->data();
  const std::byte* const from = operands[0];
  std::byte* const to = operands[1];
  // Inputs are read in pairs, and results go straight into the lanes of a vector. That takes the
  // fewest instructions, and is quicker than a gather.
  using Results [[gnu::vector_size(16)]] = uint16_t;
  constexpr int kCount = sizeof(Results) / sizeof(uint16_t);
  static_assert(std::endian::native == std::endian::little);
  int64_t i = 0;
#pragma GCC unroll 2
  for (; i + kCount <= count; i += kCount) {
    Results results = {};
#pragma GCC unroll 4
    for (int k = 0; k < kCount; k += 2) {
      uint32_t pair;
      std::memcpy(&pair, from + 2 * (i + k), sizeof pair);
      results[k] = table[pair & 0xffff];
      results[k + 1] = table[pair >> 16];
    }
    std::memcpy(to + 2 * i, &results, sizeof results);
  }
  for (; i < count; ++i) {
    uint16_t bits;
    std::memcpy(&bits, from + 2 * i, sizeof bits);
    std::memcpy(to + 2 * i, &table[bits], sizeof bits);
  }
}

// No lock is held while building, since a forked child could inherit it locked. Threads that race
// each build the table, and one copy is kept.
template <Curve kCurve, DType kType>
Kernel Prepare() {
  const Table* table = built_table<kCurve, kType>.load(std::memory_order_acquire);
  if (table == nullptr) {
    const Table* const fresh = Build(kCurve, kType).release();
    if (!built_table<kCurve, kType>.compare_exchange_strong(table, fresh)) delete fresh;
  }
  return {LookUp<kCurve, kType>};
}

template <DType kType>
Kernel Prepare(Curve curve) {
  static constexpr auto kByCurve = []<std::size_t... kRows>(std::index_sequence<kRows...>) {
    return std::array<Kernel (*)(), sizeof...(kRows)>{Prepare<kCurves[kRows].curve, kType>...};
  }
  (std::make_index_sequence<std::size(kCurves)>());
  return kByCurve[static_cast<std::size_t>(curve)]();
}

}  // namespace

Kernel TableKernel(Curve curve, DType dtype) {
  return dtype == DType::kFloat16 ? Prepare<DType::kFloat16>(curve)
                                  : Prepare<DType::kBFloat16>(curve);
}

}  // namespace ogive::cpu
