// The C++ entry points: validate once, then hand the call to the back end that the device names.
#include <string>

#include "core/backends.h"
#include "core/names.h"
#include "ogive/ogive.hpp"

namespace ogive {
namespace {

struct Backend {
  std::string_view name;
  void (*run)(const Call&, std::string_view model);  // Null when the build lacks the back end.
  std::vector<DeviceInfo> (*devices)();
  std::string_view why_absent;
};

void RunOnCpu(const Call& call, std::string_view model) {
  if (!model.empty()) ThrowInvalid("the cpu device takes no ':" + std::string(model) + "'");
  cpu::Run(call);
}

constexpr Backend kBackends[] = {
    {"cpu", RunOnCpu, cpu::Devices, ""},
#ifdef OGIVE_WITH_CUDA
    {"cuda", cuda::Run, cuda::Devices, ""},
#else
    {"cuda", nullptr, nullptr, "this build has no CUDA back end; build where nvcc is installed"},
#endif
#ifdef OGIVE_WITH_ASCEND
    {"ascend", ascend::Run, ascend::Devices, ""},
#else
    {"ascend", nullptr, nullptr,
     "this build has no CANN; build where it is installed, or use sim:910b or sim:950"},
#endif
    {"sim", sim::Run, sim::Devices, ""},
};

[[noreturn, gnu::cold]] void RefuseDevice(std::string_view device) {
  ThrowInvalid("unknown device '" + std::string(device) +
               "'; choose from cpu, cuda, ascend, sim:910b, sim:950, or sim: and a SoC name");
}

}  // namespace

void Run(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
         const Options& options) {
  const Call call = Validate(op, inputs, outputs, options);
  const std::string_view device = options.device;
  if (options.memory == Memory::kDevice && (device == "cpu" || device.starts_with("sim"))) {
    ThrowInvalid("the " + std::string(device) + " device works on host memory only");
  }
  if (device == "cpu") return cpu::Run(call);  // Small calls would feel the search below.

  const std::size_t colon = device.find(':');
  const std::string_view model = colon == device.npos ? "" : device.substr(colon + 1);
  if (colon != device.npos && model.empty()) RefuseDevice(device);
  for (const Backend& backend : kBackends) {
    if (backend.name != device.substr(0, colon)) continue;
    if (backend.run == nullptr) ThrowUnavailable(std::string(backend.why_absent));
    return backend.run(call, model);
  }
  RefuseDevice(device);
}

std::vector<DeviceInfo> Devices() {
  std::vector<DeviceInfo> all;
  for (const Backend& backend : kBackends) {
    if (backend.run == nullptr) {
      all.push_back({std::string(backend.name), false, false, std::string(backend.why_absent)});
      continue;
    }
    for (DeviceInfo& device : backend.devices()) all.push_back(std::move(device));
  }
  return all;
}

std::string_view Version() noexcept { return OGIVE_VERSION; }

}  // namespace ogive
