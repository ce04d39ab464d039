// A node of a graph, as an operator's support and format functions see it. Only the graph engine
// calls those, so here they are compiled and never run.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/tensor.h"

namespace ge {

class TensorDesc {
 public:
  Shape GetShape() const { return {}; }
  Shape GetOriginShape() const { return {}; }
  DataType GetDataType() const { return DT_UNDEFINED; }
  Format GetFormat() const { return FORMAT_RESERVED; }
  Format GetOriginFormat() const { return FORMAT_RESERVED; }
};

class Operator {
 public:
  size_t GetInputsSize() const { return 0; }
  TensorDesc GetInputDesc(uint32_t /*index*/) const { return {}; }
  TensorDesc GetOutputDesc(uint32_t /*index*/) const { return {}; }
  TensorDesc GetInputDesc(const std::string& /*name*/) const { return {}; }
  TensorDesc GetOutputDesc(const std::string& /*name*/) const { return {}; }
  TensorDesc GetInputDescByName(const char* /*name*/) const { return {}; }
  TensorDesc GetOutputDescByName(const char* /*name*/) const { return {}; }
  graphStatus GetName(AscendString& /*name*/) const { return GRAPH_FAILED; }

  template <class Name, class Value>
  graphStatus GetAttr(const Name& /*name*/, Value& /*value*/) const {
    return GRAPH_FAILED;
  }
};

}  // namespace ge

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace optiling {

// Tells the graph engine of such a function.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char* /*kind*/, const char* /*op*/,
                    ge::graphStatus (* /*function*/)(const ge::Operator&, ge::AscendString&)) {}
};

}  // namespace optiling
