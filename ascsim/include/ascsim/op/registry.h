// What a project's host side registers while its library is loaded.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "ascsim/op/definition.h"
#include "ascsim/op/key_template.h"
#include "ascsim/op/tiling_class.h"

namespace gert {
enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };
}  // namespace gert

namespace ascsim::op {

struct Registry {
  std::vector<ops::OpDef::Record> operators;
  // By the operator's name. A tiling class for one key is under "Name_key".
  std::map<std::string, HostFunctions> functions;
  std::map<std::string, std::shared_ptr<const optiling::TilingDef>> tiling_classes;
  // The first that are declared: the operator's own sources are linked before those that it needs.
  KeyFields key_fields;
  std::vector<KeyFields> key_selections;
};

// Hidden, so that each library has its own.
[[gnu::visibility("hidden")]] inline Registry& LocalRegistry() {
  static Registry registry;
  return registry;
}

extern "C" [[gnu::visibility("default"), gnu::used]] inline const Registry* AscsimOpRegistry() {
  return &LocalRegistry();
}

template <class List>
bool KeepFirst(List& kept, List given) {
  if (kept.empty()) kept = std::move(given);
  return true;
}

// Functions that are registered apart from the OpDef.
class Implementation {
 public:
  explicit Implementation(const char* name) : functions_(&LocalRegistry().functions[name]) {}

  Implementation& Tiling(ge::graphStatus (*function)(gert::TilingContext*), size_t /*bytes*/ = 0) {
    functions_->tiling = function;
    return *this;
  }
  Implementation& InferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    functions_->infer_shape = function;
    return *this;
  }
  template <class CompileInfo>
  Implementation& TilingParse(ge::graphStatus (*function)(gert::TilingParseContext*)) {
    functions_->prepare = function;
    functions_->make_compile_info = []() -> void* { return new CompileInfo(); };
    functions_->free_compile_info = [](void* info) { delete static_cast<CompileInfo*>(info); };
    return *this;
  }
  Implementation& InferDataType(ge::graphStatus (* /*function*/)(gert::InferDataTypeContext*)) {
    return *this;
  }
  Implementation& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    functions_->inputs_read.insert(functions_->inputs_read.end(), inputs);
    return *this;
  }
  Implementation& TilingInputsDataDependency(
      std::initializer_list<int32_t> inputs,
      std::initializer_list<gert::TilingPlacement> /*placements*/ = {}) {
    return InputsDataDependency(inputs);
  }

  Implementation& PrivateAttr(const char* name) { return PrivateAttr(name, int64_t{0}); }
  template <class Value>
  Implementation& PrivateAttr(const char* name, const Value& value) {
    ops::OpAttrDef& attribute = FindOrAdd(functions_->private_attributes, name);
    if constexpr (std::is_same_v<Value, bool>) {
      attribute.Bool(value);
    } else if constexpr (std::is_integral_v<Value>) {
      attribute.Int(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      attribute.Float(value);
    } else if constexpr (std::is_convertible_v<Value, const char*>) {
      attribute.String(value);
    } else {
      attribute.ListInt(value);
    }
    return *this;
  }

  // These serve the graph engine alone.
  Implementation& InferShapeRange(ge::graphStatus (* /*function*/)(gert::InferShapeRangeContext*)) {
    return *this;
  }
  Implementation& GenSimplifiedKey(ge::graphStatus (* /*function*/)(gert::TilingContext*, char*)) {
    return *this;
  }
  Implementation& InferOutDataTypeSameWithFirstInput() { return *this; }
  Implementation& OutputShapeDependOnCompute(std::initializer_list<int32_t> /*outputs*/) {
    return *this;
  }
  Implementation& HostInputs(std::initializer_list<int32_t> /*inputs*/) { return *this; }
  Implementation& NullableOutputs(std::initializer_list<int32_t> /*outputs*/) { return *this; }

 private:
  HostFunctions* functions_;
};

}  // namespace ascsim::op

#define ASCSIM_JOIN_EXPANDED(a, b) a##b
#define ASCSIM_JOIN(a, b) ASCSIM_JOIN_EXPANDED(a, b)
#define ASCSIM_AT_LOAD [[maybe_unused]] static const auto ASCSIM_JOIN(ascsim_at_load, __COUNTER__)

#define OP_ADD(Op, ...) \
  ASCSIM_AT_LOAD = (::ascsim::op::LocalRegistry().operators.push_back(Op(#Op).record), true)

#define IMPL_OP(Op) ASCSIM_AT_LOAD = ::ascsim::op::Implementation(#Op)
#define IMPL_OP_OPTILING(Op) IMPL_OP(Op)
#define IMPL_OP_INFERSHAPE(Op) IMPL_OP(Op)

#define REGISTER_TILING_DATA_CLASS(Op, Class) \
  ASCSIM_AT_LOAD =                            \
      ::ascsim::op::LocalRegistry().tiling_classes.emplace(#Op, std::make_shared<Class>()).second;
