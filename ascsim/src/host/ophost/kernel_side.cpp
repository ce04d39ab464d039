#include "host/ophost/kernel_side.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <optional>

#include "ascsim/op/kernel_side.h"
#include "core/core.h"
#include "core/global_memory.h"

namespace ascsim::op {
namespace {

struct OperatorBlock {
  uint64_t tiling_key;
  uint8_t* workspace;
};

thread_local std::optional<OperatorBlock> operator_block;

// For kernels that are started directly. Their blocks may run on other threads than the host's.
std::atomic<uint64_t> direct_tiling_key = 0;
std::atomic<uint8_t*> direct_workspace = nullptr;

}  // namespace

BlockScope::BlockScope(uint64_t tiling_key, uint8_t* workspace) {
  operator_block = {tiling_key, workspace};
}

BlockScope::~BlockScope() { operator_block.reset(); }

uint64_t TilingKey() {
  return operator_block ? operator_block->tiling_key : direct_tiling_key.load();
}

void SetTilingKey(uint64_t key) { direct_tiling_key = key; }

void LoadTilingBytes(void* to, const void* from, size_t bytes, SourceLine where) {
  Core& core = Core::Current();
  Instruction load;
  load.kind = InstructionKind::kScalarWork;
  load.scalar_work = ScalarWork::kTilingLoad;
  load.name = "GET_TILING_DATA";
  load.where = where;
  size_t present = bytes;
  if (const std::optional<GlobalBuffer> buffer = core.global_memory().Find(from)) {
    const uint64_t offset = reinterpret_cast<uintptr_t>(from) - buffer->address;
    present = std::min<uint64_t>(bytes, buffer->bytes - std::min(offset, buffer->bytes));
  }
  // So that the host's checks know that the launch needs these bytes.
  const Access read{
      .space = Space::kGlobal, .address = reinterpret_cast<uintptr_t>(from), .run_bytes = present};
  load.accesses = {&read, 1};
  core.Issue(load);
  std::memset(to, 0, bytes);
  std::memcpy(to, from, present);
  if (present == bytes) return;
  core.Report(
      FindingId::kUninitialized, Severity::kWarning, where,
      fmt::format("the kernel reads {} bytes of tiling data, more than the host set", bytes),
      "use one struct on both sides, and call SetDataSize after SaveToBuffer");
}

}  // namespace ascsim::op

void AscendC::SetSysWorkspace(uint8_t* workspace) {
  if (!ascsim::op::operator_block) ascsim::op::direct_workspace = workspace;
}

// No modelled call uses the system's part, so an operator's launch provides only the user's.
uint8_t* GetSysWorkSpacePtr() {
  using namespace ascsim::op;
  return operator_block ? operator_block->workspace : direct_workspace.load();
}

uint8_t* AscendC::GetUserWorkspace(uint8_t* workspace) {
  using namespace ascsim::op;
  if (operator_block) return operator_block->workspace;
  return workspace != nullptr && workspace == direct_workspace ? workspace + RESERVED_WORKSPACE
                                                               : workspace;
}
