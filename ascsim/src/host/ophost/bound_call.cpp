#include "host/ophost/bound_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "acl/acl.h"
#include "host/ophost/attributes.h"
#include "host/ophost/data_types.h"

namespace ascsim::op {
namespace {

void RequireFit(const Project& project, const Parameter& parameter, const Tensor& tensor) {
  const ge::DataType built = parameter.types[project.kernel->variant];
  if (tensor.type != built) {
    throw std::invalid_argument(fmt::format("{} is {}, and this build of {} takes {}",
                                            parameter.name, CommonName(tensor.type),
                                            project.declaration.name, CommonName(built)));
  }
  if (tensor.shape.size() > gert::Shape::kMaxDimNum) {
    throw std::invalid_argument(fmt::format("{} has {} axes, and an operator takes {} at most",
                                            parameter.name, tensor.shape.size(),
                                            gert::Shape::kMaxDimNum));
  }
}

// Trailing optional tensors need not be listed.
BoundCall::Groups Grouped(const Project& project, const std::vector<Parameter>& parameters,
                          std::span<const Tensor> tensors, std::vector<size_t> counts,
                          const char* kind) {
  const std::string& name = project.declaration.name;
  if (counts.empty()) counts.assign(tensors.size(), 1);
  if (counts.size() > parameters.size()) {
    throw std::invalid_argument(
        fmt::format("{} takes {} {}, not {}", name, parameters.size(), kind, counts.size()));
  }
  if (std::reduce(counts.begin(), counts.end()) != tensors.size()) {
    throw std::invalid_argument(
        fmt::format("the counts of the {} do not add up to the tensors", kind));
  }
  counts.resize(parameters.size());
  BoundCall::Groups groups;
  for (const Parameter& parameter : parameters) {
    std::span<const Tensor> group = tensors.first(counts[groups.size()]);
    tensors = tensors.subspan(group.size());
    if (group.size() == 1 && group[0].type == ge::DT_UNDEFINED) group = {};
    if (group.empty() && !parameter.optional && !parameter.is_list) {
      throw std::invalid_argument(
          fmt::format("{} needs {} among its {}", name, parameter.name, kind));
    }
    if (group.size() > 1 && !parameter.is_list) {
      throw std::invalid_argument(
          fmt::format("{} of {} is one tensor, and no list", parameter.name, name));
    }
    for (const Tensor& tensor : group) RequireFit(project, parameter, tensor);
    groups.push_back(group);
  }
  return groups;
}

BoundTensors Described(const std::vector<Parameter>& parameters, const BoundCall::Groups& groups,
                       size_t variant) {
  BoundTensors bound;
  for (size_t index = 0; index < groups.size(); ++index) {
    bound.parameters.emplace_back(bound.tensors.size(), groups[index].size());
    for (const Tensor& tensor : groups[index]) {
      gert::StorageShape shape;
      for (const int64_t length : tensor.shape) shape.MutableOriginShape().AppendDim(length);
      shape.MutableStorageShape() = shape.GetOriginShape();
      bound.tensors.emplace_back(shape, tensor.type, parameters[index].formats[variant],
                                 gert::kOnDeviceHbm, tensor.data);
    }
  }
  return bound;
}

}  // namespace

BoundCall::BoundCall(const Project& project, const Call& call)
    : inputs(
          Grouped(project, project.declaration.inputs, call.inputs, call.input_counts, "inputs")),
      outputs(Grouped(project, project.declaration.outputs, call.outputs, call.output_counts,
                      "outputs")),
      node{project.declaration.name,
           Described(project.declaration.inputs, inputs, project.kernel->variant),
           Described(project.declaration.outputs, outputs, project.kernel->variant),
           BindAttributes(*project.definition, project.functions, call.attributes)},
      host_limit_s(call.host_limit_s) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    const bool is_read = project.declaration.inputs[index].read_by_host ||
                         std::ranges::count(project.functions.inputs_read, index) > 0;
    for (size_t member = 0; is_read && member < inputs[index].size(); ++member) {
      gert::Tensor& tensor = *node.inputs.Of(index, member);
      const size_t bytes = tensor.GetSize();
      void* copy = host_values.emplace_back(bytes / sizeof(uint64_t) + 1).data();
      if (bytes > 0) aclrtMemcpy(copy, bytes, tensor.GetAddr(), bytes, ACL_MEMCPY_DEVICE_TO_HOST);
      tensor = {tensor.GetShape(), tensor.GetDataType(), tensor.GetStorageFormat(), gert::kOnHost,
                copy};
    }
  }
}

}  // namespace ascsim::op
