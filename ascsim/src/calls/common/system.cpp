#include "ascsim/membase/system.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/block_scheduler.h"
#include "core/core.h"
#include "core/state_watch.h"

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

void SetMaskMode(Call call, bool counts) {
  ChangeState(call).mask_counts = counts;
  Core::Current().state().Set(CoreState::kMaskMode, call);
}

void SetMaskRegister(Call call, uint64_t high, uint64_t low) {
  CoreRegisters& registers = ChangeState(call);
  registers.mask[0] = low;
  registers.mask[1] = high;
  Core::Current().state().SetMaskByHand(call, std::nullopt);
}

void SetMaskCounter(Call call, uint32_t count) {
  SetMaskRegister(call, 0, count);
  Core::Current().state().SetMaskByHand(call, /*counts=*/true);
}

void SetMaskLanes(Call call, int64_t lanes, size_t element_bytes) {
  Core& core = Core::Current();
  const int64_t kept =
      std::clamp<int64_t>(lanes, 0, kRepeatBytes / std::max<int64_t>(element_bytes, 2));
  if (kept != lanes) {
    core.Report(
        FindingId::kNarrowing, Severity::kWarning, call.where,
        fmt::format("{} is given {} lanes, and the mask is set to {}", call.name, lanes, kept),
        "for a count of elements, use SetMaskCount and MaskMode::COUNTER");
  }
  ChangeState(call).SetLanes(kept);
  core.state().SetMaskByHand(call, /*counts=*/false);
}

uint64_t ControlBits(int first, int last) {
  return Core::Current().registers().control >> first & LowBits(last - first + 1);
}

void SetControlBits(Call call, int first, int last, uint64_t value) {
  uint64_t& control = ChangeState(call).control;
  const uint64_t field = LowBits(last - first + 1) << first;
  control = (control & ~field) | (value << first & field);
  if ((field & CoreRegisters::kNoSaturation) != 0) {
    Core::Current().state().Set(CoreState::kSaturation, call);
  }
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
  const ascsim::Call call{"InitSocState", where};
  ascsim::ChangeState(call);
  Core::Current().state().Initialize(call);
}

}  // namespace AscendC
