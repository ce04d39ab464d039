// Loads and stores between registers and the Unified Buffer.
#pragma once

#include <cstdint>

#include "ascsim/regbase/registers.h"

namespace ascsim::reg {

using AscendC::Reg::UnalignReg;

// `second` is the other register of the interleaving modes, and otherwise null.
void LoadAligned(Call call, AscendC::Reg::LoadDist dist, Vector dst, Register* second,
                 const void* src);
void StoreAligned(Call call, AscendC::Reg::StoreDist dist, void* dst, Vector src, Register* second,
                  const MaskReg& mask);
void LoadBlocks(Call call, Vector dst, const void* src, uint32_t block_stride, const MaskReg& mask);
void StoreBlocks(Call call, void* dst, Vector src, uint32_t block_stride, const MaskReg& mask);
void LoadMask(Call call, AscendC::Reg::MaskDist dist, MaskReg& dst, const void* src);
void StoreMask(Call call, AscendC::Reg::MaskDist dist, void* dst, const MaskReg& src);

// A null `buffer` stands for one that the call prepares, or empties, itself.
void PrepareUnaligned(Call call, UnalignReg& buffer);
void LoadUnaligned(Call call, Vector dst, const UnalignReg* buffer, const void* src);
void StoreUnaligned(Call call, void* dst, Vector src, const UnalignReg* buffer, uint64_t bytes);
void StoreSqueezed(Call call, bool advances, void* dst, Vector src, const UnalignReg& buffer);
void StoreMaskUnaligned(Call call, void* dst, const MaskReg& src, const UnalignReg& buffer,
                        uint32_t lanes);
void FinishUnaligned(Call call, const UnalignReg& buffer);

void GatherElements(Call call, Vector dst, const void* base, uint32_t element_bytes, Vector indices,
                    const MaskReg& mask);
void GatherBlocks(Call call, Vector dst, const void* base, Vector offsets, const MaskReg& mask);
void ScatterElements(Call call, void* base, Vector src, Vector indices, const MaskReg& mask);
void OrderMemory(Call call, AscendC::Reg::MemType first, AscendC::Reg::MemType second);

template <class T>
T* Advanced(T* pointer, int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<intptr_t>(pointer) + bytes);
}

// The address of this access. POST_MODE_UPDATE moves the pointer afterwards; the other mode adds
// the step to this access alone.
template <AscendC::Reg::PostLiteral kMode, class T>
T* Step(T*& pointer, int64_t bytes) {
  T* const stepped = Advanced(pointer, bytes);
  if constexpr (kMode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return stepped;
  T* const old = pointer;
  pointer = stepped;
  return old;
}

template <class T>
inline constexpr int64_t kSizeOf = sizeof(T);

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T>
AddrReg CreateAddrReg(uint16_t index, uint32_t stride) {
  const uint32_t stride_bytes = stride * sizeof(T);
  return {index * stride_bytes, stride_bytes};
}

// Pairs of a loop's index and its stride in elements, outermost first.
template <class T, class... Inner>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1, Inner... inner) {
  static_assert(sizeof...(Inner) <= 5, "an AddrReg follows at most four loops");
  AddrReg address = CreateAddrReg<T>(index1, inner...);
  address.offset += CreateAddrReg<T>(index0, stride0).offset;
  return address;
}

template <MemType kFirst, MemType kSecond>
void LocalMemBar(ASCSIM_WHERE) {
  ascsim::reg::OrderMemory({"LocalMemBar", where}, kFirst, kSecond);
}

// One register.

template <class T, LoadDist kDist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dst, T* src, ASCSIM_WHERE) {
  static_assert(kDist < LoadDist::DIST_DINTLV_B8, "this mode loads two registers");
  ascsim::reg::LoadAligned({"LoadAlign", where}, kDist, ascsim::reg::VectorOf(dst), nullptr, src);
}

