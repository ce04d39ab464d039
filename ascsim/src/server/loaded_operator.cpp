#include "server/loaded_operator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <new>
#include <stdexcept>
#include <utility>

#include "chips/chip.h"
#include "host/ophost/data_types.h"
#include "system/errors.h"
#include "toolchain/op_builder.h"

namespace ascsim::server {
namespace {

constexpr size_t kMostPrinted = 1 << 20;

std::vector<ge::DataType> TypesOf(const std::vector<Operand>& operands) {
  std::vector<ge::DataType> types;
  for (const Operand& operand : operands) {
    types.push_back(operand.tensors.empty() ? ge::DT_UNDEFINED : operand.tensors[0].type);
  }
  return types;
}

std::string TypesText(const std::vector<ge::DataType>& inputs,
                      const std::vector<ge::DataType>& outputs) {
  const auto list = [](const std::vector<ge::DataType>& types) {
    std::vector<std::string_view> names;
    for (const ge::DataType type : types) {
      names.push_back(type == ge::DT_UNDEFINED ? "any" : op::CommonName(type));
    }
    return fmt::to_string(fmt::join(names, ", "));
  };
  return list(inputs) + " -> " + list(outputs);
}

}  // namespace

LoadedOperator::LoadedOperator(const std::string& path, judge::Settings settings)
    : sources_(judge::Sources(path).Snapshot()) {
  for (const auto& [name, value] : settings.macros) sources_->RequireMacro(name);
  built_.emplace(*sources_, settings);
  const op::Declaration* const declaration = built_->declaration();
  if (declaration == nullptr || !settings.model.chip.empty() ||
      toolchain::Declares(*declaration, Architecture::kDav2201)) {
    return;
  }
  if (toolchain::DeclaresOnly310B(*declaration)) {
    settings.model.chip = kStandInName;
    settings.model.vector_cores = std::max(settings.model.vector_cores, 1);
  } else if (toolchain::Declares(*declaration, Architecture::kDav3510)) {
    settings.model.chip = DefaultChip(Architecture::kDav3510).name;
  } else {
    throw Unavailable(declaration->name +
                      " is declared for no chip that is modelled; name one to run it on");
  }
  built_.emplace(*sources_, settings);
}

void LoadedOperator::CompleteTypes(Operands& operands) const {
  const op::Declaration* const declaration = built_->declaration();
  if (declaration == nullptr) return;
  const std::vector<ge::DataType> inputs = TypesOf(operands.inputs);
  const std::vector<ge::DataType> outputs = TypesOf(operands.outputs);
  if (const std::optional<size_t> variant = toolchain::FindVariant(*declaration, inputs, outputs)) {
    for (size_t index = 0; index < outputs.size(); ++index) {
      for (op::Tensor& tensor : operands.outputs[index].tensors) {
        tensor.type = declaration->outputs[index].types[*variant];
      }
    }
    return;
  }
  std::string message = fmt::format("{} is not declared for {}; it takes", declaration->name,
                                    TypesText(inputs, outputs));
  for (size_t variant = 0; variant < declaration->outputs.at(0).types.size(); ++variant) {
    const auto declared = [&](const std::vector<op::Parameter>& parameters) {
      std::vector<ge::DataType> types;
      for (const op::Parameter& parameter : parameters) types.push_back(parameter.types[variant]);
      return types;
    };
    message += "\n  " + TypesText(declared(declaration->inputs), declared(declaration->outputs));
  }
  throw std::invalid_argument(message);
}

CallResult LoadedOperator::Call(Operands operands, bool infers_shapes) {
  CompleteTypes(operands);
  built_->Prepare({operands});
  CallResult result;
  result.findings = built_->warnings();
  if (!built_->errors().empty()) {
    result.findings = built_->errors();
    result.was_built = false;
    // Its errors would stand in the way of the other types.
    worker_.reset();
    const judge::Settings settings = built_->settings();
    built_.emplace(*sources_, settings);
    return result;
  }
  worker::Request request = built_->RequestFor(std::move(operands));
  request.infers_shapes = infers_shapes;
  request.watches_inputs = false;
  request.session->time = true;
  Launch(request, result);
  return result;
}

void LoadedOperator::Launch(const worker::Request& request, CallResult& result) {
  const auto send = [&](worker::Channel& channel) {
    for (const op::Tensor* input : TensorsOf(request.operands.inputs)) {
      channel.SendBytes(input->data, BytesOf(*input));
    }
  };
  const auto receive = [&](worker::Channel& channel, const worker::Reply& reply) {
    for (const op::Tensor* output : TensorsOf(reply.outputs)) {
      std::vector<std::byte>& bytes = result.outputs.emplace_back(BytesOf(*output));
      channel.ReceiveBytes(bytes.data(), bytes.size());
    }
  };
  const auto fail = [&](const char* id, const std::string& message) {
    result.findings.push_back({id, "error", sources_->path(), 0, message});
  };
  try {
    if (!worker_) worker_.emplace(built_->WorkerCommand());
    // The model stops a kernel that hangs. This is for host code that does.
    result.reply = worker_->Ask(request, 4 * request.session->time_limit_s, send, receive);
    result.printed = worker_->TakePrinted(kMostPrinted);
  } catch (const worker::WorkerDied& death) {
    worker_.reset();
    result.printed = death.outcome.output.substr(0, kMostPrinted);
    return fail(death.hung ? "deadlock" : "crash", std::string("the host code ") + death.what());
  } catch (...) {
    worker_.reset();
    throw;
  }
  for (const Finding& finding : result.reply.findings) {
    result.findings.push_back(built_->Relocated(judge::Flattened(finding)));
  }
  switch (result.reply.refusal) {
    case worker::Reply::Refusal::kBadUsage:
      throw std::invalid_argument(result.reply.message);
    case worker::Reply::Refusal::kOutOfMemory:
      throw std::bad_alloc();
    case worker::Reply::Refusal::kByHostCode:
      return fail("crash", result.reply.message);
    case worker::Reply::Refusal::kNone:
      break;
  }
  if (!result.reply.finished && ExitStatus(result.reply.findings) == 0) {
    fail("crash", "the stream reported a failure");
  }
}

}  // namespace ascsim::server
