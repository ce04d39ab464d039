// kernel-host CHIP PATH FORM LIBRARY...: the child process in which `ogive` runs a user's kernel.
// It plays the contest's main program, once for each request.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <deque>
#include <iostream>

#include "acl/acl.h"
#include "ascsim/session.h"
#include "core/layout.h"
#include "lab/kernel/host/user_code.h"
#include "lab/kernel/model_terms.h"

namespace ogive::lab {
namespace {

constexpr rlim_t kMemoryLimit = rlim_t{6} << 30;
constexpr rlim_t kFileLimit = rlim_t{16} << 20;  // Also what the user's code may print in a call.
constexpr std::size_t kWatchedBytes = 1024;
constexpr std::byte kWatchedValue{0xa5};

void ApplyLimits() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGXFSZ, SIG_IGN);
  const auto limit = [](auto resource, rlim_t most) {
    const rlimit both{most, most};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_FSIZE, kFileLimit);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // Shadow memory would count.
  limit(RLIMIT_DATA, kMemoryLimit);
#endif
}

class DeviceBuffer {
 public:
  explicit DeviceBuffer(std::size_t bytes) : bytes_(bytes) {
    const aclError status =
        aclrtMalloc(&address_, std::max<std::size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST);
    if (status != ACL_SUCCESS) throw std::bad_alloc();
  }
  ~DeviceBuffer() { aclrtFree(address_); }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  void* address() const { return address_; }

  void Upload(const std::vector<std::byte>& data) {
    if (bytes_ > 0) aclrtMemcpy(address_, bytes_, data.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE);
  }

  void Download(std::vector<std::byte>& data) const {
    data.resize(bytes_);
    if (bytes_ > 0) aclrtMemcpy(data.data(), bytes_, address_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST);
  }

 private:
  std::size_t bytes_;
  void* address_ = nullptr;
};

class Host {
 public:
  Host(std::string chip, std::string path, UserCode code, Channel& channel)
      : chip_(std::move(chip)), path_(std::move(path)), code_(std::move(code)), channel_(channel) {}

  void Serve(const LaunchRequest& request) {
    ascsim::Session session(OptionsFor(request));
    const std::size_t input_count = request.shapes.size() - 1;
    const std::size_t output_bytes = CountOf(request.shapes.back()) * SizeOf(request.dtype);
    std::deque<DeviceBuffer> buffers;
    std::vector<void*> memory;
    inputs_.resize(input_count);
    for (std::size_t i = 0; i < input_count; ++i) {
      const std::size_t bytes = CountOf(request.shapes[i]) * SizeOf(request.dtype);
      memory.push_back(buffers.emplace_back(bytes).address());
      if (!request.values) continue;
      inputs_[i].resize(bytes);
      channel_.ReceiveBytes(inputs_[i].data(), bytes);
      buffers[i].Upload(inputs_[i]);
    }
    const std::size_t watched = request.watch_past_output ? kWatchedBytes : 0;
    memory.push_back(buffers.emplace_back(output_bytes + watched).address());
    if (watched > 0) {
      output_.assign(output_bytes + watched, kWatchedValue);
      buffers.back().Upload(output_);
    }

    LaunchReply reply;
    const std::string key = Call(request, memory, reply);
    if (request.values && reply.finished) {
      for (std::size_t i = 0; i < input_count; ++i) {
        buffers[i].Download(output_);
        reply.changed_input = reply.changed_input || output_ != inputs_[i];
      }
      buffers.back().Download(output_);
      for (std::size_t i = 0; i < watched; ++i) {
        if (output_[output_bytes + i] != kWatchedValue) reply.bytes_past_output = i + 1;
      }
    }
    Describe(session.TakeReport(), key, reply);
    channel_.Send(reply);
    if (request.values && reply.finished) channel_.SendBytes(output_.data(), output_bytes);
  }

 private:
  ascsim::SessionOptions OptionsFor(const LaunchRequest& request) const {
    ascsim::SessionOptions options;
    options.chip = chip_;
    options.check = request.check;
    options.time = request.time;
    options.compute_values = request.values;
    if (request.worst_case) options.numerics = ascsim::Numerics::kWorstCase;
    options.vector_cores = request.cores;
    options.time_limit_s = request.time_limit_s;
    return options;
  }

  std::string Call(const LaunchRequest& request, std::span<void* const> memory,
                   LaunchReply& reply) {
    aclrtStream stream = nullptr;
    aclrtCreateStream(&stream);
    const std::clock_t start = std::clock();
    std::string key;
    try {
      key = code_.call(request, memory, stream);
      reply.finished = aclrtSynchronizeStream(stream) == ACL_SUCCESS;
    } catch (const std::bad_alloc&) {
      reply.findings.push_back({"crash", "error", path_, 0,
                                "the host code passed the memory limit of " +
                                    std::to_string(kMemoryLimit >> 30) + " GiB"});
    } catch (const std::exception& error) {
      reply.findings.push_back({"crash", "error", path_, 0, error.what()});
    }
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    reply.hung = !reply.finished && seconds > request.time_limit_s / 2;
    aclrtDestroyStream(stream);
    std::cout.flush();
    std::fflush(nullptr);
    return key;
  }

  static void Describe(const ascsim::SessionReport& report, const std::string& key,
                       LaunchReply& reply) {
    for (const ascsim::Finding& finding : report.findings) {
      reply.findings.push_back(FromModel(finding));
    }
    for (const ascsim::LaunchSummary& launch : report.launches) {
      reply.blocks = std::max(reply.blocks, static_cast<int>(launch.blocks));
      reply.lines_reached ^= launch.lines_reached;
      if (reply.launches++ == 0) {
        reply.path = key.empty()
                         ? launch.kernel + " at " + launch.site.substr(launch.site.rfind('/') + 1)
                         : "tiling key " + key;
      }
      if (!launch.time) continue;
      if (!reply.time) reply.time.emplace();
      reply.time->task_us += launch.time->task_us;
      reply.time->vec_us += launch.time->vec_us;
      reply.time->error_us += launch.time->error_us;
    }
  }

  std::string chip_;
  std::string path_;
  UserCode code_;
  Channel& channel_;
  std::vector<std::vector<std::byte>> inputs_;
  std::vector<std::byte> output_;
};

int HostMain(const std::vector<std::string>& words) {
  if (words.size() < 5) {
    std::fputs("kernel-host is started by `ogive judge`, `tune` and `sweep`\n", stderr);
    return 2;
  }
  ApplyLimits();
  aclInit(nullptr);
  aclrtSetDevice(0);
  Channel channel(Channel::kChildDescriptor);
  UserCode code;
  try {
    code = LoadUserCode(std::span(words).subspan(3));
  } catch (const std::exception& error) {
    channel.Send(KernelInterface{"cannot load " + words[2] + ": " + error.what()});
    return 1;
  }
  channel.Send(KernelInterface{"", code.operands});
  Host host(words[1], words[2], std::move(code), channel);
  try {
    while (true) host.Serve(channel.Receive<LaunchRequest>());
  } catch (const Channel::Broken&) {
    return 0;
  }
}

}  // namespace
}  // namespace ogive::lab

int main(int argc, char** argv) { return ogive::lab::HostMain({argv, argv + argc}); }