template <class T, PostLiteral kPost, LoadDist kDist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dst, T*& src, int32_t step, ASCSIM_WHERE) {
  LoadAlign<T, kDist>(dst, ascsim::reg::Step<kPost>(src, step * ascsim::reg::kSizeOf<T>), where);
}

template <class T, LoadDist kDist = LoadDist::DIST_NORM, class U>
void LoadAlign(U& dst, T* src, AddrReg address, ASCSIM_WHERE) {
  LoadAlign<T, kDist>(dst, ascsim::reg::Advanced(src, address.offset), where);
}

template <class T, StoreDist kDist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dst, U& src, MaskReg& mask, ASCSIM_WHERE) {
  static_assert(kDist < StoreDist::DIST_INTLV_B8, "this mode stores two registers");
  ascsim::reg::StoreAligned({"StoreAlign", where}, kDist, dst, ascsim::reg::VectorOf(src), nullptr,
                            mask);
}

template <class T, PostLiteral kPost, StoreDist kDist = StoreDist::DIST_NORM, class U>
void StoreAlign(T*& dst, U& src, int32_t step, MaskReg& mask, ASCSIM_WHERE) {
  StoreAlign<T, kDist>(ascsim::reg::Step<kPost>(dst, step * ascsim::reg::kSizeOf<T>), src, mask,
                       where);
}

template <class T, StoreDist kDist = StoreDist::DIST_NORM, class U>
void StoreAlign(T* dst, U& src, AddrReg address, MaskReg& mask, ASCSIM_WHERE) {
  StoreAlign<T, kDist>(ascsim::reg::Advanced(dst, address.offset), src, mask, where);
}

// Two registers, with the even elements in the first.

template <class T, LoadDist kDist, class U>
void LoadAlign(U& dst0, U& dst1, T* src, ASCSIM_WHERE) {
  static_assert(kDist >= LoadDist::DIST_DINTLV_B8 && U::REG_NUM == 1,
                "this mode loads one register");
  ascsim::reg::LoadAligned({"LoadAlign", where}, kDist, ascsim::reg::VectorOf(dst0), dst1.reg, src);
}

template <class T, PostLiteral kPost, LoadDist kDist, class U>
void LoadAlign(U& dst0, U& dst1, T*& src, int32_t step, ASCSIM_WHERE) {
  LoadAlign<T, kDist>(dst0, dst1, ascsim::reg::Step<kPost>(src, step * ascsim::reg::kSizeOf<T>),
                      where);
}

template <class T, LoadDist kDist, class U>
void LoadAlign(U& dst0, U& dst1, T* src, AddrReg address, ASCSIM_WHERE) {
  LoadAlign<T, kDist>(dst0, dst1, ascsim::reg::Advanced(src, address.offset), where);
}

template <class T, StoreDist kDist, class U>
void StoreAlign(T* dst, U& src0, U& src1, MaskReg& mask, ASCSIM_WHERE) {
  static_assert(kDist >= StoreDist::DIST_INTLV_B8 && U::REG_NUM == 1,
                "this mode stores one register");
  ascsim::reg::StoreAligned({"StoreAlign", where}, kDist, dst, ascsim::reg::VectorOf(src0),
                            src1.reg, mask);
}

template <class T, StoreDist kDist, class U>
void StoreAlign(T* dst, U& src0, U& src1, AddrReg address, MaskReg& mask, ASCSIM_WHERE) {
  StoreAlign<T, kDist>(ascsim::reg::Advanced(dst, address.offset), src0, src1, mask, where);
}

// Eight blocks of 32 bytes. Strides and steps count blocks.

template <class T, DataCopyMode, class U>
void LoadAlign(U& dst, T* src, uint32_t stride, MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::LoadBlocks({"LoadAlign", where}, ascsim::reg::VectorOf(dst), src, stride, mask);
}

