// One LocalTensor instruction on its way: which lanes it works on, and where its operands lie.
// A call names its operands, issues itself, and then computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "ascsim/membase/operands.h"
#include "core/core.h"
#include "core/followed.h"
#include "core/state_watch.h"

namespace ascsim {

// For an instruction whose operands have no lanes, and have been checked.
void IssueVector(Core& core, Call call, std::span<const Access> accesses, const VectorWork& work);

// Puts the mask registers back, for an instruction that does not use them.
class KeptMask {
 public:
  explicit KeptMask(Core& core)
      : registers_(core.registers()),
        before_(core.registers()),
        state_(core.state()),
        state_before_(state_) {
    state_.SetMaskByArgument({"", {}});
    state_.Set(CoreState::kMaskMode, {"", {}});
  }
  ~KeptMask() {
    std::copy_n(before_.mask, 2, registers_.mask);
    registers_.mask_counts = before_.mask_counts;
    state_ = state_before_;
  }
  KeptMask(const KeptMask&) = delete;
  KeptMask& operator=(const KeptMask&) = delete;

 private:
  CoreRegisters& registers_;
  const CoreRegisters before_;
  StateWatch& state_;
  const StateWatch state_before_;
};

// For a call that takes its repeats as a wider type than the instruction's eight bits.
Extent WithNarrowRepeats(Core& core, Call call, Extent extent);

// Where each operand's elements are, in the order in which the operands were added.
using Pointers = std::array<std::byte*, 4>;

class VectorCall {
 public:
  // `element_bytes` is that of the widest operand, which sets the lanes of a repeat.
  VectorCall(Core& core, Call call, const Extent& extent, size_t element_bytes);

  // Operands that have one element for each lane. Each gives its index among the Pointers.
  int Write(const char* name, const Operand& operand) { return AddArray(name, operand, true); }
  int Read(const char* name, const Operand& operand) { return AddArray(name, operand, false); }
  // The destination's old value is an input as well.
  void ReadDestination();
  // Any other operand: `runs` runs of `bytes` each, `stride` bytes apart.
  std::byte* Touch(const char* name, const LocalView& view, bool is_write, uint64_t bytes,
                   uint32_t alignment = kBlockBytes, uint32_t runs = 1, uint64_t stride = 0);
  // A scalar's bits, wherever it is kept.
  uint64_t ReadScalar(const char* name, const Operand& operand);

  // Checks for overlap and shows the instruction to the observers. True if values are wanted.
  bool Issue(VectorClass operation, bool is_float);

  // Calls `compute(pointers, first, count)` for ranges of lanes, where `first` counts lanes from
  // the start of the call. Only what it writes to active lanes is kept.
  template <class Compute>
  void ForEachLaneRange(Compute compute) {
    if (is_one_range_) return compute(Starts(), uint64_t{0}, elements_);
    for (uint32_t repeat = 0; repeat < repeats_; ++repeat) {
      compute(Load(repeat), uint64_t{repeat} * lanes_, uint64_t{Width(repeat)});
      Store(repeat);
    }
  }

  // The same for a call that says what it computes. A repeat may read what the last one wrote.
  template <class Compute>
  void ForEachLaneRange(const Computation& computation, Compute compute) {
    if (is_one_range_) {
      const Followed followed(core_, [&] { return computation; });
      return compute(Starts(), uint64_t{0}, elements_);
    }
    for (uint32_t repeat = 0; repeat < repeats_; ++repeat) {
      const Followed followed(core_, [&] { return RepeatOf(computation, repeat); });
      compute(Load(repeat), uint64_t{repeat} * lanes_, uint64_t{Width(repeat)});
      Store(repeat);
    }
  }

  // A Computation over this call's lanes, and the operand of it that has this index.
  Computation Describe(Formula formula) const;
  LaneArray LanesOf(int index, Type type) const;

  // The same a repeat at a time, for calls that look across lanes.
  Pointers Load(uint32_t repeat);
  void Store(uint32_t repeat);

  uint32_t lanes() const { return lanes_; }
  uint32_t repeats() const { return repeats_; }
  // From the first lane to the last active one.
  uint64_t span() const {
    return repeats_ == 0 ? 0 : uint64_t{repeats_ - 1} * lanes_ + Width(repeats_ - 1);
  }
  // One past the last active lane of a repeat.
  uint32_t Width(uint32_t repeat) const { return repeat + 1 == repeats_ ? last_width_ : width_; }
  bool IsActive(uint32_t lane) const {
    return !has_holes_ || (bits_[lane / 64] >> lane % 64 & 1) != 0;
  }

 private:
  struct Array {
    const char* name;
    std::byte* start;
    uint32_t address;
    uint32_t element_bytes;
    uint32_t block_stride;  // Both in bytes.
    uint32_t repeat_stride;
    uint64_t end;
    bool is_write;

    uint64_t OffsetOf(uint32_t repeat, uint32_t block) const {
      return uint64_t{repeat} * repeat_stride + uint64_t{block} * block_stride;
    }
  };

  void TakeCount(uint64_t count);
  void TakeMask(const Extent& extent);
  void WatchMask(const Extent& extent);
  int AddArray(const char* name, const Operand& operand, bool is_write);
  void AddAccess(const Access& access, const LocalView& view);
  uint32_t BlocksOf(const Array& array, uint32_t repeat) const;
  void CheckOverlap(const Array& dst, const Array& src);
  Pointers Starts() const;
  Computation RepeatOf(Computation computation, uint32_t repeat) const;

  Core& core_;
  const Call call_;
  const VectorForm form_;
  const uint32_t element_bytes_;
  const uint32_t lanes_;
  uint32_t repeats_ = 0;
  uint32_t width_ = 0;
  uint32_t last_width_ = 0;
  uint32_t first_lane_ = 0;
  uint64_t elements_ = 0;
  uint64_t bits_[2] = {};
  bool has_holes_ = false;
  bool has_empty_mask_ = false;
  bool is_one_range_ = true;

  int array_count_ = 0;
  size_t access_count_ = 0;
  std::array<Array, 4> arrays_;
  std::array<Access, 8> accesses_;
  alignas(8) std::byte staged_[4][kRepeatBytes];
};

}  // namespace ascsim
