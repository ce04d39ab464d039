// What a project's host side registers while its library is loaded.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ascsim/op/definition.h"
#include "ascsim/op/key_template.h"
#include "ascsim/op/tiling_class.h"

namespace ascsim::op {

struct Registry {
  std::vector<ops::OpDef::Record> operators;
  // By the operator's name. A tiling class for one key is under "Name_key".
  std::map<std::string, HostFunctions> functions;
  std::map<std::string, std::shared_ptr<const optiling::TilingDef>> tiling_classes;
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
  // Host functions can always read the inputs here.
  Implementation& InputsDataDependency(const std::vector<int32_t>& /*inputs*/) { return *this; }
  Implementation& TilingInputsDataDependency(const std::vector<int32_t>& /*inputs*/) {
    return *this;
  }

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
