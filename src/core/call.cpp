#include "core/call.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "core/layout.h"
#include "core/names.h"
#include "core/overlap.h"

namespace ogive {
namespace {

// No address space is this large, and sums of byte offsets below it cannot overflow.
constexpr int64_t kMaxElements = int64_t{1} << 56;

struct Operand {
  const ConstView* view;
  const OperandInfo* info;
  int64_t count;
  bool is_dense;
};

// Messages are built out of line, which keeps a call on a few elements cheap.
template <class Message>
[[noreturn, gnu::cold, gnu::noinline]] void Refuse(const OperatorInfo& info, Message message) {
  ThrowInvalid(std::string(info.name) + ": " + message());
}

std::string NameOf(const Operand& operand) { return std::string(operand.info->name); }

template <class Enum>
bool IsAtMost(Enum value, Enum last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

void CheckOptions(const OperatorInfo& info, const Options& options) {
  const auto require_known = [&](const char* what, auto value, auto last) {
    if (IsAtMost(value, last)) return;
    Refuse(info, [=] {
      return std::string("unknown ") + what + " code " + std::to_string(static_cast<int>(value));
    });
  };
  require_known("accuracy", options.accuracy, Accuracy::kPrecise);
  require_known("approximation", options.approximate, Approximate::kTanh);
  require_known("memory", options.memory, Memory::kDevice);
  if (options.approximate == Approximate::kTanh && !Describe(info.curve).has_tanh_form) {
    Refuse(info, [] { return "only GELU has a tanh approximation"; });
  }
}

// Returns -1 for a negative extent or a count past the limit.
int64_t CheckedCount(std::span<const int64_t> shape) {
  int64_t count = 1;
  bool too_many = false;
  bool is_empty = false;
  for (const int64_t extent : shape) {
    if (extent < 0) return -1;
    is_empty |= extent == 0;
    too_many |= __builtin_mul_overflow(count, extent, &count);
  }
  if (is_empty) return 0;
  return too_many || count > kMaxElements ? -1 : count;
}

bool StridesFit(const ConstView& view) {
  double reach = 0;
  for (std::size_t axis = 0; axis < view.shape().size(); ++axis) {
    reach += std::abs(static_cast<double>(view.strides()[axis])) *
             static_cast<double>(view.shape()[axis] - 1);
  }
  return reach <= static_cast<double>(kMaxElements);
}

// Fills `operand` in place: copying one that was just written would stall, and double a small call.
[[gnu::always_inline]] inline void CheckView(const OperatorInfo& info, const ConstView& view,
                                             const OperandInfo& role, Operand& operand) {
  operand = {&view, &role, CheckedCount(view.shape()), true};
  const auto refuse = [&](auto fault) {
    Refuse(info, [&] { return std::string(role.name) + fault(); });
  };
  if (!IsAtMost(view.dtype(), DType::kFloat64)) {
    refuse([&] {
      return " has unknown dtype code " + std::to_string(static_cast<int>(view.dtype()));
    });
  }
  if (operand.count < 0) {
    refuse([&] {
      return " has shape " + ShapeText(view.shape()) +
             ", with a negative extent or more than 2^56 elements";
    });
  }
  if (operand.count > 0 && view.data() == nullptr) refuse([] { return " has no data pointer"; });
  if (view.strides().empty()) return;
  if (view.strides().size() != view.shape().size()) {
    refuse([&] {
      return " has shape " + ShapeText(view.shape()) + " but strides " + ShapeText(view.strides());
    });
  }
  operand.is_dense = IsDense(view);
  if (!operand.is_dense && !StridesFit(view)) {
    refuse([&] { return "'s strides " + ShapeText(view.strides()) + " span over 2^56 elements"; });
  }
}

bool SameShape(std::span<const int64_t> a, std::span<const int64_t> b) {
  // With a predicate this is a loop, which is cheaper than calling memcmp.
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](int64_t x, int64_t y) { return x == y; });
}

void CheckSameType(const OperatorInfo& info, const Operand& first, const Operand& other) {
  if (other.view->dtype() != first.view->dtype()) {
    Refuse(info, [&] {
      return NameOf(other) + " is " + std::string(Name(other.view->dtype())) + " but " +
             NameOf(first) + " is " + std::string(Name(first.view->dtype()));
    });
  }
}

void CheckAgainstFirst(const OperatorInfo& info, const Operand& first, const Operand& other) {
  CheckSameType(info, first, other);
  std::span<const int64_t> wanted = first.view->shape();
  if (other.info->is_row) {
    if (wanted.empty()) {
      Refuse(info, [&] { return NameOf(first) + " is 0-d and has no axis for " + NameOf(other); });
    }
    wanted = wanted.last(1);
  }
  const std::span<const int64_t> shape = other.view->shape();
  if (SameShape(shape, wanted)) return;
  Refuse(info, [&] {
    return NameOf(other) + " has shape " + ShapeText(shape) + " but must have " +
           ShapeText(wanted) + ", since " + NameOf(first) + " has " +
           ShapeText(first.view->shape());
  });
}

Overlap OverlapOf(const Operand& a, const Operand& b) {
  if (a.count == 0 || b.count == 0) return Overlap::kNone;
  if (!a.is_dense || !b.is_dense) return OverlapOf(*a.view, *b.view);
  const auto a_begin = reinterpret_cast<uintptr_t>(a.view->data());
  const auto b_begin = reinterpret_cast<uintptr_t>(b.view->data());
  if (a_begin == b_begin && a.count == b.count) return Overlap::kSameView;
  const std::size_t size = SizeOf(a.view->dtype());
  const bool apart = a_begin + a.count * size <= b_begin || b_begin + b.count * size <= a_begin;
  return apart ? Overlap::kNone : Overlap::kPartial;
}

const char* Verb(Overlap overlap) {
  return overlap == Overlap::kUndecided ? " may overlap " : " overlaps ";
}

void CheckOutputIsApart(const OperatorInfo& info, const Operand* operands, std::size_t position) {
  const Operand& output = operands[position];
  if (!output.is_dense) {
    if (const Overlap overlap = SelfOverlapOf(*output.view); overlap != Overlap::kNone) {
      Refuse(info, [&] {
        return NameOf(output) + Verb(overlap) + "itself, with strides " +
               ShapeText(output.view->strides());
      });
    }
  }
  for (std::size_t i = 0; i < position; ++i) {
    const Operand& other = operands[i];
    const Overlap overlap = OverlapOf(output, other);
    if (overlap == Overlap::kNone) continue;
    // A row is read again for every row of x, so it is never safe to work on in place.
    const bool may_be_in_place = info.form != Form::kLinear && i < info.input_count &&
                                 !other.info->is_row && !output.info->is_row;
    if (overlap == Overlap::kSameView && may_be_in_place) continue;
    Refuse(info, [&] {
      return NameOf(output) + Verb(overlap) + NameOf(other) +
             (may_be_in_place ? " in part; pass the same view to work in place, or separate memory"
                              : "; give it separate memory");
    });
  }
}

// Accepts the usual call in a few nanoseconds: dense views of one type and shape, apart or in
// place. Returns their count, or -1 to leave the decision to the checks above.
int64_t CountIfPlain(const OperatorInfo& info, std::span<const ConstView> inputs,
                     const View& output) {
  const std::span<const int64_t> shape = output.shape();
  const int64_t count = CheckedCount(shape);
  if (count <= 0 || info.output_count != 1 || info.inputs[1].is_row ||
      !IsAtMost(output.dtype(), DType::kFloat64)) {
    return -1;
  }
  const auto is_plain = [&](const auto& view) {
    return view.data() != nullptr && view.dtype() == output.dtype() &&
           SameShape(view.shape(), shape) &&
           (view.strides().empty() || (view.strides().size() == shape.size() && IsDense(view)));
  };
  const auto written = reinterpret_cast<uintptr_t>(output.data());
  for (const ConstView& input : inputs) {
    const auto read = reinterpret_cast<uintptr_t>(input.data());
    const uintptr_t distance = std::max(read, written) - std::min(read, written);
    if (!is_plain(input) || (distance > 0 && distance < count * SizeOf(output.dtype()))) return -1;
  }
  return is_plain(output) ? count : -1;
}

[[gnu::noinline]] Call ValidateLinear(const OperatorInfo& info, Curve curve,
                                      std::span<const ConstView> inputs,
                                      std::span<const View> outputs, const Options& options) {
  const ConstView y = outputs[0];
  Operand operands[kMaxInputs + 1];
  bool is_dense = true;
  for (std::size_t i = 0; i <= inputs.size(); ++i) {
    const bool is_output = i == inputs.size();
    CheckView(info, is_output ? y : inputs[i], is_output ? info.outputs[0] : info.inputs[i],
              operands[i]);
    CheckSameType(info, operands[0], operands[i]);
    is_dense &= operands[i].is_dense;
  }
  const std::vector<int64_t> wanted =
      LinearOutputShape(inputs[0].shape(), inputs[1].shape(),
                        inputs.size() > 2 ? std::optional(inputs[2].shape()) : std::nullopt);
  if (!SameShape(y.shape(), wanted)) {
    Refuse(info, [&] {
      return "y has shape " + ShapeText(y.shape()) + " but must have " + ShapeText(wanted) +
             ", since x has " + ShapeText(inputs[0].shape()) + " and weight has " +
             ShapeText(inputs[1].shape());
    });
  }
  CheckOutputIsApart(info, operands, inputs.size());
  return {info,     curve,  y.dtype(), inputs, outputs, operands[inputs.size()].count,
          is_dense, options};
}

}  // namespace

