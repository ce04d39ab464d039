// How a program makes, reads and destroys the arguments of aclnn calls.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>

#include "ascsim/aclnn/executor.h"
#include "ascsim/aclnn/utilities.h"
#include "host/aclnn/elements.h"
#include "host/aclnn/live_objects.h"
#include "host/aclnn/plan.h"

using namespace ascsim::aclnn;

namespace {

template <class T>
T* Create(T object) {
  return LiveObjects<T>::Add(new T(std::move(object)));
}

template <class T, class Element>
T* CreateArray(const Element* values, uint64_t size) {
  return values == nullptr && size > 0 ? nullptr : Create(T(values, size));
}

template <class T>
aclnnStatus Destroy(const char* function, const T* object) {
  if (object == nullptr) return ACLNN_SUCCESS;
  if (!LiveObjects<T>::Remove(object)) {
    return Refuse(ACLNN_ERR_PARAM_INVALID, fmt::format("{}: it is destroyed already", function),
                  "destroy each object once; a list destroys its members");
  }
  delete object;
  return ACLNN_SUCCESS;
}

template <class List>
aclnnStatus DestroyList(const char* function, const List* list) {
  if (LiveObjects<List>::Contains(list)) {
    for (const auto* member : *list) Destroy(function, member);
  }
  return Destroy(function, list);
}

template <class Object, class Result, class Read>
aclnnStatus Get(const Object* object, Result* result, Read read) {
  if (object == nullptr || result == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  *result = static_cast<Result>(std::invoke(read, *object));
  return ACLNN_SUCCESS;
}

template <class Read>
aclnnStatus GetList(const aclTensor* tensor, int64_t** values, uint64_t* count, Read read) {
  if (tensor == nullptr || values == nullptr || count == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const std::vector<int64_t> list = read();
  *count = list.size();
  *values = new int64_t[list.size()];
  std::ranges::copy(list, *values);
  return ACLNN_SUCCESS;
}

std::optional<aclTensor> Describe(const int64_t* dims, uint64_t rank, aclDataType type,
                                  const int64_t* strides, int64_t offset, aclFormat format,
                                  const int64_t* storage_dims, uint64_t storage_rank, void* data) {
  if ((dims == nullptr && rank > 0) || (storage_dims == nullptr && storage_rank > 0)) {
    return std::nullopt;
  }
  op::Shape shape;
  op::ToShape(dims, rank, shape);
  if (rank > op::MAX_DIM_NUM || offset < 0 || shape.GetShapeSize() < 0 ||
      std::any_of(dims, dims + rank, [](int64_t length) { return length < 0; })) {
    Refuse(ACLNN_ERR_PARAM_INVALID,
           fmt::format("a tensor has at most {} axes, and no negative length or offset",
                       op::MAX_DIM_NUM));
    return std::nullopt;
  }
  const op::Format view_format =
      format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_RESERVED : static_cast<op::Format>(format);
  aclTensor tensor(shape, op::ToOpDataType(type), view_format, {.address = data});
  if (strides != nullptr) tensor.SetViewStrides({strides, strides + rank});
  tensor.SetViewOffset(offset);
  if (storage_dims != nullptr) {
    op::ToShape(storage_dims, storage_rank, shape);
    tensor.SetStorageShape(shape);
  }
  return tensor;
}

}  // namespace

aclScalar::aclScalar(const void* data, op::DataType type) : type_(type) {
  if (!CanConvert(type, type)) EndAsNotModelled("a scalar of this type");
  std::memcpy(bytes_, data, Size());
}

void aclScalar::ConvertTo(op::DataType type, void* result) const {
  if (!CanConvert(type_, type)) EndAsNotModelled("the conversion of a scalar of this type");
  Convert(bytes_, type_, result, type);
}

void* aclTensor::GetData() const {
  auto* start = static_cast<std::byte*>(storage_->address);
  if (storage_->stands_for) {
    start = static_cast<std::byte*>(storage_->stands_for->address) + storage_->offset_there;
  } else if (start == nullptr) {
    start = storage_->values.data();
  }
  return start == nullptr ? nullptr : start + ge::GetSizeInBytes(offset_, type_);
}

ge::AscendString aclTensor::ToString() const {
  return fmt::format("{} {}", op::ToString(type_).GetString(),
                     op::ToString(view_shape_).GetString())
      .c_str();
}

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  const std::optional<aclTensor> tensor = Describe(viewDims, viewDimsNum, dataType, stride, offset,
                                                   format, storageDims, storageDimsNum, tensorData);
  return tensor ? Create(*tensor) : nullptr;
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorData) {
  const std::optional<aclTensor> made = Describe(viewDims, viewDimsNum, dataType, stride, offset,
                                                 format, storageDims, storageDimsNum, tensorData);
  if (tensor == nullptr || !made) return ACLNN_ERR_PARAM_INVALID;
  *tensor = *made;
  return ACLNN_SUCCESS;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return value == nullptr ? nullptr : Create(aclScalar(value, op::ToOpDataType(dataType)));
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CreateArray<aclIntArray>(value, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CreateArray<aclFloatArray>(value, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CreateArray<aclBoolArray>(value, size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return CreateArray<aclTensorList>(const_cast<aclTensor* const*>(value), size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return CreateArray<aclScalarList>(const_cast<aclScalar* const*>(value), size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(__func__, tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(__func__, scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return DestroyList(__func__, array);
}
aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return DestroyList(__func__, array);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return GetList(tensor, viewDims, viewDimsNum,
                 [&] { return op::ToShapeVector(tensor->GetViewShape()); });
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  return GetList(tensor, storageDims, storageDimsNum,
                 [&] { return op::ToShapeVector(tensor->GetStorageShape()); });
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* stridesNum) {
  return GetList(tensor, strides, stridesNum, [&] { return tensor->GetViewStrides(); });
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return Get(tensor, offset, &aclTensor::GetViewOffset);
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return Get(tensor, format, &aclTensor::GetViewFormat);
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return Get(tensor, dataType, &aclTensor::GetDataType);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return Get(tensor, addr, &aclTensor::GetStorageAddr);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  tensor->SetStorageAddr(addr);
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return Get(array, size, &aclIntArray::Size);
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return Get(array, size, &aclFloatArray::Size);
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return Get(array, size, &aclBoolArray::Size);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return Get(tensorList, size, &aclTensorList::Size);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return Get(scalarList, size, &aclScalarList::Size);
}
