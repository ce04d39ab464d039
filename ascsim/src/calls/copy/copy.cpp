#include "ascsim/membase/copy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/copy/loops.h"
#include "calls/cube/on_chip.h"
#include "core/guarded_memory.h"
#include "core/held_pipes.h"
#include "core/narrowings.h"
#include "core/state_watch.h"
#include "model/computation.h"

namespace ascsim {
namespace {

constexpr uint32_t kMostCopyRuns = 4095;
constexpr uint64_t kLongestPaddedRun = 2097151;

// Where a copy starts, so that the checker can follow a tail that it leaves out.
struct Ends {
  Doubt::Kind gap;
  uint64_t destination;
  const std::byte* source = nullptr;
};

// Applies DataCopy's rounding. False if nothing is left to copy.
bool CheckShape(Core& core, Call call, CopyShape& shape, const Ends& ends) {
  core.narrowings().SettleStrides(shape.runs > 1);
  const auto refuse = [&](const std::string& what) {
    Fail(FindingId::kUnsupportedOnChip, call.where, fmt::format("{} is given {}", call.name, what));
  };
  if (shape.runs > kMostCopyRuns)
    refuse(fmt::format("a blockCount of {}; the most is {}", shape.runs, kMostCopyRuns));
  if (shape.is_compact) Require3510(core, call, " with PaddingMode::Compact");
  const int64_t least_gap =
      core.features().copies_take_negative_gaps ? -static_cast<int64_t>(shape.run_bytes) : 0;
  if (shape.runs > 1 && (shape.source_gap < least_gap || shape.destination_gap < 0))
    refuse("a negative stride");
  if (shape.is_padded) {
    if (shape.run_bytes > kLongestPaddedRun) {
      refuse(fmt::format("a blockLen of {} bytes; the most is {}", shape.run_bytes,
                         kLongestPaddedRun));
    }
    if (shape.run_bytes % shape.element_bytes != 0) {
      core.Report(
          FindingId::kTruncatedCopy, Severity::kError, call.where,
          fmt::format("{} is given a blockLen of {} bytes, which cuts a {}-byte element in two",
                      call.name, shape.run_bytes, shape.element_bytes),
          "blockLen is in bytes: multiply the count by sizeof(T)");
    }
  } else if (const uint64_t lost = shape.run_bytes % kBlockBytes; lost != 0) {
    shape.run_bytes -= lost;
    // What a cube core does with its values is not followed.
    const Finding finding = MakeFinding(
        FindingId::kTruncatedCopy, core.is_cube() ? Severity::kError : Severity::kWarning,
        call.where,
        fmt::format("{} of {} elements moves only the first {}, since it rounds {} bytes down to "
                    "a multiple of 32",
                    call.name, (shape.run_bytes + lost) / shape.element_bytes,
                    shape.run_bytes / shape.element_bytes, shape.run_bytes + lost),
        "copy the tail with DataCopyPad, which takes an exact length", {core.name()});
    if (core.is_cube() || (ends.gap == Doubt::kNotCopiedOut && ends.source == nullptr)) {
      core.Report(finding);
    } else {
      core.Raise({ends.gap, ends.destination + shape.run_bytes, lost, finding,
                  ends.source != nullptr ? ends.source + shape.run_bytes : nullptr});
    }
  }
  return shape.runs > 0 && shape.run_bytes > 0;
}

Access LocalSide(Core& core, Call call, const LocalView& view, bool is_write, uint32_t runs,
                 uint64_t run_bytes, int64_t gap) {
  const Access access = CopySide(core.is_cube() ? Space::kL1 : Space::kUnified, is_write,
                                 view.address, runs, run_bytes, gap);
  RequireOperand(core, call, access, view);
  return access;
}

void FillPadding(std::byte* begin, std::byte* end, uint64_t bits, uint32_t element_bytes) {
  for (std::byte* at = begin; at < end; ++at) {
    *at = static_cast<std::byte>(bits >> 8 * ((at - begin) % std::min(element_bytes, 8U)));
  }
}

// For a copy that runs later, when its tensor may rightly have been freed.
LocalView OutsideQueues(LocalView view) {
  view.slot = -1;
  return view;
}

bool Reaches(const Core& core, Call call, const LocalView& view) {
  return core.Runs(call, SpaceOf(view.position) == Space::kUnified ? Unit::kVector : Unit::kCube);
}

// What lies before the allocation is unknown, so it comes in as padding.
void CopyFromBefore(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                    CopyShape shape, AscendC::DataCopyPadParams padding, const EarlyStart& early) {
  shape.is_padded = true;
  shape.run_bytes -= early.bytes;
  padding.leftPadding = early.bytes / shape.element_bytes;
  if (!std::exchange(padding.isPad, true)) padding.paddingValue = ~0ULL;
  CopyBytes(call, dst, Advanced(src, early.bytes), shape, padding);
  core.Raise({Doubt::kNotCopiedIn, dst.address, early.bytes, early.warning});
}

}  // namespace

Access CopySide(Space space, bool is_write, uint64_t address, uint32_t runs, uint64_t run_bytes,
                int64_t gap) {
  Access access = DenseAccess(is_write ? "dst" : "src", is_write, address,
                              gap == 0 ? run_bytes * runs : run_bytes, space);
  if (gap != 0 && runs > 1) {
    access.runs = runs;
    access.run_stride = static_cast<int64_t>(run_bytes) + gap;
  }
  return access;
}

bool IssueCopy(Core& core, Call call, Pipe pipe, const Access& dst, const Access& src,
               CopyWork work) {
  const Access accesses[] = {dst, src};
  Instruction instruction = InstructionOf(call, InstructionKind::kCopy, pipe);
  instruction.accesses = accesses;
  instruction.copy = work;
  core.Issue(instruction);
  return core.computes_values();
}

void StoreToGlobal(Core& core, uint64_t address, const std::byte* from, uint64_t bytes) {
  auto* to = reinterpret_cast<std::byte*>(address);
  const uint64_t offset = core.UnifiedOffset(from);
  if (core.value_observer() != nullptr && offset < core.chip().unified_bytes)
    core.value_observer()->OnCopyOut(address, offset, bytes);
  const CoreRegisters& registers = core.registers();
  if (registers.atomic) {
    const std::span first(to, std::min<uint64_t>(bytes, SizeOf(registers.atomic_type)));
    if (IsFloating(registers.atomic_type) && bytes > 0 &&
        std::ranges::count(first, kPoison) == std::ssize(first)) {
      core.Report(FindingId::kUninitialized, Severity::kError, core.last_line(),
                  "an atomic copy combines its values with global memory that nothing has written",
                  "clear the memory first, with aclrtMemset or an ordinary copy");
    }
    Compute(*registers.atomic, registers.atomic_type, {}, to, to, from,
            bytes / SizeOf(registers.atomic_type));
  } else {
    std::memcpy(to, from, bytes);
  }
}

void CopyBytes(Call call, const LocalView& dst, const GlobalView& src, CopyShape shape,
               const AscendC::DataCopyPadParams& padding) {
  Core& core = Core::Current();
  if (IsForService(core, dst)) return CopyThroughService(core, call, dst, src, shape, padding);
  if (CopiesInLoops(core, call, dst, src, shape, padding)) return;
  if (core.held_pipes().Holds(Pipe::kMte2)) {
    return core.held_pipes().PutOff(
        Pipe::kMte2, [=] { CopyBytes(call, OutsideQueues(dst), src, shape, padding); });
  }
  if (!Reaches(core, call, dst) ||
      !CheckShape(core, call, shape, {Doubt::kNotCopiedIn, dst.address})) {
    return;
  }
  if (shape.runs == 1 && !core.is_cube() && !shape.is_compact && padding.leftPadding == 0) {
    if (const std::optional<EarlyStart> early =
            StartBeforeAllocation(core, call, src, shape.run_bytes);
        early && early->bytes % shape.element_bytes == 0) {
      return CopyFromBefore(core, call, dst, src, shape, padding, *early);
    }
  }
  const uint64_t left = shape.is_compact ? 0 : padding.leftPadding * shape.element_bytes;
  const uint64_t right = shape.is_compact ? 0 : padding.rightPadding * shape.element_bytes;
  if (std::max(left, right) > kBlockBytes) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} pads a side with {} bytes; the most is 32", call.name,
                     std::max(left, right)),
         "leftPadding and rightPadding count elements");
  }
  if (left + right > 0 && !padding.isPad) core.state().Use(CoreState::kPadValue, call);
  // A compact copy is one long row on this side.
  const uint32_t rows = shape.is_compact ? 1 : shape.runs;
  const uint64_t data_bytes = shape.run_bytes * (shape.runs / rows);
  const uint64_t row_bytes = RoundUp(left + data_bytes + right, kBlockBytes);
  const Access local = LocalSide(core, call, dst, true, rows, row_bytes, shape.destination_gap);
  Access global =
      CopySide(Space::kGlobal, false, src.address, shape.runs, shape.run_bytes, shape.source_gap);
  const uint64_t limit = RequireInAllocation(core, call, global, src);
  if (!IssueCopy(core, call, Pipe::kMte2, local, global, {.bypasses_l2 = src.bypasses_l2_on_read}))
    return;

  const uint64_t pitch = shape.is_compact ? shape.run_bytes : row_bytes + shape.destination_gap;
  std::byte* start = core.Memory(local.space) + dst.address;
  ValueObserver* const values = local.space == Space::kUnified ? core.value_observer() : nullptr;
  for (uint32_t run = 0; run < shape.runs; ++run) {
    const uint64_t from = src.address + run * (shape.run_bytes + shape.source_gap);
    std::byte* to = start + run * pitch + left;
    const uint64_t present = BytesBelow(limit, from, shape.run_bytes);
    std::memcpy(to, reinterpret_cast<const void*>(from), present);
    std::fill(to + present, to + shape.run_bytes, kPoison);
    if (values != nullptr) values->OnCopyIn(core.UnifiedOffset(to), from, present);
  }
  for (uint32_t row = 0; row < rows && row_bytes > data_bytes; ++row) {
    std::byte* begin = start + row * pitch;
    uint64_t filler =
        padding.isPad ? padding.paddingValue : core.registers().pad_value.value_or(~0ULL);
    if (left + right == 0 && !shape.is_compact) std::memcpy(&filler, begin, sizeof filler);
    FillPadding(begin, begin + left, filler, shape.element_bytes);
    FillPadding(begin + left + data_bytes, begin + row_bytes, filler, shape.element_bytes);
    const bool is_given = (left + right > 0 || shape.is_compact) &&
                          (padding.isPad || core.registers().pad_value.has_value());
    if (values == nullptr || is_given) continue;
    values->OnPadding(core.UnifiedOffset(begin), left);
    values->OnPadding(core.UnifiedOffset(begin + left + data_bytes), row_bytes - left - data_bytes);
  }
}

