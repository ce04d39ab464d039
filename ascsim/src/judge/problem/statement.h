// A problem as its folder states it, whatever the layout.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/judge.h"

namespace ascsim::judge {

using Shapes = std::vector<Shape>;

struct StatedTensor {
  ge::DataType type = ge::DT_FLOAT;
  Shape shape;

  // Of an input. An integer's range leaves out `high`.
  double low = -2;
  double high = 2;
  std::shared_ptr<const std::vector<std::byte>> values = {};  // The listed case's own, if known.
  bool is_fixed = false;                                      // No case has other values.

  // Of an output.
  bool has_shape = true;
  std::optional<double> rtol = {}, atol = {}, share = {};
};

struct StatedOperand {
  std::vector<StatedTensor> tensors;
  bool is_list = false;
  bool is_optional = false;
};

// Names and values as JSON, in the declared order.
using Attributes = std::vector<std::pair<std::string, std::string>>;

struct StatedCase {
  std::vector<StatedOperand> inputs;
  std::vector<StatedOperand> outputs;  // None: whatever the reference returns.
  Attributes attributes;
  std::vector<std::string> guessed = {};  // The attributes that nothing states, which are 1.
};

struct Statement {
  std::string name;
  std::string path;  // The file that gives the cases.
  std::string reference;
  std::string function = "impl";
  std::vector<StatedCase> cases;
  std::vector<std::vector<ge::DataType>> combinations;  // For each, the inputs' and outputs' types.
};

// Both take the file's text, and throw std::invalid_argument with `path`, the key and the cause.
Statement ParseProblemJson(const std::string& path, const std::string& text);
Statement ParseCaseJson(const std::string& path, const std::string& text);

// What --input takes.
StatedOperand ParseInput(const std::string& text);

// An attribute as --attr and the worker spell it, from its JSON; and the reverse, for a value of
// the same kind as `like`, or of any kind if that is empty.
std::string AttributeText(const std::string& json);
std::string AttributeJson(const std::string& name, const std::string& text,
                          const std::string& like);

template <class Operands>
auto TensorsIn(Operands& operands) {
  std::vector<decltype(&operands[0].tensors[0])> tensors;
  for (auto& operand : operands) {
    for (auto& tensor : operand.tensors) tensors.push_back(&tensor);
  }
  return tensors;
}

}  // namespace ascsim::judge
