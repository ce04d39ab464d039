// Loads and stores between registers and the Unified Buffer.
#pragma once

#include "gather.h"

#define LOAD_MODE(Type, DIST, offset, ...)                                                \
  REGISTER_ROW(OF(Type), (Reg::LoadAlign<T, Reg::LoadDist::DIST_##DIST>(y, pa + offset)), \
               __VA_ARGS__)
#define STORE_MODE(Listed, DIST, ...)                                                       \
  FUNCTION_ROW(                                                                             \
      Listed,                                                                               \
      (Reg::StoreAlign<T, Reg::StoreDist::DIST_##DIST>(py, (Reg::RegTensor<T>&)a, thirds)), \
      __VA_ARGS__)
#define TWO_REGISTERS(T, BITS)                                                                \
  FUNCTION_ROW(OF(T),                                                                         \
               (Reg::LoadAlign<T, Reg::LoadDist::DIST_DINTLV_##BITS>(a, b, pb);               \
                Reg::StoreAlign(py, a, all); Reg::StoreAlign(py + lanes, b, all)),            \
               BELOW(2 * lanes, b[i % lanes * 2 + i / lanes]));                               \
  FUNCTION_ROW(OF(T), (Reg::StoreAlign<T, Reg::StoreDist::DIST_INTLV_##BITS>(py, a, b, all)), \
               BELOW(2 * lanes, (i % 2 ? b : a)[i / 2]))

#define TWICE for (uint16_t iteration = 0; iteration < 2; ++iteration)
#define UNALIGNED                   \
  UNUSED Reg::UnalignRegForLoad in; \
  UNUSED Reg::UnalignRegForStore out
constexpr auto kUpdate = Reg::PostLiteral::POST_MODE_UPDATE;
constexpr auto kByBlock = Reg::DataCopyMode::DATA_BLOCK_COPY;
// Whether `bit` is set in the bytes of `a`.
inline bool BitOf(const Real* bytes, int bit) {
  return (static_cast<int>(bytes[bit / 8]) >> bit % 8 & 1) != 0;
}

// clang-format off
LOAD_MODE(uint8_t, BRC_B8, 5, a[5]);
LOAD_MODE(half, BRC_B16, 5, a[5]);
LOAD_MODE(float, BRC_B32, 5, a[5]);
LOAD_MODE(uint8_t, US_B8, 0, a[i / 2]);
LOAD_MODE(half, US_B16, 0, a[i / 2]);
LOAD_MODE(uint8_t, DS_B8, 0, a[2 * i]);
LOAD_MODE(half, DS_B16, 0, a[2 * i]);
LOAD_MODE(uint8_t, UNPACK_B8, 0, i % 2 ? 0 : a[i / 2]);
LOAD_MODE(half, UNPACK_B16, 0, i % 2 ? 0 : a[i / 2]);
LOAD_MODE(float, UNPACK_B32, 0, i % 2 ? 0 : a[i / 2]);
LOAD_MODE(uint8_t, UNPACK4_B8, 0, i % 4 ? 0 : a[i / 4]);
LOAD_MODE(float, BLK, 8, a[8 + i % 8]);
LOAD_MODE(half, E2B_B16, 8, a[8 + i / 16]);
LOAD_MODE(float, E2B_B32, 8, a[8 + i / 8]);
STORE_MODE(Every, NORM, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(Bytes, NORM_B8, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(Half, NORM_B16, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(Float, NORM_B32, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(Bytes, FIRST_ELEMENT_B8, at.Starts({a[0]}));
STORE_MODE(Half, FIRST_ELEMENT_B16, at.Starts({a[0]}));
STORE_MODE(Float, FIRST_ELEMENT_B32, at.Starts({a[0]}));
STORE_MODE(OF(To<int8_t, int16_t>), PACK_B16, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(OF(To<int16_t, int32_t>), PACK_B32, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(OF(To<int32_t, int64_t>), PACK_B64, WHERE(i < lanes && i % 3 == 0, a[i]));
STORE_MODE(OF(To<int8_t, int32_t>), PACK4_B32, WHERE(i < lanes && i % 3 == 0, a[i]));
TWO_REGISTERS(uint8_t, B8);
TWO_REGISTERS(half, B16);
TWO_REGISTERS(float, B32);

// The three ways to step: by hand, by the call, and by an address register.
FUNCTION_ROW(Floats, (TWICE { Reg::DataCopy(a, pb + iteration * lanes); Reg::DataCopy(py + iteration * lanes, a, all); }),
             BELOW(2 * lanes, b[i]));
FUNCTION_ROW(Floats, (TWICE { Reg::LoadAlign<T, kUpdate>(a, pb, 2 * lanes); Reg::StoreAlign<T, kUpdate>(py, a, lanes, all); }),
             BELOW(2 * lanes, b[i + i / lanes * lanes]));
FUNCTION_ROW(Floats, (TWICE for (uint16_t inner = 0; inner < 2; ++inner) {
                        Reg::AddrReg from = Reg::CreateAddrReg<T>(iteration, lanes, inner, 2 * lanes);
                        Reg::AddrReg to = Reg::CreateAddrReg<T>(iteration, 2 * lanes, inner, lanes);
                        Reg::LoadAlign(a, pb, from); Reg::StoreAlign(py, a, to, all);
                      }),
             BELOW(4 * lanes, b[(i / lanes % 2 * 2 + i / lanes / 2) * lanes + i % lanes]));
FUNCTION_ROW(Float, (TWICE { Reg::AddrReg to = Reg::CreateAddrReg<T>(iteration, 128);
                             Reg::LoadAlign<T, kUpdate, Reg::LoadDist::DIST_DINTLV_B32>(a, b, pb, 128);
                             Reg::StoreAlign<T, Reg::StoreDist::DIST_INTLV_B32>(py, b, a, to, all); }),
             BELOW(256, b[i ^ 1]));
FUNCTION_ROW(Float, (TWICE { Reg::AddrReg from = Reg::CreateAddrReg<T>(iteration, 128);
                             Reg::LoadAlign<T, Reg::LoadDist::DIST_DINTLV_B32>(a, b, pb, from);
                             Reg::StoreAlign(py + 64 * iteration, b, all); }),
             BELOW(128, b[2 * i + 1]));

// Block by block.
REGISTER_ROW(Float, (Reg::LoadAlign<T, kByBlock>(y, pa, 2, all)), a[i / 8 * 16 + i % 8]);
FUNCTION_ROW(Float, (Reg::StoreAlign<T, kByBlock>(py, a, 2, all)), WHERE(i < 128 && i / 8 % 2 == 0, a[i / 16 * 8 + i % 8]));
FUNCTION_ROW(Float, (TWICE { Reg::LoadAlign<T, kByBlock, kUpdate>(a, pb, 2, 1, all);
                             Reg::StoreAlign<T, kByBlock, kUpdate>(py, a, 1, 8, all); }),
             BELOW(128, b[i / 64 * 8 + i % 64 / 8 * 16 + i % 8]));

// Masks.
MASK_ROW(uint8_t, (Reg::LoadAlign(m, pa)), BitOf(a, bit));
MASK_ROW(uint8_t, (Reg::LoadAlign<U, Reg::MaskDist::DIST_US>(m, pa)), BitOf(a, bit / 2));
MASK_ROW(uint8_t, (Reg::LoadAlign<U, Reg::MaskDist::DIST_DS>(m, pa)), BitOf(a, 2 * bit));
FUNCTION_ROW(Bytes, (Reg::StoreAlign<T, Reg::MaskDist::DIST_PACK>(py, thirds)), at.Bits(128, [](int bit) { return bit % 3 == 0; }));
FUNCTION_ROW(Bytes, (Reg::MaskReg m; TWICE { Reg::LoadAlign<T, kUpdate>(m, pa, 64); Reg::StoreAlign<T, kUpdate>(py, m, 32); }),
             BELOW(64, a[i + i / 32 * 32]));
FUNCTION_ROW(Bytes, (Reg::MaskReg m; TWICE { Reg::AddrReg at = Reg::CreateAddrReg<T>(iteration, 32);
                                             Reg::LoadAlign(m, pa, at); Reg::StoreAlign(py, m, at); }),
             BELOW(64, a[i]));
// A bit for each of 64 lanes, of which every third is set.
FUNCTION_ROW(OF(uint32_t), (UNALIGNED; Reg::StoreUnAlign(py, thirds, out); Reg::StoreUnAlignPost(py, out, 0)),
             at.Starts({0x49249249, 0x92492492}));

// At any element's address.
REGISTER_ROW(Wide, (Reg::Load(y, pa + 3)), a[3 + i]);
REGISTER_ROW(Wide, (UNALIGNED; Reg::LoadUnAlignPre(in, pa + 3); Reg::LoadUnAlign(y, in, pa + 3)), a[3 + i]);
FUNCTION_ROW(Wide, (Reg::Store(py + 1, a)), i == 0 ? d[0] : BELOW(lanes + 1, a[i - 1]));
FUNCTION_ROW(Wide, (Reg::Store(py + 1, a, 2)), at.Starts({d[0], a[0], a[1]}));
FUNCTION_ROW(Wide, (UNALIGNED; pb += 1; Reg::LoadUnAlignPre(in, pb);
                    TWICE { Reg::LoadUnAlign(a, in, pb, lanes); Reg::StoreUnAlign(py, a, out, 5); }
                    Reg::StoreUnAlignPost(py, out, 0)),
             BELOW(10, b[1 + i / 5 * lanes + i % 5]));
FUNCTION_ROW(Floats, (UNALIGNED; pb += 1; Reg::DataCopyUnAlignPre(in, pb); Reg::DataCopyUnAlign(a, in, pb, lanes);
                      Reg::DataCopyUnAlign(py, a, out, 5); Reg::DataCopyUnAlignPost(py, out, 0)),
             BELOW(5, b[1 + i]));
FUNCTION_ROW(Floats, (UNALIGNED; Reg::AddrReg at; pb += 1;
                      TWICE { at = Reg::CreateAddrReg<T>(iteration, 5); Reg::LoadUnAlignPre(in, pb, at);
                              Reg::LoadUnAlign(a, in, pb, at, 0); Reg::StoreUnAlign(py, a, out, at); }
                      Reg::StoreUnAlignPost(py, out, at)),
             BELOW(10, b[1 + i]));

// What Squeeze keeps is stored end to end, and the AR register counts its bytes.
__simd_vf__ inline void KeepThirds(__ubuf__ int32_t* y, __ubuf__ int32_t* a) {
  Reg::RegTensor<int32_t> x;
  Reg::MaskReg thirds = Reg::CreateMask<int32_t, Reg::MaskPattern::M3>();
  Reg::UnalignRegForStore out;
  Reg::ClearSpr<SpecialPurposeReg::AR>();
  TWICE {
    Reg::LoadAlign(x, a + 64 * iteration);
    Reg::Squeeze<int32_t, Reg::GatherMaskMode::STORE_REG>(x, x, thirds);
    Reg::StoreUnAlign(y, x, out);
  }
  Reg::StoreUnAlignPost(y, out);
}
ROW(Ints, (VF_CALL<KeepThirds>(Pointer<T>(kY), Pointer<T>(kA)); PipeBarrier<PIPE_ALL>();
           Note(y[44], GetSpr<SpecialPurposeReg::AR>()); ClearSpr<SpecialPurposeReg::AR>();
           Note(y[45], GetSpr<SpecialPurposeReg::AR>())),
    BELOW(46, i < 44 ? a[i / 22 * 64 + i % 22 * 3] : i == 44 ? 44 * 4 : 0));
__simd_vf__ inline void ForgetCount() { Reg::ClearSpr<SpecialPurposeReg::AR>(); }
ROW(Ints, (PipeBarrier<PIPE_ALL>(); VF_CALL<KeepThirds>(Pointer<T>(kB), Pointer<T>(kA)); VF_CALL<ForgetCount>();
           PipeBarrier<PIPE_ALL>(); Note(y, GetSpr<SpecialPurposeReg::AR>())),
    at.Starts({0}));

// By index.
REGISTER_ROW(OF(float, int32_t), (Reg::Gather(y, pa, indices, thirds)), i % 3 == 0 ? a[Index(i)] : 0);
REGISTER_ROW(OF(uint16_t), (Reg::Gather(y, pa, b, all)), a[static_cast<int>(b[i])]);
REGISTER_ROW(Float, (Reg::DataCopyGather(y, pa, indices, all)), a[Index(i)]);
REGISTER_ROW(Float, (Reg::ShiftLefts(indices, indices, int16_t(5), all); Reg::GatherB(y, pa, indices, all)), a[Index(i / 8) * 8 + i % 8]);
REGISTER_ROW(Float, (Reg::ShiftLefts(indices, indices, int16_t(5), all); Reg::DataCopyGatherB(y, pa, indices, all)), a[Index(i / 8) * 8 + i % 8]);
FUNCTION_ROW(OF(float, int32_t), (Reg::Scatter(py, a, indices, thirds)), WHERE(i < 64 && InverseIndex(i) % 3 == 0, a[InverseIndex(i)]));
FUNCTION_ROW(Float, (Reg::DataCopyScatter(py, a, indices, all)), BELOW(64, a[InverseIndex(i)]));

FUNCTION_ROW(Floats, (Reg::StoreAlign(py, a, all); Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
                      Reg::LoadAlign(b, py); Reg::StoreAlign(py + lanes, b, all)),
             BELOW(2 * lanes, a[i % lanes]));
// The older spelling of a vector function.
ROW(Floats, (__ubuf__ T* to = Pointer<T>(kY); __ubuf__ T* from = Pointer<T>(kA);
             __VEC_SCOPE__ { MicroAPI::RegTensor<T> x; MicroAPI::MaskReg all = MicroAPI::CreateMask<T>();
                             MicroAPI::DataCopy(x, from); MicroAPI::DataCopy(to, x, all); }),
    BELOW(lanes, a[i]));
// clang-format on
