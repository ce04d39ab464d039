// What an operator's tiling and inference functions receive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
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

}  // namespace gert

namespace ascsim::op {

// One call of an operator. The contexts are views of it.
struct Node {
  using Tensors = std::vector<std::optional<gert::Tensor>>;  // Empty where left out.

  std::string name;
  Tensors inputs;
  Tensors outputs;
  gert::RuntimeAttrs attributes;

  fe::PlatFormInfos platform = {};
  void* compile_info = nullptr;
  gert::TilingData tiling = {};
  uint64_t tiling_key = 0;
  uint32_t blocks = 0;
  size_t workspace_bytes[16] = {};
  size_t workspace_count = 0;
};

}  // namespace ascsim::op

namespace gert {

// "Required" and "optional" count the declared inputs; the plain forms count those present.
class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(ascsim::op::Node& node) : node_(&node) {}

  const char* GetNodeName() const { return node_->name.c_str(); }
  const char* GetNodeType() const { return node_->name.c_str(); }
  const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }
  size_t GetComputeNodeInputNum() const { return CountPresent(node_->inputs); }
  size_t GetComputeNodeOutputNum() const { return CountPresent(node_->outputs); }

  const Tensor* GetInputTensor(size_t index) const {
    for (const std::optional<Tensor>& input : node_->inputs) {
      if (input && index-- == 0) return &*input;
    }
    return nullptr;
  }
  const Tensor* GetRequiredInputTensor(size_t index) const { return At(node_->inputs, index); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return At(node_->inputs, index); }

  using Desc = CompileTimeTensorDesc;
  const Desc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const Desc* GetRequiredInputDesc(size_t index) const { return At(node_->inputs, index); }
  const Desc* GetOptionalInputDesc(size_t index) const { return At(node_->inputs, index); }
  const Desc* GetOutputDesc(size_t index) const { return At(node_->outputs, index); }

 protected:
  static Tensor* At(ascsim::op::Node::Tensors& tensors, size_t index) {
    return index < tensors.size() && tensors[index] ? &*tensors[index] : nullptr;
  }

  ascsim::op::Node& node() const { return *node_; }

 private:
  static size_t CountPresent(const ascsim::op::Node::Tensors& tensors) {
    size_t count = 0;
    for (const std::optional<Tensor>& tensor : tensors) count += tensor ? 1 : 0;
    return count;
  }

  ascsim::op::Node* node_;
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const StorageShape* GetInputShape(size_t index) const { return Of(GetInputTensor(index)); }
  const StorageShape* GetRequiredInputShape(size_t i) const { return Of(At(node().inputs, i)); }
  const StorageShape* GetOptionalInputShape(size_t i) const { return Of(At(node().inputs, i)); }
  const StorageShape* GetOutputShape(size_t index) const { return Of(At(node().outputs, index)); }

  fe::PlatFormInfos* GetPlatformInfo() const { return &node().platform; }
  int32_t GetDeterministic() const { return 0; }

  const void* GetCompileInfo() const { return node().compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

  uint64_t GetTilingKey() const { return node().tiling_key; }
  ge::graphStatus SetTilingKey(uint64_t key) {
    node().tiling_key = key;
    return ge::GRAPH_SUCCESS;
  }

  uint32_t GetBlockDim() const { return node().blocks; }
  ge::graphStatus SetBlockDim(uint32_t blocks) {
    node().blocks = blocks;
    return ge::GRAPH_SUCCESS;
  }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }

  // The model always starts all blocks of a launch together, as the strictest mode does.
  ge::graphStatus SetScheduleMode(uint32_t /*mode*/) { return ge::GRAPH_SUCCESS; }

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
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  fe::PlatFormInfos* GetPlatformInfo() const { return &node().platform; }

  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node().compile_info);
  }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return Of(GetInputTensor(index)); }
  const Shape* GetRequiredInputShape(size_t index) const { return Of(At(node().inputs, index)); }
  const Shape* GetOptionalInputShape(size_t index) const { return Of(At(node().inputs, index)); }

  Shape* GetOutputShape(size_t index) {
    Tensor* output = At(node().outputs, index);
    return output != nullptr ? &output->GetShape().MutableOriginShape() : nullptr;
  }

 private:
  static const Shape* Of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
  }
};

// Only a graph asks for types; a single call takes them from the operator's declaration.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return Of(GetInputDesc(index)); }
  ge::DataType GetRequiredInputDataType(size_t i) const { return Of(GetRequiredInputDesc(i)); }
  ge::DataType GetOptionalInputDataType(size_t i) const { return Of(GetOptionalInputDesc(i)); }
  ge::DataType GetOutputDataType(size_t index) const { return Of(GetOutputDesc(index)); }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Tensor* output = At(node().outputs, index);
    if (output == nullptr) return ge::GRAPH_FAILED;
    *output = Tensor(output->GetShape(), type, nullptr);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType Of(const Desc* desc) {
    return desc != nullptr ? desc->GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
