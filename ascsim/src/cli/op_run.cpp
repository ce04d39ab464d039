#include "cli/op_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>
#include <memory>

#include "ascsim/session.h"
#include "runtime/journal.h"
#include "system/errors.h"
#include "system/files.h"
#include "tensorio/overwrite.h"
#include "tensorio/writer.h"
#include "toolchain/installation.h"
#include "toolchain/op_builder.h"
#include "worker/tensor_types.h"
#include "worker/worker.h"

namespace ascsim::cli {
namespace {

constexpr int64_t kElementsAtOnce = 1 << 20;

// Calls `move(first, count, buffer, bytes)` for each piece of a tensor.
template <class Move>
void InPieces(const tensorio::TensorInfo& info, Move move) {
  std::vector<char> buffer(std::min(info.count(), kElementsAtOnce) * SizeOf(info.type));
  for (int64_t first = 0; first < info.count(); first += kElementsAtOnce) {
    const int64_t count = std::min(kElementsAtOnce, info.count() - first);
    move(first, count, buffer.data(), count * SizeOf(info.type));
  }
}

using Place = std::pair<size_t, size_t>;  // A parameter, and a position among its files.

Place ParameterOf(const std::vector<size_t>& counts, size_t file) {
  size_t parameter = 0;
  while (file >= counts.at(parameter)) file -= counts[parameter++];
  return {parameter, file};
}

// The tensors of a run, between their files and the worker.
class Files {
 public:
  Files(const BuiltOperator& built, const OpRequest& request)
      : built_(built), request_(request), inputs_(OpenInputs(request)) {}

  Operands operands() const {
    Operands operands{{}, {}, SplitAttributes(request_)};
    size_t file = 0;
    for (const size_t count : request_.input_counts) {
      Operand& input = operands.inputs.emplace_back();
      for (const size_t end = file + count; file < end; ++file) {
        if (!inputs_[file]) continue;
        input.tensors.push_back({OperatorType(*inputs_[file]), inputs_[file]->info().shape});
      }
    }
    operands.outputs.resize(request_.output_counts.size());
    for (file = 0; file < request_.outputs.size(); ++file) {
      if (request_.outputs[file] == OpRequest::kAbsent) continue;
      const size_t index = ParameterOf(request_.output_counts, file).first;
      operands.outputs[index].tensors.push_back(
          {op::ResultsOf(built_.declaration).at(index).types.at(built_.variant),
           OutputShape(request_, file).value_or(std::vector<int64_t>())});
    }
    return operands;
  }

  void Send(worker::Channel& channel) {
    for (std::optional<tensorio::Reader>& file : inputs_) {
      if (!file) continue;
      InPieces(file->info(), [&](int64_t first, int64_t count, char* buffer, size_t bytes) {
        file->Read(first, count, buffer);
        channel.SendBytes(buffer, bytes);
      });
    }
  }

  void Receive(worker::Channel& channel, const worker::Reply& reply, bool keeps) {
    std::map<size_t, tensorio::TensorInfo> results;
    std::map<std::filesystem::path, size_t> by_path;
    for (size_t file = 0; file < request_.outputs.size(); ++file) {
      if (request_.outputs[file] == OpRequest::kAbsent) continue;
      const auto [index, member] = ParameterOf(request_.output_counts, file);
      const op::Tensor& tensor = reply.outputs.at(index).tensors.at(member);
      const worker::TensorType& type = worker::TypeOf(tensor.type);
      results[file] = {type.element, tensor.shape,
                       op::ResultsOf(built_.declaration).at(index).name};
      // A file has no complex type, so the two parts make a last axis.
      if (type.parts > 1) results[file].shape.push_back(type.parts);
      by_path[std::filesystem::weakly_canonical(request_.outputs[file])] = file;
    }
    // Writers take locks, so every command opens them in the same order.
    for (const auto& [path, index] : by_path) {
      if (keeps) Open(index, results[index]);
    }
    for (const auto& result : results) {
      InPieces(result.second, [&](int64_t /*first*/, int64_t count, char* buffer, size_t bytes) {
        channel.ReceiveBytes(buffer, bytes);
        if (keeps) writers_[result.first]->Append(buffer, count);
      });
      const auto& [index, info] = result;
      summary_ += fmt::format(
          "{}: {} {} {} {}\n", info.name, Name(info.type), tensorio::ShapeText(info.shape),
          keeps ? "in" : "was not computed, so there is no new", request_.outputs[index]);
    }
  }

  // Returns a line for each output.
  const std::string& Commit() {
    for (const auto& [index, writer] : writers_) writer->Commit();
    return summary_;
  }

