#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "graph/types.h"

namespace ge {

// What the library's scratch-size functions take.
class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<int64_t> dims) : dims_(std::move(dims)) {}

  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }

  graphStatus SetDim(size_t axis, int64_t length) {
    if (axis >= dims_.size()) return GRAPH_FAILED;
    dims_[axis] = length;
    return GRAPH_SUCCESS;
  }

  // Unlike gert::Shape's, this is zero for a scalar.
  int64_t GetShapeSize() const {
    int64_t size = dims_.empty() ? 0 : 1;
    for (const int64_t length : dims_) size *= length;
    return size;
  }

 private:
  std::vector<int64_t> dims_;
};

}  // namespace ge
