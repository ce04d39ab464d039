// Lets a program in another language call a user's operator. Standard input is a socket, on which
// each message is JSON after its length, and then the bytes of any tensors. The first request loads
// the operator, and each later one calls it. A reply with "refusal" has nothing else.
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <new>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "server/loaded_operator.h"
#include "system/errors.h"
#include "worker/tensor_types.h"

namespace ascsim::server {
namespace {

using Json = nlohmann::json;

Json ToJson(const std::vector<judge::Finding>& findings) {
  Json list = Json::array();
  for (const auto& [id, severity, file, line, message] : findings) {
    list.push_back(
        {{"id", id}, {"severity", severity}, {"file", file}, {"line", line}, {"message", message}});
  }
  return list;
}

Json ToJson(const std::vector<op::Parameter>& parameters) {
  Json list = Json::array();
  for (const op::Parameter& each : parameters) {
    list.push_back({{"name", each.name}, {"optional", each.optional}, {"is_list", each.is_list}});
  }
  return list;
}

Json ToJson(const std::vector<Operand>& operands) {
  Json list = Json::array();
  for (const Operand& operand : operands) {
    Json tensors = Json::array();
    for (const op::Tensor& tensor : operand.tensors) {
      tensors.push_back({{"dtype", tensorio::Name(worker::TypeOf(tensor.type).element)},
                         {"shape", tensor.shape}});
    }
    list.push_back({{"is_list", operand.is_list}, {"tensors", tensors}});
  }
  return list;
}

ge::DataType TypeNamed(const Json& name) {
  if (name.is_null()) return ge::DT_UNDEFINED;
  for (const worker::TensorType& type : worker::TensorTypes()) {
    if (tensorio::Name(type.element) == name.get<std::string>()) return type.code;
  }
  throw std::invalid_argument("an operator cannot take " + name.get<std::string>());
}

std::vector<Operand> OperandsOf(const Json& list) {
  std::vector<Operand> operands;
  for (const Json& each : list) {
    Operand& operand = operands.emplace_back();
    operand.is_list = each.at("is_list");
    for (const Json& tensor : each.at("tensors")) {
      operand.tensors.push_back({TypeNamed(tensor.at("dtype")), tensor.at("shape")});
    }
  }
  return operands;
}

class Server {
 public:
  explicit Server(int socket) : channel_(socket) {}

  void Answer() {
    const Json request = Json::parse(channel_.ReceiveText());
    std::vector<std::byte> inputs(request.value("bytes", size_t{0}));
    channel_.ReceiveBytes(inputs.data(), inputs.size());
    try {
      loaded_ ? Call(request, inputs) : Load(request);
    } catch (const worker::Channel::Broken&) {
      throw;
    } catch (const Unavailable& error) {
      Send({{"refusal", "unavailable"}, {"message", error.what()}});
    } catch (const std::bad_alloc&) {
      Send({{"refusal", "unavailable"}, {"message", "out of memory"}});
    } catch (const std::exception& error) {
      Send({{"refusal", "usage"}, {"message", error.what()}});
    }
  }

 private:
  void Send(const Json& reply) {
    channel_.SendText(reply.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void Load(const Json& request) {
    judge::Settings settings;
    settings.model.chip = request.at("chip");
    settings.model.cache = CacheStateNamed(request.at("cache").get<std::string>());
    settings.model.numerics = request.at("worst_case") ? Numerics::kWorstCase : Numerics::kNominal;
    settings.model.vector_cores = request.at("cores");
    settings.model.time_limit_s = request.at("time_limit");
    settings.cann = request.at("cann");
    request.at("macros").get_to(settings.macros);
    // A path need not be UTF-8, so it comes as its bytes.
    const std::vector<unsigned char> path = request.at("path");
    const judge::BuiltKernel& built =
        loaded_.emplace(std::string(path.begin(), path.end()), settings).built();
    Json reply = {{"findings", ToJson(built.errors().empty() ? built.warnings() : built.errors())},
                  {"chip", built.settings().model.chip},
                  {"operands", built.operand_count()},
                  {"declaration", nullptr}};
    if (const op::Declaration* declaration = built.declaration()) {
      reply["declaration"] = {{"name", declaration->name},
                              {"inputs", ToJson(declaration->inputs)},
                              {"outputs", ToJson(declaration->outputs)},
                              {"attributes", declaration->attributes}};
    }
    Send(reply);
  }

  void Call(const Json& request, std::vector<std::byte>& inputs) {
    Operands operands{OperandsOf(request.at("inputs")), OperandsOf(request.at("outputs"))};
    request.at("attributes").get_to(operands.attributes);
    size_t offset = 0;
    for (op::Tensor* tensor : TensorsOf(operands.inputs)) {
      tensor->data = inputs.data() + offset;
      offset += BytesOf(*tensor);
    }
    if (offset != inputs.size()) throw std::invalid_argument("the inputs do not have their sizes");

    const CallResult result = loaded_->Call(std::move(operands), request.at("infers_shapes"));
    const worker::Reply& reply = result.reply;
    const ModelledTime time = reply.time.value_or(ModelledTime{});
    Send({{"findings", ToJson(result.findings)},
          {"built", result.was_built},
          {"printed", result.printed},
          {"launches", reply.launches},
          {"blocks", reply.blocks},
          {"tiling_key", reply.tiling_key},
          {"time",
           {{"task_us", time.task_us}, {"error_us", time.error_us}, {"vec_us", time.vec_us}}},
          {"outputs", reply.finished ? ToJson(reply.outputs) : Json::array()}});
    if (!reply.finished) return;
    for (const std::vector<std::byte>& bytes : result.outputs) {
      channel_.SendBytes(bytes.data(), bytes.size());
    }
  }

  worker::Channel channel_;
  std::optional<LoadedOperator> loaded_;
};

}  // namespace
}  // namespace ascsim::server

int main() {
  using namespace ascsim;
  struct stat input {};
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    std::fputs("this program is started by ogive.ascsim, from Python\n", stderr);
    return kExitUsage;
  }
  try {
    for (server::Server server(STDIN_FILENO);;) server.Answer();
  } catch (const worker::Channel::Broken&) {
    return kExitFine;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ascsim: %s\n", error.what());
    return kExitNotModelled;
  }
}
