// An operand that is a list of tensors. The kernel is given a table of 64-bit words:
//
//   the byte offset of the addresses
//   for each tensor: its rank, with the list's length (first tensor) or its index in the high half,
//                    and then its shape, which takes one word if the rank is 0
//   the tensors' addresses
//
// All tensors are taken to have the rank of the first.
#pragma once

#include "ascsim/library/call.h"

namespace ascsim::library {

class TensorList {
 public:
  void Open(Call call, const void* table);
  uint32_t size() const { return size_; }
  uint32_t rank() const { return rank_; }
  void* AddressOf(Call call, uint32_t index) const;
  void CopyShape(Call call, uint32_t index, uint64_t* shape) const;

 private:
  uint64_t Word(Call call, uint64_t index) const;
  uint32_t WordsForEach() const { return rank_ == 0 ? 2 : rank_ + 1; }

  const void* table_ = nullptr;
  uint64_t first_address_ = 0;  // As an index of words.
  uint32_t rank_ = 0;
  uint32_t size_ = 0;
};

uint64_t LengthOfAxis(Call call, const uint64_t* shape, uint32_t rank, uint32_t axis);

}  // namespace ascsim::library

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  // Where GetDesc is to put the shape.
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis, ASCSIM_WHERE) const {
    return ascsim::library::LengthOfAxis({"GetShape", where}, shape_, rank_, axis);
  }
  __gm__ T* GetDataPtr() const { return data_; }
  // As in the vendor's, its size counts bytes.
  GlobalTensor<T> GetDataObj() const {
    uint64_t bytes = sizeof(T);
    for (uint32_t axis = 0; axis < rank_; ++axis) bytes *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, bytes);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* shape_ = nullptr;
  __gm__ T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void* table, uint32_t bytes = ~0U, uint32_t size = ~0U, ASCSIM_WHERE) {
    Init(table, bytes, size, where);
  }

  void Init(__gm__ void* table, uint32_t /*bytes*/ = ~0U, uint32_t /*size*/ = ~0U, ASCSIM_WHERE) {
    list_.Open({"ListTensorDesc", where}, table);
  }
  uint32_t GetSize() const { return list_.size(); }

  template <class T>
  __gm__ T* GetDataPtr(uint32_t index, ASCSIM_WHERE) const {
    return static_cast<T*>(list_.AddressOf({"GetDataPtr", where}, index));
  }
  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, ASCSIM_WHERE) const {
    desc.data_ = static_cast<T*>(list_.AddressOf({"GetDesc", where}, index));
    desc.rank_ = list_.rank();
    desc.index_ = index;
    list_.CopyShape({"GetDesc", where}, index, desc.shape_);
  }

 private:
  ascsim::library::TensorList list_;
};

}  // namespace AscendC
