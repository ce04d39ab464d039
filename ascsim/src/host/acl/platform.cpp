#include "host/acl/device.h"
#include "runtime/current_session.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using ascsim::acl::HostChip;

uint32_t PlatformAscendC::GetCoreNum() const { return GetCoreNumAiv(); }

uint32_t PlatformAscendC::GetCoreNumAic() const { return ascsim::acl::VisibleCubeCores(); }

uint32_t PlatformAscendC::GetCoreNumAiv() const { return ascsim::VisibleVectorCores(HostChip()); }

NpuArch PlatformAscendC::GetCurNpuArch() const {
  return static_cast<NpuArch>(HostChip().architecture);
}

SocVersion PlatformAscendC::GetSocVersion() const {
  return GetCurNpuArch() == NpuArch::DAV_2201 ? SocVersion::ASCEND910B : SocVersion::ASCEND950;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
  const uint64_t kept_for_mixed_kernels = HostChip().mixed_kernel_bytes;
  switch (memType) {
    case CoreMemType::UB:
      size = ascsim::acl::StatedUnifiedBytes() - kept_for_mixed_kernels - reserved_bytes_;
      return;
    case CoreMemType::L0_A:
    case CoreMemType::L0_B:
      size = HostChip().l0_operand_bytes;
      return;
    case CoreMemType::L0_C:
      size = HostChip().l0c_bytes;
      return;
    case CoreMemType::L1:
      size = HostChip().l1_bytes - kept_for_mixed_kernels;
      return;
    case CoreMemType::L2:
      size = HostChip().l2_bytes;
      return;
    case CoreMemType::HBM:
      size = HostChip().global_bytes;
      return;
    case CoreMemType::FB:
      size = HostChip().fixpipe_bytes;
      return;
    case CoreMemType::BT:
      size = HostChip().bias_bytes;
      return;
    case CoreMemType::RESERVED:
      size = 0;
  }
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* /*customSocVersion*/) {
  static PlatformAscendC platform(nullptr);
  return &platform;
}

}  // namespace platform_ascendc
