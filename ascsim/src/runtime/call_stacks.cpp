#include "runtime/call_stacks.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unwind.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

#include "checker/host/host_site.h"
#include "checker/reporter.h"
#include "core/process_lock.h"
#include "model/fault.h"

namespace ascsim {

struct ReturnSlot {
  uintptr_t offset;  // From the frame that looks.
  uintptr_t address;
};

struct CallStack {
  std::vector<ReturnSlot> slots;  // Innermost first.
  uint64_t launch = 0;            // The latest that it was seen in.
  uint32_t number = 0;            // In that launch, once Identify has given it one.
};

struct StacksOfLine {
  const char* file;
  std::vector<CallStack> stacks;
  size_t latest = 0;
};

namespace {

constexpr size_t kMostStacksOfLine = 1024;
constexpr size_t kMostShown = 3;
constexpr int kLongestCall = 4;  // In lines. Debug information may name any of them.
constexpr std::string_view kNoteStart = "called from ";

thread_local CallStacks* current_stacks = nullptr;
thread_local uintptr_t stack_top = 0;  // Zero outside a core.

[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] uintptr_t WordAt(uintptr_t address) {
  return *reinterpret_cast<const uintptr_t*>(address);
}

std::vector<ReturnSlot> Unwind(uintptr_t frame) {
  struct Walk {
    uintptr_t frame;
    std::vector<std::pair<uintptr_t, uintptr_t>> frames;  // Each one's start and return address.
  } walk{frame, {}};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        Walk& state = *static_cast<Walk*>(data);
        const uintptr_t start = _Unwind_GetCFA(context);
        if (start >= stack_top) return _URC_END_OF_STACK;
        if (start > state.frame) state.frames.emplace_back(start, _Unwind_GetIP(context));
        return _URC_NO_REASON;
      },
      &walk);
  // A function keeps its return address somewhere in its own frame.
  std::vector<ReturnSlot> slots;
  for (const auto& [start, address] : walk.frames) {
    uintptr_t at = start - sizeof at;
    while (at > frame && WordAt(at) != address) at -= sizeof at;
    if (WordAt(at) == address) slots.push_back({at - frame, address});
  }
  return slots;
}

std::vector<void*> AddressesOf(const std::vector<ReturnSlot>& slots) {
  std::vector<void*> addresses;
  for (const ReturnSlot& slot : slots) addresses.push_back(reinterpret_cast<void*>(slot.address));
  return addresses;
}

const void* ModuleOf(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info.dli_fbase;
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsNear(const ProgramLine& line, std::string_view file, int number) {
  return std::abs(line.number - number) <= kLongestCall && BaseName(line.file) == BaseName(file);
}

// None if the stack is not at that line.
std::optional<std::vector<ProgramLine>> CallersAt(const std::vector<void*>& addresses,
                                                  const Launch& launch, std::string_view file,
                                                  int number) {
  std::vector<ProgramLine> lines;
  const ProcessLock lock;
  LookUpProgramLines(addresses);
  for (void* address : addresses) std::ranges::copy(ProgramLinesAt(address), back_inserter(lines));
  if (lines.empty() || !IsNear(lines[0], file, number)) return std::nullopt;
  const auto launched = std::find_if(lines.begin() + 1, lines.end(), [&](const ProgramLine& line) {
    return line.number == launch.where.line && IsNear(line, launch.where.file, line.number);
  });
  return std::vector(lines.begin() + 1, launched);
}

}  // namespace

// It outlives launches, since they mostly repeat.
struct CallStacks::Known {
  [[gnu::noinline]] CallStack* Note(SourceLine where) {
    const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    const uint64_t key = reinterpret_cast<uintptr_t>(where.file) << 20 ^ where.line;
    auto& [line, known] = by_line[key];
    line = where.line;
    known.file = where.file;
    for (size_t tried = 0; tried < known.stacks.size(); ++tried) {
      CallStack& stack = known.stacks[known.latest];
      if (std::ranges::all_of(stack.slots, [&](const ReturnSlot& slot) {
            return frame + slot.offset < stack_top && WordAt(frame + slot.offset) == slot.address;
          })) {
        if (std::exchange(stack.launch, launches) != launches) stack.number = 0;
        return &stack;
      }
      if (++known.latest == known.stacks.size()) known.latest = 0;
    }
    if (known.stacks.size() == kMostStacksOfLine) return nullptr;
    return &known.stacks.emplace_back(CallStack{Unwind(frame), launches});
  }

  std::unordered_map<uint64_t, std::pair<int, StacksOfLine>> by_line;
  uint64_t launches = 0;
};

