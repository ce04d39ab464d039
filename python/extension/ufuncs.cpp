#include "ufuncs.h"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/ndarraytypes.h>
#include <numpy/ufuncobject.h>

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <exception>

#include "ogive/ogive.hpp"

namespace ogive::python {
namespace {

namespace nb = nanobind;

template <class T>
void RunDense(Op op, const void* x, void* y, int64_t count) {
  constexpr DType kType = sizeof(T) == 4 ? DType::kFloat32 : DType::kFloat64;
  const ConstView input(x, kType, count);
  const View output(y, kType, count);
  Run(op, {&input, 1}, {&output, 1}, {.accuracy = Accuracy::kPrecise});
}

// NumPy may pass any steps, and an output that trails the input in the same memory.
template <class T>
void RunStrided(Op op, const char* x, npy_intp x_step, char* y, npy_intp y_step, npy_intp count) {
  constexpr npy_intp kSize = sizeof(T);
  const auto from = reinterpret_cast<intptr_t>(x), to = reinterpret_cast<intptr_t>(y);
  const bool overlap = from != to && std::abs(from - to) < count * kSize;
  if (x_step == kSize && y_step == kSize && !overlap) return RunDense<T>(op, x, y, count);

  constexpr npy_intp kBlock = 1024;
  T block[kBlock];
  for (npy_intp first = 0; first < count; first += kBlock) {
    const npy_intp length = std::min(kBlock, count - first);
    for (npy_intp i = 0; i < length; ++i) std::memcpy(block + i, x + (first + i) * x_step, kSize);
    RunDense<T>(op, block, block, length);
    for (npy_intp i = 0; i < length; ++i) std::memcpy(y + (first + i) * y_step, block + i, kSize);
  }
}

template <Op kOp, class T>
void Loop(char** arrays, const npy_intp* count, const npy_intp* steps, void* /*data*/) noexcept {
  // NumPy would warn of each flag that a kernel raises on its way to a right result.
  const int raised_before = std::fetestexcept(FE_ALL_EXCEPT);
  try {
    RunStrided<T>(kOp, arrays[0], steps[0], arrays[1], steps[1], *count);
  } catch (const std::exception& error) {
    const nb::gil_scoped_acquire gil;
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  const int raised = std::fetestexcept(FE_ALL_EXCEPT) & ~raised_before & ~FE_INEXACT;
  if (raised != 0) std::feclearexcept(raised);
}

template <Op kOp>
void Add(nb::dict& ufuncs, const char* name, const char* doc) {
  // Another type takes the first loop that can hold it, so this order gives SciPy's rule: only
  // float32 stays float32.
  static PyUFuncGenericFunction loops[] = {Loop<kOp, double>, Loop<kOp, float>};
  static const char types[] = {NPY_DOUBLE, NPY_DOUBLE, NPY_FLOAT, NPY_FLOAT};
  static void* const data[] = {nullptr, nullptr};
  PyObject* ufunc = PyUFunc_FromFuncAndData(loops, data, types, /*ntypes=*/2, /*nin=*/1,
                                            /*nout=*/1, PyUFunc_None, name, doc, 0);
  if (ufunc == nullptr) throw nb::python_error();
  ufuncs[name] = nb::steal(ufunc);
}

}  // namespace

nb::dict MakeUfuncs() {
  if (PyUFunc_ImportUFuncAPI() < 0) throw nb::python_error();
  nb::dict ufuncs;
  Add<Op::kErf>(ufuncs, "erf", "The error function.");
  Add<Op::kErfc>(ufuncs, "erfc", "1 - erf(x), without cancellation.");
  Add<Op::kNdtr>(ufuncs, "ndtr", "The standard normal distribution function, Phi(x).");
  return ufuncs;
}

}  // namespace ogive::python
