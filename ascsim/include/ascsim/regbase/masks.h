// Calls that make and combine mask registers.
#pragma once

#include <cstdint>

#include "ascsim/regbase/registers.h"

namespace ascsim::reg {

enum class MaskLogic : uint8_t { kMove, kNot, kAnd, kOr, kXor, kSelect };

MaskReg MaskOfPattern(Call call, AscendC::Reg::MaskPattern pattern, uint32_t lanes);
MaskReg MaskOfCount(Call call, uint32_t& remaining, uint32_t lanes);
MaskReg MaskOfVectorMask(Call call, uint32_t lanes);
MaskReg MaskOfRegister(Call call, Vector src, uint32_t piece);
void CombineMasks(Call call, MaskLogic logic, MaskReg& dst, const MaskReg& a, const MaskReg& b,
                  const MaskReg& mask);
void InterleaveMasks(Call call, bool undoes, uint32_t element_bytes, MaskReg& dst0, MaskReg& dst1,
                     const MaskReg& src0, const MaskReg& src1);
void PackMask(Call call, bool undoes, AscendC::Reg::HighLowPart part, MaskReg& dst,
              const MaskReg& src);

template <class T>
constexpr uint32_t LanesOf(AscendC::Reg::RegTrait trait = {}) {
  return trait.REG_NUM * kRegisterBytes / sizeof(T);
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T, MaskPattern kPattern = MaskPattern::ALL, const RegTrait& kTrait = RegTraitNumOne>
MaskReg CreateMask(ASCSIM_WHERE) {
  return ascsim::reg::MaskOfPattern({"CreateMask", where}, kPattern,
                                    ascsim::reg::LanesOf<T>(kTrait));
}

// Enables up to `remaining` lanes, and takes them off it.
template <class T, const RegTrait& kTrait = RegTraitNumOne>
MaskReg UpdateMask(uint32_t& remaining, ASCSIM_WHERE) {
  return ascsim::reg::MaskOfCount({"UpdateMask", where}, remaining,
                                  ascsim::reg::LanesOf<T>(kTrait));
}

// What SetVectorMask set.
template <class T>
MaskReg MoveMask(ASCSIM_WHERE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes 16-bit and 32-bit types");
  return ascsim::reg::MaskOfVectorMask({"MoveMask", where}, ascsim::reg::LanesOf<T>());
}

template <class T = DefaultType, int16_t kPiece, class U>
void MaskGenWithRegTensor(MaskReg& dst, U& src, ASCSIM_WHERE) {
  constexpr int kBytes = sizeof(typename U::ActualT);
  static_assert((kBytes == 2 || kBytes == 4) && 0 <= kPiece && kPiece < 8 * kBytes,
                "the offset runs to 15 for 16-bit types, and to 31 for 32-bit ones");
  dst = ascsim::reg::MaskOfRegister({"MaskGenWithRegTensor", where}, ascsim::reg::VectorOf<T>(src),
                                    kPiece);
}

#define ASCSIM_MASK_LOGIC(Name)                                                                 \
  inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask, ASCSIM_WHERE) {   \
    ascsim::reg::CombineMasks({#Name, where}, ascsim::reg::MaskLogic::k##Name, dst, src0, src1, \
                              mask);                                                            \
  }
ASCSIM_MASK_LOGIC(And)
ASCSIM_MASK_LOGIC(Or)
ASCSIM_MASK_LOGIC(Xor)
ASCSIM_MASK_LOGIC(Select)
#undef ASCSIM_MASK_LOGIC

inline void Not(MaskReg& dst, MaskReg& src, MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::CombineMasks({"Not", where}, ascsim::reg::MaskLogic::kNot, dst, src, src, mask);
}

inline void Move(MaskReg& dst, MaskReg& src, MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::CombineMasks({"Move", where}, ascsim::reg::MaskLogic::kMove, dst, src, src, mask);
}

inline void Move(MaskReg& dst, MaskReg& src, ASCSIM_WHERE) { Move(dst, src, src, where); }

template <class T>
void Interleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1, ASCSIM_WHERE) {
  ascsim::reg::InterleaveMasks({"Interleave", where}, false, sizeof(T), dst0, dst1, src0, src1);
}

template <class T>
void DeInterleave(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1, ASCSIM_WHERE) {
  ascsim::reg::InterleaveMasks({"DeInterleave", where}, true, sizeof(T), dst0, dst1, src0, src1);
}

template <HighLowPart kPart = HighLowPart::LOWEST>
void Pack(MaskReg& dst, MaskReg& src, ASCSIM_WHERE) {
  ascsim::reg::PackMask({"Pack", where}, false, kPart, dst, src);
}

template <HighLowPart kPart = HighLowPart::LOWEST>
void UnPack(MaskReg& dst, MaskReg& src, ASCSIM_WHERE) {
  ascsim::reg::PackMask({"UnPack", where}, true, kPart, dst, src);
}

}  // namespace AscendC::Reg
