// Comparisons, which give one bit for each element, lowest first, and selections by such bits.
#pragma once

#include <cstdint>

#include "ascsim/membase/repeat_params.h"

namespace AscendC {
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
}

namespace ascsim {

// With no `dst`, the bits go to the compare register.
void CompareLanes(Call call, AscendC::CMPMODE mode, const Extent& extent, const LocalView* dst,
                  const Operand& a, const Operand& b);
// What is null or absent comes from the compare register.
void SelectLanes(Call call, AscendC::SELMODE mode, const Extent& extent, const Operand& dst,
                 const LocalView* bits, const Operand& a, const Operand& b);
void MoveCompareRegister(Call call, const LocalView& view, bool stores);

}  // namespace ascsim

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, uint32_t count, ASCSIM_WHERE) {
  ascsim::CompareLanes({"Compare", where}, mode, ascsim::Counted(count), &dst.view(),
                       src0.operand(), src1.operand());
}

template <class T, class U, bool kSetsMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
             CMPMODE mode, ascsim::Mask mask, uint8_t repeats, const BinaryRepeatParams& params,
             ASCSIM_WHERE) {
  ascsim::CompareLanes({"Compare", where}, mode, ascsim::Repeated(mask, repeats, kSetsMask),
                       &dst.view(), src0.operand(params.src0BlkStride, params.src0RepStride),
                       src1.operand(params.src1BlkStride, params.src1RepStride));
}

template <class T, bool kSetsMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             ascsim::Mask mask, const BinaryRepeatParams& params, ASCSIM_WHERE) {
  ascsim::CompareLanes({"Compare", where}, mode, ascsim::Repeated(mask, 1, kSetsMask), nullptr,
                       src0.operand(params.src0BlkStride), src1.operand(params.src1BlkStride));
}

#define ASCSIM_SCALAR_COMPARE(Name)                                                                \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool kSetsMask = true,           \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class U, class A, class B>        \
  void Name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE mode, uint32_t count, \
            ASCSIM_WHERE) {                                                                        \
    using T = ascsim::ElementOf<A, B>;                                                             \
    constexpr int kScalar = ascsim::ScalarIndex<A, B>(kConfig);                                    \
    ascsim::CompareLanes({#Name, where}, mode, ascsim::Counted(count), &dst.view(),                \
                         ascsim::TensorOrScalar<T>(src0, kScalar == 0),                            \
                         ascsim::TensorOrScalar<T>(src1, kScalar == 1));                           \
  }                                                                                                \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool kSetsMask = true,           \
            const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class U, class A, class B>        \
  void Name(const LocalTensor<U>& dst, const A& src0, const B& src1, CMPMODE mode,                 \
            ascsim::Mask mask, uint8_t repeats, const UnaryRepeatParams& params, ASCSIM_WHERE) {   \
    using T = ascsim::ElementOf<A, B>;                                                             \
    constexpr int kScalar = ascsim::ScalarIndex<A, B>(kConfig);                                    \
    ascsim::CompareLanes(                                                                          \
        {#Name, where}, mode, ascsim::Repeated(mask, repeats, kSetsMask), &dst.view(),             \
        ascsim::TensorOrScalar<T>(src0, kScalar == 0, params.srcBlkStride, params.srcRepStride),   \
        ascsim::TensorOrScalar<T>(src1, kScalar == 1, params.srcBlkStride, params.srcRepStride));  \
  }
ASCSIM_SCALAR_COMPARE(Compares)
ASCSIM_SCALAR_COMPARE(CompareScalar)
#undef ASCSIM_SCALAR_COMPARE

template <class = BinaryDefaultType, class = BinaryDefaultType,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class U, class A, class B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1,
            SELMODE mode, uint32_t count, ASCSIM_WHERE) {
  const int scalar =
      mode == SELMODE::VSEL_TENSOR_SCALAR_MODE ? ascsim::ScalarIndex<A, B>(kConfig) : -1;
  ascsim::SelectLanes({"Select", where}, mode, ascsim::Counted(count), dst.operand(), &bits.view(),
                      ascsim::TensorOrScalar<T>(src0, scalar == 0),
                      ascsim::TensorOrScalar<T>(src1, scalar == 1));
}

template <class = BinaryDefaultType, class = BinaryDefaultType, bool kSetsMask = true,
          const BinaryConfig& kConfig = DEFAULT_BINARY_CONFIG, class T, class U, class A, class B>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1,
            SELMODE mode, ascsim::Mask mask, uint8_t repeats, const BinaryRepeatParams& params,
            ASCSIM_WHERE) {
  const int scalar =
      mode == SELMODE::VSEL_TENSOR_SCALAR_MODE ? ascsim::ScalarIndex<A, B>(kConfig) : -1;
  ascsim::SelectLanes(
      {"Select", where}, mode, ascsim::Repeated(mask, repeats, kSetsMask),
      dst.operand(params.dstBlkStride, params.dstRepStride), &bits.view(),
      ascsim::TensorOrScalar<T>(src0, scalar == 0, params.src0BlkStride, params.src0RepStride),
      ascsim::TensorOrScalar<T>(src1, scalar == 1, params.src1BlkStride, params.src1RepStride));
}

// The two forms that rely on SetVectorMask and SetCmpMask.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            uint8_t repeats, const BinaryRepeatParams& params, ASCSIM_WHERE) {
  ascsim::SelectLanes({"Select", where}, SELMODE::VSEL_TENSOR_SCALAR_MODE,
                      ascsim::Repeated(0, repeats, false),
                      dst.operand(params.dstBlkStride, params.dstRepStride), &bits.view(),
                      src0.operand(params.src0BlkStride, params.src0RepStride), {});
}

template <class T, SELMODE kMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            uint8_t repeats, const BinaryRepeatParams& params, ASCSIM_WHERE) {
  ascsim::SelectLanes({"Select", where}, kMode, ascsim::Repeated(0, repeats, false),
                      dst.operand(params.dstBlkStride, params.dstRepStride), nullptr,
                      src0.operand(params.src0BlkStride, params.src0RepStride),
                      src1.operand(params.src1BlkStride, params.src1RepStride));
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, ASCSIM_WHERE) {
  ascsim::MoveCompareRegister({"GetCmpMask", where}, dst.view(), true);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, ASCSIM_WHERE) {
  ascsim::MoveCompareRegister({"SetCmpMask", where}, src.view(), false);
}

}  // namespace AscendC
