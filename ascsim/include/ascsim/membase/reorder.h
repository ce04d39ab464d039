// Interleaving, transposing and sorting.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace AscendC {

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
inline constexpr int32_t MRG_SORT_ELEMENT_LEN = 4;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_repeat,
                                 uint16_t src_repeat)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stops_when_exhausted, uint16_t valid_lists,
               uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops_when_exhausted),
        validBit(valid_lists),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c,
                 const LocalTensor<T>& d)
      : src1(a), src2(b), src3(c), src4(d) {}

  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace ascsim {

// Two sources of `count` elements each become two destinations.
void Weave(Call call, bool interleaves, Type type, const LocalView (&dst)[2],
           const LocalView (&src)[2], int32_t count);
void TransposeMatrices(Call call, const Operand& dst, const LocalView& src,
                       const AscendC::TransposeParamsExt& params);
// Each list has 16 addresses, as GetPhyAddr gives them.
void TransposeBlocks(Call call, Type type, const uint64_t* dst, const uint64_t* src,
                     const AscendC::TransDataTo5HDParams& params);
void SortRuns(Call call, const Operand& dst, const LocalView& scores, const LocalView& indices,
              int32_t repeats);
void MergeRuns(Call call, const Operand& dst, const LocalView (&lists)[4],
               const AscendC::MrgSort4Info& info);
uint16_t MergedFrom(int list);

}  // namespace ascsim

namespace AscendC {

template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int32_t count, ASCSIM_WHERE) {
  ascsim::Weave({"Interleave", where}, true, ascsim::TypeOf<T>(), {dst0.view(), dst1.view()},
                {src0.view(), src1.view()}, count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                  const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count,
                  ASCSIM_WHERE) {
  ascsim::Weave({"DeInterleave", where}, false, ascsim::TypeOf<T>(), {dst0.view(), dst1.view()},
                {src0.view(), src1.view()}, count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                  int32_t count, ASCSIM_WHERE) {
  DeInterleave(dst0, dst1, src, src[count / 2], count / 2, where);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_WHERE) {
  ascsim::TransposeMatrices({"Transpose", where}, dst.operand(), src.view(), {});
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& /*scratch*/, const TransposeParamsExt& params,
               ASCSIM_WHERE) {
  ascsim::TransposeMatrices({"Transpose", where}, dst.operand(), src.view(), params);
}

template <class T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params,
                    ASCSIM_WHERE) {
  ascsim::TransposeBlocks({"TransDataTo5HD", where}, ascsim::TypeOf<T>(), dst, src, params);
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params, ASCSIM_WHERE) {
  uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    lists[0][i] = dst.GetValue(i, where);
    lists[1][i] = src.GetValue(i, where);
  }
  TransDataTo5HD<T>(lists[0], lists[1], params, where);
}

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&src)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params, ASCSIM_WHERE) {
  uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    lists[0][i] = dst[i].GetPhyAddr();
    lists[1][i] = src[i].GetPhyAddr();
  }
  TransDataTo5HD<T>(lists[0], lists[1], params, where);
}

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
            const LocalTensor<uint32_t>& indices, int32_t repeats, ASCSIM_WHERE) {
  ascsim::SortRuns({"Sort32", where}, dst.operand(), scores.view(), indices.view(), repeats);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info,
             ASCSIM_WHERE) {
  ascsim::MergeRuns({"MrgSort", where}, dst.operand(),
                    {src.src1.view(), src.src2.view(), src.src3.view(), src.src4.view()}, info);
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  first = ascsim::MergedFrom(0);
  second = ascsim::MergedFrom(1);
  third = ascsim::MergedFrom(2);
  fourth = ascsim::MergedFrom(3);
}

}  // namespace AscendC
