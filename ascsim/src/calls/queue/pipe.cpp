// TPipe's memory and event ids, and the flags that its queues set on the author's behalf.
#include "ascsim/membase/pipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <exception>
#include <optional>
#include <string_view>
#include <vector>

#include "calls/common/memory_rules.h"
#include "calls/sync/sync.h"
#include "core/guarded_memory.h"
#include "core/state_watch.h"

namespace ascsim {

using AscendC::TPosition;

class PipeState {
 public:
  struct HeldFlag {
    uint8_t event;
    int8_t id;
  };

  struct Slot {
    enum State : uint8_t { kUnused, kPlain, kFree, kHeld, kQueued };

    State state = kUnused;
    uint32_t owner = 0;  // The serial of its queue.
    uint8_t event = 0;   // Which that queue's EnQue sets.
    uint32_t pool = 0;
    LocalView view;
    SourceLine changed;               // Where it came into this state.
    std::optional<HeldFlag> pending;  // Set by EnQue or FreeTensor, and not yet awaited.
  };

  struct OpenedPipe {
    AscendC::TPipe* pipe;
    SourceLine opened;
  };

  std::vector<OpenedPipe> pipes;        // The last is the one that GetTPipePtr gives.
  const BufferSource* owner = nullptr;  // The one that has handed out memory.
  Pool& MemoryIn(Space space) { return memories[static_cast<size_t>(space)]; }

