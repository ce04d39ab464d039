#include "worker/messages.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "dataflow/explanation_json.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& value, const std::optional<T>& from) {
    if (from) value = *from;
  }
  static void from_json(const json& value, std::optional<T>& to) {
    if (!value.is_null()) to = value.get<T>();
  }
};

namespace ascsim::op {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tensor, type, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, types, optional, is_list, formats, read_by_host,
                                   is_scalar, is_scalar_list, kernel_gives_shape, auto_contiguous,
                                   ignores_contiguous)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AttributeForm, type, optional)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, name, inputs, outputs, attributes, chips,
                                   attribute_forms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInstance, variant, key, template_arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, declaration, tiling_structs, default_struct,
                                   instances, kernel_file, kernel_name)
}  // namespace ascsim::op

namespace ascsim {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operand, tensors, is_list)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Operands, inputs, outputs, attributes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimingScales, dispatch, code_fetch, memory_latency, scalar)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SessionOptions, chip, check, time, compute_values, cache,
                                   warm_ups, numerics, mhz, vector_cores, time_limit_s, scales,
                                   shadow)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, id, severity, file, line, message, notes, fix)

// By their bits, since JSON has no infinity or NaN.
void to_json(nlohmann::json& value, const WrongElement& element) {
  value = {element.index, std::bit_cast<int64_t>(element.want),
           std::bit_cast<int64_t>(element.tolerance)};
}
void from_json(const nlohmann::json& value, WrongElement& element) {
  const auto real = [&](size_t at) { return std::bit_cast<double>(value.at(at).get<int64_t>()); };
  element = {value.at(0).get<int64_t>(), real(1), real(2)};
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WrongOutput, type, shape, runs, samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelledTime, task_us, error_us, vec_us)
}  // namespace ascsim

namespace ascsim::worker {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scan, first, last, growth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostPath, code, launches, arguments, lengths)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, library, is_project, launches, op_name, architecture,
                                   host_limit_s, operands, infers_shapes, session, watches_inputs,
                                   watches_past_outputs, scan, wrong, wrong_output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, refusal, message, description, operand_count, finished,
                                   hung, outputs, chip, tiling_key, blocks, bytes_past_output,
                                   changed_input, findings, launches, path, lines_reached, time,
                                   paths, explanation)

namespace {

using nlohmann::json;

// A path need not be UTF-8, as JSON must, so each byte of a string travels as one character.
std::string BytesToCharacters(const std::string& bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return text;
}

std::string CharactersToBytes(const std::string& text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_pair = (text[at] & 0x80) != 0;
    bytes += static_cast<char>(is_pair ? (text[at] & 3) << 6 | (text[at + 1] & 0x3f) : text[at]);
    at += is_pair ? 1 : 0;
  }
  return bytes;
}

void ConvertStrings(json& message, std::string (*convert)(const std::string&)) {
  for (std::vector<json*> left = {&message}; !left.empty();) {
    json& value = *left.back();
    left.pop_back();
    if (value.is_string()) value = convert(value.get_ref<const std::string&>());
    if (!value.is_structured()) continue;
    for (json& part : value) left.push_back(&part);
  }
}

std::string Encoded(json message) {
  ConvertStrings(message, BytesToCharacters);
  return message.dump();
}

template <class Message>
Message Decoded(const std::string& text) {
  try {
    json message = json::parse(text);
    ConvertStrings(message, CharactersToBytes);
    return message.get<Message>();
  } catch (const json::exception&) {
    throw Channel::Broken(Channel::Broken::Cause::kGarbled);
  }
}

}  // namespace

std::string Encode(const Request& request) { return Encoded(request); }
std::string Encode(const Reply& reply) { return Encoded(reply); }
Request DecodeRequest(const std::string& text) { return Decoded<Request>(text); }
Reply DecodeReply(const std::string& text) { return Decoded<Reply>(text); }

void Send(Channel& channel, const Request& request) { channel.SendText(Encode(request)); }
void Send(Channel& channel, const Reply& reply) { channel.SendText(Encode(reply)); }
Request ReceiveRequest(Channel& channel) { return DecodeRequest(channel.ReceiveText()); }
Reply ReceiveReply(Channel& channel) { return DecodeReply(channel.ReceiveText()); }

}  // namespace ascsim::worker
