// Copies between global memory and the Unified Buffer or L1, and within the Unified Buffer.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };

struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t destination_gap)
      : blockCount(count), blockLen(length), srcGap(source_gap), dstGap(destination_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  DataCopyExtParams(uint16_t count, uint32_t bytes, int64_t source_gap, int64_t destination_gap,
                    uint32_t reserved)
      : blockCount(count),
        blockLen(bytes),
        srcStride(source_gap),
        dstStride(destination_gap),
        rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, T value)
      : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

// Its paddingValue holds the bits of one element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

}  // namespace AscendC

namespace ascsim {

// Lengths and gaps in bytes, whatever units the call had.
struct CopyShape {
  uint32_t element_bytes = 1;
  uint32_t runs = 1;
  uint64_t run_bytes = 0;
  int64_t source_gap = 0;
  int64_t destination_gap = 0;
  bool is_padded = false;      // DataCopyPad; else run_bytes is rounded down to whole blocks.
  bool is_compact = false;     // Runs follow one another in the Unified Buffer without padding.
  bool counts_blocks = false;  // run_bytes comes from a blockLen, whose unit some buffers change.
};

template <class T>
CopyShape ShapeOf(uint32_t count) {
  return {sizeof(T), 1, count * kBitsIn<T> / 8};
}

template <class T>
CopyShape ShapeOf(const AscendC::DataCopyParams& params) {
  return {sizeof(T),
          params.blockCount,
          params.blockLen * 32U,
          params.srcGap * 32,
          params.dstGap * 32,
          false,
          false,
          true};
}

template <class T, AscendC::PaddingMode kMode, class Params>
CopyShape PaddedShapeOf(const Params& params, int64_t source_unit, int64_t destination_unit) {
  return {sizeof(T),
          params.blockCount,
          params.blockLen,
          params.srcStride * source_unit,
          params.dstStride * destination_unit,
          true,
          kMode == AscendC::PaddingMode::Compact};
}

void CopyBytes(Call call, const LocalView& dst, const GlobalView& src, CopyShape shape,
               const AscendC::DataCopyPadParams& padding = {});
void CopyBytes(Call call, const GlobalView& dst, const LocalView& src, CopyShape shape);
void CopyBytes(Call call, const LocalView& dst, const LocalView& src, CopyShape shape);
void SetPadBits(Call call, uint64_t bits);
// kMove turns atomic copies off.
void SetAtomic(Call call, Operation operation, Type type);
void SetAtomicElement(Call call, Type type);

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_DATA_COPY(Destination, Source)                                                    \
  template <class T>                                                                             \
  void DataCopy(const Destination<T>& dst, const Source<T>& src, uint32_t count, ASCSIM_WHERE) { \
    ascsim::CopyBytes({"DataCopy", where}, dst.view(), src.view(), ascsim::ShapeOf<T>(count));   \
  }                                                                                              \
  template <class T>                                                                             \
  void DataCopy(const Destination<T>& dst, const Source<T>& src, const DataCopyParams& params,   \
                ASCSIM_WHERE) {                                                                  \
    ascsim::CopyBytes({"DataCopy", where}, dst.view(), src.view(), ascsim::ShapeOf<T>(params));  \
  }
ASCSIM_DATA_COPY(LocalTensor, GlobalTensor)
ASCSIM_DATA_COPY(GlobalTensor, LocalTensor)
ASCSIM_DATA_COPY(LocalTensor, LocalTensor)
#undef ASCSIM_DATA_COPY

// Gaps are in bytes in global memory, and in blocks of 32 bytes in the Unified Buffer.
#define ASCSIM_DATA_COPY_PAD(Params, Padding)                                                   \
  template <class T, PaddingMode kMode = PaddingMode::Normal>                                   \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params, \
                   const Padding& padding, ASCSIM_WHERE) {                                      \
    ascsim::CopyBytes({"DataCopyPad", where}, dst.view(), src.view(),                           \
                      ascsim::PaddedShapeOf<T, kMode>(params, 1, 32),                           \
                      {padding.isPad, padding.leftPadding, padding.rightPadding,                \
                       ascsim::BitsOf(padding.paddingValue)});                                  \
  }                                                                                             \
  template <class T, PaddingMode kMode = PaddingMode::Normal>                                   \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, \
                   ASCSIM_WHERE) {                                                              \
    ascsim::CopyBytes({"DataCopyPad", where}, dst.view(), src.view(),                           \
                      ascsim::PaddedShapeOf<T, kMode>(params, 32, 1));                          \
  }
ASCSIM_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
ASCSIM_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)
#undef ASCSIM_DATA_COPY_PAD

template <class T, TPosition = TPosition::MAX>
void SetPadValue(T value, ASCSIM_WHERE) {
  ascsim::SetPadBits({"SetPadValue", where}, ascsim::BitsOf(value));
}

#define ASCSIM_SET_ATOMIC(Name)                                               \
  template <class T>                                                          \
  void SetAtomic##Name(ASCSIM_WHERE) {                                        \
    ascsim::SetAtomic({"SetAtomic" #Name, where}, ascsim::Operation::k##Name, \
                      ascsim::TypeOf<T>());                                   \
  }
ASCSIM_SET_ATOMIC(Add)
ASCSIM_SET_ATOMIC(Max)
ASCSIM_SET_ATOMIC(Min)
#undef ASCSIM_SET_ATOMIC

template <class T>
void SetAtomicType(ASCSIM_WHERE) {
  ascsim::SetAtomicElement({"SetAtomicType", where}, ascsim::TypeOf<T>());
}
inline void SetAtomicNone(ASCSIM_WHERE) {
  ascsim::SetAtomic({"SetAtomicNone", where}, ascsim::Operation::kMove, ascsim::Type::kFloat);
}
inline void DisableDmaAtomic(ASCSIM_WHERE) { SetAtomicNone(where); }

}  // namespace AscendC
