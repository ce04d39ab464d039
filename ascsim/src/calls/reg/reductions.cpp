#include <cstdint>
#include <limits>

#include "ascsim/regbase/lanes.h"
#include "calls/reg/computations.h"
#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"
#include "numerics/vectorized.h"

namespace ascsim::reg {
namespace {

using AscendC::ReduceType;

// What an inactive lane counts as.
uint64_t NeutralBits(ReduceType reduction, Type type) {
  if (reduction == ReduceType::SUM) return 0;
  const bool is_max = reduction == ReduceType::MAX;
  const float infinity = (is_max ? -1.0F : 1.0F) * std::numeric_limits<float>::infinity();
  if (IsFloating(type)) return type == Type::kHalf ? BitsOf(half(infinity)) : BitsOf(infinity);
  uint64_t bits = 0;
  VisitInteger(type, [&](auto tag) {
    using Limits = std::numeric_limits<decltype(tag)>;
    bits = BitsOf(is_max ? Limits::min() : Limits::max());
  });
  return bits;
}

// The first active lane that holds `bits`, or any NaN if that is one.
uint32_t FirstLaneWith(uint64_t bits, const Vector& src, const Lanes& source,
                       const ActiveLanes& active) {
  uint8_t is_nan[kRegisterBytes];
  CompareElements(AscendC::CMPMODE::NE, src.type, is_nan, source.data(), source.data(),
                  src.lanes());
  for (uint32_t lane = 0; lane < src.lanes(); ++lane) {
    if (active[lane] && (source[lane] == bits || is_nan[lane] != 0)) return lane;
  }
  return 0;
}

}  // namespace

void ReduceLanes(Call call, ReduceType type, uint32_t group, Vector dst, Vector src,
                 const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const Operation operation = type == ReduceType::SUM   ? Operation::kAdd
                              : type == ReduceType::MAX ? Operation::kMax
                                                        : Operation::kMin;
  const Followed followed(
      unit.core(),
      [&] {
        Computation computation = Masked(call, Formula::kReduce, src, src.lanes(), &mask);
        computation.operation = operation;
        computation.group = group;
        computation.dst = LanesOf(dst);
        computation.a = LanesOf(src);
        return computation;
      },
      &dst.at->lineage.value);
  unit.Record(VectorClass::kReduce, src, {&dst.at->lineage},
              {unit.Use(call, src.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;

  const Lanes source = Lanes::Of(src);
  const ActiveLanes active(&mask, src.lanes());
  uint32_t count = src.lanes();
  Lanes values = Lanes::Like(dst);
  if (dst.type == src.type) {
    std::memcpy(values.data(), source.data(), count * src.element_bytes);
  } else {
    Convert(dst.type, src.type, AscendC::RoundMode::CAST_NONE, false, values.data(), source.data(),
            count);
  }
  if (!active.all()) {
    const uint64_t neutral = NeutralBits(type, dst.type);
    for (uint32_t lane = 0; lane < count; ++lane) {
      if (!active[lane]) values.Set(lane, neutral);
    }
  }

  // A tree of neighbours, rounded at every level.
  Lanes evens = Lanes::Like(dst);
  Lanes odds = Lanes::Like(dst);
  for (uint32_t width = 1; width < group; width *= 2) {
    count /= 2;
    CopyStrided(evens.data(), 1, values.data(), 2, dst.element_bytes, count);
    CopyStrided(odds.data(), 1, values.data() + dst.element_bytes, 2, dst.element_bytes, count);
    Compute(operation, dst.type, unit.core().arithmetic(), values.data(), evens.data(), odds.data(),
            count);
  }

  Lanes result = Lanes::Like(dst);
  std::memcpy(result.data(), values.data(), count * dst.element_bytes);
  if (count == 1 && type != ReduceType::SUM)
    result.Set(1, FirstLaneWith(result[0], src, source, active));
  result.WriteTo(dst);
}

void CountValues(Call call, uint32_t first, bool accumulates, Vector dst, Vector src,
                 const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kReduce, src, {&dst.at->lineage},
              {unit.Use(call, dst.at), unit.Use(call, src.at), unit.Use(call, &mask)});
  uint32_t counts[256] = {};
  for (uint32_t lane = 0; lane < src.lanes(); ++lane)
    counts[src.at->bytes[lane]] += BitOf(mask, lane) ? 1 : 0;
  for (uint32_t value = 1; accumulates && value < 256; ++value) counts[value] += counts[value - 1];
  Lanes bins = Lanes::Of(dst);
  for (uint32_t bin = 0; bin < dst.lanes(); ++bin) bins.Set(bin, bins[bin] + counts[first + bin]);
  bins.WriteTo(dst);
}

}  // namespace ascsim::reg
