// What an operator's tiling and inference functions receive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <string>
#include <vector>

#include "ascsim/op/tensor_desc.h"
#include "tiling/platform/platform_ascendc.h"

namespace gert {

class TilingData {
 public:
  // Enough for any struct that a launch can carry.
  static constexpr size_t kCapacity = 64 << 10;

  size_t GetCapacity() const { return kCapacity; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return words_.data(); }
  const void* GetData() const { return words_.data(); }

  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ > kCapacity || count > (kCapacity - size_) / sizeof(T)) return ge::GRAPH_FAILED;
    std::memcpy(static_cast<char*>(GetData()) + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }

  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  std::vector<uint64_t> words_ = std::vector<uint64_t>(kCapacity / sizeof(uint64_t));
  size_t size_ = 0;
};

// Where a declared parameter's tensors stand among those of a call: none for an optional one that
// is left out, and any number for a list.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

}  // namespace gert

namespace ascsim::op {

// The inputs or the outputs of a call. The lookups give null for what is not there.
struct BoundTensors {
  gert::Tensor* At(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }
  const gert::AnchorInstanceInfo* Parameter(size_t index) const {
    return index < parameters.size() ? &parameters[index] : nullptr;
  }
  gert::Tensor* Of(size_t parameter, size_t member = 0) {
    const gert::AnchorInstanceInfo* place = Parameter(parameter);
    const bool is_there = place != nullptr && member < place->GetInstanceNum();
    return is_there ? At(place->GetInstanceStart() + member) : nullptr;
  }

  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> parameters;
};

// One call of an operator. The contexts are views of it.
struct Node {
  std::string name;
  BoundTensors inputs;
  BoundTensors outputs;
  gert::RuntimeAttrs attributes;

  fe::PlatFormInfos platform = {};
  void* compile_info = nullptr;
  gert::TilingData tiling = {};
  uint64_t tiling_key = 0;
  uint32_t blocks = 0;
  uint32_t schedule_mode = 0;
  uint32_t local_memory_bytes = 0;
  bool needs_atomic = false;
  size_t workspace_bytes[16] = {};
  size_t workspace_count = 0;
};

}  // namespace ascsim::op

namespace gert {

// "Required", "optional", "dynamic" and "IR" forms count the declared parameters; the plain forms
// count the tensors that are present.
class ComputeNodeInfo {
 public:
  using Desc = CompileTimeTensorDesc;

  explicit ComputeNodeInfo(ascsim::op::Node& node) : node_(&node) {}

  const char* GetNodeName() const { return node_->name.c_str(); }
  const char* GetNodeType() const { return node_->name.c_str(); }
  const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }
  size_t GetInputsNum() const { return inputs().tensors.size(); }
  size_t GetOutputsNum() const { return outputs().tensors.size(); }
  size_t GetIrInputsNum() const { return inputs().parameters.size(); }
  size_t GetIrOutputsNum() const { return outputs().parameters.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t i) const { return inputs().Parameter(i); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t i) const { return outputs().Parameter(i); }
  const Desc* GetInputTdInfo(size_t index) const { return inputs().At(index); }
  const Desc* GetOutputTdInfo(size_t index) const { return outputs().At(index); }

 protected:
  ascsim::op::Node& node() const { return *node_; }
  ascsim::op::BoundTensors& inputs() const { return node_->inputs; }
  ascsim::op::BoundTensors& outputs() const { return node_->outputs; }

 private:
  ascsim::op::Node* node_;
};

class ExtendedKernelContext : protected ComputeNodeInfo {
 public:
  explicit ExtendedKernelContext(ascsim::op::Node& node) : ComputeNodeInfo(node) {}

