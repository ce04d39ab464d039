// LocalTensor, GlobalTensor and the allocator of static tensors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ascsim/data_format.h"
#include "ascsim/keywords.h"
#include "ascsim/membase/operands.h"

namespace AscendC {

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class CacheMode {
  CACHE_MODE_DISABLE,
  CACHE_MODE_NORMAL,
  CACHE_MODE_LAST,
  CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode { READ = 1, WRITE, RW };

using TBufHandle = uint8_t*;
using TTagType = int32_t;

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);
};

struct ShapeInfo {
  static constexpr uint8_t kMostDimensions = 8;

  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t* sizes, DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, sizes, rank, sizes, format) {}
  ShapeInfo(uint8_t rank, const uint32_t* sizes, uint8_t original_rank,
            const uint32_t* original_sizes, DataFormat format)
      : shapeDim(rank < kMostDimensions ? rank : kMostDimensions),
        originalShapeDim(original_rank < kMostDimensions ? original_rank : kMostDimensions),
        dataFormat(format) {
    for (int i = 0; i < shapeDim; ++i) shape[i] = sizes[i];
    for (int i = 0; i < originalShapeDim; ++i) originalShape[i] = original_sizes[i];
  }

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint32_t shape[kMostDimensions] = {};
  uint32_t originalShape[kMostDimensions] = {};
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return size;
}

template <class T>
using PrimT = T;

// Stands for four bits, so a tensor holds two to a byte.
struct int4b_t {
  int8_t storage;
};

}  // namespace AscendC

namespace ascsim {

template <class T>
inline constexpr uint64_t kBitsIn = std::is_same_v<T, AscendC::int4b_t> ? 4 : 8 * sizeof(T);

enum class ScalarUse : uint8_t { kRead, kWrite, kByReference };

LocalView PlaceTensor(Call call, AscendC::TPosition position, uint32_t address, uint64_t bytes);
uint64_t LocalAddress(const LocalView& view);
// These check and issue a scalar access, and give the element.
void* LocalElement(Call call, const LocalView& view, size_t bytes, ScalarUse use);
void* GlobalElement(Call call, const GlobalView& view, size_t bytes, ScalarUse use);

// The right side of `dst = a + b`, or of `dst = a < b`.
struct TensorExpression {
  Call call;
  Operand a;
  Operand b;
  bool compares;
  Operation operation;
  AscendC::CMPMODE mode;
};
void Assign(const Operand& dst, const TensorExpression& expression);

}  // namespace ascsim

namespace AscendC {

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(const ascsim::LocalView& view) : view_(view) {}
  LocalTensor(TPosition position, uint32_t address, uint32_t count, ASCSIM_WHERE)
      : view_(ascsim::PlaceTensor({"LocalTensor", where}, position, address,
                                  count * ascsim::kBitsIn<T> / 8)) {}

