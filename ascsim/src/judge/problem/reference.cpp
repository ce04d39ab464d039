#include "judge/problem/reference.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "judge/text.h"
#include "system/errors.h"
#include "system/files.h"
#include "toolchain/installation.h"
#include "worker/channel.h"

namespace ascsim::judge {
namespace {

using nlohmann::json;
using worker::Channel;

constexpr double kStartSeconds =
    120;                             // For the interpreter and NumPy, which are not the problem's.
constexpr double kImportTimes = 12;  // The time limit; PyTorch is slow to import.
constexpr double kCallTimes = 4;
constexpr Limits kLimits{.memory_bytes = uint64_t{8} << 30};

// A path need not be UTF-8, as JSON must.
json PathBytes(const std::string& path) {
  const std::string absolute = AbsolutePath(path);
  return std::vector<unsigned char>(absolute.begin(), absolute.end());
}

op::Tensor TensorOf(const json& tensor, const std::string& path) {
  try {
    return {ParseType(tensor.at("type").get<std::string>()), tensor.value("shape", Shape())};
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", path, error.what()));
  }
}

std::vector<StatedOperand> BoundedOutputs(const json& outputs, const std::string& path) {
  std::vector<StatedOperand> operands;
  for (const json& output : outputs) {
    const op::Tensor tensor = TensorOf(output, path);
    StatedTensor stated{.type = tensor.type, .shape = tensor.shape};
    stated.has_shape = output.contains("shape");
    const json& bounds = output.at("bounds");
    stated.rtol = bounds.at(0).get<double>();
    stated.atol = bounds.at(1).get<double>();
    stated.share = bounds.size() > 2 ? bounds[2].get<double>() : 0;
    operands.push_back({{stated}});
  }
  return operands;
}

}  // namespace

class Reference::Process {
 public:
  explicit Process(const std::string& python) : python_(python) {
    int ends[2] = {-1, -1};
    socket_.emplace(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? ends[0] : -1);
    const Descriptor far_end(ends[1]);
    const std::string script =
        toolchain::FindInstallation().library_directory + "/ascsim/run_reference.py";
    // The scripts write their data where they run. With more threads, sums would differ by machine.
    child_.emplace(
        Command{.arguments = {python.find('/') == python.npos ? python : AbsoluteLink(python), "-B",
                              script},
                .environment = {{"OMP_NUM_THREADS", "1"}, {"OPENBLAS_NUM_THREADS", "1"}},
                .capture = Command::Capture::kEverything,
                .limits = kLimits,
                .directory = folder_.path(),
                .socket = far_end.number()});
  }

  bool is_alive() const { return is_alive_; }

  void AwaitStart() {
    try {
      Ask(nullptr, python_, kStartSeconds, {}, [](const json&, Channel&) {});
    } catch (const IllegalCase& failure) {
      throw Unavailable(failure.what());
    }
  }

  // `blamed` is the file whose code is to run.
  void Ask(const json& request, const std::string& blamed, double seconds,
           const std::vector<const op::Tensor*>& tensors,
           const std::function<void(const json&, Channel&)>& take) {
    try {
      Channel channel(socket_->number(), seconds);
      is_alive_ = false;  // Until the whole answer is read, the next would be out of step.
      if (!request.is_null()) channel.SendText(request.dump());
      for (const op::Tensor* tensor : tensors) channel.SendBytes(tensor->data, BytesOf(*tensor));
      const json answer = json::parse(channel.ReceiveText());
      is_alive_ = answer.contains("error");
      if (is_alive_) Refuse(answer);
      take(answer, channel);
      child_->TakeOutput(0);
      is_alive_ = true;
    } catch (const json::exception& error) {
      throw std::invalid_argument(
          fmt::format("{} states what the judge cannot read: {}", blamed, error.what()));
    } catch (const Channel::Broken& broken) {
      const bool is_late = broken.cause == Channel::Broken::Cause::kTimedOut;
      Outcome outcome = child_->Wait(is_late ? 1e-3 : 10);
      if (!is_late) RequireNoShortage(python_, outcome, kLimits);
      const std::string said = outcome.output.substr(0, 2000);
      throw IllegalCase(
          is_late ? fmt::format("{} did not return within {:.3g} s; --time-limit allows more",
                                blamed, seconds)
                  : fmt::format("while {} ran, Python {}{}{}", blamed, HowItEnded(outcome, kLimits),
                                said.empty() ? "" : ":\n", said));
    }
  }

 private:
  // A virtual environment's interpreter is a link, which must not be followed.
  static std::string AbsoluteLink(const std::string& path) {
    return std::filesystem::absolute(path);
  }

  [[noreturn]] void Refuse(const json& answer) const {
    const std::string error = answer.at("error");
    if (answer.contains("module")) {
      throw Unavailable(fmt::format(
          "{0} needs the Python module {1}, which {2} lacks; `{2} -m pip install {1}`, or name "
          "another interpreter with --python",
          error, answer["module"].get<std::string>(), python_));
    }
    if (answer.contains("is_refusal")) throw std::invalid_argument(error);
    throw IllegalCase(error);
  }

