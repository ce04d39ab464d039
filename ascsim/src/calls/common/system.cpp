#include "ascsim/membase/system.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/block_scheduler.h"
#include "core/core.h"

namespace ascsim {
namespace {

CoreRegisters& ChangeState(Call call) {
  Core& core = Core::Current();
  core.IssueScalarWork(call, ScalarWork::kSetState);
  return core.registers();
}

}  // namespace

bool IsCubeCore() {
  const Core* core = Core::CurrentOrNull();
  return core != nullptr && core->is_cube();
}

void DeclareCores(uint32_t cube_cores, uint32_t vector_cores, SourceLine where) {
  const Core& core = Core::Current();
  const CoreMix mix{cube_cores, vector_cores};
  if (mix == core.launch().mix) return;
  if (mix.cube != 1 || mix.size() > kMostCoresInBlock) {
    Fail(FindingId::kUnsupportedOnChip, where,
         fmt::format("a block cannot have {} cube and {} vector cores", mix.cube, mix.vector),
         "choose from (0, 1), (1, 0), (1, 1) and (1, 2)");
  }
  if (core.launch().mix != CoreMix{} || core.scheduler().HasStarted(1)) {
    NotModelled({"a kernel whose cores ask for different kernel types", where});
  }
  throw Relaunch{mix};
}

void DeduceCores() { DeclareCores(1, 2, {}); }

void DeclareKernelType(KernelMetaType type, SourceLine where) {
  if (type == KERNEL_TYPE_AIC_ONLY || type == KERNEL_TYPE_MIX_AIC_1_0) DeclareCores(1, 0, where);
  if (type == KERNEL_TYPE_MIX_AIC_1_1) DeclareCores(1, 1, where);
  if (type == KERNEL_TYPE_MIX_AIC_1_2) DeclareCores(1, 2, where);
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

int64_t GetBlockIdx() { return Core::Current().launch().IndexInKind(Core::Current().index()); }
int64_t GetSubBlockIdx() { return GetBlockIdx() % GetSubBlockNum(); }
int64_t GetSubBlockNum() { return ascsim::IsCubeCore() ? 1 : Core::Current().launch().mix.vector; }
int64_t GetBlockNum() { return Core::Current().launch().blocks; }
int64_t GetSystemCycle() { return ++Core::Current().registers().clock_reads; }
uint32_t GetRuntimeUBSize() { return Core::Current().usable_unified_bytes(); }
void GetArchVersion(uint32_t& version) { version = Core::Current().features().version; }

void InitSocState(ascsim::SourceLine where) {
  ascsim::CoreRegisters& registers = ascsim::ChangeState({"InitSocState", where});
  registers.ResetMask();
  registers.atomic.reset();
}

}  // namespace AscendC