  void SetAddr(const TBuffAddr& address) {
    view_ = {address.bufferAddr, address.dataLen, ascsim::LocalView::kUnknownLimit, -1,
             static_cast<TPosition>(address.logicPos)};
  }
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t offset) {
    view_ = source[offset].view();
  }

  LocalTensor operator[](uint32_t offset) const {
    return LocalTensor(view_.Advanced(offset * ascsim::kBitsIn<T> / 8));
  }
  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }

  T GetValue(uint32_t index, ASCSIM_WHERE) const {
    return *Element({"GetValue", where}, index, ascsim::ScalarUse::kRead);
  }
  template <class S>
  void SetValue(uint32_t index, S value, ASCSIM_WHERE) const {
    *Element({"SetValue", where}, index, ascsim::ScalarUse::kWrite) = static_cast<T>(value);
  }
  T& operator()(uint32_t index, ASCSIM_WHERE) const {
    return *Element({"operator()", where}, index, ascsim::ScalarUse::kByReference);
  }

  uint64_t GetPhyAddr(uint32_t offset = 0) const {
    return ascsim::LocalAddress(view_) + offset * sizeof(T);
  }
  int32_t GetPosition() const { return static_cast<int32_t>(view_.position); }
  uint32_t GetSize() const { return view_.bytes * 8ULL / ascsim::kBitsIn<T>; }
  uint32_t GetLength() const { return view_.bytes; }
  void SetSize(uint32_t count) { view_.bytes = count * sizeof(T); }
  void SetBufferLen(uint32_t bytes) { view_.bytes = bytes; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

#define ASCSIM_TENSOR_OPERATOR(symbol, compares, operation, mode)                             \
  ascsim::TensorExpression operator symbol(ascsim::Located<const LocalTensor&> other) const { \
    return {{"operator" #symbol, other.where}, operand(),    other.value.operand(), compares, \
            ascsim::Operation::operation,      CMPMODE::mode};                                \
  }
  ASCSIM_TENSOR_OPERATOR(+, false, kAdd, EQ)
  ASCSIM_TENSOR_OPERATOR(-, false, kSub, EQ)
  ASCSIM_TENSOR_OPERATOR(*, false, kMul, EQ)
  ASCSIM_TENSOR_OPERATOR(/, false, kDiv, EQ)
  ASCSIM_TENSOR_OPERATOR(&, false, kAnd, EQ)
  ASCSIM_TENSOR_OPERATOR(|, false, kOr, EQ)
  ASCSIM_TENSOR_OPERATOR(<, true, kMove, LT)
  ASCSIM_TENSOR_OPERATOR(>, true, kMove, GT)
  ASCSIM_TENSOR_OPERATOR(<=, true, kMove, LE)
  ASCSIM_TENSOR_OPERATOR(>=, true, kMove, GE)
  ASCSIM_TENSOR_OPERATOR(==, true, kMove, EQ)
  ASCSIM_TENSOR_OPERATOR(!=, true, kMove, NE)
#undef ASCSIM_TENSOR_OPERATOR
  void operator=(const ascsim::TensorExpression& expression) const {
    ascsim::Assign(operand(), expression);
  }

  // For the model's own headers.
  const ascsim::LocalView& view() const { return view_; }
  ascsim::Operand operand(uint16_t block_stride = 1, uint16_t repeat_stride = 8) const {
    return {ascsim::Operand::kTensor, ascsim::TypeOf<T>(), block_stride, repeat_stride, view_, 0};
  }

 private:
  T* Element(ascsim::Call call, uint32_t index, ascsim::ScalarUse use) const {
    return static_cast<T*>(ascsim::LocalElement(call, (*this)[index].view_, sizeof(T), use));
  }

  ascsim::LocalView view_;
  ShapeInfo shape_;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  GlobalTensor() = default;
  GlobalTensor(const ascsim::GlobalView& view, uint64_t size) : view_(view), size_(size) {}

  // As on a card, `size` limits nothing: bounds are those of the allocation.
  void SetGlobalBuffer(__gm__ T* buffer, uint64_t size = 0) {
    view_.origin = buffer;
    view_.address = reinterpret_cast<uintptr_t>(buffer);
    size_ = size;
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest(view_, offset < size_ ? size_ - offset : 0);
    rest.view_.address += ascsim::kBitsIn<T> < 8 ? offset / 2 : offset * sizeof(T);
    return rest;
  }
  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    return {view_, size_ * sizeof(T) / sizeof(U)};
  }

  T GetValue(uint64_t index, ASCSIM_WHERE) const {
    return *Element({"GetValue", where}, index, ascsim::ScalarUse::kRead);
  }
  void SetValue(uint64_t index, T value, ASCSIM_WHERE) const {
    *Element({"SetValue", where}, index, ascsim::ScalarUse::kWrite) = value;
  }
  T& operator()(uint64_t index, ASCSIM_WHERE) const {
    return *Element({"operator()", where}, index, ascsim::ScalarUse::kByReference);
  }

  __gm__ T* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<T*>(view_.address + offset * sizeof(T));
  }
  uint64_t GetSize() const { return size_; }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  template <CacheRwMode kUse = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    const bool bypasses = mode == CacheMode::CACHE_MODE_DISABLE;
    if (kUse != CacheRwMode::WRITE) view_.bypasses_l2_on_read = bypasses;
    if (kUse != CacheRwMode::READ) view_.bypasses_l2_on_write = bypasses;
  }

  const ascsim::GlobalView& view() const { return view_; }

 private:
  T* Element(ascsim::Call call, uint64_t index, ascsim::ScalarUse use) const {
    return static_cast<T*>(ascsim::GlobalElement(call, (*this)[index].view_, sizeof(T), use));
  }

  ascsim::GlobalView view_;
  uint64_t size_ = 0;
  ShapeInfo shape_;
};

// Counts up from address 0, and never frees.
template <Hardware kHardware = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kUsualPosition = kHardware == Hardware::UB    ? TPosition::VECCALC
                                              : kHardware == Hardware::L1  ? TPosition::A1
                                              : kHardware == Hardware::L0A ? TPosition::A2
                                              : kHardware == Hardware::L0B ? TPosition::B2
                                              : kHardware == Hardware::L0C ? TPosition::CO1
                                                                           : TPosition::C2;

 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition kPosition, class T>
  LocalTensor<T> Alloc(uint32_t count, ASCSIM_WHERE) {
    const LocalTensor<T> tensor(kPosition, next_, count, where);
    next_ = tensor.view().limit;
    return tensor;
  }
  template <TPosition kPosition, class T, uint32_t kCount>
  LocalTensor<T> Alloc(ASCSIM_WHERE) {
    return Alloc<kPosition, T>(kCount, where);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t count, ASCSIM_WHERE) {
    return Alloc<kUsualPosition, T>(count, where);
  }
  template <class T, uint32_t kCount>
  LocalTensor<T> Alloc(ASCSIM_WHERE) {
    return Alloc<kUsualPosition, T>(kCount, where);
  }

 private:
  uint32_t next_ = 0;
};

}  // namespace AscendC
