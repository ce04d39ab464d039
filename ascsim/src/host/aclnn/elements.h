// Converts and copies the elements of views, on the host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/aclnn/objects.h"

namespace ascsim::aclnn {

// Whether elements of the one type can be copied to the other.
bool CanConvert(ge::DataType from, ge::DataType to);
void Convert(const void* from, ge::DataType from_type, void* to, ge::DataType to_type);

// The bytes that a view which is not empty reaches, counted from its first element.
struct Extent {
  int64_t begin = 0;
  int64_t end = 0;
};
Extent ExtentOf(const aclTensor& view);

// The two have as many elements, and are walked in row-major order.
void CopyElements(const aclTensor& from, const aclTensor& to);

// One axis of `count` values.
aclTensor TensorOfValues(const void* values, ge::DataType from, uint64_t count, ge::DataType to);

}  // namespace ascsim::aclnn
