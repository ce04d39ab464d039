#include "ascsim/regbase/masks.h"

#include <algorithm>

#include "calls/reg/lane_views.h"
#include "calls/reg/vector_unit.h"

namespace ascsim::reg {
namespace {

using AscendC::Reg::MaskPattern;

MaskReg EmptyMask(const Call& call, const Lineage* source = nullptr) {
  MaskReg mask;
  VectorUnit::For(call).Record(VectorClass::kMask, 1, {&mask.lineage}, {source});
  return mask;
}

void EnableFirst(MaskReg& mask, uint32_t count, uint32_t lanes) {
  uint32_t bits = std::min(count, lanes) * (kMaskBits / lanes);
  for (uint64_t& word : mask.bits) {
    word = LaneBits(lanes) & (bits >= 64 ? ~0ULL : (1ULL << bits) - 1);
    bits -= std::min(bits, 64U);
  }
}

// Gives each of `lanes` packed bits to all the bytes of its lane.
void SpreadBits(MaskReg& mask, const void* packed, uint32_t lanes) {
  for (uint32_t bit = 0; bit < kMaskBits; ++bit) {
    const uint32_t lane = bit * lanes / kMaskBits;
    SetBit(mask, bit, (static_cast<const uint8_t*>(packed)[lane / 8] >> lane % 8 & 1) != 0);
  }
}

uint64_t Combine(MaskLogic logic, uint64_t a, uint64_t b, uint64_t mask) {
  switch (logic) {
    case MaskLogic::kNot:
      return ~a & mask;
    case MaskLogic::kAnd:
      return a & b & mask;
    case MaskLogic::kOr:
      return (a | b) & mask;
    case MaskLogic::kXor:
      return (a ^ b) & mask;
    case MaskLogic::kSelect:
      return (a & mask) | (b & ~mask);
    case MaskLogic::kMove:
      break;
  }
  return a & mask;
}

}  // namespace

MaskReg MaskOfPattern(Call call, MaskPattern pattern, uint32_t lanes) {
  MaskReg mask = EmptyMask(call);
  if (pattern == MaskPattern::M3 || pattern == MaskPattern::M4) {
    for (uint32_t lane = 0; lane < lanes; lane += pattern == MaskPattern::M3 ? 3 : 4) {
      SetBit(mask, lane * (kMaskBits / lanes));
    }
    return mask;
  }
  const uint32_t counts[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, lanes / 2, lanes / 4, 0};
  EnableFirst(mask, counts[static_cast<int>(pattern)], lanes);
  return mask;
}

MaskReg MaskOfCount(Call call, uint32_t& remaining, uint32_t lanes) {
  MaskReg mask = EmptyMask(call);
  EnableFirst(mask, remaining, lanes);
  remaining -= std::min(remaining, lanes);
  return mask;
}

MaskReg MaskOfVectorMask(Call call, uint32_t lanes) {
  MaskReg mask = EmptyMask(call);
  SpreadBits(mask, Core::Current().registers().mask, lanes);
  return mask;
}

MaskReg MaskOfRegister(Call call, Vector src, uint32_t piece) {
  MaskReg mask = EmptyMask(call, VectorUnit::For(call).Use(call, src.at));
  SpreadBits(mask, src.at->bytes + piece * src.lanes() / 8, src.lanes());
  return mask;
}

void CombineMasks(Call call, MaskLogic logic, MaskReg& dst, const MaskReg& a, const MaskReg& b,
                  const MaskReg& mask) {
  VectorUnit& unit = VectorUnit::For(call);
  unit.Record(VectorClass::kMask, 1, {&dst.lineage},
              {unit.Use(call, &a), unit.Use(call, &b), unit.Use(call, &mask)});
  for (int word = 0; word < 4; ++word) {
    dst.bits[word] = Combine(logic, a.bits[word], b.bits[word], mask.bits[word]);
  }
}

void InterleaveMasks(Call call, bool undoes, uint32_t element_bytes, MaskReg& dst0, MaskReg& dst1,
                     const MaskReg& src0, const MaskReg& src1) {
  MaskReg results[2];
  VectorUnit::For(call).Record(VectorClass::kMask, 1, {&results[0].lineage, &results[1].lineage},
                               {&src0.lineage, &src1.lineage});
  // Bits are counted over both registers, on either side.
  for (uint32_t apart = 0; apart < 2 * kMaskBits; ++apart) {
    const uint32_t lane = apart % kMaskBits / element_bytes;
    const uint32_t woven = (2 * lane + apart / kMaskBits) * element_bytes + apart % element_bytes;
    const uint32_t from = undoes ? woven : apart;
    const uint32_t to = undoes ? apart : woven;
    SetBit(results[to / kMaskBits], to % kMaskBits,
           BitOf(from < kMaskBits ? src0 : src1, from % kMaskBits));
  }
  dst0 = results[0];
  dst1 = results[1];
}

void PackMask(Call call, bool undoes, AscendC::Reg::HighLowPart part, MaskReg& dst,
              const MaskReg& src) {
  MaskReg result = EmptyMask(call, VectorUnit::For(call).Use(call, &src));
  const uint32_t first = part == AscendC::Reg::HighLowPart::LOWEST ? 0 : kMaskBits / 2;
  for (uint32_t i = 0; i < kMaskBits / 2; ++i) {
    SetBit(result, undoes ? 2 * i : first + i, BitOf(src, undoes ? first + i : 2 * i));
  }
  dst = result;
}

}  // namespace ascsim::reg
