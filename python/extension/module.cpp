// ogive._core: the operator table and the ways to run a row of it. python/ogive/_core.pyi
// describes each function.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <string>
#include <string_view>

#include "arguments.h"
#include "core/call.h"
#include "core/names.h"
#include "core/operators.h"
#include "ogive/ogive.hpp"
#include "ogive/threads.hpp"
#include "openmp_team.h"
#include "operand.h"
#include "tensor_runner.h"
#include "ufuncs.h"

namespace ogive::python {
namespace {

namespace nb = nanobind;
using Access = Operand::Access;
using Shape = std::vector<int64_t>;

nb::object TryRunOnNumPy(const OperatorInfo& info, const nb::tuple& inputs, nb::handle out,
                         nb::handle approximate, nb::handle accuracy, nb::handle device) {
  if (info.output_count != 1 || info.form == Form::kLinear || inputs.size() != info.input_count)
    return nb::none();
  Operands operands;
  nb::object result = out.is_none() ? nb::object() : nb::borrow(out);
  for (std::size_t i = 0; i <= info.input_count; ++i) {
    const bool is_output = i == info.input_count;
    if (is_output && !result) result = NewNumPyLike(inputs[0]);
    const bool opened = is_output ? operands[i].TryOpenNumPy(result, Access::kWrite)
                                  : operands[i].TryOpenNumPy(inputs[i], Access::kRead);
    if (!opened || operands[i].view().dtype() != operands[0].view().dtype()) return nb::none();
  }
  RunWithoutGil(info, operands, info.input_count, ParseOptions(approximate, accuracy, device));
  return result;
}

std::string Place(const Operand& operand) {
  const std::optional<int> gpu = operand.gpu();
  return gpu ? "cuda:" + std::to_string(*gpu) : "cpu";
}

void RunOnAny(const OperatorInfo& info, const nb::tuple& arrays, nb::handle approximate,
              nb::handle accuracy, nb::handle device, uintptr_t stream, uintptr_t gomp_parallel,
              int threads) {
  const std::size_t input_count = arrays.size() - info.output_count;
  if (input_count < info.least_inputs() || input_count > info.input_count) {
    throw nb::type_error("wrong number of operands");
  }
  Options options = ParseOptions(approximate, accuracy, device);
  Operands operands;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const bool is_output = i >= input_count;
    const std::string_view name = is_output ? "out" : info.inputs[i].name;
    operands[i].Open(arrays[i], is_output ? Access::kWrite : Access::kRead, name);
    const auto differs = [&](std::string_view mine, std::string_view first) {
      return std::string(info.name) + ": " + std::string(name) + " is " + std::string(mine) +
             " but " + std::string(info.inputs[0].name) + " is " + std::string(first);
    };
    const DType dtype = operands[i].view().dtype();
    if (const DType first = operands[0].view().dtype(); dtype != first) {
      throw nb::type_error(differs(Name(dtype), Name(first)).c_str());
    }
    if (operands[i].gpu() != operands[0].gpu()) {
      ThrowInvalid(differs("on " + Place(operands[i]), "on " + Place(operands[0])));
    }
  }
  const std::string place = Place(operands[0]);
  if (operands[0].gpu()) {
    if (!device.is_none() && options.device != "cuda" && options.device != place) {
      ThrowInvalid("the data is on " + place + ", so it cannot run on " +
                   std::string(options.device) + "; copy it to the host first");
    }
    options.device = place;
    options.memory = Memory::kDevice;
    options.stream = reinterpret_cast<void*>(stream);
  }
  std::optional<OpenMpTeam> team;
  if (gomp_parallel != 0) team.emplace(gomp_parallel, threads);
  RunWithoutGil(info, operands, input_count, options);
}

template <std::size_t kSize>
nb::tuple Names(const std::array<OperandInfo, kSize>& operands, std::size_t count) {
  nb::list names;
  for (std::size_t i = 0; i < count; ++i) names.append(operands[i].name);
  return nb::tuple(names);
}

nb::tuple RowNames(const OperatorInfo& info) {
  nb::list names;
  const auto collect = [&](const auto& operands) {
    for (const OperandInfo& operand : operands) {
      if (operand.is_row) names.append(operand.name);
    }
  };
  collect(info.inputs);
  collect(info.outputs);
  return nb::tuple(names);
}

nb::tuple OutputsLike(const OperatorInfo& info) {
  const auto position = [&](std::size_t output) { return InputShapedLike(info, output); };
  return info.output_count == 1 ? nb::make_tuple(position(0))
                                : nb::make_tuple(position(0), position(1));
}

void TranslateError(const std::exception_ptr& thrown, void* unavailable) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyObject* type = PyExc_RuntimeError;
    if (error.code() == ErrorCode::kInvalidArgument) type = PyExc_ValueError;
    if (error.code() == ErrorCode::kUnavailable) type = static_cast<PyObject*>(unavailable);
    PyErr_SetString(type, error.what());
  }
}

