#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "ascsim/host/launch.h"
#include "ascsim/op_project.h"
#include "host/ophost/attributes.h"
#include "host/ophost/data_types.h"
#include "host/ophost/kernel_side.h"
#include "host/ophost/project.h"
#include "runtime/current_session.h"
#include "runtime/device.h"

namespace ascsim::op {

struct Operator::State : Project {};

namespace {

// Trailing optional tensors need not be listed.
Node::Tensors BindTensors(const Project& project, const std::vector<Parameter>& parameters,
                          const std::vector<Tensor>& tensors, const char* kind) {
  const std::string& name = project.declaration.name;
  if (tensors.size() > parameters.size()) {
    throw std::invalid_argument(
        fmt::format("{} takes {} {}, not {}", name, parameters.size(), kind, tensors.size()));
  }
  Node::Tensors bound(parameters.size());
  for (size_t index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    if (index >= tensors.size() || tensors[index].type == ge::DT_UNDEFINED) {
      if (parameter.optional) continue;
      throw std::invalid_argument(
          fmt::format("{} needs {} among its {}", name, parameter.name, kind));
    }
    const Tensor& tensor = tensors[index];
    const ge::DataType built = parameter.types[project.kernel->variant];
    if (tensor.type != built) {
      throw std::invalid_argument(fmt::format("{} is {}, and this build of {} takes {}",
                                              parameter.name, CommonName(tensor.type), name,
                                              CommonName(built)));
    }
    if (tensor.shape.size() > gert::Shape::kMaxDimNum) {
      throw std::invalid_argument(fmt::format("{} has {} axes, and an operator takes {} at most",
                                              parameter.name, tensor.shape.size(),
                                              gert::Shape::kMaxDimNum));
    }
    gert::StorageShape shape;
    for (const int64_t length : tensor.shape) shape.MutableOriginShape().AppendDim(length);
    shape.MutableStorageShape() = shape.GetOriginShape();
    bound[index].emplace(shape, tensor.type, tensor.data);
  }
  return bound;
}

Node BindCall(const Project& project, const Call& call) {
  const Declaration& declaration = project.declaration;
  return {declaration.name, BindTensors(project, declaration.inputs, call.inputs, "inputs"),
          BindTensors(project, declaration.outputs, call.outputs, "outputs"),
          BindAttributes(*project.definition, call.attributes)};
}

template <class Context>
void CallHost(const char* what, ge::graphStatus (*function)(Context*), Node& node) {
  Context context(node);
  ge::graphStatus status = ge::GRAPH_FAILED;
  try {
    status = function(&context);
  } catch (const std::exception& error) {
    throw HostError(fmt::format("the {} of {} threw: {}", what, node.name, error.what()));
  }
  if (status != ge::GRAPH_SUCCESS) {
    throw HostError(
        fmt::format("the {} of {} returned the failure {:#x}", what, node.name, status));
  }
}

void RunTiling(const HostFunctions& functions, Node& node) {
  std::unique_ptr<void, void (*)(void*)> compile_info(nullptr, functions.free_compile_info);
  if (functions.prepare != nullptr) {
    compile_info.reset(node.compile_info = functions.make_compile_info());
    CallHost("TilingParse function", functions.prepare, node);
  }
  CallHost("tiling function", functions.tiling, node);
  if (node.tiling.GetDataSize() > node.tiling.GetCapacity()) {
    throw HostError(
        fmt::format("SetDataSize gives {} bytes of tiling data, and there is room for {}",
                    node.tiling.GetDataSize(), node.tiling.GetCapacity()));
  }
}

const KernelEntry& ChooseEntry(const KernelTable& kernel, uint64_t key) {
  std::vector<uint64_t> keys;
  if (kernel.is_template) {
    for (size_t index = 0; index < kernel.entry_count; ++index) {
      if (kernel.entries[index].key == key) return kernel.entries[index];
      keys.push_back(kernel.entries[index].key);
    }
  } else {
    for (const Branch* branch = *kernel.branches; branch != nullptr; branch = branch->next) {
      keys.push_back(branch->key);
    }
    if (keys.empty() || std::count(keys.begin(), keys.end(), key) > 0) return kernel.entries[0];
  }
  std::sort(keys.begin(), keys.end());
  throw HostError(
      fmt::format("the tiling function chose {}, and the {} of kernel {} has only {}",
                  ~key == 0 ? "undeclared template arguments" : fmt::format("the key {}", key),
                  kernel.is_template ? "ASCENDC_TPL_SEL" : "TILING_KEY_IS", kernel.kernel_name,
                  fmt::join(keys, ", ")));
}

using DeviceBytes = std::unique_ptr<void, bool (*)(void*)>;

DeviceBytes AllocateForLaunch(uint64_t bytes, const char* purpose, const KernelTable& kernel) {
  const Chip& chip = CurrentChip(static_cast<Architecture>(kernel.build.architecture));
  void* memory =
      bytes <= chip.global_bytes ? TheDevice().Allocate(std::max<uint64_t>(bytes, 1)) : nullptr;
  if (memory == nullptr)
    throw HostError(fmt::format("there is no room for {} bytes of {}", bytes, purpose));
  return {memory, [](void* address) { return TheDevice().Free(address); }};
}

// The size that the host states includes the system's part, if the author thought of it.
uint64_t UserWorkspaceBytes(const Node& node) {
  const uint64_t bytes = node.workspace_count > 0 ? node.workspace_bytes[0] : 0;
  return bytes >= AscendC::RESERVED_WORKSPACE ? bytes - AscendC::RESERVED_WORKSPACE : bytes;
}

void LaunchKernel(const KernelTable& kernel, const Node& node, void* stream) {
  const KernelEntry& entry = ChooseEntry(kernel, node.tiling_key);
  const DeviceBytes workspace = AllocateForLaunch(UserWorkspaceBytes(node), "workspace", kernel);
  const DeviceBytes tiling = AllocateForLaunch(node.tiling.GetDataSize(), "tiling data", kernel);
  std::memcpy(tiling.get(), node.tiling.GetData(), node.tiling.GetDataSize());
  TheDevice().memory().MarkFilled(tiling.get());

  std::vector<const void*> addresses;
  for (const Node::Tensors* tensors : {&node.inputs, &node.outputs}) {
    for (const auto& tensor : *tensors) addresses.push_back(tensor ? tensor->GetAddr() : nullptr);
  }
  addresses.insert(addresses.end(), {workspace.get(), tiling.get()});
  std::vector<uint8_t*> arguments(addresses.size());
  std::transform(addresses.begin(), addresses.end(), arguments.begin(), [](const void* address) {
    return static_cast<uint8_t*>(const_cast<void*>(address));
  });

  auto block = [&] {
    const BlockScope scope(node.tiling_key, static_cast<uint8_t*>(workspace.get()));
    entry.run(arguments.data());
  };
  LaunchOnStream({kernel.kernel_name, kernel.where, kernel.build, node.blocks, addresses.data(),
                  static_cast<int>(addresses.size()),
                  [](void* context) { (*static_cast<decltype(block)*>(context))(); }, &block},
                 stream);
}

}  // namespace

Operator::Operator(const std::string& library)
    : state_(std::make_shared<const State>(State{LoadProject(library)})) {
  if (state_->kernel == nullptr) throw HostError(library + " has no kernel");
}

const Declaration& Operator::declaration() const { return state_->declaration; }

std::vector<std::vector<int64_t>> Operator::InferShapes(const Call& call) const {
  Node node = BindCall(*state_, call);
  const auto infer = state_->functions.infer_shape;
  if (infer != nullptr) CallHost("shape function", infer, node);

  std::vector<std::vector<int64_t>> shapes(call.outputs.size());
  for (size_t index = 0; index < shapes.size(); ++index) {
    if (!node.outputs[index]) continue;
    const gert::Shape* shape = &node.outputs[index]->GetOriginShape();
    // With no function, an output has the shape of the input that it follows, or of the first.
    const std::string& source = state_->definition->outputs[index].record.shape_source;
    for (size_t input = node.inputs.size(); infer == nullptr && input-- > 0;) {
      const bool follows = source.empty() || source == declaration().inputs[input].name;
      if (follows && node.inputs[input]) shape = &node.inputs[input]->GetOriginShape();
    }
    if (shape->GetShapeSize() < 0) {
      throw HostError(fmt::format("the shape function leaves the size of {} open",
                                  declaration().outputs[index].name));
    }
    for (size_t axis = 0; axis < shape->GetDimNum(); ++axis)
      shapes[index].push_back((*shape)[axis]);
  }
  return shapes;
}

Launched Operator::Run(const Call& call, void* stream) const {
  Node node = BindCall(*state_, call);
  const ops::OpDef::Record& definition = *state_->definition;
  const auto is_empty = [](const auto& tensor) { return !tensor || tensor->GetShapeSize() == 0; };
  if (std::all_of(node.outputs.begin(), node.outputs.end(), is_empty) &&
      !definition.core.launches_when_empty) {
    return {};
  }
  RunTiling(state_->functions, node);
  for (size_t index = 0; index < node.outputs.size(); ++index) {
    if (!definition.outputs[index].record.starts_as_zero || is_empty(node.outputs[index])) continue;
    if (CurrentOptions().compute_values)
      std::memset(call.outputs[index].data, 0, node.outputs[index]->GetSize());
    TheDevice().memory().MarkFilled(call.outputs[index].data);
  }
  LaunchKernel(*state_->kernel, node, stream);
  return {node.tiling_key, node.blocks};
}

}  // namespace ascsim::op
