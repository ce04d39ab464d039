#include "worker/serve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <memory>
#include <system_error>

#include "acl/acl.h"
#include "system/shortage.h"
#include "tensorio/tensor.h"
#include "worker/scan.h"
#include "worker/user_code.h"

namespace ascsim::worker {
namespace {

using Bytes = std::vector<std::byte>;

constexpr size_t kWatchedBytes = 1024;
constexpr std::byte kWatchedValue{0xa5};

class DeviceMemory {
 public:
  // Null if there is no room.
  void* Allocate(size_t bytes) {
    void* data = nullptr;
    if (aclrtMalloc(&data, std::max<size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
      return nullptr;
    }
    buffers_.emplace_back(data, aclrtFree);
    return data;
  }

 private:
  std::vector<std::unique_ptr<void, aclError (*)(void*)>> buffers_;
};

void Upload(void* device, const void* host, size_t bytes) {
  if (bytes > 0) aclrtMemcpy(device, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
}

Bytes Download(const void* device, size_t bytes) {
  Bytes host(bytes);
  if (bytes > 0) aclrtMemcpy(host.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  return host;
}

// Runs the user's code, and turns what it throws into a refusal.
template <class Work>
void Attempt(Reply& reply, const Work& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    reply.refusal = Reply::Refusal::kOutOfMemory;
  } catch (const std::exception& error) {
    const auto* failed_call = dynamic_cast<const std::system_error*>(&error);
    if (failed_call != nullptr && IsShortage(failed_call->code().value())) throw;
    const bool is_usage = dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
    reply.refusal = is_usage ? Reply::Refusal::kBadUsage : Reply::Refusal::kByHostCode;
    reply.message = error.what();
  }
  std::cout.flush();
  std::fflush(nullptr);
}

void Summarise(const SessionReport& report, bool has_key, Reply& reply) {
  reply.findings = report.findings;
  reply.explanation = report.explanation;
  for (const LaunchSummary& launch : report.launches) {
    reply.blocks = std::max(reply.blocks, static_cast<int>(launch.blocks));
    reply.lines_reached ^= launch.lines_reached;
    if (reply.launches++ == 0) {
      reply.path = has_key
                       ? fmt::format("tiling key {}", reply.tiling_key)
                       : launch.kernel + " at " + launch.site.substr(launch.site.rfind('/') + 1);
    }
    if (!launch.time) continue;
    if (!reply.time) reply.time.emplace();
    reply.time->task_us += launch.time->task_us;
    reply.time->vec_us += launch.time->vec_us;
    reply.time->error_us += launch.time->error_us;
  }
}

class Launch {
 public:
  explicit Launch(const Request& request) : request_(request), operands_(request.operands) {
    if (request.session) session_.emplace(*request.session);
    aclrtSetDevice(0);
  }

  void ReceiveInputs(Channel& channel) {
    for (op::Tensor* tensor : TensorsOf(operands_.inputs)) {
      tensor->data = Allocate(BytesOf(*tensor));
      if (!request_.has_values()) continue;
      Bytes values(BytesOf(*tensor));
      channel.ReceiveBytes(values.data(), values.size());
      Upload(tensor->data, values.data(), values.size());
      if (request_.watches_inputs) inputs_.push_back(std::move(values));
    }
  }

  void RunAndReply(Channel& channel) {
    aclrtStream stream = nullptr;
    aclrtCreateStream(&stream);
    const std::clock_t start = std::clock();
    Attempt(reply_, [&] {
      CompleteOutputs(request_, operands_);
      AllocateOutputs();
      if (request_.wrong) {
        session_->Explain(TensorsOf(operands_.outputs).at(request_.wrong_output)->data,
                          *request_.wrong);
      }
      if (request_.scan) {
        reply_.paths = RunScan(request_, operands_, Addresses(), stream);
        return;
      }
      if (const auto launched = Call(request_, operands_, Addresses(), stream)) {
        reply_.tiling_key = launched->tiling_key;
        reply_.blocks = static_cast<int>(launched->blocks);
      }
      reply_.finished = aclrtSynchronizeStream(stream) == ACL_SUCCESS;
    });
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    reply_.hung = session_ && !reply_.finished && seconds > request_.session->time_limit_s / 2;
    aclrtDestroyStream(stream);

    // Some findings are made only as a result is copied back.
    const std::vector<Bytes> outputs =
        request_.has_values() && reply_.finished ? DownloadOutputs() : std::vector<Bytes>();
    reply_.outputs = operands_.outputs;
    reply_.chip = aclrtGetSocName();
    if (session_) Summarise(session_->TakeReport(), request_.is_project, reply_);
    Send(channel, reply_);
    for (const Bytes& output : outputs) channel.SendBytes(output.data(), output.size());
  }

 private:
  void* Allocate(size_t bytes) {
    void* data = memory_.Allocate(bytes);
    if (data == nullptr) throw std::bad_alloc();
    return data;
  }

  size_t watched_bytes() const { return request_.watches_past_outputs ? kWatchedBytes : 0; }

  void AllocateOutputs() {
    for (op::Tensor* tensor : TensorsOf(operands_.outputs)) {
      is_in_place_.push_back(tensor->data != nullptr);
      if (is_in_place_.back()) continue;
      const size_t bytes = BytesOf(*tensor) + watched_bytes();
      size_t free_bytes = 0;
      size_t card_bytes = 0;
      aclrtGetMemInfo(ACL_HBM_MEM, &free_bytes, &card_bytes);
      if (bytes > card_bytes) {
        throw std::invalid_argument(
            fmt::format("a tensor of shape {} is too large", tensorio::ShapeText(tensor->shape)));
      }
      tensor->data = Allocate(bytes);
      if (watched_bytes() > 0) Upload(tensor->data, Bytes(bytes, kWatchedValue).data(), bytes);
    }
  }

  // One for each operand. A list is an array of addresses, and an absent operand is null.
  std::vector<void*> Addresses() {
    std::vector<void*> addresses;
    for (const auto* list : {&operands_.inputs, &operands_.outputs}) {
      for (const Operand& operand : *list) {
        std::vector<void*> members;
        for (const op::Tensor& tensor : operand.tensors) members.push_back(tensor.data);
        addresses.push_back(members.empty() ? nullptr : members[0]);
        if (!operand.is_list) continue;
        const size_t bytes = members.size() * sizeof(void*);
        addresses.back() = Allocate(bytes);
        Upload(addresses.back(), static_cast<const void*>(members.data()), bytes);
      }
    }
    return addresses;
  }

  std::vector<Bytes> DownloadOutputs() {
    const std::vector<op::Tensor*> outputs = TensorsOf(operands_.outputs);
    const std::vector<op::Tensor*> inputs = TensorsOf(operands_.inputs);
    for (size_t index = 0; index < inputs_.size(); ++index) {
      const void* data = inputs[index]->data;
      if (std::ranges::count(outputs, data, &op::Tensor::data) > 0) continue;
      reply_.changed_input |= Download(data, inputs_[index].size()) != inputs_[index];
    }
    std::vector<Bytes> results;
    for (const op::Tensor* tensor : outputs) {
      const size_t bytes = BytesOf(*tensor);
      const auto watched = static_cast<int64_t>(is_in_place_[results.size()] ? 0 : watched_bytes());
      Bytes& result = results.emplace_back(Download(tensor->data, bytes + watched));
      for (int64_t past = reply_.bytes_past_output; past < watched; ++past) {
        if (result[bytes + past] != kWatchedValue) reply_.bytes_past_output = past + 1;
      }
      result.resize(bytes);
    }
    return results;
  }

  const Request& request_;
  std::optional<Session> session_;
  DeviceMemory memory_;
  Operands operands_;
  std::vector<Bytes> inputs_;  // As they were sent, if they are watched.
  std::vector<bool> is_in_place_;
  Reply reply_;
};

}  // namespace

void Serve(Channel& channel, const Request& request) {
  if (request.launches) {
    Launch launch(request);
    launch.ReceiveInputs(channel);
    return launch.RunAndReply(channel);
  }
  Reply reply;
  Attempt(reply, [&] { Describe(request, reply); });
  Send(channel, reply);
}

}  // namespace ascsim::worker
