// Mask registers, which have a bit for each byte of a register.
#pragma once

#include "table.h"

#define MASK_PATTERN(NAME, ...)                                 \
  MASK_ROW(                                                     \
      half, (m = Reg::CreateMask<U, Reg::MaskPattern::NAME>()), \
      bit % 2 == 0 && [](int lane) { return __VA_ARGS__; }(bit / 2))

// For bytes: `thirds`, then the lower half and every fourth.
#define OTHERS                                                         \
  UNUSED Reg::MaskReg low = Reg::CreateMask<U, Reg::MaskPattern::H>(), \
                      fourths = Reg::CreateMask<U, Reg::MaskPattern::M4>(), other
#define MASK_LOGIC(Name, Older, operands, ...)                  \
  MASK_ROW(uint8_t, (OTHERS; Reg::Name operands), __VA_ARGS__); \
  MASK_ROW(uint8_t, (OTHERS; Reg::Older operands), __VA_ARGS__)

// clang-format off
MASK_PATTERN(ALL, true);
MASK_PATTERN(ALLF, false);
MASK_PATTERN(VL1, lane < 1);
MASK_PATTERN(VL2, lane < 2);
MASK_PATTERN(VL3, lane < 3);
MASK_PATTERN(VL4, lane < 4);
MASK_PATTERN(VL8, lane < 8);
MASK_PATTERN(VL16, lane < 16);
MASK_PATTERN(VL32, lane < 32);
MASK_PATTERN(VL64, lane < 64);
MASK_PATTERN(VL128, lane < 128);
MASK_PATTERN(M3, lane % 3 == 0);
MASK_PATTERN(M4, lane % 4 == 0);
MASK_PATTERN(H, lane < 64);
MASK_PATTERN(Q, lane < 32);
FUNCTION_ROW(Wide, (uint32_t count = lanes + 2;
                    for (uint16_t iteration = 0; iteration < 3; ++iteration) {
                      Reg::MaskReg m = Reg::UpdateMask<T>(count); Reg::StoreAlign(py + iteration * lanes, a, m);
                    }),
             BELOW(lanes + 2, a[i % lanes]));
MASK_ROW(uint32_t, (Reg::MaskGenWithRegTensor<U, 1>(m, indices)), Index(2 + bit / 128) >> bit / 4 % 32 & 1);

MASK_LOGIC(And, MaskAnd, (m, thirds, fourths, low), bit < 128 && bit % 12 == 0);
MASK_LOGIC(Or, MaskOr, (m, thirds, fourths, low), bit < 128 && (bit % 3 == 0 || bit % 4 == 0));
MASK_LOGIC(Xor, MaskXor, (m, thirds, fourths, low), bit < 128 && (bit % 3 == 0) != (bit % 4 == 0));
MASK_LOGIC(Not, MaskNot, (m, thirds, low), bit < 128 && bit % 3 != 0);
MASK_LOGIC(Select, MaskSel, (m, thirds, fourths, low), bit % (bit < 128 ? 3 : 4) == 0);
MASK_LOGIC(Move, MaskMov, (m, thirds, low), bit < 128 && bit % 3 == 0);
MASK_LOGIC(Move, MaskMov, (m, thirds), bit % 3 == 0);
MASK_LOGIC(Pack, MaskPack, (m, fourths), bit < 128 && bit % 2 == 0);
MASK_LOGIC(Pack<Reg::HighLowPart::HIGHEST>, MaskPack<Reg::HighLowPart::HIGHEST>, (m, fourths), bit >= 128 && bit % 2 == 0);
MASK_LOGIC(UnPack, MaskUnPack, (m, thirds), bit % 6 == 0);
MASK_LOGIC(UnPack<Reg::HighLowPart::HIGHEST>, MaskUnPack<Reg::HighLowPart::HIGHEST>, (m, thirds), bit % 2 == 0 && (128 + bit / 2) % 3 == 0);
MASK_LOGIC(Interleave<U>, MaskInterleave<U>, (m, other, thirds, fourths), bit / 2 % (bit % 2 ? 4 : 3) == 0);
MASK_LOGIC(DeInterleave<U>, MaskDeInterleave<U>, (other, m, thirds, all), bit >= 128 || (2 * bit + 1) % 3 == 0);

template <class T>
__simd_vf__ inline void CopiedUnderVectorMask(__ubuf__ T* y, __ubuf__ T* a) {
  Reg::RegTensor<T> x;
  Reg::MaskReg mask = Reg::MoveMask<T>();
  Reg::LoadAlign(x, a);
  Reg::StoreAlign(y, x, mask);
}
ROW(Floats, (SetVectorMask<T>(0, 0b1010); VF_CALL<CopiedUnderVectorMask<T>>(Pointer<T>(kY), Pointer<T>(kA)); ResetMask()),
    WHERE(i == 1 || i == 3, a[i]));
// clang-format on
