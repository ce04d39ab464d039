// What `ascsim op` was asked to run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ascsim/op_project.h"
#include "tensorio/reader.h"

namespace ascsim::cli {

struct OpRequest {
  // In place of a file, for an optional tensor that is left out.
  static constexpr const char* kAbsent = "none";

  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> attributes;  // NAME=VALUE
  // Each of these has no entry, one for all tensors, or one for each.
  std::vector<std::string> input_types;
  std::vector<std::string> input_shapes;
  std::vector<std::string> output_types;
  std::vector<std::string> output_shapes;
  // How many of the files belong to each parameter. WithListsCounted fills these.
  std::vector<size_t> input_counts;
  std::vector<size_t> output_counts;
};

// The files of a list stand between the words [ and ]. This takes those words out.
OpRequest WithListsCounted(OpRequest request);

// These throw std::invalid_argument or tensorio::FileError for what is malformed.
std::vector<std::optional<tensorio::Reader>> OpenInputs(const OpRequest& request);
std::vector<std::pair<std::string, std::string>> SplitAttributes(const OpRequest& request);
ge::DataType OutputType(const OpRequest& request, size_t index);  // Undefined if not stated.
std::optional<std::vector<int64_t>> OutputShape(const OpRequest& request, size_t index);

ge::DataType ParseType(const std::string& text);  // "f32" or "float32"
ge::DataType OperatorType(const tensorio::Reader& file);

}  // namespace ascsim::cli
