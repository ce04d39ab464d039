// What each back end provides. None includes another; src/api chooses among them.
// Run throws Error. `model` is what follows the colon in the device's name, or empty.
#pragma once

#include <string_view>
#include <vector>

#include "core/call.h"

namespace ogive::cpu {
void Run(const Call& call);
std::vector<DeviceInfo> Devices();
}  // namespace ogive::cpu

namespace ogive::cuda {
void Run(const Call& call, std::string_view model);
std::vector<DeviceInfo> Devices();
}  // namespace ogive::cuda

namespace ogive::ascend {
void Run(const Call& call, std::string_view model);
std::vector<DeviceInfo> Devices();
}  // namespace ogive::ascend

namespace ogive::sim {
void Run(const Call& call, std::string_view model);
std::vector<DeviceInfo> Devices();
}  // namespace ogive::sim
