// An op_host/op_kernel project, built and loaded into this process.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/op/attribute_type.h"
#include "graph/types.h"

namespace ascsim::op {

struct Parameter {
  std::string name;
  // One entry for each variant of the operator; all parameters have the same number.
  std::vector<ge::DataType> types;
  bool optional = false;
  bool is_list = false;
  std::vector<ge::Format> formats = {};  // For each variant too.
  bool read_by_host = false;             // ValueDepend: the host functions get its values.
  bool is_scalar = false;                // aclnn takes it as an aclScalar,
  bool is_scalar_list = false;           // or as an aclScalarList.
  bool kernel_gives_shape = false;       // OutputShapeDependOnCompute, which is not modelled.
  bool auto_contiguous = false;          // aclnn makes a strided tensor dense first,
  bool ignores_contiguous = false;       // or passes it as it is.
};

struct AttributeForm {
  AttributeType type = AttributeType::kInt;
  bool optional = false;
};

// What the project's OpDef says.
struct Declaration {
  std::string name;
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<std::string> attributes;
  std::vector<std::string> chips;                   // As in AddConfig: "ascend910b".
  std::vector<AttributeForm> attribute_forms = {};  // One for each of `attributes`.
};

std::optional<size_t> FindInput(const Declaration& declaration, const std::string& name);

struct Tensor {
  ge::DataType type = ge::DT_UNDEFINED;  // Undefined for an optional one that is left out.
  std::vector<int64_t> shape;
  void* data = nullptr;  // From aclrtMalloc.
};

struct Call {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  std::vector<std::pair<std::string, std::string>> attributes;  // Name and text: {"axes", "0,2"}.
  // How many of the tensors belong to each parameter. Without lists these may be empty.
  std::vector<size_t> input_counts = {};
  std::vector<size_t> output_counts = {};
  // Unless it is zero, SIGALRM is raised when a host function has taken this many seconds.
  unsigned host_limit_s = 0;
};

// What the tiling function chose.
struct Tiling {
  uint64_t key = 0;
  uint32_t blocks = 0;
  std::vector<uint8_t> data;
  uint64_t workspace_bytes = 0;
};

struct Launched {
  uint64_t tiling_key = 0;
  uint32_t blocks = 0;
};

// The project's host code refused the call, or chose a launch that its kernel does not have.
class HostError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A library that toolchain::OpBuilder made. It stays loaded until the process ends, and needs
// libascsim.so, so this class is of no use in a program that embeds the model statically.
class Operator {
 public:
  // Throws HostError if the library cannot be loaded or registers no operator.
  explicit Operator(const std::string& library);

  const Declaration& declaration() const;

  // The shapes that the project infers for its outputs; `call.outputs` need only give their types.
  std::vector<std::vector<int64_t>> InferShapes(const Call& call) const;

  // Runs the tiling function alone, and throws as Run does.
  Tiling Tile(const Call& call) const;

  // Runs the tiling function and then the kernel, in the calling thread's session, whose chip and
  // core count the tiling function sees. It provides the workspace and the tiling data. Throws
  // HostError, or std::invalid_argument for a call that does not fit the declaration. As on a card,
  // neither runs if every output is empty.
  Launched Run(const Call& call, void* stream = nullptr) const;

  struct State;

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace ascsim::op