  std::string python_;
  TemporaryDirectory folder_;
  std::optional<Descriptor> socket_;
  std::optional<Child> child_;
  bool is_alive_ = false;
};

Reference::Reference(std::string python, std::string path, std::string function,
                     double time_limit_s)
    : python_(std::move(python)),
      path_(std::move(path)),
      function_(std::move(function)),
      time_limit_s_(time_limit_s) {
  ReadFile(path_);
  Running();
}

Reference::~Reference() = default;

bool Reference::Takes(const std::string& keyword) const {
  return takes_any_keyword_ || std::ranges::count(parameters_, keyword, &Parameter::name) > 0;
}

Reference::Process& Reference::Running() {
  if (process_ && process_->is_alive()) return *process_;
  const bool is_first = !process_;
  process_ = std::make_unique<Process>(python_);
  process_->AwaitStart();
  const auto take = [&](const json& answer, Channel& /*channel*/) {
    if (!is_first) return;
    for (const json& each : answer.at("parameters")) {
      parameters_.push_back({each.at("name"), each.at("default"), each.at("choices")});
    }
    takes_any_keyword_ = answer.at("takes_any_keyword");
    for (const std::string name : answer.at("types")) named_types_.push_back(ParseType(name));
  };
  process_->Ask({{"verb", "load"}, {"path", PathBytes(path_)}, {"function", function_}}, path_,
                kImportTimes * time_limit_s_, {}, take);
  return *process_;
}

std::vector<StatedCase> Reference::Record(const std::string& script,
                                          std::vector<std::string> arguments,
                                          const Attributes& attributes) {
  std::vector<StatedCase> cases;
  const auto input_of = [&](const json& entry, Channel& channel) {
    StatedOperand operand{{}, entry.at("is_list"), false};
    for (const json& each : entry.at("tensors")) {
      const op::Tensor tensor = TensorOf(each, script);
      StatedTensor& stated = operand.tensors.emplace_back(StatedTensor{tensor.type, tensor.shape});
      std::vector<std::byte> bytes(BytesOf(tensor));
      channel.ReceiveBytes(bytes.data(), bytes.size());
      stated.values = std::make_shared<const std::vector<std::byte>>(std::move(bytes));
      stated.is_fixed = each.contains("is_fixed");
      if (!each.contains("range")) continue;
      stated.low = each["range"].at(0);
      stated.high = each["range"].at(1);
    }
    return operand;
  };
  const auto take = [&](const json& answer, Channel& channel) {
    for (const json& each : answer.at("cases")) {
      StatedCase& listed = cases.emplace_back();
      for (const json& entry : each.at("inputs")) listed.inputs.push_back(input_of(entry, channel));
      listed.outputs = BoundedOutputs(each.at("outputs"), script);
      listed.attributes = each.at("attributes");
      listed.guessed = each.at("guessed");
    }
  };
  Running().Ask({{"verb", "record"},
                 {"path", PathBytes(script)},
                 {"arguments", std::move(arguments)},
                 {"attributes", attributes}},
                script == path_ ? script : fmt::format("{}, or {} that it calls,", script, path_),
                kCallTimes * time_limit_s_, {}, take);
  return cases;
}

std::vector<std::vector<StatedOperand>> Reference::ReadBounds(const std::string& script) {
  std::vector<std::vector<StatedOperand>> cases;
  const auto take = [&](const json& answer, Channel& /*channel*/) {
    for (const json& each : answer.at("cases")) cases.push_back(BoundedOutputs(each, script));
  };
  Running().Ask({{"verb", "read_bounds"}, {"path", PathBytes(script)}}, script,
                kCallTimes * time_limit_s_, {}, take);
  return cases;
}

Reference::Result Reference::Call(const std::vector<Operand>& inputs, const Attributes& attributes,
                                  bool widens) {
  json request = {
      {"verb", "call"}, {"inputs", json::array()}, {"attributes", attributes}, {"widens", widens}};
  double elements = 0;
  for (const Operand& input : inputs) {
    json tensors = json::array();
    for (const op::Tensor& tensor : input.tensors) {
      tensors.push_back({{"type", worker::TypeOf(tensor.type).numpy_name},
                         {"shape", tensor.shape},
                         {"bytes", BytesOf(tensor)}});
      elements += static_cast<double>(CountOf(tensor.shape));
    }
    request["inputs"].push_back({{"is_list", input.is_list}, {"tensors", tensors}});
  }
  Result result;
  const auto take = [&](const json& answer, Channel& channel) {
    result.seconds = answer.at("seconds");
    for (const json& entry : answer.at("outputs")) {
      Operand& output = result.outputs.emplace_back(Operand{{}, entry.at("is_list")});
      for (const json& each : entry.at("tensors")) {
        if (CountOf(output.tensors.emplace_back(TensorOf(each, path_)).shape) >
            Judge::kMostElements) {
          throw IllegalCase(path_ + " returned more than the limit of 2^27 elements");
        }
      }
    }
    result.buffers = Allocate(result.outputs);
    for (op::Tensor* tensor : TensorsOf(result.outputs)) {
      channel.ReceiveBytes(tensor->data, BytesOf(*tensor));
    }
  };
  const std::lock_guard lock(mutex_);
  Running().Ask(request, path_, kCallTimes * time_limit_s_ * (1 + elements / (4 << 20)),
                TensorsOf(inputs), take);
  return result;
}

}  // namespace ascsim::judge
