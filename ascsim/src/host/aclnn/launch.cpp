// Matches an aclnn call's arguments with an operator's declaration, and adds its launch to a plan.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "ascsim/aclnn/built_in.h"
#include "ascsim/aclnn/package.h"
#include "ascsim/aclnn/utilities.h"
#include "host/acl/device.h"
#include "host/aclnn/elements.h"
#include "host/aclnn/operators.h"
#include "host/aclnn/plan.h"
#include "host/ophost/description.h"

namespace ascsim::aclnn {
namespace {

using Parameters = std::vector<op::Parameter>;
using Operands = std::vector<Operand>;

struct Refusal : std::runtime_error {
  Refusal(aclnnStatus status, const std::string& reason) : runtime_error(reason), code(status) {}
  aclnnStatus code;
};

// `on_failure` is the code for a failure of the project's own host functions.
template <class Work>
aclnnStatus Attempt(aclnnStatus on_failure, Work work) {
  try {
    work();
    return ACLNN_SUCCESS;
  } catch (const Refusal& refusal) {
    return Refuse(refusal.code, refusal.what());
  } catch (const std::invalid_argument& error) {
    return Refuse(ACLNN_ERR_PARAM_INVALID, error.what());
  } catch (const op::HostError& error) {
    return Refuse(on_failure, error.what());
  }
}

const op::Declaration& DeclarationOf(const std::string& name) {
  if (const op::Declaration* declaration = FindDeclaration(name)) return *declaration;
  throw Refusal(
      ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
      fmt::format("the package has no kernel of {} for the {}", name, acl::HostChip().name));
}

std::vector<const aclTensor*> TensorsOf(const Operand& operand) {
  return operand.from_values ? std::vector<const aclTensor*>{operand.from_values.get()}
                             : operand.tensors;
}

void RequireAll(const std::string& name, const Parameters& parameters, const Operands& operands) {
  if (operands.size() > parameters.size()) {
    throw std::invalid_argument(name + " is given more tensors than it declares");
  }
  for (size_t index = 0; index < parameters.size(); ++index) {
    const auto tensors =
        index < operands.size() ? TensorsOf(operands[index]) : std::vector<const aclTensor*>();
    if ((tensors.empty() && !parameters[index].optional && !parameters[index].is_list) ||
        std::ranges::count(tensors, nullptr) > 0) {
      throw Refusal(ACLNN_ERR_PARAM_NULLPTR,
                    fmt::format("{} of {} is null", parameters[index].name, name));
    }
  }
}

// Zero if the variant does not take them, and otherwise more for a closer fit.
int Fit(const Parameters& parameters, const Operands& operands, size_t variant) {
  int fit = 1;
  for (size_t index = 0; index < operands.size(); ++index) {
    const op::Parameter& parameter = parameters[index];
    for (const aclTensor* tensor : TensorsOf(operands[index])) {
      const ge::DataType type = parameter.types[variant];
      const bool is_same = tensor->GetDataType() == type;
      if (!is_same && !(operands[index].from_values && CanConvert(tensor->GetDataType(), type))) {
        return 0;
      }
      fit += (is_same ? 1 : 0) + (parameter.formats[variant] == tensor->GetStorageFormat() ? 1 : 0);
    }
  }
  return fit;
}

std::string TypesOf(const Operands& operands) {
  std::vector<std::string> names;
  for (const Operand& operand : operands) {
    const std::vector<const aclTensor*> tensors = TensorsOf(operand);
    names.emplace_back(tensors.empty() ? "none"
                                       : ::op::ToString(tensors[0]->GetDataType()).GetString());
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::pair<op::Operator, size_t> ChooseKernel(const op::Declaration& declaration,
                                             const Arguments& arguments) {
  std::multimap<int, size_t, std::greater<>> by_fit;
  for (size_t variant = 0; variant < op::VariantsOf(declaration); ++variant) {
    const int inputs = Fit(declaration.inputs, arguments.inputs, variant);
    const int outputs = Fit(declaration.outputs, arguments.outputs, variant);
    if (inputs > 0 && outputs > 0) by_fit.emplace(inputs + outputs, variant);
  }
  for (const auto& [fit, variant] : by_fit) {
    if (const auto kernel = FindKernel(declaration.name, variant)) return {*kernel, variant};
  }
  const std::string types = TypesOf(arguments.inputs) + " -> " + TypesOf(arguments.outputs);
  if (!by_fit.empty()) {
    EndAsNotModelled(
        fmt::format("{} for {}, which the package was built without,", declaration.name, types)
            .c_str());
  }
  throw std::invalid_argument(fmt::format("{} is not declared for {}", declaration.name, types));
}

// A call with copies of its tensors, since the caller may destroy its own before the second call.
class BoundLaunch {
 public:
  BoundLaunch(const op::Declaration& declaration, const Arguments& arguments)
      : kernel_(Choose(declaration, arguments)) {
    Bind(declaration.inputs, arguments.inputs, call_.input_counts);
    input_count_ = tensors_.size();
    Bind(declaration.outputs, arguments.outputs, call_.output_counts);
    // A hand-written interface may pass more than the operator declares; the rest is unread.
    const size_t count = std::min(arguments.attributes.size(), declaration.attributes.size());
    for (size_t index = 0; index < count; ++index) {
      if (const std::optional<std::string>& text = arguments.attributes[index].text) {
        call_.attributes.emplace_back(declaration.attributes[index], *text);
      }
    }
  }

  const op::Operator& kernel() const { return kernel_.first; }

  std::vector<aclTensor> tensors() const {
    std::vector<aclTensor> present;
    for (const std::optional<aclTensor>& tensor : tensors_) {
      if (tensor) present.push_back(*tensor);
    }
    return present;
  }

  // With the addresses that its tensors have now.
  op::Call call() const {
    op::Call call = call_;
    for (size_t index = 0; index < tensors_.size(); ++index) {
      op::Tensor& given = (index < input_count_ ? call.inputs : call.outputs).emplace_back();
      if (const std::optional<aclTensor>& tensor = tensors_[index]) {
        given = {tensor->GetDataType(), ::op::ToShapeVector(tensor->GetViewShape()),
                 tensor->GetData()};
      }
    }
    return call;
  }

 private:
  static std::pair<op::Operator, size_t> Choose(const op::Declaration& declaration,
                                                const Arguments& arguments) {
    RequireAll(declaration.name, declaration.inputs, arguments.inputs);
    RequireAll(declaration.name, declaration.outputs, arguments.outputs);
    return ChooseKernel(declaration, arguments);
  }

  void Bind(const Parameters& parameters, Operands operands, std::vector<size_t>& counts) {
    operands.resize(parameters.size(), nullptr);
    for (size_t index = 0; index < parameters.size(); ++index) {
      const size_t before = tensors_.size();
      if (const std::shared_ptr<aclTensor>& values = operands[index].from_values) {
        tensors_.emplace_back(TensorOfValues(values->GetData(), values->GetDataType(),
                                             values->Size(),
                                             parameters[index].types[kernel_.second]));
      }
      for (const aclTensor* tensor : operands[index].tensors) tensors_.emplace_back(*tensor);
      if (tensors_.size() == before && !parameters[index].is_list) tensors_.emplace_back();
      counts.push_back(tensors_.size() - before);
    }
  }

  std::pair<op::Operator, size_t> kernel_;  // With its variant.
  std::vector<std::optional<aclTensor>> tensors_;
  size_t input_count_ = 0;
  op::Call call_;
};

// A kernel is given an address and a shape, and knows nothing of strides.
void MakeContiguous(const op::Declaration& declaration, const op::Parameter& parameter,
                    Operand& operand, aclOpExecutor& executor) {
  for (const aclTensor*& tensor : operand.tensors) {
    if (tensor == nullptr || ::op::IsContiguous(tensor) || parameter.ignores_contiguous) continue;
    if (!parameter.auto_contiguous) {
      throw std::invalid_argument(
          fmt::format("{} of {} is not contiguous, and is not declared with AutoContiguous",
                      parameter.name, declaration.name));
    }
    tensor = l0op::Contiguous(tensor, &executor);
  }
}

}  // namespace

aclnnStatus PrepareCall(const char* function, const char* op_name, Arguments arguments,
                        uint64_t* workspace_bytes, aclOpExecutor** executor) {
  if (workspace_bytes == nullptr || executor == nullptr) {
    return Refuse(ACLNN_ERR_PARAM_NULLPTR, fmt::format("{} was given a null pointer", function));
  }
  UniqueExecutor made(function);
  const Operands outputs = arguments.outputs;
  aclnnStatus status = Attempt(ACLNN_ERR_INNER, [&] {
    const op::Declaration& declaration = DeclarationOf(op_name);
    for (size_t index = 0; index < arguments.inputs.size(); ++index) {
      MakeContiguous(declaration, declaration.inputs.at(index), arguments.inputs[index],
                     *made.get());
    }
    for (size_t index = 0; index < outputs.size(); ++index) {
      const op::Parameter& parameter = declaration.outputs.at(index);
      if (const std::optional<size_t> input = op::FindInput(declaration, parameter.name)) {
        arguments.outputs[index] = arguments.inputs[*input];
      } else {
        MakeContiguous(declaration, parameter, arguments.outputs[index], *made.get());
      }
    }
  });
  if (status == ACLNN_SUCCESS) status = made->AddLaunch(op_name, arguments);
  if (status != ACLNN_SUCCESS) return status;
  for (size_t index = 0; index < outputs.size(); ++index) {
    for (size_t member = 0; member < outputs[index].tensors.size(); ++member) {
      l0op::ViewCopy(arguments.outputs[index].tensors[member], outputs[index].tensors[member],
                     made.get());
    }
  }
  *workspace_bytes = made->GetWorkspaceSize();
  made.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

}  // namespace ascsim::aclnn

using namespace ascsim::aclnn;

aclnnStatus aclOpExecutor::AddLaunch(const char* op_name, const Arguments& arguments) {
  return Attempt(ACLNN_ERR_INNER_TILING_ERROR, [&] {
    const BoundLaunch launch(DeclarationOf(op_name), arguments);
    plan_->Add(launch.tensors(), launch.kernel().Tile(launch.call()).workspace_bytes,
               [launch](aclrtStream stream, ascsim::StreamId /*id*/) {
                 return Attempt(ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                                [&] { launch.kernel().Run(launch.call(), stream); });
               });
  });
}

aclnnStatus aclOpExecutor::InferShapes(const char* op_name, const Arguments& arguments) {
  return Attempt(ACLNN_ERR_INNER_INFERSHAPE_ERROR, [&] {
    const ascsim::op::Declaration& declaration = DeclarationOf(op_name);
    const BoundLaunch launch(declaration, arguments);
    const auto shapes = launch.kernel().InferShapes(launch.call());
    size_t next = 0;
    for (size_t index = 0; index < arguments.outputs.size(); ++index) {
      const std::vector<const aclTensor*>& tensors = arguments.outputs[index].tensors;
      if (tensors.empty() && !declaration.outputs[index].is_list) ++next;
      for (const aclTensor* output : tensors) {
        gert::Shape shape;
        ::op::ToShape(shapes.at(next++), shape);
        const_cast<aclTensor*>(output)->SetViewShape(shape);
        output->SetStorageShape(shape);
        output->SetOriginalShape(shape);
      }
    }
  });
}
