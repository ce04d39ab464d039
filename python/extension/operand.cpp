#include "operand.h"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <string>
#include <vector>

namespace ogive::python {
namespace {

namespace nb = nanobind;

constexpr nb::dlpack::dtype Lane(nb::dlpack::dtype_code code, uint8_t bits) {
  return {static_cast<uint8_t>(code), bits, 1};
}

constexpr auto kBFloat16 = Lane(nb::dlpack::dtype_code::Bfloat, 16);

std::optional<DType> DTypeOf(nb::dlpack::dtype dtype) {
  if (dtype == nb::dtype<float>()) return DType::kFloat32;
  if (dtype == nb::dtype<double>()) return DType::kFloat64;
  if (dtype == Lane(nb::dlpack::dtype_code::Float, 16)) return DType::kFloat16;
  if (dtype == kBFloat16) return DType::kBFloat16;
  return std::nullopt;
}

std::optional<DType> DTypeOf(PyArrayObject* array) {
  if (PyArray_ISBYTESWAPPED(array)) return std::nullopt;
  const int type = PyArray_TYPE(array);
  if (type == NPY_FLOAT) return DType::kFloat32;
  if (type == NPY_DOUBLE) return DType::kFloat64;
  if (type == NPY_HALF) return DType::kFloat16;
  if (std::string_view(PyArray_DESCR(array)->typeobj->tp_name).ends_with("bfloat16")) {
    return DType::kBFloat16;
  }
  return std::nullopt;
}

[[noreturn]] void Refuse(std::string_view name, nb::handle array, std::string_view fault) {
  const std::string message =
      std::string(name) + " (" + nb::inst_name(array).c_str() + ") " + std::string(fault);
  throw nb::type_error(message.c_str());
}

}  // namespace

void ImportNumPy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

const DlpackExchange* FindDlpackExchange(nb::handle type) {
  constexpr const char* kName = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), kName) == 0) return nullptr;
  const auto* table =
      static_cast<const DlpackExchange*>(PyCapsule_GetPointer(capsule.ptr(), kName));
  while (table != nullptr && table->major_version != 1) table = table->older;
  return table != nullptr && table->describe != nullptr ? table : nullptr;
}

bool Operand::TryOpenNumPy(nb::handle array, Access access) {
  if (!PyArray_CheckExact(array.ptr())) return false;
  auto* numpy = reinterpret_cast<PyArrayObject*>(array.ptr());
  const std::optional<DType> dtype = DTypeOf(numpy);
  const auto rank = static_cast<std::size_t>(PyArray_NDIM(numpy));
  if (!dtype || rank > kMaxRank) return false;
  if (access == Access::kWrite && !PyArray_ISWRITEABLE(numpy)) return false;
  const auto size = static_cast<int64_t>(SizeOf(*dtype));
  const bool is_dense = PyArray_IS_C_CONTIGUOUS(numpy);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    shape_[axis] = PyArray_DIMS(numpy)[axis];
    if (is_dense) continue;
    const int64_t bytes = PyArray_STRIDES(numpy)[axis];
    if (bytes % size != 0) return false;
    strides_[axis] = bytes / size;
  }
  view_ = View(PyArray_DATA(numpy), *dtype, {shape_, rank}, {strides_, is_dense ? 0 : rank});
  return true;
}

bool Operand::TryOpenExchanged(const DlpackExchange& exchange, nb::handle array) {
  nb::dlpack::dltensor tensor;
  if (exchange.describe(array.ptr(), &tensor) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::optional<DType> dtype = DTypeOf(tensor.dtype);
  const auto rank = static_cast<std::size_t>(tensor.ndim);
  const int device = tensor.device.device_type;
  if (!dtype || rank > kMaxRank || tensor.data == nullptr ||
      (device != nb::device::cpu::value && device != nb::device::cuda::value)) {
    return false;
  }
  std::copy_n(tensor.shape, rank, shape_);
  std::copy_n(tensor.strides, rank, strides_);
  view_ = View(static_cast<char*>(tensor.data) + tensor.byte_offset, *dtype, {shape_, rank},
               {strides_, rank});
  return true;
}

void Operand::Open(nb::handle array, Access access, std::string_view name) {
  if (TryOpenNumPy(array, access)) return;
  if (access == Access::kWrite) {
    nb::ndarray<> writable;
    if (!nb::try_cast(array, writable, /*convert=*/false)) {
      Refuse(name, array, "is not a writable DLPack or buffer object");
    }
    imported_.emplace(writable);
  } else if (!nb::try_cast(array, imported_.emplace(), /*convert=*/false)) {
    Refuse(name, array, "is not a DLPack or buffer object");
  }
  const auto& imported = *imported_;
  const std::optional<DType> dtype = DTypeOf(imported.dtype());
  if (!dtype) Refuse(name, array, "does not hold float16, bfloat16, float32 or float64");
  const int device = imported.device_type();
  if (device != nb::device::cpu::value && device != nb::device::cuda_host::value && !gpu()) {
    Refuse(name, array, "is neither in host memory nor on a CUDA device");
  }
  view_ = View(const_cast<void*>(imported.data()), *dtype, {imported.shape_ptr(), imported.ndim()},
               {imported.stride_ptr(), imported.ndim()});
}

std::optional<int> Operand::gpu() const {
  if (!imported_) return std::nullopt;
  const int device = imported_->device_type();
  if (device != nb::device::cuda::value && device != nb::device::cuda_managed::value) {
    return std::nullopt;
  }
  return imported_->device_id();
}

nb::object NewNumPyLike(nb::handle array) {
  PyObject* made = PyArray_NewLikeArray(reinterpret_cast<PyArrayObject*>(array.ptr()),
                                        NPY_KEEPORDER, nullptr, /*subok=*/0);
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

nb::object SwapBFloat16Label(nb::handle array) {
  using Source = nb::ndarray<nb::ro, nb::device::cpu>;
  Source source;
  if (!nb::try_cast(array, source, /*convert=*/false)) return nb::none();
  const bool is_bfloat16 = source.dtype() == kBFloat16;
  if (!is_bfloat16 && source.dtype() != nb::dtype<uint16_t>()) return nb::none();
  const std::vector<std::size_t> shape(source.shape_ptr(), source.shape_ptr() + source.ndim());
  // The export, not the array, is what keeps the memory alive.
  const nb::capsule owner(new Source(source),
                          [](void* held) noexcept { delete static_cast<Source*>(held); });
  return nb::ndarray<nb::array_api>(const_cast<void*>(source.data()), shape.size(), shape.data(),
                                    owner, source.stride_ptr(),
                                    is_bfloat16 ? nb::dtype<uint16_t>() : kBFloat16)
      .cast();
}

}  // namespace ogive::python
