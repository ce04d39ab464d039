#include "arguments.h"

#include <nanobind/stl/string_view.h>

#include <string>
#include <string_view>

#include "core/names.h"

namespace ogive::python {
namespace {

namespace nb = nanobind;

// nanobind's own message for a mistyped argument would show this private module's signature.
std::string_view Text(nb::handle value, const char* name) {
  std::string_view text;
  if (nb::try_cast(value, text, /*convert=*/false)) return text;
  const std::string message =
      std::string(name) + " must be a str, not " + nb::inst_name(value).c_str();
  throw nb::type_error(message.c_str());
}

}  // namespace

Options ParseOptions(nb::handle approximate, nb::handle accuracy, nb::handle device) {
  return {.accuracy = ParseAccuracy(Text(accuracy, "accuracy")),
          .approximate = ParseApproximate(Text(approximate, "approximate")),
          .device = device.is_none() ? "cpu" : Text(device, "device")};
}

void RunWithoutGil(const OperatorInfo& info, const Operands& operands, std::size_t input_count,
                   const Options& options) {
  ConstView inputs[kMaxInputs];
  View outputs[kMaxOutputs];
  for (std::size_t i = 0; i < input_count; ++i) inputs[i] = operands[i].view();
  for (std::size_t i = 0; i < info.output_count; ++i) outputs[i] = operands[input_count + i].view();
  const nb::gil_scoped_release release;
  Run(info.op, {inputs, input_count}, {outputs, info.output_count}, options);
}

}  // namespace ogive::python
