#include "ascsim/regbase/lanes.h"

#include <algorithm>

#include "calls/reg/computations.h"
#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"
#include "core/state_watch.h"

namespace ascsim::reg {
namespace {

using AscendC::Reg::HighLowPart;

const Lineage* IfMerged(bool merges, const Vector& dst) {
  return merges ? &dst.at->lineage : nullptr;
}

void Spread(const Vector& dst, uint64_t bits, const MaskReg* mask, bool merges) {
  Lanes lanes = Lanes::Like(dst);
  Fill(dst.type, lanes.data(), bits, dst.lanes());
  lanes.WriteTo(dst, mask, merges);
}

}  // namespace

void FillLanes(Call call, bool merges, Vector dst, uint64_t scalar, const MaskReg* mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const Followed followed = Follow(unit, call, Formula::kElementwise, dst, mask,
                                   LaneArray::Scalar(dst.type, dst.element_bytes, scalar), {}, {},
                                   Operation::kMove, merges);
  unit.Record(VectorClass::kDuplicate, dst, {&dst.at->lineage},
              {IfMerged(merges, dst), unit.Use(call, mask)});
  Spread(dst, scalar, mask, merges);
}

void BroadcastLane(Call call, bool merges, Vector dst, Vector src, uint32_t lane,
                   const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const Followed followed = Follow(unit, call, Formula::kElementwise, dst, &mask,
                                   LanesOf(src, 0, lane), {}, {}, Operation::kMove, merges);
  unit.Record(VectorClass::kShuffle, dst, {&dst.at->lineage},
              {unit.Use(call, src.at), IfMerged(merges, dst), unit.Use(call, &mask)});
  Spread(dst, Lanes::Of(src)[lane], &mask, merges);
}

void MoveLanes(Call call, bool merges, Vector dst, Vector src, const MaskReg* mask) {
  VectorUnit& unit = VectorUnit::For(call);
  const Followed followed = Follow(unit, call, Formula::kElementwise, dst, mask, LanesOf(src), {},
                                   {}, Operation::kMove, merges);
  unit.Record(VectorClass::kMove, dst, {&dst.at->lineage},
              {unit.Use(call, src.at), IfMerged(merges, dst), unit.Use(call, mask)});
  Lanes::Of(src).WriteTo(dst, mask, merges);
}

void CountLanes(Call call, bool decreases, Vector dst, uint64_t least) {
  VectorUnit::For(call).Record(VectorClass::kAdd, dst, {&dst.at->lineage}, {});
  const uint32_t count = dst.lanes();
  int32_t steps[kRegisterBytes];
  for (uint32_t lane = 0; lane < count; ++lane) steps[lane] = decreases ? count - 1 - lane : lane;
  Lanes lanes = Lanes::Like(dst);
  Convert(dst.type, Type::kInt32, AscendC::RoundMode::CAST_NONE, false, lanes.data(), steps, count);
  ComputeWithScalar(Operation::kAdd, dst.type, {}, lanes.data(), lanes.data(), least, count);
  lanes.WriteTo(dst);
}

void InterleaveLanes(Call call, bool undoes, Vector dst0, Vector dst1, Vector src0, Vector src1) {
  VectorUnit::For(call).Record(VectorClass::kShuffle, dst0, {&dst0.at->lineage, &dst1.at->lineage},
                               {&src0.at->lineage, &src1.at->lineage});
  const Lanes sources[] = {Lanes::Of(src0), Lanes::Of(src1)};
  Lanes results[] = {Lanes::Like(dst0), Lanes::Like(dst1)};
  const uint32_t bytes = dst0.element_bytes;
  const uint32_t half_count = dst0.lanes() / 2;
  for (uint32_t woven = 0; woven < 2; ++woven) {
    for (uint32_t apart = 0; apart < 2; ++apart) {
      const uint32_t in_woven = apart * bytes;
      const uint32_t in_apart = woven * half_count * bytes;
      if (undoes) {
        CopyStrided(results[apart].data() + in_apart, 1, sources[woven].data() + in_woven, 2, bytes,
                    half_count);
      } else {
        CopyStrided(results[woven].data() + in_woven, 2, sources[apart].data() + in_apart, 1, bytes,
                    half_count);
      }
    }
  }
  results[0].WriteTo(dst0);
  results[1].WriteTo(dst1);
}

void PackLanes(Call call, HighLowPart part, Vector dst, Vector src) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kShuffle, src, {&dst.at->lineage}, {unit.Use(call, src.at)});
  const uint32_t first = part == HighLowPart::LOWEST ? 0 : dst.lanes() - src.lanes();
  Lanes lanes = Lanes::Like(dst);
  CopyStrided(lanes.data() + first * dst.element_bytes, 1, Lanes::Of(src).data(), 2,
              dst.element_bytes, src.lanes());
  lanes.WriteTo(dst);
}

void UnpackLanes(Call call, HighLowPart part, Vector dst, Vector src) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kShuffle, dst, {&dst.at->lineage}, {unit.Use(call, src.at)});
  const uint32_t first = part == HighLowPart::LOWEST ? 0 : src.lanes() - dst.lanes();
  Lanes lanes = Lanes::Like(dst);
  Convert(dst.type, src.type, AscendC::RoundMode::CAST_NONE, false, lanes.data(),
          Lanes::Of(src).data() + first * src.element_bytes, dst.lanes());
  lanes.WriteTo(dst);
}

void GatherLanes(Call call, Vector dst, Vector src, Vector indices) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kShuffle, dst, {&dst.at->lineage},
              {unit.Use(call, src.at), unit.Use(call, indices.at)});
  const Lanes table = Lanes::Of(src);
  const Lanes places = Lanes::Of(indices);
  Lanes lanes = Lanes::Like(dst);
  const uint32_t count = std::min(dst.lanes(), indices.lanes());
  for (uint32_t lane = 0; lane < count; ++lane) lanes.Set(lane, table[places[lane] % count]);
  lanes.WriteTo(dst);
}

void SqueezeLanes(Call call, bool counts, Vector dst, Vector src, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kShuffle, dst, {&dst.at->lineage},
              {unit.Use(call, src.at), unit.Use(call, &mask)});
  const ActiveLanes active(&mask, src.lanes());
  const Lanes source = Lanes::Of(src);
  Lanes lanes = Lanes::Like(dst);
  uint32_t kept = 0;
  for (uint32_t lane = 0; lane < src.lanes(); ++lane) {
    if (active[lane]) lanes.Set(kept++, source[lane]);
  }
  lanes.WriteTo(dst);
  if (counts) unit.last_squeezed_bytes() = kept * dst.element_bytes;
}

void CountActiveBefore(Call call, Vector dst, const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kShuffle, dst, {&dst.at->lineage}, {unit.Use(call, &mask)});
  const ActiveLanes active(&mask, dst.lanes());
  Lanes lanes = Lanes::Like(dst);
  for (uint32_t lane = 1; lane < dst.lanes(); ++lane)
    lanes.Set(lane, lanes[lane - 1] + active[lane - 1]);
  lanes.WriteTo(dst);
}

int64_t ReadSqueezedBytes(Call call) {
  Core& core = Core::Current();
  core.RequireValues(call.name, call.where);
  return core.registers().squeezed_bytes;
}

void ClearSqueezedBytes() {
  Core& core = Core::Current();
  core.registers().squeezed_bytes = 0;
  core.state().Set(CoreState::kSqueezeCount, {"ClearSpr", core.last_line()});
}

}  // namespace ascsim::reg
