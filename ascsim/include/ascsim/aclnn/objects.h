// Tensors, scalars, arrays and lists, as the code behind an aclnn call sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <valarray>
#include <vector>

#include "aclnn/acl_meta.h"
#include "ascsim/float16.h"
#include "ascsim/op/tensor_desc.h"
#include "graph/ascend_string.h"

namespace ascsim::aclnn {
struct Unpacked;
}

// The vendor's vector keeps a bool in a byte, and its callers take data().
template <>
class std::vector<bool, ascsim::aclnn::Unpacked> : public std::basic_string<bool> {
 public:
  using basic_string::basic_string;
};

namespace op {

constexpr uint64_t MAX_DIM_NUM = gert::Shape::kMaxDimNum;
template <class T, size_t kInline = 0>
using FVector = std::vector<
    T, std::conditional_t<std::is_same_v<T, bool>, ascsim::aclnn::Unpacked, std::allocator<T>>>;
using Strides = FVector<int64_t>;
using ShapeVector = FVector<int64_t>;
using Shape = gert::Shape;
using Format = ge::Format;
using DataType = ge::DataType;
using fp16_t = half;
using bfloat16 = bfloat16_t;

void ToContiguousStrides(const Shape& shape, Strides& strides);

}  // namespace op

namespace ascsim::aclnn {

// The memory that views share.
struct Storage {
  enum class Kind : uint8_t {
    kCallers,
    kTemporary,  // The executor's, which exists while it runs.
    kValues,     // The same, filled from `values`.
  };

  Kind kind = Kind::kCallers;
  void* address = nullptr;
  std::vector<std::byte> values = {};
  // A temporary that is only copied to an output is that output, from this byte on.
  std::shared_ptr<Storage> stands_for = {};
  int64_t offset_there = 0;
};

template <class T>
class Array {
 public:
  Array(const T* values, uint64_t size) : values_(values, size) {}

  T& operator[](uint64_t index) { return values_[index]; }
  const T& operator[](uint64_t index) const { return values_[index]; }
  uint64_t Size() const { return values_.size(); }
  const T* GetData() const { return Size() == 0 ? nullptr : &values_[0]; }
  const T* begin() const { return GetData(); }
  const T* end() const { return GetData() + Size(); }

 private:
  std::valarray<T> values_;  // A vector of bool has no data().
};

}  // namespace ascsim::aclnn

struct aclIntArray : ascsim::aclnn::Array<int64_t> {
  using Array::Array;
};
struct aclFloatArray : ascsim::aclnn::Array<float> {
  using Array::Array;
};
struct aclBoolArray : ascsim::aclnn::Array<bool> {
  using Array::Array;
};
struct aclTensorList : ascsim::aclnn::Array<aclTensor*> {
  using Array::Array;
};
struct aclScalarList : ascsim::aclnn::Array<aclScalar*> {
  using Array::Array;
};

struct aclScalar {
  aclScalar(const void* data, op::DataType type);

  const void* GetData() const { return bytes_; }
  op::DataType GetDataType() const { return type_; }
  uint64_t Size() const { return ge::GetSizeByDataType(type_); }

  float ToFloat() const { return As<float>(ge::DT_FLOAT); }
  double ToDouble() const { return As<double>(ge::DT_DOUBLE); }
  bool ToBool() const { return As<bool>(ge::DT_BOOL); }
  int8_t ToInt8() const { return As<int8_t>(ge::DT_INT8); }
  int16_t ToInt16() const { return As<int16_t>(ge::DT_INT16); }
  int32_t ToInt32() const { return As<int32_t>(ge::DT_INT32); }
  int64_t ToInt64() const { return As<int64_t>(ge::DT_INT64); }
  uint8_t ToUint8() const { return As<uint8_t>(ge::DT_UINT8); }
  uint16_t ToUint16() const { return As<uint16_t>(ge::DT_UINT16); }
  uint32_t ToUint32() const { return As<uint32_t>(ge::DT_UINT32); }
  uint64_t ToUint64() const { return As<uint64_t>(ge::DT_UINT64); }
  op::fp16_t ToFp16() const { return As<op::fp16_t>(ge::DT_FLOAT16); }
  op::bfloat16 ToBf16() const { return As<op::bfloat16>(ge::DT_BF16); }

 private:
  void ConvertTo(op::DataType type, void* result) const;

  template <class T>
  T As(op::DataType type) const {
    T result{};
    ConvertTo(type, &result);
    return result;
  }

  alignas(8) std::byte bytes_[16] = {};
  op::DataType type_;
};

// A view. A copy of it shares its storage.
struct aclTensor {
  using Storage = ascsim::aclnn::Storage;

  aclTensor(const op::Shape& shape, op::DataType type, op::Format format, Storage storage)
      : storage_(std::make_shared<Storage>(std::move(storage))),
        storage_shape_(shape),
        original_shape_(shape),
        type_(type),
        view_format_(format),
        storage_format_(format),
        original_format_(format) {
    SetViewShape(shape);
  }

  op::DataType GetDataType() const { return type_; }
  const op::Shape& GetViewShape() const { return view_shape_; }
  const op::Shape& GetStorageShape() const { return storage_shape_; }
  const op::Shape& GetOriginalShape() const { return original_shape_; }
  const op::Strides& GetViewStrides() const { return strides_; }
  int64_t GetViewOffset() const { return offset_; }
  int64_t GetStorageOffset() const { return 0; }
  op::Format GetViewFormat() const { return view_format_; }
  op::Format GetStorageFormat() const { return storage_format_; }
  op::Format GetOriginalFormat() const { return original_format_; }
  int64_t Size() const { return view_shape_.GetShapeSize(); }
  int64_t Numel() const { return Size(); }
  bool IsEmpty() const { return Size() == 0; }
  bool IsFromWorkspace() const { return storage_->kind == Storage::Kind::kTemporary; }
  void* GetStorageAddr() const { return storage_->address; }
  // Of the view's first element. For a tensor that was made from values, they are on the host.
  void* GetData() const;
  ge::AscendString ToString() const;

  void SetDataType(op::DataType type) { type_ = type; }
  void SetViewShape(const op::Shape& shape) {
    view_shape_ = shape;
    op::ToContiguousStrides(shape, strides_);
  }
  void SetStorageShape(const op::Shape& shape) const { storage_shape_ = shape; }
  void SetOriginalShape(const op::Shape& shape) const { original_shape_ = shape; }
  void SetViewStrides(op::Strides strides) { strides_ = std::move(strides); }
  void SetViewOffset(int64_t offset) const { offset_ = offset; }
  void SetViewFormat(op::Format format) { view_format_ = format; }
  void SetStorageFormat(op::Format format) { storage_format_ = format; }
  void SetOriginalFormat(op::Format format) { original_format_ = format; }
  void SetStorageAddr(void* address) const { storage_->address = address; }

  const std::shared_ptr<Storage>& storage() const { return storage_; }

 private:
  std::shared_ptr<Storage> storage_;
  op::Shape view_shape_;
  // The toolkit lets these three change in a constant tensor.
  mutable op::Shape storage_shape_;
  mutable op::Shape original_shape_;
  mutable int64_t offset_ = 0;
  op::Strides strides_;
  op::DataType type_;
  op::Format view_format_;
  op::Format storage_format_;
  op::Format original_format_;
};
