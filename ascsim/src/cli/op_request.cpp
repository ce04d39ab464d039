#include "cli/op_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "tensorio/command_line.h"
#include "worker/tensor_types.h"

namespace ascsim::cli {
namespace {

const std::string* EntryFor(const std::vector<std::string>& entries, size_t index, size_t tensors,
                            const char* flag) {
  if (entries.empty()) return nullptr;
  if (entries.size() == 1) return entries.data();
  if (entries.size() == tensors) return &entries[index];
  throw std::invalid_argument(
      fmt::format("{} is given {} times for {} tensors; give it once, or once for each", flag,
                  entries.size(), tensors));
}

std::vector<size_t> TakeBrackets(std::vector<std::string>& words, const char* flag) {
  std::vector<size_t> counts;
  bool in_list = false;
  bool is_balanced = true;
  for (const std::string& word : words) {
    if (word == "[" || word == "]") {
      is_balanced &= std::exchange(in_list, word == "[") != (word == "[");
      if (in_list) counts.push_back(0);
    } else if (!in_list) {
      counts.push_back(1);
    } else if (word == OpRequest::kAbsent) {
      throw std::invalid_argument(fmt::format("{}: a list cannot have '{}' in it", flag, word));
    } else {
      ++counts.back();
    }
  }
  if (in_list || !is_balanced) {
    throw std::invalid_argument(
        fmt::format("{}: write a list as [ a.npy b.npy ], with a space around each bracket", flag));
  }
  std::erase(words, "[");
  std::erase(words, "]");
  return counts;
}

}  // namespace

ge::DataType ParseType(const std::string& text) {
  std::string choices;
  for (const auto& type : worker::TensorTypes()) {
    if (text == type.name || text == tensorio::Name(type.element)) return type.code;
    choices.append(choices.empty() ? "" : ", ").append(type.name);
  }
  throw std::invalid_argument(
      fmt::format("unknown data type '{}'; the types are {}", text, choices));
}

OpRequest WithListsCounted(OpRequest request) {
  request.input_counts = TakeBrackets(request.inputs, "--input");
  request.output_counts = TakeBrackets(request.outputs, "--output");
  return request;
}

std::vector<std::optional<tensorio::Reader>> OpenInputs(const OpRequest& request) {
  const size_t count = request.inputs.size();
  std::vector<std::optional<tensorio::Reader>> files(count);
  size_t present = 0;
  size_t types_that_fit = 0;
  size_t shapes_that_fit = 0;
  for (size_t index = 0; index < count; ++index) {
    if (request.inputs[index] == OpRequest::kAbsent) continue;
    tensorio::ReadHints hints;
    if (const std::string* type = EntryFor(request.input_types, index, count, "--dtype")) {
      hints.type = worker::TypeOf(ParseType(*type)).element;
    }
    if (const std::string* shape = EntryFor(request.input_shapes, index, count, "--shape")) {
      hints.shape = tensorio::ParseShape(*shape);
    }
    const tensorio::TensorInfo& info = files[index].emplace(request.inputs[index], hints).info();
    types_that_fit += hints.type == info.type ? 1 : 0;
    shapes_that_fit += hints.shape == info.shape ? 1 : 0;
    ++present;
  }
  // Given once, a flag is for those inputs that need it. Given for each, it must fit each.
  const auto require_effect = [&](const char* flag, size_t given, size_t fitting) {
    if (given == 0 || fitting >= (given == 1 ? 1 : present)) return;
    throw std::invalid_argument(
        fmt::format("{} describes raw .bin inputs, and changes no other file", flag));
  };
  require_effect("--dtype", request.input_types.size(), types_that_fit);
  require_effect("--shape", request.input_shapes.size(), shapes_that_fit);
  return files;
}

std::vector<std::pair<std::string, std::string>> SplitAttributes(const OpRequest& request) {
  std::vector<std::pair<std::string, std::string>> attributes;
  for (const std::string& text : request.attributes) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw std::invalid_argument("--attr " + text + ": write NAME=VALUE");
    attributes.emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return attributes;
}

ge::DataType OutputType(const OpRequest& request, size_t index) {
  const std::string* type =
      EntryFor(request.output_types, index, request.outputs.size(), "--output-dtype");
  return type != nullptr ? ParseType(*type) : ge::DT_UNDEFINED;
}

std::optional<std::vector<int64_t>> OutputShape(const OpRequest& request, size_t index) {
  const std::string* shape =
      EntryFor(request.output_shapes, index, request.outputs.size(), "--output-shape");
  return shape != nullptr ? std::optional(tensorio::ParseShape(*shape)) : std::nullopt;
}

ge::DataType OperatorType(const tensorio::Reader& file) {
  for (const auto& type : worker::TensorTypes()) {
    if (type.element == file.info().type) return type.code;
  }
  throw tensorio::FileError(
      file.path(), fmt::format("an operator cannot take {}", tensorio::Name(file.info().type)));
}

}  // namespace ascsim::cli
