#include "judge/problem/stated_problem.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "judge/problem/relations.h"
#include "judge/problem/values.h"
#include "toolchain/op_builder.h"

namespace ascsim::judge {
namespace {

struct TypeRule {
  tensorio::ElementType element;
  Tolerance usual;
  double half_unit;  // In the last place, relative.
};

// No template shows bfloat16's tolerance. Like float16's, this one allows a unit in the last place.
constexpr TypeRule kTypeRules[] = {{tensorio::ElementType::kFloat16, {1e-3, 1e-3, 1e-3}, 0x1p-11},
                                   {tensorio::ElementType::kBFloat16, {8e-3, 8e-3, 1e-3}, 0x1p-8},
                                   {tensorio::ElementType::kFloat32, {1e-4, 1e-4, 1e-4}, 0x1p-24},
                                   {tensorio::ElementType::kFloat64, {1e-4, 1e-4, 1e-4}, 0x1p-53}};

TypeRule RuleOf(ge::DataType type) {
  const tensorio::ElementType element = worker::TypeOf(type).element;
  const TypeRule* rule = std::ranges::find(kTypeRules, element, &TypeRule::element);
  return rule != std::end(kTypeRules) ? *rule : TypeRule{element, {}, 0};
}

std::vector<Operand> Bare(const std::vector<StatedOperand>& stated) {
  std::vector<Operand> operands;
  for (const StatedOperand& each : stated) {
    Operand& operand = operands.emplace_back(Operand{{}, each.is_list});
    for (const StatedTensor& tensor : each.tensors) {
      operand.tensors.push_back({tensor.type, tensor.shape});
    }
  }
  return operands;
}

std::string Spelled(const op::Tensor& tensor) {
  return fmt::format("{} {}", worker::TypeOf(tensor.type).numpy_name,
                     tensorio::ShapeText(tensor.shape));
}

// A sample script lists its outputs' tensors in one row, whatever the operands are.
void Regroup(std::vector<StatedOperand>& stated, const std::vector<Operand>& returned) {
  const std::vector<StatedTensor*> tensors = TensorsIn(stated);
  std::vector<StatedOperand> groups;
  size_t next = 0;
  for (const Operand& operand : returned) {
    StatedOperand& group = groups.emplace_back(StatedOperand{{}, operand.is_list});
    for (const op::Tensor& tensor : operand.tensors) {
      group.tensors.push_back(tensors.empty() ? StatedTensor{tensor.type, tensor.shape}
                                              : *tensors[next++]);
    }
  }
  stated = std::move(groups);
}

// As the templates take it: several outputs may come as a list, and an optional one that the case
// leaves out may be returned all the same.
void Conform(std::vector<Operand>& returned, const std::vector<StatedOperand>& stated) {
  if (returned.size() == 1 && returned[0].is_list && !stated.empty() && !stated[0].is_list) {
    const std::vector<op::Tensor> members = returned[0].tensors;
    returned.clear();
    for (const op::Tensor& member : members) returned.push_back({{member}});
  }
  while (returned.size() < stated.size() && stated[returned.size()].tensors.empty()) {
    returned.emplace_back();
  }
  for (size_t at = 0; returned.size() == stated.size() && at < stated.size(); ++at) {
    if (stated[at].tensors.empty()) returned[at].tensors.clear();
  }
}

void Convert(const op::Tensor& from, const op::Tensor& to) {
  const Elements source(from);
  const Elements target(to);
  if (from.type == to.type) {
    std::memcpy(to.data, from.data, BytesOf(from));
  } else {
    for (int64_t at = 0; at < std::min(source.size(), target.size()); ++at) {
      target.Set(at, source[at]);
    }
  }
  target.Repeat(source.size());
}

bool Repeats(const op::Tensor& tensor) {
  const size_t period = BytesOf({tensor.type, {kPeriod}});
  const auto* data = static_cast<const std::byte*>(tensor.data);
  return CountOf(tensor.shape) == 1 ||
         std::memcmp(data, data + period, BytesOf(tensor) - period) == 0;
}

// A script may write 1 for 1.0, and the values that are tried near it should still have fractions.
void TypeAttributes(Attributes& attributes, const op::Declaration& declaration) {
  for (size_t at = 0; at < declaration.attribute_forms.size(); ++at) {
    if (declaration.attribute_forms[at].type != op::AttributeType::kFloat) continue;
    for (auto& [name, json] : attributes) {
      const bool is_whole = json.find_first_not_of("-0123456789") == json.npos;
      if (name == declaration.attributes[at] && is_whole) json += ".0";
    }
  }
}

}  // namespace

StatedProblem::StatedProblem(Statement statement, std::shared_ptr<Reference> reference,
                             ProblemOptions options, const op::Declaration* declaration)
    : statement_(std::move(statement)),
      reference_(std::move(reference)),
      options_(std::move(options)) {
  Adopt(declaration);
  for (size_t index = 0; index < statement_.cases.size(); ++index) CheckListed(index, declaration);
  if (declaration != nullptr && statement_.combinations.empty()) {
    const StatedCase& listed = statement_.cases[0];
    const bool fits = declaration->inputs.size() >= listed.inputs.size() &&
                      declaration->outputs.size() >= listed.outputs.size();
    for (size_t variant = 0; fits && variant < declaration->outputs[0].types.size(); ++variant) {
      std::vector<ge::DataType>& types = statement_.combinations.emplace_back();
      for (size_t at = 0; at < listed.inputs.size(); ++at) {
        types.push_back(declaration->inputs[at].types[variant]);
      }
      for (size_t at = 0; at < listed.outputs.size(); ++at) {
        types.push_back(declaration->outputs[at].types[variant]);
      }
    }
  }
  is_elementwise_ = ActsOnEachElement();
}

// A project says what no script does: the operator's name, and what may be left out.
void StatedProblem::Adopt(const op::Declaration* declaration) {
  if (declaration != nullptr && statement_.combinations.empty()) {
    statement_.name = declaration->name;
  }
  for (StatedCase& listed : statement_.cases) {
    if (declaration != nullptr) TypeAttributes(listed.attributes, *declaration);
    std::vector<ge::DataType> types = TypesOf(listed);
    types.resize(listed.inputs.size());
    const auto variant =
        declaration != nullptr ? toolchain::FindVariant(*declaration, types) : std::nullopt;
    for (size_t at = 0; at < listed.inputs.size(); ++at) {
      StatedOperand& input = listed.inputs[at];
      if (variant) input.is_optional = declaration->inputs[at].optional;
      for (StatedTensor& tensor : input.tensors) {
        if (tensor.type != ge::DT_UNDEFINED) continue;
        tensor.type = variant                        ? declaration->inputs[at].types[*variant]
                      : types[0] != ge::DT_UNDEFINED ? types[0]
                                                     : ge::DT_FLOAT;
      }
    }
  }
}

Reference::Result StatedProblem::Call(const std::vector<Operand>& inputs,
                                      const Attributes& attributes, bool widens) {
  // A statement may have an attribute that the reference does without.
  Attributes taken = attributes;
  std::erase_if(taken, [&](const auto& attribute) { return !reference_->Takes(attribute.first); });
  return reference_->Call(inputs, taken, widens);
}

void StatedProblem::CheckListed(size_t index, const op::Declaration* declaration) {
  StatedCase& listed = statement_.cases[index];
  for (const std::string& name : listed.guessed) {
    Warn(fmt::format("no value is given for {0}, so it is 1; --attr {0}=VALUE gives another", name),
         "guessed-attribute");
  }
  std::vector<Operand> inputs = Bare(listed.inputs);
  Buffers buffers = Allocate(inputs);
  FillInRange(listed, inputs);
  const std::string where = fmt::format("case {} of {}", index + 1, statement_.path);
  Reference::Result result;
  try {
    result = Call(inputs, listed.attributes, false);
  } catch (const IllegalCase& refusal) {
    throw std::invalid_argument(fmt::format("{}\n  on {}", refusal.what(), where));
  }
  Conform(result.outputs, listed.outputs);
  const std::vector<op::Tensor*> returned = TensorsOf(result.outputs);
  const size_t stated = TensorsIn(listed.outputs).size();
  if (returned.empty() || (stated > 0 && returned.size() != stated)) {
    throw std::invalid_argument(fmt::format("{} returns {} tensor(s), and {} has {}",
                                            reference_->path(), returned.size(), where,
                                            stated > 0 ? std::to_string(stated) : "outputs"));
  }
  Regroup(listed.outputs, result.outputs);
  const std::vector<StatedTensor*> outputs = TensorsIn(listed.outputs);
  for (size_t at = 0; at < outputs.size(); ++at) {
    StatedTensor& output = *outputs[at];
    const op::Tensor& got = *returned[at];
    if (!output.has_shape) output.shape = got.shape;
    const bool is_scalar = got.shape.empty() && CountOf(output.shape) == 1;
    if (got.type != output.type || (got.shape != output.shape && !is_scalar)) {
      throw std::invalid_argument(fmt::format("{} returns {} as output {}, and {} has {}",
                                              reference_->path(), Spelled(got), at + 1, where,
                                              Spelled({output.type, output.shape})));
    }
  }
  if (stated == 0) {
    std::vector<ge::DataType> types = TypesOf(listed);
    types.resize(inputs.size());
    const auto variant =
        declaration != nullptr ? toolchain::FindVariant(*declaration, types) : std::nullopt;
    for (size_t at = 0; at < listed.outputs.size(); ++at) {
      for (StatedTensor& output : listed.outputs[at].tensors) {
        if (variant && at < declaration->outputs.size()) {
          output.type = declaration->outputs[at].types[*variant];
        } else if (output.type == ge::DT_DOUBLE && !types.empty() &&
                   RuleOf(types[0]).half_unit > 0) {
          output.type = types[0];  // NumPy widens on its own, and no kernel is asked to.
        }
      }
    }
  }
  const Derived& derived = derived_[Listed(static_cast<int>(index))] = {listed, result.seconds};
  last_ = {&derived, std::move(buffers), std::move(result)};
}

Case StatedProblem::Listed(int index) const {
  const StatedCase& listed = statement_.cases[index];
  const std::vector<const StatedTensor*> inputs = TensorsIn(listed.inputs);
  const StatedTensor& first = *(inputs.empty() ? TensorsIn(listed.outputs) : inputs)[0];
  return {first.shape, first.type, 0, index};
}

// It does if a row, cut short and reversed, gives the results cut short and reversed.
bool StatedProblem::ActsOnEachElement() {
  constexpr int64_t kLong = 67;
  constexpr int64_t kShort = 29;
  const auto is_like_first = [](const StatedCase& listed) {
    const auto inputs = TensorsIn(listed.inputs);
    const auto is_like = [&](const StatedTensor* tensor) {
      return tensor->shape == inputs[0]->shape;
    };
    return !inputs.empty() && std::ranges::all_of(TensorsIn(listed.outputs), is_like) &&
           std::ranges::all_of(inputs, [&](const StatedTensor* tensor) {
             return is_like(tensor) || CountOf(tensor->shape) == 1;
           });
  };
  if (!std::ranges::all_of(statement_.cases, is_like_first)) return false;
  Case row = Listed(0);
  row.shape = {kLong};
  if (!IsLegal(row) || !is_like_first(Derive(row).stated)) return false;
  const StatedCase& stated = Derive(row).stated;
  std::vector<Operand> inputs = Bare(stated.inputs);
  const Buffers buffers = Allocate(inputs);
  FillInRange(stated, inputs);
  try {
    const Reference::Result whole = Call(inputs, stated.attributes, false);
    for (op::Tensor* input : TensorsOf(inputs)) {
      if (input->shape != row.shape) continue;
      const size_t width = BytesOf({input->type, {}});
      auto* data = static_cast<std::byte*>(input->data);
      for (int64_t at = 0; at < kShort; ++at) {
        std::memcpy(data + at * width, data + (kLong - 1 - at) * width, width);
      }
      input->shape = {kShort};
    }
    const Reference::Result part = Call(inputs, stated.attributes, false);
    const auto agrees = [](const op::Tensor* of_whole, const op::Tensor* of_part) {
      if (of_part->shape != Shape{kShort}) return false;
      const Elements all(*of_whole);
      const Elements some(*of_part);
      const int64_t parts = some.size() / kShort;
      for (int64_t at = 0; at < kShort; ++at) {
        const double want = all[(kLong - 1 - at) * parts];
        if (std::abs(some[at * parts] - want) > 1e-5 * std::abs(want)) return false;
      }
      return true;
    };
    return std::ranges::equal(TensorsOf(whole.outputs), TensorsOf(part.outputs), agrees);
  } catch (const IllegalCase&) {
    return false;
  }
}

StatedProblem::Derived StatedProblem::Run(const Case& tried, StatedCase stated) {
  const std::vector<StatedTensor*> outputs = TensorsIn(stated.outputs);
  std::vector<Operand> inputs = Bare(stated.inputs);
  for (const op::Tensor* input : TensorsOf(inputs)) {
    if (CountOf(input->shape) > Judge::kMostElements) throw IllegalCase("an input is too large");
  }
  if (is_elementwise_ && CountOf(TensorsOf(inputs)[0]->shape) > kPeriod) {
    const Shape shape = TensorsOf(inputs)[0]->shape;
    const auto is_like = [&](const op::Tensor* input) {
      return input->shape == shape || CountOf(input->shape) == 1;
    };
    if (std::ranges::all_of(TensorsOf(inputs), is_like)) {
      // Expect gives the reference one period, so that is what it must accept.
      Case period = tried;
      period.shape = {kPeriod};
      period.more_shapes.clear();
      Derive(period);
      last_ = {};
      for (StatedTensor* output : outputs) output->shape = shape;
      return {std::move(stated)};
    }
  }
  Buffers buffers = Allocate(inputs);
  FillInRange(stated, inputs);
  Reference::Result result = Call(inputs, stated.attributes, false);
  Conform(result.outputs, stated.outputs);
  const std::vector<op::Tensor*> returned = TensorsOf(result.outputs);
  if (returned.size() != outputs.size()) {
    throw IllegalCase(fmt::format("{} returns {} tensor(s), and the listed case has {}",
                                  reference_->path(), returned.size(), outputs.size()));
  }
  const auto matches = [](ge::DataType own, ge::DataType declared) {
    return own == declared || own == ge::DT_UNDEFINED;
  };
  const bool is_declared = std::ranges::any_of(statement_.combinations, [&](const auto& types) {
    return std::ranges::equal(TypesOf(stated), types, matches);
  });
  for (size_t at = 0; at < outputs.size(); ++at) {
    const op::Tensor& got = *returned[at];
    if (got.type != outputs[at]->type && got.type != ge::DT_DOUBLE && !is_declared) {
      throw IllegalCase(fmt::format("{} returns {} as output {}, where {} is expected",
                                    reference_->path(), Spelled(got), at + 1,
                                    worker::TypeOf(outputs[at]->type).numpy_name));
    }
    if (CountOf(got.shape) == 0) throw IllegalCase(reference_->path() + " returns no element");
    if (!got.shape.empty() || CountOf(outputs[at]->shape) != 1) outputs[at]->shape = got.shape;
  }
  const double seconds = result.seconds;
  last_ = {nullptr, std::move(buffers), std::move(result)};
  return {std::move(stated), seconds};
}

const StatedProblem::Derived& StatedProblem::Derive(Case tried) {
  tried.cores = 0;
  if (const auto known = derived_.find(tried); known != derived_.end()) return known->second;
  if (tried.origin < 0 || tried.origin >= std::ssize(statement_.cases)) {
    throw IllegalCase(fmt::format("{} lists {} case(s), so there is no case {}", statement_.path,
                                  statement_.cases.size(), tried.origin + 1));
  }
  if (!refused_.contains(tried)) {
    for (StatedCase& reading : Readings(statement_.cases[tried.origin], tried)) {
      try {
        last_ = {};
        const Derived& derived =
            derived_.emplace(tried, Run(tried, std::move(reading))).first->second;
        if (!last_.result.outputs.empty()) last_.of = &derived;
        return derived;
      } catch (const IllegalCase& refusal) {
        refused_.emplace(tried, refusal.what());
      }
    }
  }
  throw IllegalCase(refused_.at(tried));
}

bool StatedProblem::IsLegal(const Case& tried) {
  try {
    Derive(tried);
    return true;
  } catch (const IllegalCase&) {
    return false;
  }
}

Operands StatedProblem::OperandsOf(const Case& tried) {
  const StatedCase& stated = Derive(tried).stated;
  Operands operands{Bare(stated.inputs), Bare(stated.outputs)};
  for (const auto& [name, json] : stated.attributes) {
    operands.attributes.emplace_back(name, AttributeText(json));
  }
  return operands;
}

void StatedProblem::Fill(const Case& tried, Values values, int64_t first,
                         const Operands& operands) {
  const StatedCase& stated = Derive(tried).stated;
  if (values == Values::kContestRange) return FillInRange(stated, operands.inputs);
  (is_elementwise_ ? FillWholeLine : FillEdgeRound)(stated, first, operands.inputs);
}

void StatedProblem::Expect(const Case& tried, const Operands& operands) {
  const Derived& derived = Derive(tried);
  std::vector<Operand> inputs = operands.inputs;
  const std::vector<op::Tensor*> tensors = TensorsOf(inputs);
  const auto holds = [](const op::Tensor* tensor, const std::vector<std::byte>& bytes) {
    return std::memcmp(tensor->data, bytes.data(), BytesOf(*tensor)) == 0;
  };
  bool is_cut = false;
  if (last_.of != &derived || !std::ranges::equal(tensors, last_.inputs, holds)) {
    // Where the inputs repeat, so do the results.
    is_cut =
        is_elementwise_ && CountOf(tried.shape) > kPeriod &&
        std::ranges::all_of(tensors, [&](const op::Tensor* tensor) {
          return (tensor->shape == tried.shape || CountOf(tensor->shape) == 1) && Repeats(*tensor);
        });
    for (op::Tensor* tensor : tensors) {
      if (is_cut) tensor->shape = {tensor->shape == tried.shape ? kPeriod : 1};
    }
    last_ = {nullptr, {}, Call(inputs, derived.stated.attributes, false)};
    Conform(last_.result.outputs, derived.stated.outputs);
  }
  const std::vector<op::Tensor*> returned = TensorsOf(last_.result.outputs);
  const std::vector<const op::Tensor*> outputs = TensorsOf(operands.outputs);
  const auto fits = [&](const op::Tensor* got, const op::Tensor* output) {
    return CountOf(got->shape) == (is_cut ? kPeriod : CountOf(output->shape));
  };
  if (!std::ranges::equal(returned, outputs, fits)) {
    throw IllegalCase(reference_->path() + " returns other shapes for other values");
  }
  for (size_t at = 0; at < outputs.size(); ++at) Convert(*returned[at], *outputs[at]);
}

Tolerance StatedProblem::ToleranceOf(const Case& tried, size_t output) {
  const StatedTensor* stated = TensorsIn(Derive(tried).stated.outputs).at(output);
  const ge::DataType type = stated->type;
  // Another case may state the tolerance for this type.
  for (const StatedCase& listed : statement_.cases) {
    const std::vector<const StatedTensor*> outputs = TensorsIn(listed.outputs);
    if (!stated->rtol && output < outputs.size() && outputs[output]->type == type &&
        outputs[output]->rtol) {
      stated = outputs[output];
    }
  }
  const Tolerance usual = RuleOf(type).usual;
  return {options_.rtol.value_or(stated->rtol.value_or(usual.rtol)),
          options_.atol.value_or(stated->atol.value_or(usual.atol)),
          options_.share.value_or(stated->share.value_or(usual.share))};
}

// A setter keeps no case whose expected values are mostly the reference's own rounding, so a case
// of our making must not hold that against a kernel. It shows when the reference runs in float64.
std::vector<std::vector<double>> StatedProblem::Doubt(const Case& tried, const Operands& want) {
  const StatedCase& stated = Derive(tried).stated;
  Reference::Result wide;
  try {
    wide = Call(want.inputs, stated.attributes, true);
    Conform(wide.outputs, stated.outputs);
  } catch (const IllegalCase&) {
    wide = {};
  }
  const std::vector<op::Tensor*> wider = TensorsOf(wide.outputs);
  std::vector<std::vector<double>> doubts;
  for (const op::Tensor* output : TensorsOf(want.outputs)) {
    const Elements own(*output);
    const size_t index = doubts.size();
    std::vector<double>& doubt = doubts.emplace_back(own.size());
    const bool has_wide = index < wider.size() && Elements(*wider[index]).size() == own.size();
    const Elements exact(has_wide ? *wider[index] : *output);
    const double half_unit = RuleOf(output->type).half_unit;
    std::vector<std::byte> scratch(BytesOf({output->type, {}}));
    const Elements rounded({output->type, {}, scratch.data()});
    double noise = 0;
    for (int64_t at = 0; at < own.size() && half_unit > 0; ++at) {
      rounded.Set(0, exact[at]);
      if (std::isfinite(own[at]) && std::isfinite(rounded[0])) {
        doubt[at] =
            2 * std::max(0.0, std::abs(own[at] - exact[at]) - half_unit * std::abs(own[at]));
        noise = std::max({noise, doubt[at], 0x1p-21 * std::abs(own[at])});
      } else if (own[at] != rounded[0] && !(std::isnan(own[at]) && std::isnan(rounded[0]))) {
        doubt[at] = kInfinity;
      }
    }
    // The terms of a sum cancel anywhere, so an element may be as noisy as the worst.
    for (double& each : doubt) each = is_elementwise_ ? each : std::max(each, noise);
    for (const op::Tensor* input : TensorsOf(want.inputs)) {
      const Elements values(*input);
      for (int64_t at = 0; is_elementwise_ && values.size() == own.size() && at < own.size();
           ++at) {
        // The NaN of inf * 0 belongs to one way of writing the formula.
        if (std::isinf(values[at]) && std::isnan(own[at])) doubt[at] = kInfinity;
      }
    }
  }
  return doubts;
}

void StatedProblem::Warn(const std::string& message, const char* id) {
  if (std::ranges::count(warnings_, message, &Finding::message) > 0) return;
  warnings_.push_back({id, "warning", reference_->path(), 0, message});
}

}  // namespace ascsim::judge
