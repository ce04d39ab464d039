// OpDef: an operator's parameters, attributes and host functions. Settings that only steer the
// vendor's code generator or graph engine are accepted and have no effect on a single call.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "ascsim/op/attribute_type.h"
#include "ascsim/op/contexts.h"

namespace ge {
class AscendString;
class Operator;
}  // namespace ge

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number number) : value(static_cast<double>(number)) {}

  double value;
};

class OpParamDef {
 public:
  struct Record {
    std::string name;
    Option presence = REQUIRED;
    std::vector<ge::DataType> types = {};
    bool combines_freely = false;  // Each of its types goes with every variant of the others.
    std::string type_source = {};  // The input that it follows.
    std::string shape_source = {};
    std::vector<ge::Format> formats = {};
    std::vector<double> first_values = {};  // What an output holds at the start, by variant.
    bool read_by_host = false;
    bool is_scalar = false;
    bool is_scalar_list = false;
    bool kernel_gives_shape = false;
    bool auto_contiguous = false;
    bool ignores_contiguous = false;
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
  OpParamDef& Format(std::vector<ge::Format> formats) {
    record.formats = std::move(formats);
    return *this;
  }
  // Any of these would do, so the model takes the first.
  OpParamDef& FormatList(std::vector<ge::Format> formats) {
    if (!formats.empty()) record.formats = {formats[0]};
    return *this;
  }
  // The toolkit supports only zero in this form.
  OpParamDef& InitValue(uint64_t /*value*/) { return InitValue({ScalarType::UINT64, 0}); }
  OpParamDef& InitValue(const ScalarVar& value) {
    record.first_values = {value.value};
    return *this;
  }
  OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
    record.first_values.clear();
    for (const ScalarVar& each : values) record.first_values.push_back(each.value);
    return *this;
  }
  OpParamDef& ValueDepend(Option need, DependScope /*scope*/ = DependScope::ALL) {
    record.read_by_host = need != IGNORE;
    return *this;
  }
  OpParamDef& AutoContiguous() { return Mark(record.auto_contiguous); }
  OpParamDef& IgnoreContiguous() { return Mark(record.ignores_contiguous); }
  OpParamDef& Scalar() { return Mark(record.is_scalar); }
  OpParamDef& ScalarList() { return Mark(record.is_scalar_list); }
  OpParamDef& OutputShapeDependOnCompute() { return Mark(record.kernel_gives_shape); }

  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
  OpParamDef& To(ge::DataType /*type*/) { return *this; }
  OpParamDef& To(const char* /*input*/) { return *this; }
  OpParamDef& Version(uint32_t /*version*/) { return *this; }
  OpParamDef& Comment(const char* /*text*/) { return *this; }

  Record record;

 private:
  OpParamDef& Mark(bool& flag) {
    flag = true;
    return *this;
  }
};

class OpAttrDef {
 public:
  struct Record {
    std::string name;
    ascsim::op::AttributeType type = ascsim::op::AttributeType::kInt;
    bool has_default = false;
    gert::RuntimeAttrs::Storage default_value = {};
    Option presence = REQUIRED;
  };

  explicit OpAttrDef(const char* name) : record{name} {}

  OpAttrDef& Bool() { return Declare(Type::kBool); }
  OpAttrDef& Int() { return Declare(Type::kInt); }
  OpAttrDef& Float() { return Declare(Type::kFloat); }
  OpAttrDef& String() { return Declare(Type::kString); }
  OpAttrDef& ListBool() { return Declare(Type::kBoolList); }
  OpAttrDef& ListInt() { return Declare(Type::kIntList); }
  OpAttrDef& ListFloat() { return Declare(Type::kFloatList); }
  OpAttrDef& ListListInt() { return Declare(Type::kIntLists); }

  OpAttrDef& Bool(bool value);
  OpAttrDef& Int(int64_t value);
  OpAttrDef& Float(float value);
  OpAttrDef& String(const char* value);
  OpAttrDef& ListBool(const std::vector<bool>& value);
  OpAttrDef& ListInt(const std::vector<int64_t>& value);
  OpAttrDef& ListFloat(const std::vector<float>& value);
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& value);

  OpAttrDef& AttrType(Option presence) {
    record.presence = presence;
    return *this;
  }
  OpAttrDef& Version(uint32_t /*version*/) { return *this; }
  OpAttrDef& Comment(const char* /*text*/) { return *this; }

  Record record;

 private:
  using Type = ascsim::op::AttributeType;

  OpAttrDef& Declare(Type type) {
    record.type = type;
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
  std::vector<int32_t> inputs_read = {};              // Those whose values the functions need.
  std::list<ops::OpAttrDef> private_attributes = {};  // They follow the declared ones.
};

// A list keeps references valid while more are declared.
template <class Definition>
Definition& FindOrAdd(std::list<Definition>& definitions, const char* name) {
  for (Definition& definition : definitions) {
    if (definition.record.name == name) return definition;
  }
  return definitions.emplace_back(name);
}

}  // namespace ascsim::op

namespace ops {

// What is different for one chip: its parameters' types, and its kernel's file and name.
class OpAICoreConfig {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  OpParamDef& Input(const char* name) { return ascsim::op::FindOrAdd(inputs, name); }
  OpParamDef& Output(const char* name) { return ascsim::op::FindOrAdd(outputs, name); }
  OpAICoreConfig& DynamicCompileStaticFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool /*flag*/) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    settings[key] = value;
    return *this;
  }

  std::list<OpParamDef> inputs;
  std::list<OpParamDef> outputs;
  std::map<std::string, std::string> settings;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(ge::graphStatus (*function)(gert::TilingContext*)) {
    functions.tiling = function;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {}) {
    chips.push_back({soc, config});
    return *this;
  }
  using GraphQuery = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
  OpAICoreDef& SetCheckSupport(GraphQuery /*function*/) { return *this; }
  GraphQuery GetCheckSupport() const { return nullptr; }
  GraphQuery GetOpSelectFormat() const { return nullptr; }
  OpAICoreDef& SetOpSelectFormat(GraphQuery /*function*/) { return *this; }
  OpAICoreDef& SetOpSupportInfo(GraphQuery /*function*/) { return *this; }
  OpAICoreDef& SetOpSpecInfo(GraphQuery /*function*/) { return *this; }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches) {
    launches_when_empty = launches;
    return *this;
  }

  struct Chip {
    std::string name;
    OpAICoreConfig config;
  };

  ascsim::op::HostFunctions functions;
  std::vector<Chip> chips;
  bool launches_when_empty = false;
};

class OpDef {
 public:
  struct Record {
    std::string name;
    std::list<OpParamDef> inputs = {};
    std::list<OpParamDef> outputs = {};
    std::list<OpAttrDef> attributes = {};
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
  OpDef& SetInferShapeRange(ge::graphStatus (* /*function*/)(gert::InferShapeRangeContext*)) {
    return *this;
  }
  OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }
  OpDef& FormatMatchMode(FormatCheckOption /*mode*/) { return *this; }
  OpDef& EnableFallBack() { return *this; }

  Record record;
};

}  // namespace ops