void CopyBytes(Call call, const GlobalView& dst, const LocalView& src, CopyShape shape) {
  Core& core = Core::Current();
  if (CopiesInLoops(core, call, dst, src, shape)) return;
  if (core.held_pipes().Holds(Pipe::kMte3)) {
    return core.held_pipes().PutOff(Pipe::kMte3,
                                    [=] { CopyBytes(call, dst, OutsideQueues(src), shape); });
  }
  if (!Reaches(core, call, src)) return;
  const bool fits = src.address + shape.run_bytes <= core.chip().unified_bytes;
  core.GlobalBufferAt(dst.origin, /*for_writing=*/false);  // A copy of under 32 bytes ends here.
  if (!CheckShape(
          core, call, shape,
          {Doubt::kNotCopiedOut, dst.address, fits ? core.unified() + src.address : nullptr})) {
    return;
  }
  if (core.is_cube() && !core.features().copies_from_l1_to_global) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} cannot go from L1 to global memory on dav-3510", call.name));
  }
  const uint64_t pitch =
      shape.is_compact ? shape.run_bytes : RoundUp(shape.run_bytes, kBlockBytes) + shape.source_gap;
  const Access local = LocalSide(core, call, src, false, shape.runs, shape.run_bytes,
                                 static_cast<int64_t>(pitch - shape.run_bytes));
  Access global = CopySide(Space::kGlobal, true, dst.address, shape.runs, shape.run_bytes,
                           shape.destination_gap);
  const uint64_t limit = RequireInAllocation(core, call, global, dst);
  const bool is_atomic = core.registers().atomic.has_value();
  if (!IssueCopy(core, call, Pipe::kMte3, global, local, {dst.bypasses_l2_on_write, is_atomic}))
    return;

  for (uint32_t run = 0; run < shape.runs; ++run) {
    const uint64_t to = dst.address + run * (shape.run_bytes + shape.destination_gap);
    StoreToGlobal(core, to, core.Memory(local.space) + src.address + run * pitch,
                  BytesBelow(limit, to, shape.run_bytes));
  }
}

