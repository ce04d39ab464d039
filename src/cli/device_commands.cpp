// `ogive devices` and `bench`.
#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/layout.h"
#include "core/names.h"
#include "lab/bench.h"
#include "lab/operate.h"
#include "ogive/threads.hpp"
#include "tensorio/command_line.h"

namespace ogive::cli {
namespace {

std::vector<int64_t> SizesOf(const Arguments& arguments) {
  if (arguments.shapes.empty()) return {1 << 16, 1 << 22};
  std::vector<int64_t> sizes;
  for (const std::string& shape : arguments.shapes) {
    sizes.push_back(CountOf(tensorio::ParseShape(shape)));
    if (sizes.back() == 0 || sizes.back() > 1 << 28) {
      ThrowInvalid(fmt::format("bench takes 1 to 2^28 elements, but shape '{}' has {}", shape,
                               sizes.back()));
    }
  }
  return sizes;
}

// The SoC variants of the model would only repeat the two chips.
std::vector<std::string> DevicesToTime(const Arguments& arguments) {
  if (arguments.device != "all") return {arguments.device};
  std::vector<std::string> names;
  for (const DeviceInfo& device : Devices()) {
    if (device.available && !device.name.starts_with("sim:Ascend")) names.push_back(device.name);
  }
  return names;
}

}  // namespace

int DevicesCommand(const Arguments& arguments) {
  Json list = Json::array();
  std::vector<std::vector<std::string>> rows = {{"device", "built", "available", ""}};
  for (const DeviceInfo& device : Devices()) {
    list.push_back({{"name", device.name},
                    {"built", device.built},
                    {"available", device.available},
                    {"detail", device.detail}});
    rows.push_back(
        {device.name, device.built ? "yes" : "no", device.available ? "yes" : "no", device.detail});
  }
  Print(arguments, {{"devices", list}}, Table(rows));
  return kFine;
}

int BenchCommand(const Arguments& arguments) {
  const OperatorInfo& info = ParseElementwiseOperator(arguments.op);
  if (info.output_count != 1) ThrowInvalid(arguments.op + " has two outputs; time its parts");
  const DType dtype = DTypeOf(arguments);
  const std::vector<int64_t> sizes = SizesOf(arguments);
  SetNumThreads(arguments.threads);
  Options options = OptionsOf(arguments);
  NamedValues settings;
  Json results = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"device", "elements", "us", "ns/element", "GB/s", "time / memcpy's"}};
  for (const std::string& device : DevicesToTime(arguments)) {
    options.device = device;
    settings.merge(ModelSettingsOf(device));
    for (const int64_t count : sizes) {
      lab::Speed speed{};
      try {
        speed = lab::MeasureSpeed(info, dtype, count, options);
      } catch (const Error& error) {
        if (error.code() == ErrorCode::kUnavailable && arguments.device == "all") break;
        throw;
      }
      results.push_back(
          {{"device", device},
           {"elements", count},
           {"us", speed.seconds * 1e6},
           {"modelled", lab::IsModelled(device)},
           {"copy_us", speed.copy_seconds ? Json(*speed.copy_seconds * 1e6) : Json()}});
      rows.push_back(
          {lab::IsModelled(device) ? device + " (modelled)" : device, std::to_string(count),
           fmt::format("{:.2f}", speed.seconds * 1e6),
           fmt::format("{:.3g}", speed.seconds * 1e9 / static_cast<double>(count)),
           fmt::format("{:.1f}", static_cast<double>(speed.bytes_moved) / speed.seconds * 1e-9),
           speed.copy_seconds ? fmt::format("{:.2f}", speed.seconds / *speed.copy_seconds) : "-"});
    }
  }
  Print(arguments,
        {{"op", info.name},
         {"dtype", Name(dtype)},
         {"accuracy", arguments.accuracy},
         {"approximate", arguments.approximate},
         {"settings", settings},
         {"threads", NumThreads()},
         {"results", results}},
        fmt::format("{} {}, {} accuracy, data in host memory, up to {} CPU thread(s){}\n{}",
                    info.name, Name(dtype), arguments.accuracy, NumThreads(),
                    SettingsText(settings), Table(rows)));
  return kFine;
}

}  // namespace ogive::cli
