// op_common's helpers for shapes, and its ready-made shape functions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ascsim/op/common/log.h"

namespace ascsim::op {
// The values of an int32, int64, uint32 or uint64 tensor that the host may read.
bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values);
ge::graphStatus ReducedShape(const gert::Shape& shape, const std::vector<int64_t>& axes,
                             bool keeps_axes, gert::Shape& reduced);
}  // namespace ascsim::op

namespace Ops::Base {

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const auto count = static_cast<int64_t>(rank);
  const auto index = static_cast<int64_t>(axis);
  return index == 0 || (-count <= index && index < count);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);
inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
  return BroadcastShape({a, b}, result);
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
// The second input has the axes, and the first attribute says whether they are kept.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count,
                                       gert::Shape* result) {
  return ascsim::op::ReducedShape(*shape, std::vector<int64_t>(axes, axes + count), true, *result);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count,
                                          gert::Shape* result) {
  return ascsim::op::ReducedShape(*shape, std::vector<int64_t>(axes, axes + count), false, *result);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count,
                           bool keeps_axes, gert::Shape* result) {
  return keeps_axes ? ReduceDimsWithKeepDims(shape, axes->GetData<T>(), count, result)
                    : ReduceDimsWithoutKeepDims(shape, axes->GetData<T>(), count, result);
}

}  // namespace Ops::Base
