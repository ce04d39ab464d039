#include "core/state_watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/process_lock.h"

namespace ascsim {
namespace {

struct StateFacts {
  const char* name;
  const char* fix;
  bool has_default;  // Kernels may count on it, so only a leftover that we saw is reported.
  Severity if_left;
};

constexpr const char* kInitialize = "start the kernel with InitSocState(), or make a TPipe";
constexpr const char* kResetLoops = "call ResetLoopModePara before that kernel ends";
constexpr const char* kSetImage = "call SetFmatrix first, or let LoadData set it";
// By CoreState. No source says whether a card resets the modes that only get a warning.
constexpr StateFacts kFacts[kCoreStateCount] = {
    {"the mask", "call SetVectorMask or InitSocState first, or let the call set its own mask",
     false, Severity::kError},
    {"the mask mode", kInitialize, true, Severity::kError},
    {"the atomic mode", kInitialize, true, Severity::kError},
    {"the saturation mode", "restore it before that kernel ends; InitSocState does not", true,
     Severity::kWarning},
    {"the compare mask", "call SetCmpMask, or a Compare with no dst, first", false,
     Severity::kError},
    {"the dequantisation scale", "call SetDeqScale first", false, Severity::kError},
    {"the count of squeezed bytes", "call ClearSpr<SpecialPurposeReg::AR>() first", true,
     Severity::kError},
    {"the padding value", "call SetPadValue first, or set isPad", true, Severity::kWarning},
    {"the loop mode", kResetLoops, true, Severity::kError},
    {"the loop mode", kResetLoops, true, Severity::kError},
    {"the HF32 mode", "call SetHF32Mode first, or turn it off before that kernel ends", true,
     Severity::kWarning},
    {"the rounding of HF32", "call SetHF32TransMode first", true, Severity::kWarning},
    {"the left image's shape", kSetImage, false, Severity::kError},
    {"the right image's shape", kSetImage, false, Severity::kError},
    {"the image's padding value", kInitialize, true, Severity::kError},
    {"the boundary in L1", "call SetLoadDataBoundary(0) first", true, Severity::kError},
    {"the repeat of LoadData", "call SetLoadDataRepeat first", true, Severity::kError},
    {"the scale of results", "call SetFixpipePreQuantFlag first", false, Severity::kError},
    {"the address of the scales", "call SetFixPipeConfig first", false, Severity::kError},
    {"the layout of a batch", "call SetFixpipeNz2ndFlag first", false, Severity::kError},
};

std::string PlaceOf(Call call) { return fmt::format("{}:{}", call.where.file, call.where.line); }

}  // namespace

void Leftovers::StartLaunch() {
  const ProcessLock lock;
  for (Register& each : registers_) {
    // A launch on fewer cores leaves the others as they were.
    if (!each.inherited || each.inherited->cores <= each.cores_set) {
      each.inherited = std::move(each.left);
    }
    each.left.reset();
    each.cores_set = 0;
  }
}

void StateWatch::Initialize(Call call) {
  CoreRegisters& registers = core_->registers();
  registers.ResetMask();
  registers.atomic.reset();
  SetMaskByArgument(call);
  Set(CoreState::kMaskMode, call);
  Set(CoreState::kAtomicMode, call);
  Set(CoreState::kImagePadding, call, /*to_default=*/true);
  if (!core_->features().has_vector_registers) {
    return Set(CoreState::kImageBoundary, call, /*to_default=*/true);
  }
  std::ranges::fill(registers.copy_loops, std::nullopt);
  for (const CoreState state :
       {CoreState::kLoopsOut, CoreState::kLoopsIn, CoreState::kHf32, CoreState::kHf32Ties}) {
    Set(state, call, /*to_default=*/true);
  }
  const CoreRegisters fresh;
  registers.dequantize_scale = fresh.dequantize_scale;
  registers.control = (fresh.control & ~CoreRegisters::kNoSaturation) |
                      (registers.control & CoreRegisters::kNoSaturation);
  Set(CoreState::kDequantizeScale, call);
}

void StateWatch::SetMaskByHand(Call call, std::optional<bool> counts) {
  SetMaskByArgument(call);
  if (!IsDefault(CoreState::kMask)) by_hand_ = {call, counts};
}

void StateWatch::ResetMask(Call call) {
  core_->registers().ResetMask();
  Set(CoreState::kMask, call);
  Set(CoreState::kMaskMode, call);
  if (by_hand_ && !by_hand_->reset_by) by_hand_->reset_by = call;
}

void StateWatch::UseMask(Call call) {
  Use(CoreState::kMask, call);
  if (!by_hand_) return;
  const HandSetMask& mask = *by_hand_;
  const bool counts = core_->registers().mask_counts;
  const std::string note = fmt::format("{} is at {}", mask.call.name, PlaceOf(mask.call));
  if (mask.reset_by) {
    // Once the mask has served, its author may know that it is gone.
    core_->Report(
        FindingId::kLeftoverState, mask.was_used ? Severity::kWarning : Severity::kError,
        call.where,
        fmt::format("{} works on whole repeats, since {} has reset the mask that {} set", call.name,
                    mask.reset_by->name, mask.call.name),
        fmt::format("set the mask and its mode again after line {}", mask.reset_by->where.line),
        {note, fmt::format("{} is at {}", mask.reset_by->name, PlaceOf(*mask.reset_by))});
    by_hand_.reset();
    return;
  }
  if (mask.counts && *mask.counts != counts) {
    core_->Report(
        FindingId::kLeftoverState, Severity::kError, call.where,
        fmt::format("{} takes the mask as {}, but {} set it as {}", call.name,
                    counts ? "a count" : "bits", mask.call.name, counts ? "bits" : "a count"),
        counts ? "call SetMaskNorm first" : "call SetMaskCount first", {note});
  }
  by_hand_->was_used = true;
}

void StateWatch::UseCompareMask(Call call) {
  if (!compare_mask_taker_) return Use(CoreState::kCompareMask, call);
  const Call taker = *compare_mask_taker_;
  core_->Report(FindingId::kLeftoverState, Severity::kError, call.where,
                fmt::format("{} uses the compare mask, which {} has overwritten for its own ends",
                            call.name, taker.name),
                fmt::format("set it again after line {}", taker.where.line),
                {fmt::format("{} is at {}", taker.name, PlaceOf(taker))});
}

void StateWatch::UseModes(const Instruction& instruction) {
  const Call call{instruction.name, instruction.where};
  if (instruction.kind != InstructionKind::kCopy) {
    if (instruction.vector.is_float) Use(CoreState::kSaturation, call);
    return;
  }
  for (const Access& access : instruction.accesses) {
    if (access.space == Space::kGlobal && access.is_write) Use(CoreState::kAtomicMode, call);
  }
}

void StateWatch::UseInherited(CoreState state, Call call) {
  if (std::exchange(was_inherited_[static_cast<size_t>(state)], true)) return;
  const StateFacts& facts = kFacts[static_cast<size_t>(state)];
  std::optional<Leftovers::Setter> setter;
  if (const ProcessLock lock; leftovers_ != nullptr) {
    setter = leftovers_->Of(core_->is_cube(), state).inherited;
  }
  if (setter) {
    core_->Report(FindingId::kLeftoverState, facts.if_left, call.where,
                  fmt::format("{} inherits {} that an earlier launch of {} left on the core",
                              call.name, facts.name, setter->kernel),
                  facts.fix, {fmt::format("{} set it at {}", setter->call, setter->place)});
  } else if (!facts.has_default) {
    core_->Report(FindingId::kLeftoverState, Severity::kWarning, call.where,
                  fmt::format("{} uses {}, which this kernel has not set; a card keeps that of "
                              "the kernel before",
                              call.name, facts.name),
                  facts.fix);
  }
}

bool StateWatch::IsDefault(CoreState state) const {
  const CoreRegisters& registers = core_->registers();
  const CoreRegisters fresh;
  switch (state) {
    case CoreState::kMask:
      return std::ranges::equal(registers.mask, fresh.mask);
    case CoreState::kMaskMode:
      return !registers.mask_counts;
    case CoreState::kAtomicMode:
      return !registers.atomic;
    case CoreState::kSaturation:
      return (registers.control & CoreRegisters::kNoSaturation) != 0;
    case CoreState::kDequantizeScale:
      return registers.dequantize_scale == fresh.dequantize_scale;
    case CoreState::kSqueezeCount:
      return registers.squeezed_bytes == 0;
    case CoreState::kCompareMask:
    case CoreState::kPadValue:
    case CoreState::kLoopsOut:
    case CoreState::kLoopsIn:
    case CoreState::kHf32:
    case CoreState::kHf32Ties:
    case CoreState::kLeftImage:
    case CoreState::kRightImage:
    case CoreState::kImagePadding:
    case CoreState::kImageBoundary:
    case CoreState::kImageRepeat:
    case CoreState::kResultScale:
    case CoreState::kResultScales:
    case CoreState::kResultBatch:
      break;
  }
  return set_to_default_[static_cast<size_t>(state)];
}

void StateWatch::Finish() {
  if (leftovers_ == nullptr) return;
  const Launch& launch = core_->launch();
  const uint32_t cores = std::min(launch.blocks, launch.BlocksAtOnce()) *
                         (core_->is_cube() ? launch.mix.cube : launch.mix.vector);
  const ProcessLock lock;
  for (size_t index = 0; index < kCoreStateCount; ++index) {
    const auto state = static_cast<CoreState>(index);
    if (!IsSet(state)) continue;
    Leftovers::Register& each = leftovers_->Of(core_->is_cube(), state);
    each.cores_set = cores;
    if (each.left || IsDefault(state)) continue;
    each.left = {launch.kernel, SetterOf(state).name, PlaceOf(SetterOf(state)), cores};
  }
}

}  // namespace ascsim
