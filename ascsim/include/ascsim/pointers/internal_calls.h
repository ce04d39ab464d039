// Undocumented calls of the vendor's headers, most of them on pointers, that its own operators use.
#pragma once

#include "ascsim/membase/reorder.h"
#include "ascsim/pointers/instructions.h"

namespace ascsim {

template <class T>
AscendC::LocalTensor<T> TensorAt(Call call, T* pointer) {
  return AscendC::LocalTensor<T>(ViewOfPointer(call, pointer));
}

template <class T>
AscendC::GlobalTensor<T> GlobalTensorAt(T* pointer) {
  return {ViewOfGlobal(pointer), 0};
}

}  // namespace ascsim

// The model has no instruction cache to prepare.
#define PRELOAD(length) static_cast<void>(length)

namespace AscendC {

#define ASCSIM_ON_POINTERS(Name, Call, Dst, dst_tensor, Src, src_tensor)  \
  template <class T, class Params>                                        \
  void Name(Dst T* dst, Src T* src, const Params& params, ASCSIM_WHERE) { \
    Call(ascsim::dst_tensor, ascsim::src_tensor, params, where);          \
  }
ASCSIM_ON_POINTERS(DataCopyGM2UBImpl, DataCopy, __ubuf__, TensorAt({"DataCopy", where}, dst),
                   __gm__, GlobalTensorAt(src))
ASCSIM_ON_POINTERS(DataCopyUB2GMImpl, DataCopy, __gm__, GlobalTensorAt(dst), __ubuf__,
                   TensorAt({"DataCopy", where}, src))
ASCSIM_ON_POINTERS(DataCopyPadUB2GMImpl, DataCopyPad, __gm__, GlobalTensorAt(dst), __ubuf__,
                   TensorAt({"DataCopyPad", where}, src))
#undef ASCSIM_ON_POINTERS

template <class T, class Params, class Padding>
void DataCopyPadGm2UBImpl(__ubuf__ T* dst, __gm__ T* src, const Params& params,
                          const Padding& padding, ASCSIM_WHERE) {
  DataCopyPad(ascsim::TensorAt({"DataCopyPad", where}, dst), ascsim::GlobalTensorAt(src), params,
              padding, where);
}

template <class T>
void DuplicateImpl(__ubuf__ T* dst, const ascsim::Exactly<T>& value, int32_t count, ASCSIM_WHERE) {
  Duplicate(ascsim::TensorAt({"Duplicate", where}, dst), value, count, where);
}

template <class T, bool kSetsMask = true>
void DuplicateImpl(__ubuf__ T* dst, const ascsim::Exactly<T>& value, ascsim::Mask mask,
                   uint8_t repeats, uint16_t block_stride, uint8_t repeat_stride, ASCSIM_WHERE) {
  Duplicate<T, kSetsMask>(ascsim::TensorAt({"Duplicate", where}, dst), value, mask, repeats,
                          block_stride, repeat_stride, where);
}

template <class T>
void TransDataTo5HDImpl(const uint64_t* dst, const uint64_t* src,
                        const TransDataTo5HDParams& params, ASCSIM_WHERE) {
  TransDataTo5HD<T>(dst, src, params, where);
}

template <class T>
void TransDataTo5HDImpl(__ubuf__ T* dst[], __ubuf__ T* src[], const TransDataTo5HDParams& params,
                        ASCSIM_WHERE) {
  uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    lists[0][i] = reinterpret_cast<uintptr_t>(dst[i]);
    lists[1][i] = reinterpret_cast<uintptr_t>(src[i]);
  }
  TransDataTo5HD<T>(lists[0], lists[1], params, where);
}

inline int64_t GetRsvdCnt(ASCSIM_WHERE) { return ascsim::GatheredCount({"GetRsvdCnt", where}); }

// With no type, these give the register's bits.
inline int64_t GetAccVal(ASCSIM_WHERE) { return ascsim::AccumulatedBits({"GetAccVal", where}); }
inline int64_t GetReduceRepeatSumSpr(ASCSIM_WHERE) {
  return ascsim::AccumulatedBits({"GetReduceRepeatSumSpr", where});
}

// It tells the vendor's debug build of a table in global memory.
template <class T>
void OOMCheckAddrRange(__gm__ T* /*start*/, uint64_t /*bytes*/) {}

// A queue's template takes the address of one. It only lets the vendor's compiler save work.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

}  // namespace AscendC
