// op_common's readers of the inputs whose values the host is given.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/op/common/shapes.h"

namespace Ops::Base {

using namespace ge;  // As in the toolkit, where projects count on it.

template <class Stored, class T>
bool GetValueToInteger(const gert::Tensor* tensor, T& value) {
  if (tensor->GetAddr() == nullptr || tensor->GetSize() == 0) return false;
  value = static_cast<T>(*tensor->GetData<Stored>());
  return true;
}

template <class Stored>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  if (tensor->GetAddr() == nullptr) return false;
  shape.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i)
    shape.AppendDim(tensor->GetData<Stored>()[i]);
  return true;
}

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
  std::vector<int64_t> values;
  if (!ascsim::op::ReadIntegers(context->GetInputTensor(input), values) || values.empty())
    return false;
  value = static_cast<T>(values[0]);
  return true;
}

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
  std::vector<int64_t> values;
  if (!ascsim::op::ReadIntegers(context->GetInputTensor(input), values)) return false;
  shape.SetScalar();
  for (const int64_t length : values) shape.AppendDim(length);
  return true;
}

}  // namespace Ops::Base