template <class T, DataCopyMode kMode, PostLiteral kPost, class U>
void LoadAlign(U& dst, T*& src, uint32_t stride, uint32_t step, MaskReg& mask, ASCSIM_WHERE) {
  LoadAlign<T, kMode>(dst, ascsim::reg::Step<kPost>(src, int64_t{32} * static_cast<int32_t>(step)),
                      stride, mask, where);
}

template <class T, DataCopyMode, class U>
void StoreAlign(T* dst, U& src, uint32_t stride, MaskReg& mask, ASCSIM_WHERE) {
  ascsim::reg::StoreBlocks({"StoreAlign", where}, dst, ascsim::reg::VectorOf(src), stride, mask);
}

template <class T, DataCopyMode kMode, PostLiteral kPost, class U>
void StoreAlign(T*& dst, U& src, uint32_t stride, uint32_t step, MaskReg& mask, ASCSIM_WHERE) {
  StoreAlign<T, kMode>(ascsim::reg::Step<kPost>(dst, int64_t{32} * static_cast<int32_t>(step)), src,
                       stride, mask, where);
}

// Masks. Steps count bytes.

template <class T, MaskDist kDist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& dst, T* src, ASCSIM_WHERE) {
  ascsim::reg::LoadMask({"LoadAlign", where}, kDist, dst, src);
}

template <class T, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& dst, T*& src, int32_t step, ASCSIM_WHERE) {
  LoadAlign<T, kDist>(dst, ascsim::reg::Step<kPost>(src, step), where);
}

template <class T, MaskDist kDist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& dst, T* src, AddrReg address, ASCSIM_WHERE) {
  LoadAlign<T, kDist>(dst, ascsim::reg::Advanced(src, address.offset), where);
}

template <class T, MaskDist kDist = MaskDist::DIST_NORM>
void StoreAlign(T* dst, MaskReg& src, ASCSIM_WHERE) {
  ascsim::reg::StoreMask({"StoreAlign", where}, kDist, dst, src);
}

template <class T, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM>
void StoreAlign(T*& dst, MaskReg& src, int32_t step, ASCSIM_WHERE) {
  StoreAlign<T, kDist>(ascsim::reg::Step<kPost>(dst, step), src, where);
}

template <class T, MaskDist kDist = MaskDist::DIST_NORM>
void StoreAlign(T* dst, MaskReg& src, AddrReg address, ASCSIM_WHERE) {
  StoreAlign<T, kDist>(ascsim::reg::Advanced(dst, address.offset), src, where);
}

// At any element's address.

template <class T>
void LoadUnAlignPre(UnalignReg& buffer, T* /*src*/, ASCSIM_WHERE) {
  ascsim::reg::PrepareUnaligned({"LoadUnAlignPre", where}, buffer);
}

template <class T>
void LoadUnAlignPre(UnalignReg& buffer, T* src, AddrReg& /*address*/, ASCSIM_WHERE) {
  LoadUnAlignPre(buffer, src, where);
}

template <class T, class U>
void LoadUnAlign(U& dst, UnalignReg& buffer, T* src, ASCSIM_WHERE) {
  ascsim::reg::LoadUnaligned({"LoadUnAlign", where}, ascsim::reg::VectorOf(dst), &buffer, src);
}

template <class T, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>
void LoadUnAlign(U& dst, UnalignReg& buffer, T*& src, uint32_t step, ASCSIM_WHERE) {
  LoadUnAlign(dst, buffer, ascsim::reg::Step<kPost>(src, step * sizeof(T)), where);
}

template <class T, class U>
void LoadUnAlign(U& dst, UnalignReg& buffer, T*& src, AddrReg& address, uint32_t step,
                 ASCSIM_WHERE) {
  LoadUnAlign(dst, buffer, ascsim::reg::Advanced(src, address.offset), where);
  address.offset += step * sizeof(T);
}

template <class T, class U>
void Load(U& dst, T* src, ASCSIM_WHERE) {
  ascsim::reg::LoadUnaligned({"Load", where}, ascsim::reg::VectorOf(dst), nullptr, src);
}