 private:
  // A result may take the place of the input that it is named like, or else of the first.
  void Open(size_t output, const tensorio::TensorInfo& info) {
    const std::string& path = request_.outputs[output];
    const Place stands_for = {op::FindInput(built_.declaration, info.name).value_or(0),
                              ParameterOf(request_.output_counts, output).second};
    for (size_t index = 0; index < inputs_.size(); ++index) {
      const std::optional<tensorio::Reader>& input = inputs_[index];
      if (!input || !tensorio::IsSameFile(input->path(), path)) continue;
      const Place place = ParameterOf(request_.input_counts, index);
      if (place == stands_for && input->info().count() == info.count()) break;
      throw std::invalid_argument(fmt::format(
          "the result would replace '{}' in {}, which it does not stand in for; write it to "
          "another file",
          built_.declaration.inputs[place.first].name, path));
    }
    writers_[output] = std::make_unique<tensorio::Writer>(path, info);
  }

  const BuiltOperator& built_;
  const OpRequest& request_;
  std::vector<std::optional<tensorio::Reader>> inputs_;
  std::map<size_t, std::unique_ptr<tensorio::Writer>> writers_;
  std::string summary_;
};

// The kernel that the worker had started and not finished, or nothing.
std::string KernelUnderWay(const Command& worker) {
  for (const auto& [variable, path] : worker.environment) {
    if (variable != kJournalVariable) continue;
    const RunRecord record = ReadJournal(ReadFile(path));
    if (!record.unfinished.empty()) return record.unfinished.front().kernel;
  }
  return {};
}

}  // namespace

int RunOperator(const BuiltOperator& built, const OpRequest& request, const ModelFlags& model) {
  const SessionOptions inherited = OptionsFromEnvironment();
  // The model stops a kernel that hangs. These are for host code that does.
  const double limit_s = model.time_limit_s > 0 ? model.time_limit_s : inherited.time_limit_s;
  const unsigned host_limit_s = toolchain::HostLimit(limit_s);
  const std::string title = "the host code of " + built.declaration.name;
  Files files(built, request);
  worker::Reply reply;
  std::optional<worker::WorkerDied> death;
  std::string slow_kernel;
  const auto run = [&](const Command& command) {
    worker::Worker worker(command);
    try {
      reply = worker.Ask(
          {.library = built.library,
           .is_project = true,
           .launches = true,
           .host_limit_s = host_limit_s,
           .operands = files.operands(),
           .infers_shapes = request.output_shapes.empty()},
          limit_s > 0 ? 4 * limit_s + 2 : 0, [&](worker::Channel& channel) { files.Send(channel); },
          [&](worker::Channel& channel, const worker::Reply& answer) {
            files.Receive(channel, answer, inherited.compute_values);
          });
    } catch (const worker::WorkerDied& died) {
      death = died;
      if (died.hung) slow_kernel = KernelUnderWay(command);
      if (died.outcome.signal == SIGALRM) {
        death.emplace(
            fmt::format("did not return within {} s; --time-limit gives it longer", host_limit_s),
            died.outcome, /*is_hang=*/true);
      }
      // The worker has said what it lacked.
      if (died.outcome.status == kExitNotModelled) throw Unavailable(title + " cannot go on");
      Outcome outcome;  // If it ended itself in a kernel, the launcher makes a finding of that.
      outcome.timed_out = died.outcome.timed_out;
      return outcome;
    }
    if (reply.refusal == worker::Reply::Refusal::kBadUsage)
      throw std::invalid_argument(reply.message);
    if (reply.finished) {
      fmt::print("{}: tiling key {}, {} block{} on {}\n", built.declaration.name, reply.tiling_key,
                 reply.blocks, reply.blocks == 1 ? "" : "s", reply.chip);
      std::fflush(stdout);
    }
    return worker.Finish();
  };
  const int status = RunProgram(model, {toolchain::FindInstallation().worker}, title, run);
  std::string failure = death ? title + " " + death->what() : reply.message;
  if (!slow_kernel.empty()) {
    failure = fmt::format("kernel {} {}; --time-limit gives it longer", slow_kernel, death->what());
  }
  if (status == kExitFine && !failure.empty()) {
    const FindingId id = death && death->hung ? FindingId::kDeadlock : FindingId::kCrash;
    ReportFailure(model, failure, {{id, Severity::kError, "", 0, failure, {}, ""}});
    fmt::print(stderr, "ascsim: {}\n", failure);
    return kExitFault;
  }
  if (status != kExitFine) return status > kExitNotModelled ? kExitFault : status;
  if (!reply.finished) return kExitFault;
  fmt::print("{}", files.Commit());
  return kExitFine;
}

}  // namespace ascsim::cli
