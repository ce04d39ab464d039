#include "ascsim/membase/tensor.h"

#include <fmt/format.h>

#include "calls/common/memory_rules.h"
#include "calls/common/scalar_access.h"
#include "core/global_memory.h"
#include "core/guarded_memory.h"

namespace ascsim {
namespace {

Access CheckedGlobal(Core& core, Call call, const GlobalView& view, uint64_t bytes, bool writes,
                     bool reads) {
  Access access = DenseAccess("the tensor", writes, view.address, bytes, Space::kGlobal);
  RequireInAllocation(core, call, access, view);
  if (reads && !core.computes_values() &&
      core.global_memory().IsValueless(reinterpret_cast<const void*>(view.address))) {
    core.RequireValues(call.name, call.where);
  }
  return access;
}

void IssueElement(Core& core, Call call, const Access& access, const std::byte* element,
                  ScalarUse use) {
  if (use == ScalarUse::kByReference) return core.NoteReference(access, element, call.where);
  IssueScalarAccess(core, call, access, ScalarPath::kTensor);
}

}  // namespace

void IssueScalarAccess(Core& core, Call call, const Access& access, ScalarPath path,
                       bool is_atomic) {
  Instruction instruction = InstructionOf(call, InstructionKind::kScalarAccess, Pipe::kScalar);
  instruction.accesses = {&access, 1};
  instruction.scalar_path = path;
  instruction.copy.is_atomic = is_atomic;
  core.Issue(instruction);
}

void AccessGlobal(Core& core, Call call, const GlobalView& view, uint64_t bytes, bool writes,
                  ScalarPath path, bool is_atomic) {
  const Access access = CheckedGlobal(core, call, view, bytes, writes, !writes || is_atomic);
  IssueScalarAccess(core, call, access, path, is_atomic);
}

void NotModelled(Call call) {
  Fail(FindingId::kNotModelled, call.where, fmt::format("{} is not modelled", call.name));
}

LocalView PlaceTensor(Call call, AscendC::TPosition position, uint32_t address, uint64_t bytes) {
  Core& core = Core::Current();
  const Space space = RequireModelledPosition(call, position);
  const uint64_t end = address + RoundUp(bytes, kBlockBytes);
  RequireRoom(core, call, space, address, end, /*is_placed=*/true);
  core.Announce({space, address, static_cast<uint32_t>(end - address), call.where});
  return {address, static_cast<uint32_t>(bytes), static_cast<uint32_t>(end), -1, position};
}

uint64_t LocalAddress(const LocalView& view) {
  return reinterpret_cast<uintptr_t>(Core::Current().unified()) + view.address;
}

void* LocalElement(Call call, const LocalView& view, size_t bytes, ScalarUse use) {
  Core& core = Core::Current();
  const Access access = DenseAccess("the tensor", use == ScalarUse::kWrite, view.address, bytes);
  RequireAligned(core, call, access.operand, view, 1);
  RequireInBuffer(core, call, access, view);
  if (view.bytes == 0) RequireAfterStart(core, call, access, view);
  if (use == ScalarUse::kRead) core.RequireValues(call.name, call.where);
  std::byte* element = core.unified() + view.address;
  IssueElement(core, call, access, element, use);
  return element;
}

void* GlobalElement(Call call, const GlobalView& view, size_t bytes, ScalarUse use) {
  Core& core = Core::Current();
  const bool writes = use == ScalarUse::kWrite;
  auto* element = reinterpret_cast<std::byte*>(view.address);
  IssueElement(core, call, CheckedGlobal(core, call, view, bytes, writes, !writes), element, use);
  return element;
}

}  // namespace ascsim
