// The chip's description for code that has no context, such as a shape function.
#pragma once

#include <cstdint>
#include <string>

#include "platform/platform_infos_def.h"

namespace fe {

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt = 0;
    uint32_t vector_core_cnt = 0;
  } soc_info;
};

struct OptionalInfo {
  std::string soc_version;
};

struct OptionalInfos {};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();

  // Zero is success.
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& more) const;
  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& /*info*/,
                                            OptionalInfos& /*more*/) const {
    return 0;
  }
};

}  // namespace fe
