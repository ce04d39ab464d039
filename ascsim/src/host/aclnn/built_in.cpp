// Each of these makes a view, and then copies it to a dense tensor if it is not one.
#include "ascsim/aclnn/built_in.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "ascsim/aclnn/utilities.h"
#include "host/aclnn/elements.h"
#include "host/aclnn/plan.h"

namespace l0op {
namespace {

using ascsim::aclnn::Storage;

const aclTensor* Misfit(const std::string& function) {
  ascsim::aclnn::Refuse(ACLNN_ERR_PARAM_INVALID, function + ": the shapes do not fit");
  return nullptr;
}

op::Shape ShapeOf(const std::vector<int64_t>& dims) {
  op::Shape shape;
  op::ToShape(dims, shape);
  return shape;
}

op::Shape ShapeOf(const aclIntArray& dims) { return ShapeOf({dims.begin(), dims.end()}); }

// Values stay on the host, where a tiling function may read them.
const aclTensor* Materialize(const aclTensor& view, op::DataType type, aclOpExecutor* executor) {
  aclTensor* const dense = executor->AllocTensor(view.GetViewShape(), type, view.GetViewFormat());
  constexpr int64_t kMostValues = 4096;
  if (view.storage()->kind == Storage::Kind::kValues && view.Size() <= kMostValues &&
      ascsim::aclnn::CanConvert(view.GetDataType(), type)) {
    dense->storage()->kind = Storage::Kind::kValues;
    dense->storage()->values.resize(ge::GetSizeInBytes(view.Size(), type));
    ascsim::aclnn::CopyElements(view, *dense);
  } else {
    executor->plan().AddCopy(view, *dense);
  }
  return dense;
}

// The axes, counted from the front and sorted; nothing if one is out of range.
std::optional<std::vector<int64_t>> SortedAxes(const aclIntArray& given, int64_t rank) {
  std::vector<int64_t> axes;
  for (const int64_t axis : given) {
    if (axis < -rank || axis >= rank) return std::nullopt;
    axes.push_back(axis < 0 ? axis + rank : axis);
  }
  std::ranges::sort(axes);
  return axes;
}

const aclTensor* Broadcast(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  op::Shape both;
  if (!op::BroadcastInferShape(x->GetViewShape(), shape, both) || both != shape) {
    return Misfit("BroadcastTo");
  }
  op::Strides strides(shape.GetDimNum());
  const size_t rank = x->GetViewShape().GetDimNum();
  for (size_t axis = 0; axis < rank; ++axis) {
    if (x->GetViewShape()[axis] == 1) continue;
    strides[axis + strides.size() - rank] = x->GetViewStrides()[axis];
  }
  return Contiguous(executor->CreateView(x, shape, shape, strides, x->GetViewOffset()), executor);
}

// Never a view of `value` itself, since a kernel may write to the result.
const aclTensor* Filled(const aclTensor* value, const op::Shape& shape, aclOpExecutor* executor) {
  const op::Strides none(shape.GetDimNum());
  return Materialize(*executor->CreateView(value, shape, shape, none, value->GetViewOffset()),
                     value->GetDataType(), executor);
}

const aclTensor* FilledLike(const aclTensor* x, int value, aclOpExecutor* executor) {
  if (x == nullptr) return nullptr;
  return Filled(executor->ConvertToTensor(&value, 1, x->GetDataType()), x->GetViewShape(),
                executor);
}

}  // namespace

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return op::IsContiguous(x) ? x : Materialize(*x, x->GetDataType(), executor);
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  if (x == nullptr || y == nullptr) return nullptr;
  if (x->Size() != y->Size()) return Misfit(__func__);
  if (x->GetDataType() != y->GetDataType()) {
    ascsim::aclnn::Refuse(ACLNN_ERR_PARAM_INVALID, "ViewCopy: the data types differ");
    return nullptr;
  }
  const bool is_in_place =
      x == y || (x->storage() == y->storage() && x->GetViewOffset() == y->GetViewOffset() &&
                 op::IsContiguous(x) && op::IsContiguous(y));
  if (!is_in_place) executor->plan().AddCopy(*x, *y);
  return y;
}