  std::array<Pool, kSpaceCount> memories;
  uint32_t last_serial = 0;
  std::vector<Slot> slots;
  std::array<uint64_t, 256> ids_in_use{};  // By event.
};

namespace {

using Slot = PipeState::Slot;

constexpr size_t kMostSlots = 256;  // With those of TBufPools.
constexpr const char* kOnePipe = "make one TPipe and pass it by pointer, or Destroy the first";

[[noreturn]] void FailQueue(Call call, const std::string& what, std::string fix,
                            std::vector<std::string> notes = {}) {
  Fail(FindingId::kQueueMisuse, call.where, fmt::format("{} {}", call.name, what), std::move(fix),
       std::move(notes));
}

std::string LineText(SourceLine where) { return fmt::format("{}:{}", where.file, where.line); }

PipeState& LivePipe(Core& core, Call call) {
  if (!core.pipe() || core.pipe()->pipes.empty()) {
    FailQueue(call, "needs a TPipe, and none is alive",
              "make one in the kernel function, and keep it to the end");
  }
  return *core.pipe();
}

// The event of EnQue and DeQue; FreeTensor and AllocTensor use its reverse.
uint8_t ForwardEvent(Route route) {
  const Space space = SpaceOf(route.to == TPosition::GM ? route.from : route.to);
  if (space == Space::kL1) return EventBetween(PIPE_MTE2, PIPE_MTE1);
  if (space == Space::kL0C) return EventBetween(PIPE_M, PIPE_FIX);
  if (space == Space::kFixpipe) return EventBetween(PIPE_MTE1, PIPE_FIX);
  if (space != Space::kUnified) return EventBetween(PIPE_MTE1, PIPE_M);
  if (route.from == TPosition::GM) return EventBetween(PIPE_MTE2, PIPE_V);
  if (route.to == TPosition::GM) return EventBetween(PIPE_V, PIPE_MTE3);
  return EventBetween(PIPE_MTE2, PIPE_MTE3);
}

void SetPending(Core& core, Call call, Slot& slot, uint8_t event) {
  slot.pending = {event, FreeEventId(call, event, true)};
  IssueFlag(core, call, event, slot.pending->id, true, true);
}

void AwaitPending(Core& core, Call call, Slot& slot) {
  if (!slot.pending) return;
  const auto [event, id] = *std::exchange(slot.pending, std::nullopt);
  ReleaseEventId(event, id);
  IssueFlag(core, call, event, id, false, true);
}

uint32_t TakeBytes(Core& core, Call call, Space space, Pool& pool, uint64_t bytes) {
  const uint64_t end = pool.next + RoundUp(bytes, kBlockBytes);
  if (pool.id == 0) {
    RequireRoom(core, call, space, pool.next, end);
  } else if (end > pool.end) {
    Fail(FindingId::kUbOverflow, call.where,
         fmt::format("{} needs {} bytes of a TBufPool that has {}", call.name, end - pool.begin,
                     pool.end - pool.begin),
         "give the pool more in InitBufPool");
  }
  return std::exchange(pool.next, end);
}

Slot& MakeSlot(Core& core, Call call, Pool* given, TPosition position, uint32_t bytes,
               uint8_t part = 0, uint8_t parts = 1) {
  PipeState& state = LivePipe(core, call);
  const Space space = RequireModelledPosition(call, position);
  if (given != nullptr && space != Space::kUnified) {
    NotModelled({"a TBufPool outside the Unified Buffer", call.where});
  }
  Pool& pool = given != nullptr ? *given : state.MemoryIn(space);
  auto slot = std::find_if(state.slots.begin(), state.slots.end(),
                           [](const Slot& other) { return other.state == Slot::kUnused; });
  if (slot == state.slots.end()) {
    const auto own = std::count_if(state.slots.begin(), state.slots.end(),
                                   [](const Slot& other) { return other.pool == 0; });
    if ((pool.id == 0 && own >= kMostBuffers) || state.slots.size() == kMostSlots) {
      FailQueue(call, "makes more than the 64 buffers that a kernel may have",
                "cut one TBuf into several tensors");
    }
    slot = state.slots.emplace(slot);
  }
  const uint32_t address = TakeBytes(core, call, space, pool, bytes);
  const auto index = static_cast<int16_t>(slot - state.slots.begin());
  *slot = {Slot::kPlain, 0, 0, pool.id, {address, pool.next - address, pool.next, index, position},
           call.where,   {}};
  core.Announce({space, address, slot->view.bytes, call.where, part, parts});
  return *slot;
}

Slot& SlotOf(PipeState& state, Call call, const LocalView& view) {
  if (view.slot < 0 || view.slot >= std::ssize(state.slots) ||
      state.slots[view.slot].state == Slot::kUnused) {
    FailQueue(call, "is given a tensor that did not come from a queue",
              "pass the tensor that AllocTensor or DeQue gave");
  }
  return state.slots[view.slot];
}

// A queue only sets and awaits flags, which order any tensor. The race check sees to the rest.
void WarnOfOtherQueue(Core& core, Call call, const Slot& slot, const char* fix) {
  core.Report(FindingId::kQueueMisuse, Severity::kWarning, call.where,
              fmt::format("{} is given a tensor of {}", call.name,
                          slot.owner != 0 ? "another queue" : "a TBuf"),
              fix, {"it was handed out at " + LineText(slot.changed)});
}

void ReleaseSlots(Core& core, Call call, const Pool* pool) {
  for (Slot& slot : core.pipe()->slots) {
    if (pool != nullptr && slot.pool != pool->id) continue;
    if (slot.state == Slot::kFree) AwaitPending(core, call, slot);
    if (slot.state != Slot::kUnused) core.Forget(SpaceOf(slot.view.position), slot.view.address);
    slot = {};
  }
}

}  // namespace

// It does harm only once the buffer is handed out again, and the race check reports that.
void WarnIfFreed(Core& core, Call call, const char* operand, const LocalView& view) {
  if (!core.pipe() || view.slot >= std::ssize(core.pipe()->slots)) return;
  const Slot& slot = core.pipe()->slots[view.slot];
  if (slot.state != Slot::kFree) return;
  core.Report(FindingId::kQueueMisuse, Severity::kWarning, call.where,
              fmt::format("{} of {} has been freed, so its queue no longer protects it", operand,
                          call.name),
              "call FreeTensor after the tensor's last use",
              {"freed at " + LineText(slot.changed)});
}

void Queue::Init(Call call, Pool* pool, uint32_t buffers, uint32_t bytes) {
  Core& core = Core::Current();
  if (buffers == 0 || buffers > kMostBuffers) {
    FailQueue(call, fmt::format("asks for {} buffers", buffers),
              "ask for 1, or 2 for double buffering");
  }
  serial_ = ++LivePipe(core, call).last_serial;
  buffers_ = buffers;
  cursor_ = queued_ = 0;
  for (uint32_t i = 0; i < buffers; ++i) {
    Slot& slot = MakeSlot(
        core, call, pool,
        route_.from == TPosition::GM || route_.to == TPosition::TSCM ? route_.to : route_.from,
        bytes, i, buffers);
    slot.state = Slot::kFree;
    slot.owner = serial_;
    slot.event = ForwardEvent(route_);
    slots_[i] = slot.view.slot;
  }
  core.IssueScalarWork(call, ScalarWork::kBufferSetUp);
}

bool Queue::Owns(int slot) const {
  const auto& state = Core::Current().pipe();
  return serial_ != 0 && state && state->slots.at(slot).owner == serial_;
}

void Queue::RequireInitialized(Call call) const {
  Core& core = Core::Current();
  LivePipe(core, call);
  // One with no buffers of its own can still pass on those of others.
  const bool needs_buffers = serial_ != 0 || call.name == std::string_view("AllocTensor");
  if (needs_buffers && !Owns(slots_[0]))
    FailQueue(call, "uses a queue that has no buffers",
              "call InitBuffer for it first, and again after Reset");
  core.IssueScalarWork(call, ScalarWork::kQueueCall);
}

LocalView Queue::Allocate(Call call) {
  RequireInitialized(call);
  Core& core = Core::Current();
  std::vector<Slot>& slots = core.pipe()->slots;
  for (int tried = 0; tried < buffers_; ++tried) {
    Slot& slot = slots[slots_[cursor_]];
    cursor_ = (cursor_ + 1) % buffers_;
    if (slot.state != Slot::kFree) continue;
    AwaitPending(core, call, slot);
    slot.state = Slot::kHeld;
    slot.changed = call.where;
    return slot.view;
  }
  std::vector<std::string> notes;
  for (int i = 0; i < buffers_; ++i) {
    const Slot& slot = slots[slots_[i]];
    notes.push_back(fmt::format("buffer {} has been {} since {}", i,
                                slot.state == Slot::kHeld ? "held" : "queued",
                                LineText(slot.changed)));
  }
  FailQueue(call,
            fmt::format("finds none of the queue's {} buffers free; a card would wait for ever",
                        buffers_),
            "FreeTensor each tensor once its last use has been issued", notes);
}

void Queue::Free(Call call, const LocalView& view) {
  RequireInitialized(call);
  Core& core = Core::Current();
  Slot& slot = SlotOf(*core.pipe(), call, view);
  const uint8_t event = ForwardEvent(route_);
  if (slot.owner != serial_) {
    constexpr const char* kFix = "free it to the queue that allocated it";
    if (slot.owner == 0) {  // No AllocTensor will wait for its flag.
      slot.state = Slot::kPlain;
      return WarnOfOtherQueue(core, call, slot, kFix);
    }
    // The buffer's own queue will wait for a flag between its own two pipes.
    if (slot.event != event) {
      FailQueue(call, "is given a tensor of another queue, which would wait for ever for its flag",
                kFix, {"allocated or dequeued at " + LineText(slot.changed)});
    }
    WarnOfOtherQueue(core, call, slot, kFix);
  }
  if (slot.state == Slot::kFree) {
    FailQueue(call, "frees a tensor twice", "free it once",
              {"first freed at " + LineText(slot.changed)});
  }
  if (slot.state == Slot::kQueued) {
    FailQueue(call, "frees a tensor that is still in the queue", "DeQue it first",
              {"queued at " + LineText(slot.changed)});
  }
  SetPending(core, call, slot, event << 4 | event >> 4);
  slot.state = Slot::kFree;
  slot.changed = call.where;
}

void Queue::Enqueue(Call call, Route route, const LocalView& view) {
  RequireInitialized(call);
  Core& core = Core::Current();
  Slot& slot = SlotOf(*core.pipe(), call, view);
  if (slot.owner != serial_) {
    WarnOfOtherQueue(core, call, slot,
                     "copy it into a tensor of this queue, or use one TQueBind<VECIN, VECOUT>");
  }
  if (slot.state != Slot::kHeld && slot.state != Slot::kPlain) {
    FailQueue(call,
              slot.state == Slot::kFree ? "is given a tensor that has been freed"
                                        : "is given a tensor that is already in the queue",
              "use each tensor in the order AllocTensor, EnQue, DeQue, FreeTensor",
              {"since " + LineText(slot.changed)});
  }
  if (depth_ > 0 && queued_ >= depth_) {
    FailQueue(call, fmt::format("overfills a queue of depth {}", depth_),
              "DeQue first, or raise the depth in TQue<position, depth>");
  }
  SetPending(core, call, slot, ForwardEvent(route));
  slot.state = Slot::kQueued;
  slot.changed = call.where;
  order_[queued_++] = view.slot;
}

LocalView Queue::Dequeue(Call call, const LocalView* wanted) {
  RequireInitialized(call);
  Core& core = Core::Current();
  uint8_t* const end = order_ + queued_;
  uint8_t* const next = wanted != nullptr ? std::find(order_, end, wanted->slot) : order_;
  if (next == end) {
    FailQueue(call,
              queued_ == 0 ? "finds the queue empty" : "asks for a tensor that is not in the queue",
              "EnQue a tensor before each DeQue");
  }
  Slot& slot = core.pipe()->slots[*next];
  std::copy(next + 1, end, next);
  --queued_;
  AwaitPending(core, call, slot);
  slot.state = Slot::kHeld;
  slot.changed = call.where;
  return slot.view;
}

void Queue::AwaitFreeEvents(Call call) {
  RequireInitialized(call);
  Core& core = Core::Current();
  for (int i = 0; i < buffers_; ++i) {
    Slot& slot = core.pipe()->slots[slots_[i]];
    if (slot.state == Slot::kFree) AwaitPending(core, call, slot);
  }
}

bool Queue::HasIdleBuffer() const {
  return std::any_of(slots_, slots_ + buffers_, [&](int slot) {
    return Owns(slot) && Core::Current().pipe()->slots[slot].state == Slot::kFree;
  });
}

void OpenPipe(Call call, AscendC::TPipe* pipe) {
  Core& core = Core::Current();
  if (!core.pipe()) core.pipe() = std::make_shared<PipeState>();
  PipeState& state = *core.pipe();
  std::erase_if(state.pipes, [&](const PipeState::OpenedPipe& live) { return live.pipe == pipe; });
  if (!state.pipes.empty()) {
    core.Report(FindingId::kQueueMisuse, Severity::kWarning, call.where,
                "TPipe is made while another one is alive; only one of them may hand out memory",
                kOnePipe, {"the first was made at " + LineText(state.pipes.back().opened)});
  }
  state.pipes.push_back({pipe, call.where});
  if (state.owner == pipe || state.pipes.size() == 1) {
    ReleaseSlots(core, call, nullptr);
    state.owner = nullptr;
    state.memories = {};
    state.ids_in_use = {};
  }
  core.state().Initialize(call);
  core.IssueScalarWork(call, ScalarWork::kPipeSetUp);
}

void UsePipe(Call call, const BufferSource* pipe) {
  PipeState& state = LivePipe(Core::Current(), call);
  if (state.owner == nullptr) state.owner = pipe;
  if (state.owner == pipe) return;
  std::vector<std::string> notes;
  for (const PipeState::OpenedPipe& live : state.pipes) {
    notes.push_back("a TPipe was made at " + LineText(live.opened));
  }
  FailQueue(call, "is called on a second TPipe; both hand out the same memory and event ids",
            kOnePipe, std::move(notes));
}

void ResetPipe(Call call) {
  Core& core = Core::Current();
  LivePipe(core, call).memories = {};
  ReleaseSlots(core, call, nullptr);
  core.pipe()->ids_in_use = {};
  DrainPipe(call, PIPE_ALL);
}

void ClosePipe(Call call, const AscendC::TPipe* pipe, bool drains) {
  if (std::uncaught_exceptions() > 0 || CurrentPipe() == nullptr) return;
  Core& core = Core::Current();
  PipeState& state = *core.pipe();
  const auto is_it = [&](const PipeState::OpenedPipe& live) { return live.pipe == pipe; };
  if (std::ranges::none_of(state.pipes, is_it)) return;
  if (state.owner == pipe) {
    ReleaseSlots(core, call, nullptr);
    state.owner = nullptr;
    state.memories = {};
  }
  std::erase_if(state.pipes, is_it);
  if (drains) DrainPipe(call, PIPE_ALL);
}

AscendC::TPipe* CurrentPipe() {
  const auto& state = Core::Current().pipe();
  return state && !state->pipes.empty() ? state->pipes.back().pipe : nullptr;
}

LocalView InitPlainBuffer(Call call, Pool* pool, TPosition position, uint32_t bytes) {
  Core& core = Core::Current();
  const LocalView view = MakeSlot(core, call, pool, position, bytes).view;
  core.IssueScalarWork(call, ScalarWork::kBufferSetUp);
  return view;
}

LocalView PartOfBuffer(Call call, const LocalView& buffer, uint64_t offset, uint64_t bytes) {
  // Kernels fetch buffers that only another branch sets up, so it is the use that is refused.
  if (buffer.slot < 0) return {};
  if (offset + bytes > buffer.bytes) {
    Core::Current().Report(FindingId::kOutOfBounds, Severity::kWarning, call.where,
                           fmt::format("{} asks for bytes [{}, {}) of a TBuf that has {}",
                                       call.name, offset, offset + bytes, buffer.bytes),
                           "its count is in elements, and InitBuffer's length in bytes");
  }
  LocalView part = buffer.Advanced(offset);
  part.bytes = std::min<uint64_t>(part.bytes, bytes);
  return part;
}

Pool InitPool(Call call, Pool* parent, uint32_t bytes, const Pool* shared) {
  Core& core = Core::Current();
  PipeState& state = LivePipe(core, call);
  Pool source =
      shared != nullptr ? Pool{shared->id, shared->begin, shared->begin, shared->end} : Pool{};
  Pool& from = shared != nullptr   ? source
               : parent != nullptr ? *parent
                                   : state.MemoryIn(Space::kUnified);
  const uint32_t begin = TakeBytes(core, call, Space::kUnified, from, bytes);
  return {++state.last_serial, begin, begin, from.next};
}

void ResetPool(Call call, Pool& pool) {
  Core& core = Core::Current();
  LivePipe(core, call);
  ReleaseSlots(core, call, &pool);
  pool.next = pool.begin;
  DrainPipe(call, PIPE_ALL);
}

int8_t FreeEventId(Call call, uint8_t event, bool reserves) {
  constexpr const char* kFix =
      "keep to 8 queue buffers for each position, and release what AllocEventID gave";
  Core& core = Core::Current();
  uint64_t& in_use = LivePipe(core, call).ids_in_use[event];
  const int id = std::countr_one(in_use);
  if (id == 64)
    FailQueue(call, "needs an event id, and 64 of its kind have not been released", kFix);
  // Only a debug build checks this, and operators that go a few past it run on cards.
  if (id >= 8) {
    core.Report(FindingId::kQueueMisuse, Severity::kWarning, call.where,
                fmt::format("{} needs an event id, and all 8 of its kind are in use", call.name),
                kFix);
  }
  if (reserves) in_use |= 1ULL << id;
  return static_cast<int8_t>(id);
}

void ReleaseEventId(uint8_t event, int8_t id) {
  if (const auto& state = Core::Current().pipe()) state->ids_in_use[event] &= ~(1ULL << (id & 63));
}

LocalView StackBuffer(Call call) {
  Core& core = Core::Current();
  const uint32_t begin = LivePipe(core, call).MemoryIn(Space::kUnified).next;
  const uint32_t end = std::max(begin, core.usable_unified_bytes());
  return {begin, end - begin, end, -1, TPosition::VECCALC};
}

}  // namespace ascsim
