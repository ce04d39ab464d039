#include <algorithm>
#include <cstdint>
#include <limits>

#include "ascsim/regbase/arithmetic.h"
#include "calls/reg/computations.h"
#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"

namespace ascsim::reg {
namespace {

using AscendC::RoundMode;
using AscendC::Reg::CastTrait;
using AscendC::Reg::RegLayout;
using AscendC::Reg::SatMode;

// Bits of CTRL.
constexpr uint64_t kIgnoresTraitSaturation = 1ULL << 60;
constexpr uint64_t kNoIntegerSaturation = 1ULL << 59;

bool CastSaturates(uint64_t control, SatMode asked, Type to, Type from) {
  // UNKNOWN goes with the casts that have only one behaviour.
  if (asked == SatMode::UNKNOWN || to == from) return !IsFloating(to);
  if (!IsFloating(from) && SizeOf(to) > SizeOf(from)) return true;
  if ((control & kIgnoresTraitSaturation) == 0) return asked == SatMode::SAT;
  return (control & (IsFloating(to) ? CoreRegisters::kNoSaturation : kNoIntegerSaturation)) == 0;
}

// Keeps the low bits of each whole number, except that infinities still give the type's limits.
void WrapToInteger(Lanes& result, const Vector& dst, const Lanes& source, Type from,
                   RoundMode rounding, uint32_t count) {
  int64_t wholes[kRegisterBytes];
  Convert(Type::kInt64, from, rounding, true, wholes, source.data(), count);
  float reals[kRegisterBytes];
  if (from == Type::kFloat) {
    std::memcpy(reals, source.data(), count * sizeof(float));
  } else {
    Convert(Type::kFloat, from, RoundMode::CAST_NONE, false, reals, source.data(), count);
  }
  Convert(dst.type, from, rounding, true, result.data(), source.data(), count);
  for (uint32_t lane = 0; lane < count; ++lane) {
    const float magnitude = std::max(reals[lane], -reals[lane]);
    if (magnitude == std::numeric_limits<float>::infinity()) continue;
    // From 2^63 up a float is a multiple of 2^40, so only int64_t has bits of it left.
    if (magnitude < 0x1p63F) {
      result.Set(lane, wholes[lane]);
    } else if (dst.element_bytes < 8) {
      result.Set(lane, 0);
    }
  }
}

// The wider type sets the number of elements. The layout says which of the narrower type's lanes
// go with them, and the mask is read at the source's lanes.
void ConvertInLayout(const Vector& dst, const Vector& src, const Lanes& source, RegLayout layout,
                     RoundMode rounding, bool saturates, const MaskReg& mask) {
  const uint32_t count = std::min(dst.lanes(), src.lanes());
  const uint32_t src_step = src.lanes() / count;
  const uint32_t dst_step = dst.lanes() / count;
  const auto place = static_cast<uint32_t>(std::max(static_cast<int>(layout), 0));
  const uint32_t src_first = src_step > 1 ? place : 0;
  const uint32_t dst_first = dst_step > 1 ? place : 0;

  Lanes picked = Lanes::Like(src);
  CopyStrided(picked.data(), 1, source.data() + src_first * src.element_bytes, src_step,
              src.element_bytes, count);
  Lanes converted = Lanes::Like(dst);
  if (IsFloating(src.type) && !IsFloating(dst.type) && !saturates) {
    WrapToInteger(converted, dst, picked, src.type, rounding, count);
  } else {
    Convert(dst.type, src.type, rounding, saturates, converted.data(), picked.data(), count);
  }
  const ActiveLanes active(&mask, src.lanes());
  if (!(src_first == 0 ? ActiveLanes(&mask, count) : active).all()) {
    for (uint32_t i = 0; i < count; ++i) {
      if (!active[i * src_step + src_first]) converted.Set(i, 0);
    }
  }
  if (dst_step == 1) return converted.WriteTo(dst);
  Lanes placed = Lanes::Like(dst);
  CopyStrided(placed.data() + dst_first * dst.element_bytes, dst_step, converted.data(), 1,
              dst.element_bytes, count);
  placed.WriteTo(dst);
}

Computation Conversion(const Call& call, const Vector& dst, const Vector& src, RegLayout layout,
                       RoundMode rounding, const MaskReg& mask) {
  const uint32_t count = std::min(dst.lanes(), src.lanes());
  const auto place = static_cast<uint32_t>(std::max(static_cast<int>(layout), 0));
  const auto lanes_of = [&](const Vector& vector) {
    return LanesOf(vector, vector.lanes() / count, vector.lanes() > count ? place : 0);
  };
  Computation computation = Masked(call, Formula::kCast, src.is_pair ? src : dst, count, &mask);
  if (src.lanes() > count && place > 0) {
    computation.mask = mask.bits;
    computation.mask_first = place * src.element_bytes;
  }
  computation.rounding = rounding;
  computation.dst = lanes_of(dst);
  computation.a = lanes_of(src);
  return computation;
}

}  // namespace

void ConvertLanes(Call call, const CastTrait& trait, Vector dst, Vector src, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  if (trait.mrgMode == AscendC::Reg::MaskMergeMode::MERGING) {
    Fail(FindingId::kUnsupportedOnChip, call.where, "a conversion has no MERGING mode on dav-3510",
         "use MaskMergeMode::ZEROING, and combine two results with Or or Select");
  }
  const Followed followed(
      unit.core(),
      [&] { return Conversion(call, dst, src, trait.layoutMode, trait.roundMode, mask); },
      &dst.at->lineage.value);
  unit.Record(VectorClass::kCast,
              {std::max(dst.element_bytes, src.element_bytes),
               IsFloating(dst.type) && IsFloating(src.type)},
              {&dst.at->lineage}, {unit.Use(call, src.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;
  const RoundMode rounding =
      trait.roundMode == RoundMode::UNKNOWN ? RoundMode::CAST_NONE : trait.roundMode;
  ConvertInLayout(dst, src, Lanes::Of(src), trait.layoutMode, rounding,
                  CastSaturates(unit.core().registers().control, trait.satMode, dst.type, src.type),
                  mask);
}

void ScaleToHalf(Call call, RegLayout layout, Vector dst, Vector src, float scale,
                 const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const Followed followed(
      unit.core(),
      [&] {
        Computation computation = Conversion(call, dst, src, layout, RoundMode::CAST_NONE, mask);
        computation.formula = Formula::kElementwise;
        computation.operation = Operation::kMul;
        computation.b = LaneArray::Scalar(Type::kFloat, sizeof scale, BitsOf(scale));
        return computation;
      },
      &dst.at->lineage.value);
  unit.Record(VectorClass::kMul, src, {&dst.at->lineage},
              {unit.Use(call, src.at), unit.Use(call, &mask)});
  if (!unit.computes_values()) return;
  Lanes scaled = Lanes::Of(src);
  ComputeWithScalar(Operation::kMul, src.type, unit.core().arithmetic(), scaled.data(),
                    scaled.data(), BitsOf(scale), src.lanes());
  ConvertInLayout(dst, src, scaled, layout, RoundMode::CAST_ROUND,
                  (unit.core().registers().control & CoreRegisters::kNoSaturation) == 0, mask);
}

}  // namespace ascsim::reg
