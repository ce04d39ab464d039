#include "tensor_runner.h"

#include <optional>
#include <utility>

#include "openmp_team.h"
#include "page_faults.h"

namespace ogive::python {
namespace {

namespace nb = nanobind;

nb::object Interned(const char* name) { return nb::steal(PyUnicode_InternFromString(name)); }

bool IsTrue(const nb::object& value) { return value.ptr() == Py_True; }

bool Any(const nb::tuple& items, auto test) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (test(nb::handle(items[i]))) return true;
  }
  return false;
}

// The kernels spend longer than PyTorch's on starting each row of a slice.
bool HasShortRows(const View& view) {
  constexpr int64_t kShort = 64;
  const std::size_t rank = view.shape().size();
  if (rank < 2 || view.strides()[rank - 1] != 1) return false;
  const int64_t length = view.shape()[rank - 1];
  return length < kShort && view.shape()[rank - 2] > 1 && view.strides()[rank - 2] > length;
}

}  // namespace

TensorRunner::TensorRunner(const nb::module_& torch, nb::tuple observers, uintptr_t gomp_parallel)
    : tensor_type_(torch.attr("Tensor")),
      parameter_type_(torch.attr("nn").attr("Parameter")),
      empty_like_(torch.attr("empty_like")),
      get_num_threads_(torch.attr("get_num_threads")),
      has_torch_function_(torch.attr("overrides").attr("has_torch_function")),
      is_grad_enabled_(torch.attr("is_grad_enabled")),
      is_neg_(tensor_type_.attr("is_neg")),
      is_cpu_(Interned("is_cpu")),
      is_nested_(Interned("is_nested")),
      requires_grad_(Interned("requires_grad")),
      observers_(std::move(observers)),
      exchange_(FindDlpackExchange(tensor_type_)),
      gomp_parallel_(gomp_parallel) {}

// This comes first, since a subclass or a mode would see every other question.
bool TensorRunner::ArePlain(const nb::tuple& inputs) const {
  const auto is_subclass = [&](nb::handle input) {
    return !input.type().is(tensor_type_) && !input.type().is(parameter_type_);
  };
  return exchange_ != nullptr && !Any(inputs, is_subclass) && !IsTrue(has_torch_function_(inputs));
}

bool TensorRunner::NeedGradient(const nb::tuple& inputs) const {
  return Any(inputs,
             [&](nb::handle input) { return IsTrue(nb::getattr(input, requires_grad_)); }) &&
         IsTrue(is_grad_enabled_());
}

bool TensorRunner::Open(const nb::tuple& inputs, Operands& operands) const {
  if (inputs.size() > kMaxInputs) return false;
  if (Any(observers_, [](nb::handle observer) { return bool(nb::bool_(observer())); }))
    return false;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const nb::handle input = inputs[i];
    // DLPack would pass over a pending negation.
    if (IsTrue(nb::getattr(input, is_nested_)) || IsTrue(is_neg_(input)) ||
        !operands[i].TryOpenExchanged(*exchange_, input)) {
      return false;
    }
  }
  return true;
}

bool TensorRunner::Accepts(const nb::tuple& inputs) const {
  Operands operands;
  return ArePlain(inputs) && Open(inputs, operands);
}

nb::object TensorRunner::TryRun(const OperatorInfo& info, const nb::tuple& inputs,
                                nb::handle approximate, nb::handle accuracy, bool in_place,
                                bool only_if_faster) const {
  const auto is_elsewhere = [&](nb::handle input) { return !IsTrue(nb::getattr(input, is_cpu_)); };
  Operands operands;
  if (inputs.size() != info.input_count || !ArePlain(inputs)) return nb::none();
  if (NeedGradient(inputs) || Any(inputs, is_elsewhere) || !Open(inputs, operands))
    return nb::none();
  if (only_if_faster && HasShortRows(operands[0].view())) return nb::bool_(false);
  nb::object outputs[kMaxOutputs];
  for (std::size_t i = 0; i < info.output_count; ++i) {
    const nb::handle like = inputs[InputShapedLike(info, i)];
    outputs[i] = in_place ? nb::borrow(like) : empty_like_(like);
    if (!operands[info.input_count + i].TryOpenExchanged(*exchange_, outputs[i])) return nb::none();
  }
  std::optional<OpenMpTeam> team;
  if (gomp_parallel_ != 0) team.emplace(gomp_parallel_, nb::cast<int>(get_num_threads_()));
  if (team && !in_place) {
    const View& y = operands[info.input_count].view();  // empty_like leaves no gaps.
    std::size_t bytes = SizeOf(y.dtype());
    for (const int64_t extent : y.shape()) bytes *= extent;
    PopulatePages(y.data(), bytes, team->executor());
  }
  try {
    RunWithoutGil(info, operands, info.input_count,
                  ParseOptions(approximate, accuracy, nb::none()));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kInvalidArgument) return nb::none();
    throw;
  }
  if (info.output_count == 1) return outputs[0];
  return nb::make_tuple(outputs[0], outputs[1]);
}

}  // namespace ogive::python
