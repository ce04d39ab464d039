#include "ascsim/frontend_hooks.h"

#include <exception>

#include "calls/common/memory_rules.h"
#include "calls/common/scalar_access.h"
#include "core/crash_guard.h"
#include "core/host_pointers.h"
#include "core/narrowings.h"
#include "core/poller.h"

namespace ascsim::hooks {
namespace {

// As far as the Unified Buffer's guard pages reach.
constexpr uint64_t kLongestOverrun = 1 << 20;

void NotePointerAccess(Core& core, const void* pointer, uint64_t bytes, bool writes,
                       SourceLine where) {
  const Call call{"a pointer", where.line != 0 ? where : core.last_line()};
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  // The timing model counts every miss of the data cache.
  if (!core.is_timed() && core.poller().IsIdleRepeat(address, bytes, writes, where.line)) return;
  const uint64_t offset = address - reinterpret_cast<uintptr_t>(core.unified());
  const bool is_unified = offset < core.chip().unified_bytes;
  if (!is_unified && core.GlobalBufferAt(pointer, /*for_writing=*/false) != nullptr) {
    AccessGlobal(core, call, {pointer, address}, bytes, writes, ScalarPath::kPointer);
  } else if (const std::string* origin = is_unified ? nullptr : HandedHostPointers::Find(pointer)) {
    core.Report(FindingId::kWrongMemory, Severity::kError, call.where,
                "the kernel goes through a pointer to host memory, which a core cannot reach",
                "copy the data to memory from aclrtMalloc", {*origin});
  } else if (offset < core.chip().unified_bytes + kLongestOverrun) {
    const Access access = DenseAccess("its target", writes, offset, bytes);
    if (!is_unified) return core.Reach(call.where);  // If that is no other memory, it will fault.
    RequireInBuffer(core, call, access, {0, 0, LocalView::kUnknownLimit});
    if (!writes) core.RequireValues(call.name, call.where);
    IssueScalarAccess(core, call, access, ScalarPath::kPointer);
  }
}

}  // namespace

LoopScope::LoopScope(bool waits, bool cleans, bool is_bounded) {
  Core* core = Core::CurrentOrNull();
  if (core == nullptr) return;
  const Polling polling = cleans ? Polling::kWithClean : Polling::kWithoutClean;
  const Poller::Loop outer = core->poller().Enter({waits ? polling : Polling::kNone, is_bounded});
  outer_polling_ = static_cast<uint8_t>(outer.polling);
  outer_is_bounded_ = outer.is_bounded;
}

LoopScope::~LoopScope() noexcept(false) {
  Core* core = Core::CurrentOrNull();
  if (core == nullptr || std::uncaught_exceptions() > 0) return;
  core->poller().Enter({static_cast<Polling>(outer_polling_), outer_is_bounded_});
}

int64_t StoreNarrow(int64_t value, const char* variable, const char* owner, const char* name,
                    int32_t offset, int32_t bits, bool is_signed, SourceLine where) {
  if (Core* core = Core::CurrentOrNull()) {
    core->narrowings().Store({owner, name, offset, bits, is_signed}, value, variable, where);
  }
  return value;
}

int64_t PassNarrow(int64_t value, const char* variable, const char* call, const char* name,
                   int32_t bits, bool is_signed, SourceLine where) {
  if (Core* core = Core::CurrentOrNull()) {
    core->narrowings().PassArgument({call, name, -1, bits, is_signed}, value, variable,
                                    {call, where});
  }
  return value;
}

const void* PassStruct(const void* object, const char* owner, const char* call, SourceLine where) {
  if (Core* core = Core::CurrentOrNull()) {
    core->narrowings().PassStruct(owner, object, {call, where});
  }
  return object;
}

uint64_t MakePlainPointer(uint64_t address, SourceLine where) {
  const Core* core = Core::CurrentOrNull();
  if (core != nullptr &&
      address - reinterpret_cast<uintptr_t>(core->unified()) < core->chip().unified_bytes) {
    Fail(FindingId::kWrongMemory, where,
         "an address in the Unified Buffer is cast to a plain pointer; on a card it is only an "
         "offset, and going through that pointer stops the core",
         "keep __ubuf__ in the type, as in (__ubuf__ float*)tensor.GetPhyAddr()", {core->name()});
  }
  return address;
}

}  // namespace ascsim::hooks

void ascsim_note_pointer_access(const void* address, uint64_t bytes, uint32_t writes,
                                const char* file, int32_t line) noexcept {
  using namespace ascsim;
  Core* core = Core::CurrentOrNull();
  if (core == nullptr || bytes == 0) return;
  // Nearly all are of the kernel's own variables, which lie between this frame and the core's.
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (reinterpret_cast<uintptr_t>(address) - frame < CrashGuard::StackTop() - frame) return;
  if (core->registers().in_vector_function || core->IsReference(address)) return;
  try {
    return hooks::NotePointerAccess(*core, address, bytes, writes != 0, {file, line});
  } catch (...) {
    CrashGuard::KeepException();
  }
  CrashGuard::Escape();
}
