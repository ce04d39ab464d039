// The process in which a project's own code runs, so that its crashes end only this one.
//   op-worker describe LIBRARY OP_NAME ANSWER_FILE
//   op-worker run LIBRARY VARIANT REQUEST...
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "acl/acl.h"
#include "cli/op_request.h"
#include "host/ophost/description.h"
#include "system/errors.h"
#include "tensorio/writer.h"

namespace ascsim::cli {
namespace {

constexpr int64_t kElementsAtOnce = 1 << 20;

class DeviceTensors {
 public:
  op::Tensor Allocate(ge::DataType type, const std::vector<int64_t>& shape) {
    const tensorio::TensorInfo info{FileType(type), shape, {}};
    const size_t bytes = std::max<size_t>(info.count() * tensorio::SizeOf(info.type), 1);
    void* data = nullptr;
    if (aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
      throw std::invalid_argument(
          fmt::format("a tensor of shape {} is too large", tensorio::ShapeText(shape)));
    }
    buffers_.emplace_back(data, aclrtFree);
    return {type, shape, data};
  }

 private:
  std::vector<std::unique_ptr<void, aclError (*)(void*)>> buffers_;
};

// Calls `move(first, count, host, device, bytes)` for each piece of a tensor.
template <class Move>
void InPieces(const tensorio::TensorInfo& info, void* device, Move move) {
  const size_t element_bytes = tensorio::SizeOf(info.type);
  std::vector<char> host(std::min(info.count(), kElementsAtOnce) * element_bytes);
  for (int64_t first = 0; first < info.count(); first += kElementsAtOnce) {
    const int64_t count = std::min(kElementsAtOnce, info.count() - first);
    move(first, count, host.data(), static_cast<char*>(device) + first * element_bytes,
         count * element_bytes);
  }
}

op::Tensor Upload(tensorio::Reader& file, DeviceTensors& memory) {
  op::Tensor tensor = memory.Allocate(OperatorType(file), file.info().shape);
  InPieces(file.info(), tensor.data,
           [&](int64_t first, int64_t count, char* host, char* device, size_t bytes) {
             file.Read(first, count, host);
             aclrtMemcpy(device, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
           });
  return tensor;
}

void Download(const op::Tensor& tensor, const std::string& name, const std::string& path) {
  const tensorio::TensorInfo info{FileType(tensor.type), tensor.shape, name};
  tensorio::Writer file(path, info);
  InPieces(info, tensor.data,
           [&](int64_t /*first*/, int64_t count, char* host, char* device, size_t bytes) {
             aclrtMemcpy(host, bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
             file.Append(host, count);
           });
  file.Commit();
}

void AddOutputs(const op::Operator& op, size_t variant, const OpRequest& request,
                DeviceTensors& memory, op::Call& call) {
  const op::Declaration& declaration = op.declaration();
  for (size_t index = 0; index < request.outputs.size(); ++index) {
    const bool absent = request.outputs[index] == OpRequest::kAbsent;
    call.outputs.push_back(
        {absent ? ge::DT_UNDEFINED : declaration.outputs.at(index).types.at(variant), {}});
  }
  std::vector<std::vector<int64_t>> inferred(call.outputs.size());
  if (request.output_shapes.empty()) inferred = op.InferShapes(call);
  for (size_t index = 0; index < call.outputs.size(); ++index) {
    op::Tensor& output = call.outputs[index];
    if (output.type == ge::DT_UNDEFINED) continue;
    // An output that is named like an input is that input, changed in place.
    const std::optional<size_t> input = op::FindInput(declaration, declaration.outputs[index].name);
    output =
        input && *input < call.inputs.size()
            ? call.inputs[*input]
            : memory.Allocate(output.type, OutputShape(request, index).value_or(inferred[index]));
  }
}

int RunRequest(const std::string& library, size_t variant, const OpRequest& request) {
  const op::Operator op(library);
  aclrtSetDevice(0);
  DeviceTensors memory;
  op::Call call{{}, {}, SplitAttributes(request)};
  for (std::optional<tensorio::Reader>& file : OpenInputs(request)) {
    call.inputs.push_back(file ? Upload(*file, memory) : op::Tensor());
  }
  AddOutputs(op, variant, request, memory, call);

  const op::Launched launched = op.Run(call);
  if (aclrtSynchronizeDevice() != ACL_SUCCESS) return kExitFault;
  const op::Declaration& declaration = op.declaration();
  fmt::print("{}: tiling key {}, {} block{} on {}\n", declaration.name, launched.tiling_key,
             launched.blocks, launched.blocks == 1 ? "" : "s", aclrtGetSocName());
  for (size_t index = 0; index < call.outputs.size(); ++index) {
    if (call.outputs[index].type == ge::DT_UNDEFINED) continue;
    Download(call.outputs[index], declaration.outputs[index].name, request.outputs[index]);
  }
  return kExitFine;
}

}  // namespace
}  // namespace ascsim::cli

int main(int argc, char** argv) {
  using namespace ascsim;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool describes = words.size() == 4 && words[0] == "describe";
  try {
    if (describes) {
      const std::string text = op::ToText(op::DescribeLibrary(words[1], words[2]));
      std::ofstream(words[3]) << text;
      return kExitFine;
    }
    if (words.size() < 3 || words[0] != "run") throw std::invalid_argument("use `ascsim op`");
    return cli::RunRequest(words[1], std::stoul(words[2]),
                           cli::FromArguments({words.begin() + 3, words.end()}));
  } catch (const std::exception& error) {
    if (describes) {
      std::ofstream(words[3]) << error.what();
    } else {
      fmt::print(stderr, "ascsim: {}\n", error.what());
    }
    return dynamic_cast<const op::HostError*>(&error) != nullptr ? kExitFault : kExitUsage;
  }
}
