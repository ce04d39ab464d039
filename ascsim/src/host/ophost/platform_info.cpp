// The older ways to ask about the chip, in terms of PlatformAscendC.
#include "platform/platform_info.h"

#include "acl/acl.h"
#include "tiling/platform/platform_ascendc.h"

namespace fe {
namespace {

const platform_ascendc::PlatformAscendC kPlatform(nullptr);

bool Is950() { return kPlatform.GetCurNpuArch() == NpuArch::DAV_3510; }

std::string Family() { return Is950() ? "Ascend950" : "Ascend910B"; }

}  // namespace

uint32_t PlatFormInfos::GetCoreNum() const { return kPlatform.GetCoreNum(); }

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? kPlatform.GetCoreNumAiv() : kPlatform.GetCoreNumAic();
}

// PlatformAscendC's memories start with the same ones.
void PlatFormInfos::GetLocalMemSize(const LocalMemType& memory, uint64_t& bytes) const {
  bytes = 0;
  if (memory == LocalMemType::RESERVED) return;
  kPlatform.GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(memory), bytes);
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key,
                                   std::string& value) const {
  const struct {
    const char* path;
    std::string value;
  } facts[] = {
      {"version/SoC_version", aclrtGetSocName()},
      {"version/Short_SoC_version", Family()},
      {"version/NpuArch", std::to_string(static_cast<int>(kPlatform.GetCurNpuArch()))},
      {"SoCInfo/ai_core_cnt", std::to_string(kPlatform.GetCoreNumAic())},
      {"SoCInfo/cube_core_cnt", std::to_string(kPlatform.GetCoreNumAic())},
      {"SoCInfo/vector_core_cnt", std::to_string(kPlatform.GetCoreNumAiv())},
      {"SoCInfo/cube_vector_combine", "split"},
      // Projects only ask whether the chip has this, and whether the next names bf16.
      {"AICoreintrinsicDtypeMap/Intrinsic_fix_pipe_l0c2out", "f32,s32,f16"},
      {"AICoreintrinsicDtypeMap/Intrinsic_data_move_l12bt",
       Is950() ? "f32,s32,f16,bf16" : "f32,s32,f16"},
  };
  const std::string path = section + "/" + key;
  for (const auto& fact : facts) {
    if (path != fact.path) continue;
    value = fact.value;
    return true;
  }
  return false;
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info,
                                                               OptionalInfo& more) const {
  info = {{Family()}, {kPlatform.GetCoreNumAic(), kPlatform.GetCoreNumAiv()}};
  more.soc_version = aclrtGetSocName();
  return 0;
}

}  // namespace fe
