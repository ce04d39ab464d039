// The `ascend` device: a card, reached through the vendor's run-time.
#include <charconv>
#include <string>

#include "acl/acl.h"
#include "ascend/kernels.h"
#include "ascend/runtime.h"
#include "core/backends.h"
#include "core/names.h"

namespace ogive::ascend {
namespace {

int32_t ParseIndex(std::string_view text) {
  if (text.empty()) return 0;
  int32_t index = -1;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error != std::errc() || end != text.data() + text.size() || index < 0) {
    ThrowInvalid("unknown device 'ascend:" + std::string(text) + "'; a card's number goes there");
  }
  return index;
}

// The name of the calling thread's chip, if the kernels were built for it.
std::string CheckedSocName() {
  const char* name = aclrtGetSocName();
  std::string soc = name != nullptr ? name : "an unknown chip";
  const bool is_for_950 = BuiltArchitecture() == Architecture::kDav3510;
  if (is_for_950 ? soc.starts_with("Ascend950")
                 : soc.starts_with("Ascend910B") || soc.starts_with("Ascend910_93")) {
    return soc;
  }
  ThrowUnavailable("the card is " + soc + ", but the kernels were built for the " +
                   (is_for_950 ? "950" : "910B") + "; see OGIVE_ASCEND_ARCH in docs/ascend.md");
}

}  // namespace

void Run(const Call& call, std::string_view model) {
  const DeviceScope device(ParseIndex(model));
  CheckedSocName();
  if (call.options.memory == Memory::kDevice) return RunOnDeviceMemory(call);
  RunOnHostMemory(call);
}

std::vector<DeviceInfo> Devices() {
  try {
    if (CountDevices() == 0) return {{"ascend", true, false, "no card was found"}};
    const DeviceScope device(0);
    return {{"ascend", true, true, CheckedSocName()}};
  } catch (const Error& error) {
    return {{"ascend", true, false, error.what()}};
  }
}

}  // namespace ogive::ascend
