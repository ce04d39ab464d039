#include <fmt/format.h>

#include <map>
#include <string_view>

#include "ascsim/membase/pipe.h"
#include "ascsim/pointers/operands.h"
#include "calls/common/memory_rules.h"
#include "calls/cube/state.h"
#include "numerics/operations.h"

namespace ascsim {
namespace {

using AscendC::TPosition;

TPosition PositionOfArrays(std::string_view qualifier) {
  static const std::map<std::string_view, TPosition> positions = {
      {"__ubuf__", TPosition::VECCALC}, {"__cbuf__", TPosition::A1},
      {"__ca__", TPosition::A2},        {"__cb__", TPosition::B2},
      {"__cc__", TPosition::CO1},       {"__fbuf__", TPosition::C2PIPE2GM}};
  return positions.at(qualifier);
}

uint32_t AlignmentOfArrays(Space space) {
  if (space == Space::kL0C) return kResultFractalBytes;
  if (space == Space::kL0A || space == Space::kL0B) return 512;
  return space == Space::kFixpipe ? 128 : kBlockBytes;
}

LocalView ViewAtOffset(Call call, uint64_t offset, TPosition position) {
  const Core& core = Core::Current();
  const Space space = SpaceOf(position);
  const uint32_t capacity = CapacityOf(core.chip(), space);
  if (offset >= capacity) {
    Fail(FindingId::kOutOfBounds, call.where,
         fmt::format("{} is given a pointer that lies outside its memory ({})", call.name,
                     NameOf(space)),
         "check the array's address space, and the offset into it");
  }
  const LocalBuffer* buffer = core.BufferIn(offset, offset + 1, space);
  const uint32_t end = buffer != nullptr ? buffer->address + buffer->bytes : capacity;
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(end - offset), end, -1, position};
}

}  // namespace

void* PlaceArray(const char* qualifier, uint32_t bytes, uint32_t on_line, SourceLine where) {
  const Core& core = Core::Current();
  const TPosition position = PositionOfArrays(qualifier);
  const Space space = SpaceOf(position);
  if (CurrentPipe() != nullptr) NotModelled({"an array on the chip beside a TPipe", where});
  uint32_t address = 0;
  while (const LocalBuffer* earlier = core.BufferIn(address, address + 1, space)) {
    const bool is_of_line =
        earlier->where.line == where.line && std::string_view(earlier->where.file) == where.file;
    if (is_of_line && earlier->bytes == RoundUp(bytes, kBlockBytes) && on_line-- == 0)
      return core.unified() + address;
    address = RoundUp(earlier->address + earlier->bytes, AlignmentOfArrays(space));
  }
  // As with GetPhyAddr, all memories count from one base. Only calls can reach the cube's.
  return core.unified() + PlaceTensor({"an array", where}, position, address, bytes).address;
}

LocalView ViewOfPointer(Call call, const void* pointer, TPosition position) {
  const Core& core = Core::Current();
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  // On a card a pointer is the offset itself, and some kernels spell one out.
  const bool is_offset = address < CapacityOf(core.chip(), SpaceOf(position));
  return ViewAtOffset(call, is_offset ? address : address - LocalAddress({}), position);
}

LocalView ViewOfShortPointer(Call call, uint32_t pointer) {
  const uint32_t offset = pointer - static_cast<uint32_t>(LocalAddress({}));
  const bool is_cut = offset < Core::Current().chip().unified_bytes;
  return ViewAtOffset(call, is_cut ? offset : pointer, TPosition::VECCALC);
}

void GatherUnderMask(Call call, const Operand& dst, const LocalView& src, const void* bits,
                     uint8_t pattern, const AscendC::GatherMaskParams& params) {
  const CoreRegisters& registers = Core::Current().registers();
  const LocalView bit_view = pattern == 0 ? ViewOfPointer(call, bits) : LocalView();
  GatherChosen(call, dst, src, pattern == 0 ? &bit_view : nullptr, pattern,
               registers.mask_counts ? registers.mask[0] : 256 / SizeOf(dst.type), params);
}

int64_t GatheredCount(Call call) {
  Core& core = Core::Current();
  core.IssueScalarWork(call, ScalarWork::kSetState);
  return static_cast<int64_t>(core.registers().gathered);
}

void SetFractalStrides(Call call, uint64_t packed) {
  Core& core = Core::Current();
  if (!core.is_cube()) return;
  core.IssueScalarWork(call, ScalarWork::kSetState);
  CubeStateOf(core).fractal_strides = packed;
}

uint64_t FractalStrides() {
  const Core& core = Core::Current();
  return core.is_cube() ? CubeStateOf(core).fractal_strides : 0;
}

}  // namespace ascsim