void BindOperators(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<OperatorInfo>(module, "Operator")
      .def_ro("name", &OperatorInfo::name)
      .def_prop_ro("inputs",
                   [](const OperatorInfo& info) { return Names(info.inputs, info.input_count); })
      .def_prop_ro("outputs",
                   [](const OperatorInfo& info) { return Names(info.outputs, info.output_count); })
      .def_prop_ro("rows", RowNames)
      .def_prop_ro("outputs_like", OutputsLike)
      .def("try_run_on_numpy", TryRunOnNumPy, nb::arg(), any, any, any, any)
      .def("run", RunOnAny, nb::arg(), any, any, any, nb::arg() = 0, nb::arg() = 0, nb::arg() = 0);
  module.def("operators", [] {
    nb::dict table;
    for (const OperatorInfo& info : kOperators) {
      table[nb::cast(info.name)] = nb::cast(info, nb::rv_policy::copy);
    }
    return table;
  });
}

void BindTensorRunner(nb::module_& module) {
  const auto any = nb::arg().none();
  nb::class_<TensorRunner>(module, "TensorRunner")
      .def(nb::init<const nb::module_&, nb::tuple, uintptr_t>())
      .def("accepts", &TensorRunner::Accepts)
      .def("try_run", &TensorRunner::TryRun, nb::arg(), nb::arg(), any, any, nb::arg() = false,
           nb::arg() = false);
}

}  // namespace
}  // namespace ogive::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  namespace nb = nanobind;
  using namespace ogive::python;
  ImportNumPy();
  // PyTorch keeps registered kernels, and so their operators, until the process ends.
  nb::set_leak_warnings(false);

  PyObject* unavailable = PyErr_NewExceptionWithDoc(
      "ogive.UnavailableError", "The device is absent, or lacks this operator, type or tier.",
      PyExc_RuntimeError, nullptr);
  if (unavailable == nullptr) throw nb::python_error();
  module.attr("UnavailableError") = nb::handle(unavailable);
  nb::register_exception_translator(TranslateError, unavailable);

  BindOperators(module);
  BindTensorRunner(module);
  module.def("make_ufuncs", MakeUfuncs);
  module.def(
      "linear_output_shape",
      [](const Shape& x, const Shape& weight, const std::optional<Shape>& bias) {
        return ogive::LinearOutputShape(x, weight, bias);
      },
      nb::arg(), nb::arg(), nb::arg().none());
  module.def("swap_bfloat16_label", SwapBFloat16Label);
  module.def("set_num_threads", ogive::SetNumThreads);
  module.def("get_num_threads", ogive::NumThreads);
  module.def("version", ogive::Version);
  module.def("devices", [] {
    nb::list all;
    for (const ogive::DeviceInfo& device : ogive::Devices()) {
      all.append(nb::make_tuple(device.name, device.built, device.available, device.detail));
    }
    return all;
  });
}