  using ComputeNodeInfo::GetAttrs;
  using ComputeNodeInfo::GetNodeName;
  using ComputeNodeInfo::GetNodeType;
  const gert::ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t i) const { return inputs().Parameter(i); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t i) const {
    return outputs().Parameter(i);
  }

  const Tensor* GetInputTensor(size_t index) const { return inputs().At(index); }
  const Tensor* GetRequiredInputTensor(size_t index) const { return inputs().Of(index); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return inputs().Of(index); }
  const Tensor* GetDynamicInputTensor(size_t index, size_t member) const {
    return inputs().Of(index, member);
  }

  const Desc* GetInputDesc(size_t index) const { return inputs().At(index); }
  const Desc* GetRequiredInputDesc(size_t index) const { return inputs().Of(index); }
  const Desc* GetOptionalInputDesc(size_t index) const { return inputs().Of(index); }
  const Desc* GetDynamicInputDesc(size_t index, size_t member) const {
    return inputs().Of(index, member);
  }
  const Desc* GetOutputDesc(size_t index) const { return outputs().At(index); }
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const StorageShape* GetInputShape(size_t index) const { return Of(inputs().At(index)); }
  const StorageShape* GetRequiredInputShape(size_t index) const { return Of(inputs().Of(index)); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return Of(inputs().Of(index)); }
  const StorageShape* GetDynamicInputShape(size_t index, size_t member) const {
    return Of(inputs().Of(index, member));
  }
  const StorageShape* GetOutputShape(size_t index) const { return Of(outputs().At(index)); }

  // Tensors are always dense here, so none is a view, and none has strides.
  bool InputIsView(size_t /*index*/) const { return false; }
  bool RequiredInputIsView(size_t /*index*/) const { return false; }
  bool OptionalInputIsView(size_t /*index*/) const { return false; }
  bool DynamicInputIsView(size_t /*index*/, size_t /*member*/) const { return false; }
  bool OutputIsView(size_t /*index*/) const { return false; }
  const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetRequiredInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetOptionalInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetDynamicInputStride(size_t /*index*/, size_t /*member*/) const { return nullptr; }
  const Stride* GetOutputStride(size_t /*index*/) const { return nullptr; }

  fe::PlatFormInfos* GetPlatformInfo() const { return &node().platform; }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }

  const void* GetCompileInfo() const { return node().compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

  uint64_t GetTilingKey() const { return node().tiling_key; }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(node().tiling_key, key); }

  uint32_t GetBlockDim() const { return node().blocks; }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(node().blocks, blocks); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }

  // The model always starts all blocks of a launch together, as the strictest mode does.
  uint32_t GetScheduleMode() const { return node().schedule_mode; }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(node().schedule_mode, mode); }

  // What is left of the Unified Buffer is the cache of SIMT code, which is not modelled.
  uint32_t GetDynUBufSize() const { return node().local_memory_bytes; }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return Set(node().local_memory_bytes, bytes); }
  uint32_t GetLocalMemorySize() const { return GetDynUBufSize(); }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return SetDynUBufSize(bytes); }

  // Only a graph reads this. A single call clears the outputs that have an InitValue.
  bool NeedAtomic() const { return node().needs_atomic; }
  ge::graphStatus SetNeedAtomic(bool needs) { return Set(node().needs_atomic, needs); }

  TilingData* GetRawTilingData() { return &node().tiling; }

  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > TilingData::kCapacity) return nullptr;
    node().tiling.SetDataSize(sizeof(T));
    return static_cast<T*>(node().tiling.GetData());
  }

  size_t GetWorkspaceNum() const { return node().workspace_count; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > std::size(node().workspace_bytes)) return nullptr;
    node().workspace_count = count;
    return node().workspace_bytes;
  }

 private:
  static const StorageShape* Of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape() : nullptr;
  }

  template <class T>
  static ge::graphStatus Set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }
};

class KernelContext;

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  fe::PlatFormInfos* GetPlatformInfo() const { return &node().platform; }
  const char* GetCompiledJson() const { return "{}"; }  // Ascend C kernels add nothing to it.

  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node().compile_info);
  }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return Of(inputs().At(index)); }
  const Shape* GetRequiredInputShape(size_t index) const { return Of(inputs().Of(index)); }
  const Shape* GetOptionalInputShape(size_t index) const { return Of(inputs().Of(index)); }
  const Shape* GetDynamicInputShape(size_t index, size_t member) const {
    return Of(inputs().Of(index, member));
  }
  Shape* GetOutputShape(size_t index) { return Of(outputs().At(index)); }

 private:
  static Shape* Of(Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape().MutableOriginShape() : nullptr;
  }
};

// Only a graph asks for types; a single call takes them from the operator's declaration.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return Of(GetInputDesc(index)); }
  ge::DataType GetRequiredInputDataType(size_t i) const { return Of(GetRequiredInputDesc(i)); }
  ge::DataType GetOptionalInputDataType(size_t i) const { return Of(GetOptionalInputDesc(i)); }
  ge::DataType GetDynamicInputDataType(size_t index, size_t member) const {
    return Of(GetDynamicInputDesc(index, member));
  }
  ge::DataType GetOutputDataType(size_t index) const { return Of(GetOutputDesc(index)); }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Tensor* output = outputs().At(index);
    if (output == nullptr) return ge::GRAPH_FAILED;
    output->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType Of(const Desc* desc) {
    return desc != nullptr ? desc->GetDataType() : ge::DT_UNDEFINED;
  }
};

// Only a graph asks for ranges too. A single call has shapes, and so no range.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetRequiredInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetOptionalInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetDynamicInputShapeRange(size_t /*index*/, size_t /*member*/) const {
    return nullptr;
  }
  const Range<Tensor>* GetInputTensorRange(size_t /*index*/) const { return nullptr; }
  Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

}  // namespace gert
