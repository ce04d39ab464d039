// The shapes, tensors and attributes that an operator's host functions are shown.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <vector>

#include "ascsim/op/codes.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) {
    for (const int64_t length : dims) AppendDim(length);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) {
    rank_ = std::min(rank, kMaxDimNum);
    is_blank_ = false;
  }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { SetDimNum(0); }

  // The model's own: an output's shape before the shape function, which may never set it.
  static Shape Blank() {
    Shape shape;
    shape.is_blank_ = true;
    return shape;
  }
  bool is_blank() const { return is_blank_ && rank_ == 0; }

  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }

  void SetDim(size_t axis, int64_t length) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = length;
    rank_ = std::max(rank_, axis + 1);
  }

  Shape& AppendDim(int64_t length) {
    SetDim(rank_, length);
    return *this;
  }

  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(size, dims_[axis], &size)) return kInvalidDimValue;
    }
    return size;
  }

  bool operator==(const Shape& other) const {
    return std::equal(dims_, dims_ + rank_, other.dims_, other.dims_ + other.rank_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
  bool is_blank_ = false;
};

class Stride : public Shape {
 public:
  int64_t GetStride(size_t axis) const { return GetDim(axis); }
};

// Tensors are given as they are stored, so the two shapes are the same.
class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

class StorageFormat {
 public:
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : format_(format) {}

  ge::Format GetOriginFormat() const { return format_; }
  ge::Format GetStorageFormat() const { return format_; }

 private:
  ge::Format format_;
};

class CompileTimeTensorDesc : public StorageFormat {
 public:
  CompileTimeTensorDesc(ge::DataType type, ge::Format format)
      : StorageFormat(format), type_(type) {}

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return *this; }

 private:
  ge::DataType type_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor(const StorageShape& shape, ge::DataType type, ge::Format format, TensorPlacement placement,
         void* data)
      : CompileTimeTensorDesc(type, format), shape_(shape), placement_(placement), data_(data) {}

  TensorPlacement GetPlacement() const { return placement_; }
  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  const void* GetAddr() const { return data_; }

  template <class T>
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as in the vendor's class
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }

 private:
  StorageShape shape_;
  TensorPlacement placement_;
  void* data_;
};

template <class T>
class Range {
 public:
  Range() = default;
  explicit Range(T* only) : Range(only, only) {}
  Range(T* least, T* most) : least_(least), most_(most) {}

  const T* GetMin() const { return least_; }
  const T* GetMax() const { return most_; }
  T* GetMin() { return least_; }
  T* GetMax() { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

// The elements follow the object in memory.
class ContinuousVector {
 public:
  ContinuousVector(const ContinuousVector&) = delete;
  ContinuousVector& operator=(const ContinuousVector&) = delete;

  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return this + 1; }

 private:
  uint64_t size_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as the vendor declares it
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

// The object is followed by the offset of each list from its start, in 8-byte words.
class ContinuousVectorVector {
 public:
  ContinuousVectorVector(const ContinuousVectorVector&) = delete;
  ContinuousVectorVector& operator=(const ContinuousVectorVector&) = delete;

  size_t GetSize() const { return size_; }
  const ContinuousVector* Get(size_t index) const {
    const auto* words = reinterpret_cast<const uint64_t*>(this);
    return index < size_ ? reinterpret_cast<const ContinuousVector*>(words + words[1 + index])
                         : nullptr;
  }

 private:
  uint64_t size_;
};

class RuntimeAttrs {
 public:
  // An attribute's bytes: a scalar, a C string, a ContinuousVector or a list of those.
  using Storage = std::vector<uint64_t>;

  explicit RuntimeAttrs(std::vector<Storage> values) : values_(std::move(values)) {}

  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.size() ? reinterpret_cast<const T*>(values_[index].data()) : nullptr;
  }

  size_t GetAttrNum() const { return values_.size(); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

 private:
  std::vector<Storage> values_;
};

}  // namespace gert
