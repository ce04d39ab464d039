#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

#include "acl/acl.h"
#include "ascsim/float16.h"
#include "ascsim/host/launch.h"
#include "ascsim/op_project.h"
#include "host/ophost/bound_call.h"
#include "host/ophost/kernel_side.h"
#include "host/ophost/project.h"
#include "runtime/current_session.h"
#include "runtime/device.h"

namespace ascsim::op {

struct Operator::State : Project {};

namespace {

class Alarm {
 public:
  explicit Alarm(unsigned seconds) : is_set_(seconds > 0) {
    if (is_set_) alarm(seconds);
  }
  ~Alarm() {
    if (is_set_) alarm(0);
  }
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

 private:
  bool is_set_;
};

template <class Context>
void CallHost(const char* what, ge::graphStatus (*function)(Context*), BoundCall& call) {
  Node& node = call.node;
  const Alarm alarm(call.host_limit_s);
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

void RunTiling(const HostFunctions& functions, BoundCall& call) {
  Node& node = call.node;
  std::unique_ptr<void, void (*)(void*)> compile_info(nullptr, functions.free_compile_info);
  if (functions.prepare != nullptr) {
    compile_info.reset(node.compile_info = functions.make_compile_info());
    CallHost("TilingParse function", functions.prepare, call);
  }
  CallHost("tiling function", functions.tiling, call);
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
  const uint64_t own =
      bytes >= AscendC::RESERVED_WORKSPACE ? bytes - AscendC::RESERVED_WORKSPACE : bytes;
  return std::max<uint64_t>(own, 32);  // A card adds as much to any allocation.
}

DeviceBytes Upload(const void* from, uint64_t bytes, const char* purpose,
                   const KernelTable& kernel) {
  DeviceBytes memory = AllocateForLaunch(bytes, purpose, kernel);
  if (bytes > 0) TheDevice().Move({.to = memory.get(), .from = from, .bytes = bytes});
  return memory;
}

// What a kernel gets for a list, in 8-byte words: the offset of the addresses; for each tensor its
// rank and its lengths; then the addresses. The first rank has the count above it, the others their
// index.
std::vector<uint64_t> ListDescriptor(std::span<const Tensor> tensors) {
  std::vector<uint64_t> words(1);
  for (uint64_t index = 0; index < tensors.size(); ++index) {
    const std::vector<int64_t>& shape = tensors[index].shape;
    words.push_back(shape.size() | (index == 0 ? tensors.size() : index) << 32);
    words.insert(words.end(), shape.begin(), shape.end());
    if (shape.empty()) words.push_back(0xFFFFFFFF);
  }
  words[0] = words.size() * sizeof(uint64_t);
  for (const Tensor& tensor : tensors) words.push_back(reinterpret_cast<uintptr_t>(tensor.data));
  return words;
}

template <class T>
void FillAs(const Tensor& tensor, size_t bytes, double value) {
  const std::vector<T> values(bytes / sizeof(T), static_cast<T>(value));
  aclrtMemcpy(tensor.data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
}

// Gives an output its InitValue.
void Fill(const Tensor& tensor, size_t bytes, double value, void* stream) {
  if (value == 0) {
    aclrtMemsetAsync(tensor.data, bytes, 0, bytes, stream);
    return;
  }
  aclrtSynchronizeStream(stream);
  if (tensor.type == ge::DT_FLOAT) return FillAs<float>(tensor, bytes, value);
  if (tensor.type == ge::DT_FLOAT16) return FillAs<half>(tensor, bytes, value);
  if (tensor.type == ge::DT_BF16) return FillAs<bfloat16_t>(tensor, bytes, value);
  if (tensor.type == ge::DT_DOUBLE) return FillAs<double>(tensor, bytes, value);
  const auto whole = static_cast<int64_t>(value);
  const size_t size = ge::GetSizeByDataType(tensor.type);
  std::vector<char> values(bytes);
  for (size_t at = 0; at < bytes; at += size) std::memcpy(&values[at], &whole, size);
  aclrtMemcpy(tensor.data, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
}

void LaunchKernel(const Project& project, const BoundCall& call, void* stream) {
  const KernelTable& kernel = *project.kernel;
  const Node& node = call.node;
  const KernelEntry& entry = ChooseEntry(kernel, node.tiling_key);
  const DeviceBytes workspace = AllocateForLaunch(UserWorkspaceBytes(node), "workspace", kernel);
  const DeviceBytes tiling =
      Upload(node.tiling.GetData(), node.tiling.GetDataSize(), "tiling data", kernel);

  std::vector<const void*> addresses;
  std::vector<const void*> members;
  std::vector<DeviceBytes> descriptors;
  const auto add = [&](const std::vector<Parameter>& parameters, const BoundCall::Groups& groups) {
    for (size_t index = 0; index < parameters.size(); ++index) {
      const std::span<const Tensor> tensors = groups[index];
      addresses.push_back(tensors.empty() ? nullptr : tensors[0].data);
      if (!parameters[index].is_list) continue;
      const std::vector<uint64_t> words = ListDescriptor(tensors);
      descriptors.push_back(Upload(words.data(), std::span(words).size_bytes(), "a list", kernel));
      addresses.back() = descriptors.back().get();
      for (const Tensor& tensor : tensors) members.push_back(tensor.data);
    }
  };
  add(project.declaration.inputs, call.inputs);
  add(project.declaration.outputs, call.outputs);
  addresses.insert(addresses.end(), {workspace.get(), tiling.get()});
  // The checks need to know every tensor that the kernel is given.
  addresses.insert(addresses.end(), members.begin(), members.end());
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

bool Launches(const Project& project, const Node& node) {
  return project.definition->core.launches_when_empty || project.declaration.outputs.empty() ||
         std::ranges::any_of(node.outputs.tensors, &gert::Tensor::GetShapeSize);
}

// If no function sets it, an output has the shape of the input that it follows, or of the first.
const gert::Tensor* ShapeSource(const Project& project, Node& node, size_t output, size_t member) {
  const std::string& source = project.outputs[output].shape_source;
  for (size_t input = 0; input < project.declaration.inputs.size(); ++input) {
    if (!source.empty() && source != project.declaration.inputs[input].name) continue;
    if (const gert::Tensor* tensor = node.inputs.Of(input, member)) return tensor;
  }
  return node.outputs.Of(output, member);
}

}  // namespace

Operator::Operator(const std::string& library)
    : state_(std::make_shared<const State>(State{LoadProject(library)})) {
  if (state_->kernel == nullptr) throw HostError(library + " has no kernel");
}

const Declaration& Operator::declaration() const { return state_->declaration; }

std::vector<std::vector<int64_t>> Operator::InferShapes(const Call& call) const {
  BoundCall bound(*state_, call);
  const auto infer = state_->functions.infer_shape;
  for (gert::Tensor& output : bound.node.outputs.tensors) {
    output.GetShape().MutableOriginShape() = gert::Shape::Blank();
  }
  if (infer != nullptr) CallHost("shape function", infer, bound);

  std::vector<std::vector<int64_t>> shapes(call.outputs.size());
  for (size_t index = 0; index < bound.outputs.size(); ++index) {
    for (size_t member = 0; member < bound.outputs[index].size(); ++member) {
      gert::Shape shape = bound.node.outputs.Of(index, member)->GetOriginShape();
      if (shape.is_blank())
        shape = ShapeSource(*state_, bound.node, index, member)->GetOriginShape();
      std::vector<int64_t>& lengths = shapes[&bound.outputs[index][member] - call.outputs.data()];
      for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) lengths.push_back(shape[axis]);
      if (shape.GetShapeSize() < 0 ||
          std::ranges::any_of(lengths, [](int64_t n) { return n < 0; })) {
        throw HostError(
            fmt::format("the shape function leaves the size of {} open, so it must be given",
                        declaration().outputs[index].name));
      }
    }
  }
  return shapes;
}

Tiling Operator::Tile(const Call& call) const {
  BoundCall bound(*state_, call);
  const Node& node = bound.node;
  if (Launches(*state_, node)) RunTiling(state_->functions, bound);
  const auto* data = static_cast<const uint8_t*>(node.tiling.GetData());
  return {node.tiling_key,
          node.blocks,
          {data, data + node.tiling.GetDataSize()},
          node.workspace_count > 0 ? node.workspace_bytes[0] : 0};
}

Launched Operator::Run(const Call& call, void* stream) const {
  BoundCall bound(*state_, call);
  if (!Launches(*state_, bound.node)) return {};
  RunTiling(state_->functions, bound);
  for (size_t index = 0; index < bound.outputs.size(); ++index) {
    const std::vector<double>& values = state_->outputs[index].first_values;
    for (size_t member = 0; !values.empty() && member < bound.outputs[index].size(); ++member) {
      const size_t bytes = bound.node.outputs.Of(index, member)->GetSize();
      const double value = values[state_->kernel->variant % values.size()];
      if (bytes > 0) Fill(bound.outputs[index][member], bytes, value, stream);
    }
  }
  LaunchKernel(*state_, bound, stream);
  return {bound.node.tiling_key, bound.node.blocks};
}

}  // namespace ascsim::op