const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor) {
  return x == nullptr || x->GetDataType() == type ? x : Materialize(*x, type, executor);
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
  if (x == nullptr) return nullptr;
  aclTensor* const view = executor != nullptr ? executor->Keep(*x) : const_cast<aclTensor*>(x);
  view->SetViewFormat(format);
  view->SetStorageFormat(format);
  view->SetOriginalFormat(format);
  return view;
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  if (x == nullptr) return nullptr;
  std::vector<int64_t> dims = op::ToShapeVector(shape);
  if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
    *open = 1;
    *open = x->Size() / std::max<int64_t>(ShapeOf(dims).GetShapeSize(), 1);
  }
  if (ShapeOf(dims).GetShapeSize() != x->Size()) return Misfit(__func__);
  const aclTensor* const dense = Contiguous(x, executor);
  return executor->CreateView(dense, ShapeOf(dims), dense->GetViewOffset());
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return shape == nullptr ? nullptr : Reshape(x, ShapeOf(*shape), executor);
}

const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  if (x == nullptr || axes == nullptr) return nullptr;
  std::vector<int64_t> dims = op::ToShapeVector(x->GetViewShape());
  const auto sorted = SortedAxes(*axes, static_cast<int64_t>(dims.size() + axes->Size()));
  if (!sorted || std::ranges::adjacent_find(*sorted) != sorted->end()) return Misfit(__func__);
  for (const int64_t axis : *sorted) dims.insert(dims.begin() + axis, 1);
  return Reshape(x, ShapeOf(dims), executor);
}

const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
  return UnsqueezeNd(x, executor->AllocIntArray(&axis, 1), executor);
}

// With no axes, all those of length one go.
const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  if (x == nullptr || axes == nullptr) return nullptr;
  const std::vector<int64_t> dims = op::ToShapeVector(x->GetViewShape());
  const auto sorted = SortedAxes(*axes, std::ssize(dims));
  if (!sorted) return Misfit(__func__);
  op::Shape shape;
  for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
    const bool is_named = sorted->empty() || std::ranges::binary_search(*sorted, axis);
    if (!is_named || dims[axis] != 1) shape.AppendDim(dims[axis]);
  }
  return Reshape(x, shape, executor);
}

const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
  return SqueezeNd(x, executor->AllocIntArray(&axis, 1), executor);
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  if (x == nullptr || axes == nullptr) return nullptr;
  std::vector<int64_t> all(x->GetViewShape().GetDimNum());
  std::iota(all.begin(), all.end(), 0);
  if (SortedAxes(*axes, std::ssize(all)) != all) return Misfit(__func__);
  op::Shape shape;
  op::Strides strides;
  for (int64_t axis : *axes) {
    if (axis < 0) axis += std::ssize(all);
    shape.AppendDim(x->GetViewShape()[axis]);
    strides.push_back(x->GetViewStrides()[axis]);
  }
  return Contiguous(executor->CreateView(x, shape, shape, strides, x->GetViewOffset()), executor);
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape,
                             aclOpExecutor* executor) {
  return x == nullptr || shape == nullptr ? nullptr : Broadcast(x, ShapeOf(*shape), executor);
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* /*shape*/,
                             aclOpExecutor* executor) {
  if (x == nullptr || y == nullptr) return nullptr;
  return ViewCopy(Broadcast(x, y->GetViewShape(), executor), y, executor);
}

// A size of -1 reaches to the end of its axis.
const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor) {
  if (x == nullptr || offsets == nullptr || sizes == nullptr) return nullptr;
  op::Shape shape = x->GetViewShape();
  if (offsets->Size() != shape.GetDimNum() || sizes->Size() != shape.GetDimNum()) {
    return Misfit(__func__);
  }
  int64_t offset = x->GetViewOffset();
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    const int64_t left = shape[axis] - (*offsets)[axis];
    shape[axis] = (*sizes)[axis] == -1 ? left : (*sizes)[axis];
    if ((*offsets)[axis] < 0 || shape[axis] < 0 || shape[axis] > left) return Misfit(__func__);
    offset += (*offsets)[axis] * x->GetViewStrides()[axis];
  }
  return Contiguous(executor->CreateView(x, shape, shape, x->GetViewStrides(), offset), executor);
}

const aclTensor* Fill(const aclTensor* /*dims*/, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor) {
  return value == nullptr || shape == nullptr ? nullptr : Filled(value, ShapeOf(*shape), executor);
}

const aclTensor* ZerosLike(const aclTensor* x, aclOpExecutor* executor) {
  return FilledLike(x, 0, executor);
}

const aclTensor* OnesLike(const aclTensor* x, aclOpExecutor* executor) {
  return FilledLike(x, 1, executor);
}

}  // namespace l0op