void CopyBytes(Call call, const LocalView& dst, const LocalView& src, CopyShape shape) {
  Core& core = Core::Current();
  if (SpaceOf(dst.position) != Space::kUnified || SpaceOf(src.position) != Space::kUnified) {
    return CopyBetweenMemories(core, call, dst, src, shape);
  }
  if (!Reaches(core, call, dst) ||
      !CheckShape(core, call, shape, {Doubt::kNotCopiedIn, dst.address}))
    return;
  const Access to =
      LocalSide(core, call, dst, true, shape.runs, shape.run_bytes, shape.destination_gap);
  const Access from =
      LocalSide(core, call, src, false, shape.runs, shape.run_bytes, shape.source_gap);
  if (dst.address > src.address && dst.address < src.address + from.run_bytes) {
    core.Report(FindingId::kOverlap, Severity::kError, call.where,
                fmt::format("{} overwrites part of src before it has read it", call.name),
                "copy through another buffer");
  }
  if (!IssueCopy(core, call, Pipe::kVector, to, from, {})) return;
  for (uint32_t run = 0; run < shape.runs; ++run) {
    const uint64_t into = dst.address + run * (shape.run_bytes + shape.destination_gap);
    const uint64_t out_of = src.address + run * (shape.run_bytes + shape.source_gap);
    std::memmove(core.unified() + into, core.unified() + out_of, shape.run_bytes);
    if (ValueObserver* values = core.value_observer())
      values->OnCopyWithin(into, out_of, shape.run_bytes);
  }
}

void SetPadBits(Call call, uint64_t bits) {
  Core& core = Core::Current();
  core.registers().pad_value = bits;
  core.state().Set(CoreState::kPadValue, call);
}

void SetAtomic(Call call, Operation operation, Type type) {
  SetAtomicElement(call, type);
  auto& atomic = Core::Current().registers().atomic;
  atomic = operation;
  if (operation == Operation::kMove) atomic.reset();
  Core::Current().state().Set(CoreState::kAtomicMode, call);
}

void SetAtomicElement(Call call, Type type) {
  Core& core = Core::Current();
  constexpr TypeSet kAtomicTypes =
      kFloats | kBfloats | SetOf(Type::kInt8, Type::kInt16, Type::kInt32);
  RequireType(core, call, type, kAtomicTypes, kAtomicTypes);
  core.IssueScalarWork(call, ScalarWork::kSetState);
  core.registers().atomic_type = type;
}

}  // namespace ascsim