std::vector<int64_t> LinearOutputShape(std::span<const int64_t> x, std::span<const int64_t> weight,
                                       std::optional<std::span<const int64_t>> bias) {
  const auto refuse = [&](const char* name, std::span<const int64_t> shape, const char* rule) {
    Refuse(Describe(Op::kLinearGelu), [&] {
      return name + (" has shape " + ShapeText(shape)) + " and weight has shape " +
             ShapeText(weight) + ", but " + rule;
    });
  };
  if (x.empty() || weight.size() != 2 || x.back() != weight[1]) {
    refuse("x", x, "they must be (..., K) and (N, K)");
  }
  if (bias && !SameShape(*bias, weight.first(1))) {
    refuse("bias", *bias, "they must be (N,) and (N, K)");
  }
  const int64_t rows = CheckedCount(x.first(x.size() - 1));
  if (rows < 0 || std::max({rows, weight[0], weight[1]}) > INT32_MAX) {
    refuse("x", x, "M, N and K must each be below 2^31");
  }
  std::vector<int64_t> y(x.begin(), x.end());
  y.back() = weight[0];
  return y;
}

void CheckOperandCounts(const OperatorInfo& info, int64_t inputs, int64_t outputs) {
  const bool has_all = std::cmp_equal(inputs, info.input_count);
  if ((has_all || std::cmp_equal(inputs, info.least_inputs())) &&
      std::cmp_equal(outputs, info.output_count)) {
    return;
  }
  Refuse(info, [&] {
    return (info.form == Form::kLinear ? "takes 2 or " : "takes ") +
           std::to_string(info.input_count) + " input(s) and " + std::to_string(info.output_count) +
           " output(s), not " + std::to_string(inputs) + " and " + std::to_string(outputs);
  });
}