template <class T, PostLiteral = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T*& dst, U& src, UnalignReg& buffer, uint32_t count, ASCSIM_WHERE) {
  ascsim::reg::StoreUnaligned({"StoreUnAlign", where}, dst, ascsim::reg::VectorOf(src), &buffer,
                              count * sizeof(T));
  dst += count;
}

template <class T, PostLiteral = PostLiteral::POST_MODE_UPDATE, class U>
void StoreUnAlign(T*& dst, U& src, UnalignReg& buffer, AddrReg& address, ASCSIM_WHERE) {
  ascsim::reg::StoreUnaligned({"StoreUnAlign", where}, ascsim::reg::Advanced(dst, address.offset),
                              ascsim::reg::VectorOf(src), &buffer, address.innermost_stride);
}

// Stores what the last Squeeze kept, after what the earlier ones did.
template <class T, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U,
          class = typename U::ActualT>
void StoreUnAlign(T* dst, U& src, UnalignReg& buffer, ASCSIM_WHERE) {
  ascsim::reg::StoreSqueezed({"StoreUnAlign", where}, kPost == PostLiteral::POST_MODE_UPDATE, dst,
                             ascsim::reg::VectorOf(src), buffer);
}

template <class T>
void StoreUnAlign(T*& dst, MaskReg& src, UnalignReg& buffer, ASCSIM_WHERE) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask is stored for 16-bit or 32-bit elements");
  constexpr uint32_t kLanes = ascsim::reg::kRegisterBytes / sizeof(T);
  ascsim::reg::StoreMaskUnaligned({"StoreUnAlign", where}, dst, src, buffer, kLanes);
  dst = ascsim::reg::Advanced(dst, kLanes / 8);
}

template <class T>
void StoreUnAlignPost(T* /*dst*/, UnalignReg& buffer, ASCSIM_WHERE) {
  ascsim::reg::FinishUnaligned({"StoreUnAlignPost", where}, buffer);
}

template <class T, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dst, UnalignReg& buffer, int32_t step, ASCSIM_WHERE) {
  StoreUnAlignPost(ascsim::reg::Step<kPost>(dst, step * ascsim::reg::kSizeOf<T>), buffer, where);
}

template <class T>
void StoreUnAlignPost(T*& dst, UnalignReg& buffer, AddrReg& /*address*/, ASCSIM_WHERE) {
  StoreUnAlignPost(dst, buffer, where);
}

template <class T, class U>
void Store(T* dst, U& src, uint32_t count, ASCSIM_WHERE) {
  ascsim::reg::StoreUnaligned({"Store", where}, dst, ascsim::reg::VectorOf(src), nullptr,
                              count * sizeof(T));
}

template <class T, class U>
void Store(T* dst, U& src, ASCSIM_WHERE) {
  Store(dst, src, ascsim::reg::VectorOf(src).lanes(), where);
}

// By index.

template <class To = DefaultType, class T, class Index = DefaultType, class U, class V>
void Gather(U& dst, T* base, V& indices, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  static_assert(sizeof(T) <= sizeof(typename U::ActualT), "the register's lanes are too narrow");
  GatherElements({"Gather", where}, VectorOf<To>(dst), base, sizeof(T),
                 VectorOf<Index, kWideIntegers>(indices), mask);
}

template <class T, class U, class V>
void GatherB(U& dst, T* base, V& offsets, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  GatherBlocks({"GatherB", where}, VectorOf(dst), base, VectorOf<uint32_t>(offsets), mask);
}

template <class T, class Index = DefaultType, class U, class V>
void Scatter(T* base, U& src, V& indices, MaskReg& mask, ASCSIM_WHERE) {
  using namespace ascsim::reg;
  ScatterElements({"Scatter", where}, base, VectorOf<T>(src),
                  VectorOf<Index, kWideIntegers>(indices), mask);
}

}  // namespace AscendC::Reg
