#include "calls/vector/vector_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "ascsim/membase/sync.h"
#include "calls/common/memory_rules.h"

namespace ascsim {

void IssueVector(Core& core, Call call, std::span<const Access> accesses, const VectorWork& work) {
  Instruction instruction =
      InstructionOf(core.AuthorsCall(call), InstructionKind::kVector, Pipe::kVector);
  instruction.accesses = accesses;
  instruction.vector = work;
  if (std::optional<LibraryCallState>& library = core.library_call()) {
    // The library orders its own steps, whether or not the compiler would.
    if (std::exchange(library->has_started, true) && !core.launch().auto_sync)
      DrainPipe(library->call, PIPE_V);
    instruction.vector.form = std::exchange(library->starts_pass, false) ? VectorForm::kLibraryFirst
                                                                         : VectorForm::kLibraryNext;
  }
  core.Issue(instruction);
}

Extent WithNarrowRepeats(Core& core, Call call, Extent extent) {
  constexpr int32_t kMostRepeats = 255;
  if (extent.count <= kMostRepeats || core.features().has_vector_registers ||
      core.registers().mask_counts) {
    return extent;
  }
  const int32_t wanted = std::exchange(extent.count, extent.count & kMostRepeats);
  core.Report(FindingId::kNarrowing, Severity::kError, call.where,
              fmt::format("{} does not fit the 8 bits that the instruction has for the repeats of "
                          "{}, and it makes {}",
                          wanted, call.name, extent.count),
              "split the work into calls of up to 255 repeats");
  return extent;
}

VectorCall::VectorCall(Core& core, Call call, const Extent& extent, size_t element_bytes)
    : core_(core),
      call_(core.AuthorsCall(call)),
      form_(extent.form == Extent::kRepeat ? VectorForm::kRepeat : VectorForm::kCount),
      element_bytes_(element_bytes),
      lanes_(kRepeatBytes / element_bytes) {
  if (extent.count < 0) {
    Fail(FindingId::kOutOfBounds, call.where,
         fmt::format("{} is given a count of {}", call.name, extent.count),
         "look for a subtraction that went below zero, as in the length of the last tile");
  }
  const bool ignores_mask =
      extent.form != Extent::kRepeat && (extent.sets_mask || !core.features().count_form_uses_mask);
  if (!ignores_mask) {
    TakeMask(extent);
    return;
  }
  TakeCount(extent.count);
  if (core.features().count_form_uses_mask) core.state().ResetMask(call_);
}

void VectorCall::TakeCount(uint64_t count) {
  elements_ = count;
  repeats_ = (count + lanes_ - 1) / lanes_;
  last_width_ = count == 0 ? 0 : count - uint64_t{repeats_ - 1} * lanes_;
  width_ = repeats_ > 1 ? lanes_ : last_width_;
}

void VectorCall::TakeMask(const Extent& extent) {
  CoreRegisters& registers = core_.registers();
  const uint32_t maskable = std::min(lanes_, 128U);
  if (extent.sets_mask) {
    if (const uint64_t* words = extent.mask.bits) {
      registers.mask[0] = words[0];
      registers.mask[1] = maskable > 64 && !registers.mask_counts ? words[1] : 0;
    } else if (registers.mask_counts) {
      registers.mask[0] = extent.mask.lanes;
    } else {
      if (extent.mask.lanes > lanes_) {
        core_.Report(FindingId::kOutOfBounds, Severity::kWarning, call_.where,
                     fmt::format("{} is given a mask of {} lanes, but a repeat has only {}",
                                 call_.name, extent.mask.lanes, lanes_),
                     "a repeat is 256 bytes of the widest operand; raise the number of repeats");
      }
      registers.SetLanes(std::min<uint64_t>(extent.mask.lanes, maskable));
    }
  }
  WatchMask(extent);
  if (registers.mask_counts) return TakeCount(static_cast<uint32_t>(registers.mask[0]));

  bits_[0] = registers.mask[0] & LowBits(maskable);
  bits_[1] = maskable > 64 ? registers.mask[1] : 0;
  const uint32_t active = std::popcount(bits_[0]) + std::popcount(bits_[1]);
  if (active == 0) {
    has_empty_mask_ = extent.form != Extent::kRepeat || extent.count > 0;
    return;
  }
  repeats_ = extent.form == Extent::kRepeat ? extent.count : 1;
  first_lane_ = bits_[0] != 0 ? std::countr_zero(bits_[0]) : 64 + std::countr_zero(bits_[1]);
  width_ = last_width_ = bits_[1] != 0 ? 64 + std::bit_width(bits_[1]) : std::bit_width(bits_[0]);
  elements_ = uint64_t{active} * repeats_;
  has_holes_ = active != width_;
  is_one_range_ = !has_holes_ && (repeats_ == 1 || width_ == lanes_);
}

void VectorCall::WatchMask(const Extent& extent) {
  StateWatch& state = core_.state();
  if (core_.library_call()) return state.Set(CoreState::kMask, call_);
  state.Use(CoreState::kMaskMode, call_);
  if (!extent.sets_mask) return state.UseMask(call_);
  state.SetMaskByArgument(call_);
  // A mask that fits one repeat, with more repeats than one, was meant for the normal mode. Copy
  // alone keeps its repeats in both.
  const CoreRegisters& registers = core_.registers();
  const bool fits_repeat =
      extent.mask.bits != nullptr ? registers.mask[0] > ~0U : extent.mask.lanes <= lanes_;
  if (!registers.mask_counts || extent.form != Extent::kRepeat || extent.count <= 1 ||
      !fits_repeat || std::strcmp(call_.name, "Copy") == 0) {
    return;
  }
  const Call setter = state.SetterOf(CoreState::kMaskMode);
  core_.Report(FindingId::kLeftoverState, Severity::kError, call_.where,
               fmt::format("{} ignores its {} repeats and takes its mask as a count, since counter "
                           "mode is still on",
                           call_.name, extent.count),
               fmt::format("call SetMaskNorm before line {}", call_.where.line),
               {fmt::format("SetMaskCount is at {}:{}", setter.where.file, setter.where.line)});
}

uint32_t VectorCall::BlocksOf(const Array& array, uint32_t repeat) const {
  return (Width(repeat) * array.element_bytes + kBlockBytes - 1) / kBlockBytes;
}

int VectorCall::AddArray(const char* name, const Operand& operand, bool is_write) {
  const auto size = static_cast<uint32_t>(SizeOf(operand.type));
  const bool has_strides = form_ == VectorForm::kRepeat;
  Array& array = arrays_.at(array_count_);
  array = {name,
           core_.unified() + operand.view.address,
           operand.view.address,
           size,
           has_strides ? operand.block_stride * kBlockBytes : kBlockBytes,
           has_strides ? operand.repeat_stride * kBlockBytes : lanes_ * size,
           0,
           is_write};
  // With no lane active the instruction is still issued, and the core still checks its addresses.
  if (has_empty_mask_ && operand.view.address >= core_.chip().unified_bytes) {
    Fail(FindingId::kOutOfBounds, call_.where,
         fmt::format("{} of {} starts at byte {}, past the Unified Buffer's end; that stops the "
                     "core even with an empty mask",
                     name, call_.name, operand.view.address),
         "skip the call when it has no lanes");
  }
  if (repeats_ == 0) return array_count_++;
  RequireAligned(core_, call_, name, operand.view);

  const auto add = [&](uint32_t first, uint32_t repeats) {
    Access access =
        DenseAccess(name, is_write, array.address + array.OffsetOf(first, 0), Width(first) * size);
    if (array.block_stride != kBlockBytes && access.run_bytes > kBlockBytes) {
      access.runs = BlocksOf(array, first);
      access.run_stride = array.block_stride;
      access.run_bytes = kBlockBytes;
    } else {
      access.address += first_lane_ * size;
      access.run_bytes -= first_lane_ * size;
    }
    access.repeats = repeats;
    access.repeat_stride = array.repeat_stride;
    AddAccess(access, operand.view);
    array.end = std::max(array.end, EndOf(access));
  };
  const bool is_dense =
      array.block_stride == kBlockBytes && !has_holes_ &&
      (repeats_ == 1 || (array.repeat_stride == lanes_ * size && width_ == lanes_));
  if (is_dense) {
    AddAccess(DenseAccess(name, is_write, array.address, elements_ * size), operand.view);
    array.end = array.address + elements_ * size;
  } else if (last_width_ == width_) {
    add(0, repeats_);
  } else {
    add(0, repeats_ - 1);
    add(repeats_ - 1, 1);
  }
  is_one_range_ &= is_dense;
  return array_count_++;
}

void VectorCall::AddAccess(const Access& access, const LocalView& view) {
  RequireInBuffer(core_, call_, access, view);
  accesses_.at(access_count_++) = access;
}

void VectorCall::ReadDestination() {
  for (size_t i = 0, known = access_count_; i < known; ++i) {
    if (!accesses_[i].is_write) continue;
    (accesses_.at(access_count_++) = accesses_[i]).is_write = false;
  }
}

std::byte* VectorCall::Touch(const char* name, const LocalView& view, bool is_write, uint64_t bytes,
                             uint32_t alignment, uint32_t runs, uint64_t stride) {
  if (bytes > 0 && runs > 0) {
    RequireAligned(core_, call_, name, view, alignment);
    const bool is_dense = runs == 1 || stride == bytes;
    Access access = DenseAccess(name, is_write, view.address, is_dense ? bytes * runs : bytes);
    if (!is_dense) {
      access.repeats = runs;
      access.repeat_stride = static_cast<int64_t>(stride);
    }
    AddAccess(access, view);
  }
  return core_.unified() + view.address;
}

uint64_t VectorCall::ReadScalar(const char* name, const Operand& operand) {
  if (operand.kind != Operand::kElement) return operand.scalar;
  const size_t size = SizeOf(operand.type);
  uint64_t bits = 0;
  std::memcpy(&bits, Touch(name, operand.view, false, size, size), size);
  return bits;
}

// A repeat may write exactly where it reads, but not beside that, nor where a later repeat reads.
void VectorCall::CheckOverlap(const Array& dst, const Array& src) {
  if (dst.address >= src.end || src.address >= dst.end) return;
  const bool starts_together = dst.address == src.address;
  const bool is_same_size = dst.element_bytes == src.element_bytes;
  const bool is_same_repeat = is_same_size && dst.block_stride == src.block_stride;
  if (starts_together && is_same_repeat && dst.repeat_stride == src.repeat_stride) return;
  is_one_range_ = false;
  const bool narrows_in_place = starts_together && dst.element_bytes < src.element_bytes;
  if (narrows_in_place && form_ != VectorForm::kRepeat) return;

  constexpr uint32_t kNever = ~0U;
  std::vector<uint32_t> first_writer(core_.chip().unified_bytes / kBlockBytes, kNever);
  const auto writer = [&](const Array& array, uint32_t repeat, uint32_t block) -> uint32_t& {
    return first_writer[(array.address + array.OffsetOf(repeat, block)) / kBlockBytes];
  };
  bool feeds_later = false;
  bool is_partial = false;
  for (uint32_t repeat = 0; repeat < repeats_; ++repeat) {
    for (uint32_t block = 0; block < BlocksOf(dst, repeat); ++block) {
      writer(dst, repeat, block) = std::min(writer(dst, repeat, block), repeat);
    }
    const bool coincides =
        dst.address + dst.OffsetOf(repeat, 0) == src.address + src.OffsetOf(repeat, 0) &&
        (is_same_repeat || narrows_in_place || BlocksOf(dst, repeat) == 1);
    for (uint32_t block = 0; block < BlocksOf(src, repeat); ++block) {
      feeds_later |= writer(src, repeat, block) < repeat;
      is_partial |= writer(src, repeat, block) == repeat && !coincides;
    }
  }
  // A repeat stride of zero is the documented way to accumulate.
  feeds_later &= dst.repeat_stride != 0 && src.repeat_stride != 0;
  if (!feeds_later && !is_partial) return;
  // Widening from a buffer's upper half into all of it overlaps in the last repeat alone.
  const bool is_harmless = !feeds_later && !is_same_size && !starts_together;
  core_.Report(
      FindingId::kOverlap, is_harmless ? Severity::kWarning : Severity::kError, call_.where,
      feeds_later
          ? fmt::format("{} overwrites part of {} before it has read it", call_.name, src.name)
          : fmt::format("{} and {} of {} overlap in part", dst.name, src.name, call_.name),
      is_same_size ? "make them the same tensor, or keep them apart"
                   : "give the destination a buffer of its own",
      {fmt::format("{} is bytes [{}, {}) and {} is bytes [{}, {}) of the Unified Buffer", dst.name,
                   dst.address, dst.end, src.name, src.address, src.end)});
}

bool VectorCall::Issue(VectorClass operation, bool is_float) {
  if (repeats_ == 0) return false;
  for (int i = 1; i < array_count_ && arrays_[0].is_write; ++i)
    CheckOverlap(arrays_[0], arrays_[i]);
  IssueVector(
      core_, call_, {accesses_.data(), access_count_},
      {operation, static_cast<uint8_t>(element_bytes_), is_float, repeats_, elements_, form_});
  return core_.computes_values();
}

Pointers VectorCall::Starts() const {
  Pointers pointers{};
  for (int i = 0; i < array_count_; ++i) pointers[i] = arrays_[i].start;
  return pointers;
}

Computation VectorCall::Describe(Formula formula) const {
  return {.call = call_,
          .formula = formula,
          .lanes = static_cast<uint32_t>(span()),
          .repeat_lanes = lanes_,
          .width = repeats_ == 1 && !has_holes_ ? lanes_ : width_,
          .mask = has_holes_ ? bits_ : nullptr};
}

LaneArray VectorCall::LanesOf(int index, Type type) const {
  const Array& array = arrays_[index];
  LaneArray lanes = LaneArray::Unified(core_.unified(), array.address, type, array.element_bytes);
  if (array.block_stride != kBlockBytes) {
    lanes.block_lanes = kBlockBytes / array.element_bytes;
    lanes.block_stride = array.block_stride;
  }
  if (repeats_ > 1 && (!lanes.is_linear() || array.repeat_stride != lanes_ * array.element_bytes)) {
    lanes.repeat_lanes = lanes_;
    lanes.repeat_stride = array.repeat_stride;
  }
  return lanes;
}

Computation VectorCall::RepeatOf(Computation computation, uint32_t repeat) const {
  computation.lanes = Width(repeat);
  if (!has_holes_) computation.width = lanes_;
  for (LaneArray* array : {&computation.dst, &computation.a, &computation.b, &computation.c}) {
    if (!array->is_array()) continue;
    const uint32_t offset = array->OffsetOf(repeat * lanes_);
    array->first += offset;
    array->bytes += offset;
    array->repeat_lanes = LaneArray::kAll;
  }
  return computation;
}

Pointers VectorCall::Load(uint32_t repeat) {
  Pointers pointers{};
  for (int i = 0; i < array_count_; ++i) {
    const Array& array = arrays_[i];
    for (uint32_t block = 0; block < BlocksOf(array, repeat); ++block) {
      std::memcpy(staged_[i] + block * kBlockBytes, array.start + array.OffsetOf(repeat, block),
                  kBlockBytes);
    }
    pointers[i] = staged_[i];
  }
  return pointers;
}

void VectorCall::Store(uint32_t repeat) {
  for (int i = 0; i < array_count_; ++i) {
    const Array& array = arrays_[i];
    if (!array.is_write) continue;
    const uint32_t bytes = Width(repeat) * array.element_bytes;
    const uint32_t step = has_holes_ ? array.element_bytes : kBlockBytes;
    for (uint32_t at = 0; at < bytes; at += step) {
      if (!IsActive(at / array.element_bytes)) continue;
      std::memcpy(array.start + array.OffsetOf(repeat, at / kBlockBytes) + at % kBlockBytes,
                  staged_[i] + at, std::min(step, bytes - at));
    }
  }
}

}  // namespace ascsim
