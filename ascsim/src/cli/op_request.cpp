#include "cli/op_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace ascsim::cli {
namespace {

using tensorio::ElementType;

constexpr std::vector<std::string> OpRequest::*kRequestLists[] = {
    &OpRequest::inputs,       &OpRequest::outputs,      &OpRequest::attributes,
    &OpRequest::input_types,  &OpRequest::input_shapes, &OpRequest::output_types,
    &OpRequest::output_shapes};

constexpr struct {
  ge::DataType code;
  ElementType element;
  std::string_view short_name;
} kFileTypes[] = {
    {ge::DT_FLOAT, ElementType::kFloat32, "f32"},  {ge::DT_FLOAT16, ElementType::kFloat16, "f16"},
    {ge::DT_BF16, ElementType::kBFloat16, "bf16"}, {ge::DT_DOUBLE, ElementType::kFloat64, "f64"},
    {ge::DT_BOOL, ElementType::kBool, "bool"},     {ge::DT_INT8, ElementType::kInt8, "i8"},
    {ge::DT_INT16, ElementType::kInt16, "i16"},    {ge::DT_INT32, ElementType::kInt32, "i32"},
    {ge::DT_INT64, ElementType::kInt64, "i64"},    {ge::DT_UINT8, ElementType::kUInt8, "u8"},
    {ge::DT_UINT16, ElementType::kUInt16, "u16"},  {ge::DT_UINT32, ElementType::kUInt32, "u32"},
    {ge::DT_UINT64, ElementType::kUInt64, "u64"},
};

const std::string* EntryFor(const std::vector<std::string>& entries, size_t index, size_t tensors,
                            const char* flag) {
  if (entries.empty()) return nullptr;
  if (entries.size() == 1) return entries.data();
  if (entries.size() == tensors) return &entries[index];
  throw std::invalid_argument(
      fmt::format("{} is given {} times for {} tensors; give it once, or once for each", flag,
                  entries.size(), tensors));
}

ge::DataType ParseType(const std::string& text) {
  std::string choices;
  for (const auto& type : kFileTypes) {
    if (text == type.short_name || text == tensorio::Name(type.element)) return type.code;
    choices.append(choices.empty() ? "" : ", ").append(type.short_name);
  }
  throw std::invalid_argument(
      fmt::format("unknown data type '{}'; the types are {}", text, choices));
}

std::vector<int64_t> ParseShape(std::string_view text) {
  std::vector<int64_t> shape;
  int64_t bytes = sizeof(double);
  for (size_t start = 0, end = 0; !text.empty() && start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    const size_t digits = std::min(text.find_first_not_of(' ', start), end);
    int64_t length = 0;
    const auto [stop, error] = std::from_chars(text.data() + digits, text.data() + end, length);
    if (error != std::errc() || stop != text.data() + end || length < 0 ||
        __builtin_mul_overflow(bytes, std::max<int64_t>(length, 1), &bytes)) {
      throw std::invalid_argument(fmt::format(
          "'{}' is no shape; write lengths with commas, as in 256,32, under 2^60 elements in all",
          text));
    }
    shape.push_back(length);
  }
  return shape;
}

}  // namespace

// Each argument starts with a digit that says which list it belongs to.
std::vector<std::string> ToArguments(const OpRequest& request) {
  std::vector<std::string> arguments;
  for (size_t list = 0; list < std::size(kRequestLists); ++list) {
    for (const std::string& entry : request.*kRequestLists[list]) {
      arguments.push_back(std::to_string(list) + entry);
    }
  }
  return arguments;
}

OpRequest FromArguments(const std::vector<std::string>& arguments) {
  OpRequest request;
  for (const std::string& argument : arguments) {
    const size_t list = argument[0] - '0';
    if (list >= std::size(kRequestLists)) throw std::invalid_argument("stray argument " + argument);
    (request.*kRequestLists[list]).push_back(argument.substr(1));
  }
  return request;
}

std::vector<std::optional<tensorio::Reader>> OpenInputs(const OpRequest& request) {
  const size_t count = request.inputs.size();
  std::vector<std::optional<tensorio::Reader>> files(count);
  for (size_t index = 0; index < count; ++index) {
    if (request.inputs[index] == OpRequest::kAbsent) continue;
    tensorio::ReadHints hints;
    if (const std::string* type = EntryFor(request.input_types, index, count, "--dtype")) {
      hints.type = FileType(ParseType(*type));
    }
    if (const std::string* shape = EntryFor(request.input_shapes, index, count, "--shape")) {
      hints.shape = ParseShape(*shape);
    }
    files[index].emplace(request.inputs[index], hints);
  }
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
  return shape != nullptr ? std::optional(ParseShape(*shape)) : std::nullopt;
}

ge::DataType OperatorType(const tensorio::Reader& file) {
  for (const auto& type : kFileTypes) {
    if (type.element == file.info().type) return type.code;
  }
  throw tensorio::FileError(
      file.path(), fmt::format("an operator cannot take {}", tensorio::Name(file.info().type)));
}

ElementType FileType(ge::DataType type) {
  for (const auto& known : kFileTypes) {
    if (known.code == type) return known.element;
  }
  throw std::invalid_argument("no tensor file holds this data type");
}

}  // namespace ascsim::cli
