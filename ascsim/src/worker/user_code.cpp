#include "worker/user_code.h"

#include <dlfcn.h>

#include <map>

#include "acl/acl.h"
#include "worker/direct/entry.h"
#include "worker/tensor_types.h"

namespace ascsim::worker {
namespace {

const AscsimDirectEntry& DirectEntry(const std::string& library) {
  static std::map<std::string, const void*> loaded;
  const void*& entry = loaded[library];
  if (void* handle = entry == nullptr ? dlopen(library.c_str(), RTLD_NOW) : nullptr) {
    entry = dlsym(handle, "kAscsimDirectEntry");
  }
  if (entry == nullptr) throw op::HostError(dlerror());
  return *static_cast<const AscsimDirectEntry*>(entry);
}

const op::Operator& Project(const std::string& library) {
  static std::map<std::string, op::Operator> loaded;
  return loaded.try_emplace(library, library).first->second;
}

op::Call ProjectCall(const Request& request, const Operands& operands) {
  op::Call call{{}, {}, operands.attributes};
  call.host_limit_s = request.host_limit_s;
  for (const Operand& input : operands.inputs) {
    call.inputs.insert(call.inputs.end(), input.tensors.begin(), input.tensors.end());
    call.input_counts.push_back(input.tensors.size());
  }
  if (Project(request.library).declaration().outputs.empty()) return call;
  for (const Operand& output : operands.outputs) {
    call.outputs.insert(call.outputs.end(), output.tensors.begin(), output.tensors.end());
    call.output_counts.push_back(output.tensors.size());
  }
  return call;
}

// Plays the contest's main program.
void CallDirect(const AscsimDirectEntry& entry, const Operands& operands,
                const std::vector<void*>& addresses, void* stream) {
  std::vector<std::vector<TensorInfo>> infos;
  std::vector<TensorGroupInfo> groups;
  for (const auto* list : {&operands.inputs, &operands.outputs}) {
    for (const Operand& operand : *list) {
      std::vector<TensorInfo>& group = infos.emplace_back();
      for (const op::Tensor& tensor : operand.tensors) {
        group.push_back(
            {tensor.shape.data(), std::ssize(tensor.shape), TypeOf(tensor.type).contest_code});
      }
      groups.push_back({group.data(), std::ssize(group)});
    }
  }
  std::vector<const char*> attributes;
  for (const auto& [name, value] : operands.attributes) attributes.push_back(value.c_str());
  int64_t cores = 0;
  aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
  entry.run({addresses.data(), groups.data(), cores, stream, attributes.data(),
             static_cast<int>(attributes.size())});
}

}  // namespace

void Describe(const Request& request, Reply& reply) {
  if (request.is_project) {
    reply.description = op::DescribeLibrary(request.library, request.op_name, request.architecture);
  } else {
    reply.operand_count = DirectEntry(request.library).operands;
  }
}

void CompleteOutputs(const Request& request, Operands& operands) {
  if (!request.is_project) return;
  const op::Operator& project = Project(request.library);
  const op::Call call = ProjectCall(request, operands);
  const op::Declaration& declaration = project.declaration();
  const bool infers_shapes = request.infers_shapes && !declaration.outputs.empty();
  std::vector<std::vector<int64_t>> shapes;
  if (infers_shapes) shapes = project.InferShapes(call);
  size_t next_shape = 0;
  for (size_t index = 0; index < operands.outputs.size(); ++index) {
    const auto input = op::FindInput(declaration, op::ResultsOf(declaration).at(index).name);
    std::vector<op::Tensor>& outputs = operands.outputs[index].tensors;
    for (size_t member = 0; member < outputs.size(); ++member) {
      if (infers_shapes) outputs[member].shape = shapes[next_shape++];
      if (input && *input < operands.inputs.size() &&
          member < operands.inputs[*input].tensors.size()) {
        outputs[member] = operands.inputs[*input].tensors[member];
      }
    }
  }
}

std::optional<op::Launched> Call(const Request& request, const Operands& operands,
                                 const std::vector<void*>& addresses, void* stream) {
  if (request.is_project)
    return Project(request.library).Run(ProjectCall(request, operands), stream);
  CallDirect(DirectEntry(request.library), operands, addresses, stream);
  return std::nullopt;
}

op::Tiling Tile(const Request& request, const Operands& operands) {
  return Project(request.library).Tile(ProjectCall(request, operands));
}

}  // namespace ascsim::worker
