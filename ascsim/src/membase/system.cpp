#include "ascsim/membase/system.h"

#include <algorithm>

#include "device/core.h"

namespace ascsim {
namespace {

CoreRegisters& ChangeState(Call call) {
  Core& core = Core::Current();
  core.IssueScalarWork(call, ScalarWork::kSetState);
  return core.registers();
}

}  // namespace

void DeclareKernelType(KernelMetaType type, SourceLine where) {
  if (type == KERNEL_TYPE_AIC_ONLY ||
      (type >= KERNEL_TYPE_MIX_AIC_1_0 && type <= KERNEL_TYPE_MIX_AIC_1_2)) {
    NotModelled({"a kernel that runs on cube cores", where});
  }
}

void SetMaskMode(Call call, bool counts) { ChangeState(call).mask_counts = counts; }

void SetMaskRegister(Call call, uint64_t high, uint64_t low) {
  CoreRegisters& registers = ChangeState(call);
  registers.mask[0] = low;
  registers.mask[1] = high;
}

void SetMaskLanes(Call call, int64_t lanes, size_t element_bytes) {
  CoreRegisters& registers = ChangeState(call);
  registers.SetLanes(
      std::clamp<int64_t>(lanes, 0, kRepeatBytes / std::max<int64_t>(element_bytes, 2)));
}

uint64_t ControlBits(int first, int last) {
  return Core::Current().registers().control >> first & LowBits(last - first + 1);
}

void SetControlBits(Call call, int first, int last, uint64_t value) {
  uint64_t& control = ChangeState(call).control;
  const uint64_t field = LowBits(last - first + 1) << first;
  control = (control & ~field) | (value << first & field);
}

}  // namespace ascsim

namespace AscendC {

using ascsim::Core;

int64_t GetBlockIdx() { return Core::Current().block(); }
int64_t GetBlockNum() { return Core::Current().launch().blocks; }
int64_t GetSystemCycle() { return ++Core::Current().registers().clock_reads; }
uint32_t GetRuntimeUBSize() { return Core::Current().usable_unified_bytes(); }
void GetArchVersion(uint32_t& version) { version = Core::Current().is_3510() ? 310 : 220; }

void InitSocState(ascsim::SourceLine where) {
  ascsim::CoreRegisters& registers = ascsim::ChangeState({"InitSocState", where});
  registers.ResetMask();
  registers.atomic.reset();
}

}  // namespace AscendC
