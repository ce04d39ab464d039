#include "contest/problem.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "contest/inputs.h"
#include "core/elements.h"
#include "core/names.h"
#include "lab/accuracy/contest_rule.h"
#include "lab/files/generate.h"

namespace ogive::contest {
namespace {

using ascsim::Operands;
using ascsim::op::Tensor;

constexpr std::pair<DType, ge::DataType> kTypes[] = {{DType::kFloat32, ge::DT_FLOAT},
                                                     {DType::kFloat16, ge::DT_FLOAT16},
                                                     {DType::kBFloat16, ge::DT_BF16}};

Operands OperandsFor(const OperatorInfo& info, const judge::Case& tried) {
  if (!tried.more_shapes.empty() || !tried.more_types.empty() || !tried.attributes.empty()) {
    throw judge::IllegalCase("a case of it is one shape and one type");
  }
  Operands operands{{}, {{{{tried.type, tried.shape}}}}};
  const judge::Shape row = {tried.shape.empty() ? 1 : tried.shape.back()};
  for (std::size_t i = 0; i < info.input_count; ++i) {
    operands.inputs.push_back({{{tried.type, info.inputs[i].is_row ? row : tried.shape}}});
  }
  return operands;
}

struct Pools {
  InputPool contest_range;
  InputPool whole_line;
  InputPool second;
};

const Pools& PoolsFor(DType dtype) {
  static std::mutex mutex;
  static std::map<DType, Pools> pools;
  const std::lock_guard lock(mutex);
  if (!pools.contains(dtype)) {
    pools.emplace(dtype, Pools{InputPool::ContestRange(dtype), InputPool::WholeLine(dtype),
                               InputPool::SecondInput(dtype)});
  }
  return pools.at(dtype);
}

void Fill(const judge::Case& /*tried*/, judge::Values values, int64_t first,
          const Operands& operands) {
  for (std::size_t i = 0; i < operands.inputs.size(); ++i) {
    const Tensor& input = operands.inputs[i].tensors[0];
    const Pools& pools = PoolsFor(ToDType(input.type));
    const InputPool& pool = i > 0                                    ? pools.second
                            : values == judge::Values::kContestRange ? pools.contest_range
                                                                     : pools.whole_line;
    pool.Take(first, ascsim::CountOf(input.shape), input.data);
  }
}

void Reference(const OperatorInfo& info, Approximate approximate, const Operands& operands) {
  const Tensor& output = operands.outputs[0].tensors[0];
  const DType dtype = ToDType(output.type);
  const Contract contract(CurveOf(info, approximate), info.form, dtype, Accuracy::kFast);
  const int64_t count = ascsim::CountOf(output.shape);
  const int64_t lengths[] = {count, ascsim::CountOf(operands.inputs.back().tensors[0].shape)};
  // The inputs repeat, and so do the results, unless a row repeats at a length of its own.
  const auto* first = static_cast<const std::byte*>(operands.inputs[0].tensors[0].data);
  const int64_t period = std::min(count, InputPool::kPeriod);
  const bool repeats = lengths[1] == count && std::memcmp(first, first + period * SizeOf(dtype),
                                                          (count - period) * SizeOf(dtype)) == 0;
  const int64_t computed = repeats ? period : count;
  for (int64_t i = 0; i < computed; ++i) {
    double inputs[std::size(lengths)];
    for (std::size_t k = 0; k < info.input_count; ++k) {
      inputs[k] = LoadElement(dtype, operands.inputs[k].tensors[0].data, i % lengths[k]);
    }
    StoreElement(dtype, output.data, i, contract.Expect({inputs, info.input_count}).want);
  }
  for (int64_t start = computed; start < count; start += computed) {
    std::memcpy(static_cast<std::byte*>(output.data) + start * SizeOf(dtype), output.data,
                std::min(computed, count - start) * SizeOf(dtype));
  }
}

}  // namespace

judge::Problem ProblemFor(const OperatorInfo& info, Approximate approximate) {
  if (info.output_count != 1) {
    ThrowInvalid(std::string(info.name) + " has two outputs, and the judge takes one");
  }
  judge::Problem problem;
  problem.name = info.name;
  if (approximate == Approximate::kTanh) problem.options["approximate"] = "tanh";
  for (std::size_t i = 0; i < info.input_count; ++i)
    problem.input_names.emplace_back(info.inputs[i].name);
  problem.starts = {{{1}, ge::DT_FLOAT}, {{1}, ge::DT_FLOAT16}};
  problem.guesses = {{{1}, ge::DT_BF16}};
  problem.operands = [&info](const judge::Case& tried) { return OperandsFor(info, tried); };
  problem.fill = Fill;
  problem.reference = [&info, approximate](const judge::Case& /*tried*/, const Operands& operands) {
    Reference(info, approximate, operands);
  };
  problem.tolerance = [](const judge::Case& tried, std::size_t /*output*/) {
    const auto [tolerance, share] = lab::ContestRuleFor(ToDType(tried.type));
    return judge::Tolerance{tolerance.rtol, tolerance.atol, share};
  };
  problem.edge_values = std::ssize(lab::EdgeValues(DType::kFloat32));
  problem.whole_line_values = InputPool::kPeriod;
  return problem;
}

ge::DataType ToGraphType(DType dtype) {
  for (const auto& [ours, theirs] : kTypes) {
    if (ours == dtype) return theirs;
  }
  ThrowInvalid("Ascend C has no f64; choose f32, f16 or bf16");
}

DType ToDType(ge::DataType type) {
  for (const auto& [ours, theirs] : kTypes) {
    if (theirs == type) return ours;
  }
  ThrowInvalid("the contest's types are f32, f16 and bf16");
}

std::vector<Finding> ToFindings(std::span<const judge::Finding> findings) {
  std::vector<Finding> ours;
  for (const auto& [id, severity, file, line, message] : findings) {
    ours.push_back({id, severity, file, line, message});
  }
  return ours;
}

lab::Evaluate EvaluatorFor(const judge::Judge& kernel, DType dtype,
                           void (*check)(const std::vector<Finding>&)) {
  return [launch = kernel.NewLauncher(), &problem = kernel.problem(), dtype, check](
             std::span<const void* const> inputs, void* output, int64_t count) {
    const judge::Case tried{{count}, ToGraphType(dtype)};
    Operands operands = problem.operands(tried);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      operands.inputs[i].tensors[0].data = const_cast<void*>(inputs[i]);
    }
    operands.outputs[0].tensors[0].data = output;
    check(ToFindings(launch(operands)));
  };
}

}  // namespace ogive::contest
