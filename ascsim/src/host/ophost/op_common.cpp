// The compiled parts of include/ascsim/op/common.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdarg>

#include "ascsim/op/common/shapes.h"
#include "ascsim/op/common/tiling_steps.h"

namespace ascsim::op {
namespace {

std::vector<int64_t> LengthsOf(const gert::Shape& shape) {
  std::vector<int64_t> lengths;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) lengths.push_back(shape[axis]);
  return lengths;
}

template <class T>
bool ReadIf(ge::DataType type, const gert::Tensor& tensor, std::vector<int64_t>& values) {
  if (tensor.GetDataType() != type) return false;
  values.assign(tensor.GetData<T>(), tensor.GetData<T>() + tensor.GetShapeSize());
  return true;
}

}  // namespace

void LogError(const char* format, ...) {
  va_list values;
  va_start(values, format);
  std::fputs("[ERROR] ", stderr);
  std::vfprintf(stderr, format, values);
  std::fputc('\n', stderr);
  va_end(values);
}

bool ReadIntegers(const gert::Tensor* tensor, std::vector<int64_t>& values) {
  if (tensor == nullptr) return false;
  if (tensor->GetPlacement() != gert::kOnHost) {
    LogError("the host cannot read an input that has no ValueDepend or InputsDataDependency");
    return false;
  }
  return ReadIf<int32_t>(ge::DT_INT32, *tensor, values) ||
         ReadIf<int64_t>(ge::DT_INT64, *tensor, values) ||
         ReadIf<uint32_t>(ge::DT_UINT32, *tensor, values) ||
         ReadIf<uint64_t>(ge::DT_UINT64, *tensor, values);
}

ge::graphStatus ReducedShape(const gert::Shape& shape, const std::vector<int64_t>& axes,
                             bool keeps_axes, gert::Shape& reduced) {
  const std::vector<int64_t> lengths = LengthsOf(shape);
  const int64_t rank = std::ssize(lengths);
  for (const int64_t axis : axes) {
    if (Ops::Base::CheckAxisBounds(std::max<int64_t>(rank, 1), axis)) continue;
    LogError("the shape %s has no axis %" PRId64, Ops::Base::ToString(shape).c_str(), axis);
    return ge::GRAPH_FAILED;
  }
  reduced.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool goes = std::ranges::count(axes, axis) + std::ranges::count(axes, axis - rank) > 0;
    if (!goes || keeps_axes) reduced.AppendDim(goes ? 1 : lengths[axis]);
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace ascsim::op

namespace Ops::Base {

using ascsim::op::LengthsOf;
using ascsim::op::LogError;

std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }

std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

std::string ToString(const gert::Shape& shape) {
  return fmt::format("[{}]", fmt::join(LengthsOf(shape), ", "));
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::vector<std::string> texts;
  for (const gert::Shape* shape : shapes) texts.push_back(ToString(*shape));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }

bool IsUnknownShape(const gert::Shape& shape) {
  return std::ranges::count(LengthsOf(shape), ge::UNKNOWN_DIM) > 0;
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) shape.AppendDim(ge::UNKNOWN_DIM);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  std::vector<int64_t> reversed;  // Shapes are aligned at their last axes.
  for (const gert::Shape* shape : shapes) {
    const size_t rank = shape->GetDimNum();
    reversed.resize(std::max(reversed.size(), rank), 1);
    for (size_t at = 0; at < rank; ++at) {
      const int64_t length = (*shape)[rank - 1 - at];
      if (reversed[at] == 1) reversed[at] = length;
      if (length == 1 || length == reversed[at]) continue;
      LogError("the shapes %s cannot be broadcast together", ToString(shapes).c_str());
      return false;
    }
  }
  result->SetScalar();
  std::for_each(reversed.rbegin(), reversed.rend(),
                [&](int64_t length) { result->AppendDim(length); });
  return true;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  const gert::Shape* input = context->GetInputShape(0);
  if (input == nullptr) return ge::GRAPH_FAILED;
  for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    *context->GetOutputShape(index) = *input;
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  gert::Shape* output = context->GetOutputShape(0);
  if (output == nullptr || inputs > context->GetComputeNodeInputNum()) return ge::GRAPH_FAILED;
  std::vector<const gert::Shape*> shapes;
  for (size_t index = 0; index < inputs; ++index) shapes.push_back(context->GetInputShape(index));
  return BroadcastShape(shapes, output) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const bool* keeps_axes = context->GetAttrs()->GetBool(0);
  gert::Shape* output = context->GetOutputShape(0);
  std::vector<int64_t> axes;
  if (keeps_axes == nullptr || output == nullptr ||
      !ascsim::op::ReadIntegers(context->GetInputTensor(1), axes)) {
    return ge::GRAPH_FAILED;
  }
  return ascsim::op::ReducedShape(*context->GetInputShape(0), axes, *keeps_axes, *output);
}

ge::graphStatus TilingBaseClass::DoTiling() {
  using Self = TilingBaseClass;
  for (const auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo}) {
    if (const ge::graphStatus status = (this->*step)()) return status;
  }
  if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
  for (const auto step :
       {&Self::DoOpTiling, &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
    if (const ge::graphStatus status = (this->*step)()) return status;
  }
  context_->SetTilingKey(GetTilingKey());
  DumpTilingInfo();
  return ge::GRAPH_SUCCESS;
}

}  // namespace Ops::Base
