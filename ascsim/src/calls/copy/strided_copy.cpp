#include "ascsim/membase/strided_copy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/copy/copy.h"
#include "calls/copy/loops.h"
#include "core/state_watch.h"

namespace ascsim {
namespace {

using AscendC::DataCopyMVType;

CoreState LoopStateOf(DataCopyMVType way) {
  return way == DataCopyMVType::OUT_TO_UB ? CoreState::kLoopsIn : CoreState::kLoopsOut;
}

// Calls copy(offset in dst, offset in src) for each pass.
template <class Copy>
bool Loop(Core& core, Call call, DataCopyMVType way, Copy copy) {
  core.state().Use(LoopStateOf(way), call);
  std::optional<CopyLoops>& in_force = core.registers().copy_loops[static_cast<int>(way)];
  if (!in_force) return false;
  const CopyLoops loops = *std::exchange(in_force, std::nullopt);
  for (uint64_t outer = 0; outer < loops.counts[1]; ++outer) {
    for (uint64_t inner = 0; inner < loops.counts[0]; ++inner) {
      copy(outer * loops.destination_strides[1] + inner * loops.destination_strides[0],
           outer * loops.source_strides[1] + inner * loops.source_strides[0]);
    }
  }
  in_force = loops;
  return true;
}

// The offset in bytes of each row that the slices take.
std::vector<uint64_t> RowsOf(const AscendC::SliceInfo* slices, const Slices& both) {
  std::vector<uint64_t> rows = {uint64_t{slices[0].startIndex} * both.element_bytes};
  uint64_t pitch = uint64_t{slices[0].shapeValue} * both.element_bytes;
  for (uint32_t dimension = 1; dimension < both.rank; ++dimension) {
    const AscendC::SliceInfo& slice = slices[dimension];
    std::vector<uint64_t> outer;
    for (uint64_t at = slice.startIndex; at <= slice.endIndex; ++at) {
      if ((at - slice.startIndex) % (slice.burstLen + slice.stride) >= slice.burstLen) continue;
      for (const uint64_t row : rows) outer.push_back(at * pitch + row);
    }
    rows = std::move(outer);
    pitch *= slice.shapeValue;
  }
  return rows;
}

template <class Copy>
void ForEachRow(Call call, const Slices& slices, Copy copy) {
  const auto refuse = [&](const char* what) {
    Fail(FindingId::kUnsupportedOnChip, call.where, fmt::format("{} is given {}", call.name, what));
  };
  if (slices.rank < 1 || slices.rank > AscendC::K_MAX_DIM) refuse("a dimValue outside 1 to 8");
  for (uint32_t i = 0; i < slices.rank; ++i) {
    if (slices.src[i].burstLen == 0 || slices.src[i].burstLen != slices.dst[i].burstLen) {
      refuse("slices whose burstLen is zero, or differs between dst and src");
    }
    if (slices.src[i].shapeValue == 0 || slices.dst[i].shapeValue == 0) {
      NotModelled({"DataCopy of slices that leave shapeValue to the tensor", call.where});
    }
  }
  const AscendC::SliceInfo& from = slices.src[0];
  const uint64_t run_bytes = uint64_t{from.burstLen} * kBlockBytes;
  const int64_t gap = int64_t{from.stride} * slices.element_bytes;
  const uint64_t span = (uint64_t{from.endIndex} + 1 - from.startIndex) * slices.element_bytes;
  const CopyShape shape{slices.element_bytes,
                        static_cast<uint32_t>((span + gap) / (run_bytes + gap)), run_bytes, gap,
                        int64_t{slices.dst[0].stride} * slices.element_bytes};
  const std::vector<uint64_t> to = RowsOf(slices.dst, slices);
  const std::vector<uint64_t> rows = RowsOf(slices.src, slices);
  if (to.size() != rows.size()) refuse("slices of dst and src that differ in size");
  for (size_t row = 0; row < rows.size(); ++row) copy(to[row], rows[row], shape);
}

struct Dimension {
  int64_t size;
  int64_t left;
  int64_t padded_size;
  uint64_t source_stride;  // In bytes.
  uint64_t destination_stride;
};

// As few strided accesses as cover the elements.
std::vector<Access> AccessesOf(Access first, std::vector<std::pair<uint64_t, uint64_t>> axes) {
  std::erase_if(axes, [](const auto& axis) { return axis.first == 0 || axis.second == 1; });
  std::ranges::sort(axes);
  auto axis = axes.begin();
  for (; axis != axes.end() && axis->first == first.run_bytes; ++axis)
    first.run_bytes *= axis->second;
  if (axis != axes.end()) std::tie(first.run_stride, first.runs) = *axis++;
  if (axis != axes.end()) std::tie(first.repeat_stride, first.repeats) = *axis++;
  std::vector accesses = {first};
  for (; axis != axes.end(); ++axis) {
    const size_t inner = accesses.size();
    for (size_t i = inner; i < inner * axis->second; ++i) {
      accesses.push_back(accesses[i - inner]);
      accesses.back().address += axis->first;
    }
  }
  return accesses;
}

// `from` is null inside padding that takes the constant.
void MoveElements(std::span<const Dimension> dimensions, std::byte* to, const std::byte* from,
                  uint32_t element_bytes, bool repeats_edges, const uint64_t& pad_bits) {
  if (dimensions.empty()) {
    std::memcpy(to, from != nullptr ? static_cast<const void*>(from) : &pad_bits, element_bytes);
    return;
  }
  const Dimension& outer = dimensions.back();
  for (int64_t i = 0; i < outer.padded_size; ++i) {
    const int64_t nearest = std::clamp<int64_t>(i - outer.left, 0, outer.size - 1);
    const bool reads = from != nullptr && (repeats_edges || nearest == i - outer.left);
    MoveElements(dimensions.first(dimensions.size() - 1), to + i * outer.destination_stride,
                 reads ? from + nearest * outer.source_stride : nullptr, element_bytes,
                 repeats_edges, pad_bits);
  }
}

}  // namespace

bool CopiesInLoops(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                   const CopyShape& shape, const AscendC::DataCopyPadParams& padding) {
  return Loop(core, call, DataCopyMVType::OUT_TO_UB, [&](uint64_t to, uint64_t from) {
    CopyBytes(call, dst.Advanced(to), Advanced(src, from), shape, padding);
  });
}

bool CopiesInLoops(Core& core, Call call, const GlobalView& dst, const LocalView& src,
                   const CopyShape& shape) {
  return Loop(core, call, DataCopyMVType::UB_TO_OUT, [&](uint64_t to, uint64_t from) {
    CopyBytes(call, Advanced(dst, to), src.Advanced(from), shape);
  });
}

void SetCopyLoops(Call call, const AscendC::LoopModeParams* loops, DataCopyMVType way) {
  Core& core = Core::Current();
  Require3510(core, call);
  if (core.is_cube()) return;
  core.IssueScalarWork(call, ScalarWork::kSetState);
  std::optional<CopyLoops>& in_force = core.registers().copy_loops[static_cast<int>(way)];
  in_force.reset();
  core.state().Set(LoopStateOf(way), call,
                   loops == nullptr || (loops->loop1Size == 1 && loops->loop2Size == 1));
  if (loops == nullptr) return;
  in_force = {{loops->loop1Size, loops->loop2Size},
              {loops->loop1SrcStride, loops->loop2SrcStride},
              {loops->loop1DstStride, loops->loop2DstStride}};
}

void CopySlices(Call call, const LocalView& dst, const GlobalView& src, const Slices& slices) {
  ForEachRow(call, slices, [&](uint64_t to, uint64_t from, const CopyShape& shape) {
    CopyBytes(call, dst.Advanced(to), Advanced(src, from), shape);
  });
}

void CopySlices(Call call, const GlobalView& dst, const LocalView& src, const Slices& slices) {
  ForEachRow(call, slices, [&](uint64_t to, uint64_t from, const CopyShape& shape) {
    CopyBytes(call, Advanced(dst, to), src.Advanced(from), shape);
  });
}

void CopyDimensionally(Call call, const LocalView& dst, const GlobalView& src,
                       uint32_t element_bytes, const CopyDimensions& given,
                       const AscendC::NdDmaConfig& config, uint64_t pad_bits) {
  Core& core = Core::Current();
  Require3510(core, call, " with NdDmaParams");
  if (!core.Runs(call, Unit::kVector)) return;
  std::vector<Dimension> dimensions;
  std::vector<std::pair<uint64_t, uint64_t>> written;  // Strides and counts.
  std::vector<std::pair<uint64_t, uint64_t>> read;
  for (uint32_t i = 0; i < given.rank; ++i) {
    if (given.sizes[i] == 0) return;
    const int64_t left =
        config.loopLpSize != config.unsetPad ? config.loopLpSize : given.left_pads[i];
    const int64_t right =
        config.loopRpSize != config.unsetPad ? config.loopRpSize : given.right_pads[i];
    const Dimension& added =
        dimensions.emplace_back(Dimension{given.sizes[i], left, left + given.sizes[i] + right,
                                          given.source_strides[i] * element_bytes,
                                          uint64_t{given.destination_strides[i]} * element_bytes});
    written.emplace_back(added.destination_stride, added.padded_size);
    read.emplace_back(added.source_stride, added.size);
  }
  std::vector accesses = AccessesOf(DenseAccess("dst", true, dst.address, element_bytes), written);
  for (const Access& access : accesses) RequireOperand(core, call, access, dst);
  bool is_whole = true;
  for (Access access :
       AccessesOf(DenseAccess("src", false, src.address, element_bytes, Space::kGlobal), read)) {
    const uint64_t end = EndOf(access);
    is_whole = RequireInAllocation(core, call, access, src) + kBlockBytes > end && is_whole;
    accesses.push_back(access);
  }
  Instruction instruction = InstructionOf(call, InstructionKind::kCopy, Pipe::kMte2);
  instruction.accesses = accesses;
  instruction.copy.bypasses_l2 = src.bypasses_l2_on_read;
  core.Issue(instruction);
  if (!core.computes_values() || !is_whole) return;
  MoveElements(dimensions, core.unified() + dst.address,
               reinterpret_cast<const std::byte*>(src.address), element_bytes,
               config.isNearestValueMode, pad_bits);
}

}  // namespace ascsim
