// Knows which call last set each special register, and reports a call that depends on one which
// an earlier kernel, or an unrelated call, left behind. Values are always computed as though every
// kernel began with the defaults.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "core/core.h"
#include "core/leftovers.h"

namespace ascsim {

class StateWatch {
 public:
  StateWatch(Core& core, Leftovers* leftovers) : core_(&core), leftovers_(leftovers) {}

  void Set(CoreState state, Call call) { setters_[static_cast<size_t>(state)] = call; }
  // For those that are not among the CoreRegisters.
  void Set(CoreState state, Call call, bool to_default) {
    Set(state, call);
    set_to_default_[static_cast<size_t>(state)] = to_default;
  }
  void Use(CoreState state, Call call) {
    if (!IsSet(state)) UseInherited(state, call);
  }
  bool IsSet(CoreState state) const { return SetterOf(state).name != nullptr; }
  Call SetterOf(CoreState state) const { return setters_[static_cast<size_t>(state)]; }

  // Puts back the defaults, as InitSocState and the constructor of TPipe do.
  void Initialize(Call call);

  // SetVectorMask. `counts`: whether its argument was a count, if its form tells.
  void SetMaskByHand(Call call, std::optional<bool> counts);
  // A call's own mask argument replaces the register's value.
  void SetMaskByArgument(Call call) {
    by_hand_.reset();
    Set(CoreState::kMask, call);
  }
  // A call goes through the mask register, and leaves it normal and full.
  void ResetMask(Call call);
  // A call takes its mask from the register.
  void UseMask(Call call);

  // `is_taken`: the call keeps an operand of its own there, as Select does on dav-2201.
  void SetCompareMask(Call call, bool is_taken = false) {
    Set(CoreState::kCompareMask, call);
    compare_mask_taker_ = is_taken ? std::optional(call) : std::nullopt;
  }
  void UseCompareMask(Call call);

  void OnInstruction(const Instruction& instruction) {
    if (instruction.kind == InstructionKind::kCopy || instruction.vector.element_bytes == 2 ||
        instruction.vector.operation == VectorClass::kCast) {
      UseModes(instruction);
    }
  }
  // The kernel has returned.
  void Finish();

 private:
  struct HandSetMask {
    Call call;
    std::optional<bool> counts;
    bool was_used = false;
    std::optional<Call> reset_by = {};
  };

  void UseInherited(CoreState state, Call call);
  void UseModes(const Instruction& instruction);
  bool IsDefault(CoreState state) const;

  Core* core_;
  Leftovers* leftovers_;
  std::array<Call, kCoreStateCount> setters_{};
  std::array<bool, kCoreStateCount> was_inherited_{};
  std::bitset<kCoreStateCount> set_to_default_;
  std::optional<HandSetMask> by_hand_;
  std::optional<Call> compare_mask_taker_;
};

}  // namespace ascsim