namespace {

class StackRecorder final : public CoreObserver {
 public:
  explicit StackRecorder(CallStacks::Known& known) : known_(known) {}
  void OnBuffer(const LocalBuffer& /*buffer*/) override {}
  void OnInstruction(const Instruction& instruction) override { known_.Note(instruction.where); }
  void OnCoreEnd() override {}

 private:
  CallStacks::Known& known_;
};

CallStacks::Known& KnownToThisThread() {
  thread_local CallStacks::Known known;
  return known;
}

}  // namespace

CallStacks::CallStacks(const Launch& launch)
    : launch_(launch), known_(KnownToThisThread()), serial_(++known_.launches) {
  current_stacks = this;
}

CallStacks::~CallStacks() { current_stacks = nullptr; }

CallStacks::CoreScope::CoreScope(CallStacks* stacks, const void* top)
    : outer_(std::exchange(current_stacks, stacks)) {
  stack_top = reinterpret_cast<uintptr_t>(top);
  before_fault = Annotate;
}

CallStacks::CoreScope::~CoreScope() {
  current_stacks = outer_;
  stack_top = 0;
}

std::unique_ptr<CoreObserver> CallStacks::ObserveCore(uint32_t /*core*/) {
  return std::make_unique<StackRecorder>(known_);
}

uint32_t CallStacks::Identify(SourceLine where) {
  CallStack* const stack = known_.Note(where);
  if (stack == nullptr || stack->number != 0) return stack != nullptr ? stack->number : 0;
  // The model's own frames differ from step to step of one call.
  std::vector<void*> addresses = AddressesOf(stack->slots);
  const void* const own = ModuleOf(reinterpret_cast<const void*>(&AddressesOf));
  std::erase_if(addresses, [&](void* address) { return ModuleOf(address) == own; });
  const auto [entry, is_new] = numbers_.try_emplace(std::move(addresses), numbers_.size() + 1);
  if (is_new) numbered_.push_back(&entry->first);
  return stack->number = entry->second;
}

void CallStacks::LookUpLines() const {
  std::vector<void*> addresses;
  for (const auto& [key, entry] : known_.by_line) {
    for (const CallStack& stack : entry.second.stacks) {
      if (stack.launch == serial_)
        std::ranges::copy(AddressesOf(stack.slots), back_inserter(addresses));
    }
  }
  const ProcessLock lock;
  LookUpProgramLines(addresses);
}

std::vector<ProgramLine> CallStacks::Of(uint32_t stack, SourceLine where) const {
  if (stack == 0) return {};
  if (std::exchange(looked_up_, numbered_.size()) != numbered_.size()) LookUpLines();
  return CallersAt(*numbered_[stack - 1], launch_, where.file, where.line)
      .value_or(std::vector<ProgramLine>());
}

std::vector<std::string> CallStacks::CallersOf(std::string_view file, int line) const {
  std::vector<std::string> texts;
  for (const auto& [key, entry] : known_.by_line) {
    if (entry.first != line) continue;
    for (const CallStack& stack : entry.second.stacks) {
      if (stack.launch != serial_ || entry.second.file != file) continue;
      const auto callers = CallersAt(AddressesOf(stack.slots), launch_, file, line);
      if (callers && !callers->empty() && std::ranges::count(texts, Places(*callers)) == 0)
        texts.push_back(Places(*callers));
    }
  }
  return texts;
}

void CallStacks::Annotate(LaunchProfile& profile) const {
  LookUpLines();
  for (LineProfile& line : profile.lines) {
    if (line.callers.empty()) line.callers = CallersOf(line.file, line.line);
  }
}

void CallStacks::Annotate(Finding& finding) {
  const auto is_of_callers = [](const std::string& note) {
    return note.find(kNoteStart) != std::string::npos;
  };
  if (current_stacks == nullptr || std::ranges::any_of(finding.notes, is_of_callers)) return;
  std::optional<std::vector<ProgramLine>> now;
  if (stack_top != 0) {
    now = CallersAt(AddressesOf(Unwind(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)))),
                    current_stacks->launch_, finding.file, finding.line);
  }
  std::vector<std::string> texts =
      now ? std::vector{Places(*now)} : current_stacks->CallersOf(finding.file, finding.line);
  if (texts.empty() || texts[0].empty()) return;
  const size_t more = texts.size() - std::min(texts.size(), kMostShown);
  texts.resize(texts.size() - more);
  finding.notes.push_back(fmt::format("{}{}{}", kNoteStart, fmt::join(texts, "; or from "),
                                      more > 0 ? fmt::format("; or in {} other ways", more) : ""));
}

}  // namespace ascsim
