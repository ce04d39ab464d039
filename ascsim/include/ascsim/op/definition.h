// OpDef: an operator's parameters, attributes and host functions. Settings that only steer the
// vendor's code generator or graph engine are accepted and have no effect on a single call.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <variant>
#include <vector>

#include "ascsim/op/contexts.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class FormatCheckOption { DEFAULT, STRICT };

class OpParamDef {
 public:
  struct Record {
    std::string name;
    Option presence = REQUIRED;
    std::vector<ge::DataType> types = {};
    bool combines_freely = false;  // Each of its types goes with every variant of the others.
    std::string type_source = {};  // The input that it follows.
    std::string shape_source = {};
    bool starts_as_zero = false;
  };

  explicit OpParamDef(const char* name) : record{name} {}

  OpParamDef& ParamType(Option presence) {
    record.presence = presence;
    return *this;
  }
  OpParamDef& DataType(std::vector<ge::DataType> types) {
    record.types = std::move(types);
    return *this;
  }
  OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
    record.combines_freely = true;
    return DataType(std::move(types));
  }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) record.type_source = input;
    if (what == FollowType::ALL || what == FollowType::SHAPE) record.shape_source = input;
    return *this;
  }
  // The toolkit supports only zero in this form.
  OpParamDef& InitValue(uint64_t /*value*/) {
    record.starts_as_zero = true;
    return *this;
  }

  OpParamDef& Format(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& FormatList(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
  OpParamDef& ValueDepend(Option /*need*/, DependScope /*scope*/ = DependScope::ALL) {
    return *this;
  }
  OpParamDef& AutoContiguous() { return *this; }
  OpParamDef& IgnoreContiguous() { return *this; }
  OpParamDef& Scalar() { return *this; }
  OpParamDef& ScalarList() { return *this; }
  OpParamDef& To(ge::DataType /*type*/) { return *this; }
  OpParamDef& To(const char* /*input*/) { return *this; }
  OpParamDef& Version(uint32_t /*version*/) { return *this; }
  OpParamDef& Comment(const char* /*text*/) { return *this; }

  Record record;
};

class OpAttrDef {
 public:
  using Value = std::variant<int64_t, bool, float, std::string, std::vector<int64_t>,
                             std::vector<bool>, std::vector<float>>;
  struct Record {
    std::string name;
    Value value = {};  // Gives the type, even without a default.
    bool has_default = false;
  };

  explicit OpAttrDef(const char* name) : record{name} {}

  OpAttrDef& Bool() { return Set(false, false); }
  OpAttrDef& Bool(bool value) { return Set(value, true); }
  OpAttrDef& Int() { return Set(int64_t{}, false); }
  OpAttrDef& Int(int64_t value) { return Set(value, true); }
  OpAttrDef& Float() { return Set(float{}, false); }
  OpAttrDef& Float(float value) { return Set(value, true); }
  OpAttrDef& String() { return Set(std::string(), false); }
  OpAttrDef& String(const char* value) { return Set(std::string(value), true); }
  OpAttrDef& ListBool() { return Set(std::vector<bool>(), false); }
  OpAttrDef& ListBool(std::vector<bool> value) { return Set(std::move(value), true); }
  OpAttrDef& ListInt() { return Set(std::vector<int64_t>(), false); }
  OpAttrDef& ListInt(std::vector<int64_t> value) { return Set(std::move(value), true); }
  OpAttrDef& ListFloat() { return Set(std::vector<float>(), false); }
  OpAttrDef& ListFloat(std::vector<float> value) { return Set(std::move(value), true); }

  OpAttrDef& AttrType(Option /*presence*/) { return *this; }
  OpAttrDef& Version(uint32_t /*version*/) { return *this; }
  OpAttrDef& Comment(const char* /*text*/) { return *this; }

  Record record;

 private:
  OpAttrDef& Set(Value value, bool is_default) {
    record.value = std::move(value);
    record.has_default = is_default;
    return *this;
  }
};

}  // namespace ops

namespace ascsim::op {

struct HostFunctions {
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*prepare)(gert::TilingParseContext*) = nullptr;
  void* (*make_compile_info)() = nullptr;
  void (*free_compile_info)(void*) = nullptr;
};

// A deque keeps references valid while more are declared.
template <class Definition>
Definition& FindOrAdd(std::deque<Definition>& definitions, const char* name) {
  for (Definition& definition : definitions) {
    if (definition.record.name == name) return definition;
  }
  return definitions.emplace_back(name);
}

}  // namespace ascsim::op

namespace ops {

// One chip's narrower list of types. The model offers the operator's whole list on every chip.
class OpAICoreConfig {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  OpParamDef& Input(const char* name) { return ascsim::op::FindOrAdd(parameters_, name); }
  OpParamDef& Output(const char* name) { return ascsim::op::FindOrAdd(parameters_, name); }
  OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const char* /*key*/, const char* /*value*/) { return *this; }

 private:
  std::deque<OpParamDef> parameters_;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    functions.tiling = function;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& /*config*/ = {}) {
    chips.emplace_back(soc);
    return *this;
  }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
    launches_when_empty = launches;
    return *this;
  }

  ascsim::op::HostFunctions functions;
  std::vector<std::string> chips;
  bool launches_when_empty = false;
};

class OpDef {
 public:
  struct Record {
    std::string name;
    std::deque<OpParamDef> inputs = {};
    std::deque<OpParamDef> outputs = {};
    std::deque<OpAttrDef> attributes = {};
    OpAICoreDef core = {};
  };

  explicit OpDef(const char* name) : record{name} {}

  OpParamDef& Input(const char* name) { return ascsim::op::FindOrAdd(record.inputs, name); }
  OpParamDef& Output(const char* name) { return ascsim::op::FindOrAdd(record.outputs, name); }
  OpAttrDef& Attr(const char* name) { return ascsim::op::FindOrAdd(record.attributes, name); }
  OpAICoreDef& AICore() { return record.core; }

  OpDef& SetInferShape(ge::graphStatus (*function)(gert::InferShapeContext*)) {
    record.core.functions.infer_shape = function;
    return *this;
  }
  OpDef& SetInferDataType(ge::graphStatus (* /*function*/)(gert::InferDataTypeContext*)) {
    return *this;
  }
  OpDef& FormatMatchMode(FormatCheckOption /*mode*/) { return *this; }
  OpDef& EnableFallBack() { return *this; }

  Record record;
};

}  // namespace ops