Call Validate(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
              const Options& options) {
  if (static_cast<std::size_t>(op) >= std::size(kOperators)) {
    ThrowInvalid("unknown operator code " + std::to_string(static_cast<int>(op)));
  }
  const OperatorInfo& info = Describe(op);
  CheckOperandCounts(info, std::ssize(inputs), std::ssize(outputs));
  CheckOptions(info, options);
  const Curve curve = CurveOf(info, options.approximate);
  if (info.form == Form::kLinear) return ValidateLinear(info, curve, inputs, outputs, options);
  if (const int64_t count = CountIfPlain(info, inputs, outputs[0]); count > 0) {
    return {info, curve, inputs[0].dtype(), inputs, outputs, count, true, options};
  }

  const ConstView written[kMaxOutputs] = {outputs.front(), outputs.back()};
  Operand operands[kMaxInputs + kMaxOutputs];
  CheckView(info, inputs[0], info.inputs[0], operands[0]);
  bool is_dense = operands[0].is_dense;
  for (std::size_t i = 1; i < inputs.size() + outputs.size(); ++i) {
    const bool is_output = i >= inputs.size();
    const std::size_t k = i - (is_output ? inputs.size() : 0);
    CheckView(info, is_output ? written[k] : inputs[k],
              is_output ? info.outputs[k] : info.inputs[k], operands[i]);
    CheckAgainstFirst(info, operands[0], operands[i]);
    if (is_output) CheckOutputIsApart(info, operands, i);
    is_dense &= operands[i].is_dense;
  }
  return {info, curve, inputs[0].dtype(), inputs, outputs, operands[0].count, is_dense, options};
}

}  // namespace ogive
