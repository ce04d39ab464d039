#include "runtime/stray_pointers.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "checker/host/host_site.h"
#include "checker/reporter.h"
#include "core/pages.h"
#include "core/process_lock.h"
#include "runtime/device.h"

namespace ascsim {
namespace {

constexpr uint64_t kTrapBytes = 16 << 20;
constexpr uint64_t kLargestTable = 1024;  // Of tiling data, or of a tensor list.

std::string FreedNote(const void* pointer) {
  const ProcessLock lock;
  const HostSite* site = TheDevice().order().FreedAt(reinterpret_cast<uintptr_t>(pointer));
  return site == nullptr ? "" : "that memory was freed at " + Place(*site);
}

bool IsStray(const void* pointer) {
  if (pointer == nullptr || TheDevice().memory().Find(pointer)) return false;
  const ProcessLock lock;
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  return TheDevice().order().FreedAt(address) != nullptr || IsMapped(address);
}

}  // namespace

StrayPointers::Stray::Stray(int position, const void* value)
    : argument(position), pointer(value), trap(0, kTrapBytes) {}

StrayPointers::StrayPointers(const KernelCall& call) : call_(call) {
  const std::span arguments(call.arguments, call.argument_count);
  // Beside GmAlloc's memory the kernel is being run on a CPU, which reaches all of the host's.
  const bool is_on_cpu = std::ranges::any_of(arguments, [](const void* pointer) {
    const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(pointer);
    return buffer && buffer->host_visible;
  });
  if (is_on_cpu) return;
  for (int position = 0; position < call.argument_count; ++position) {
    if (const std::optional<GlobalBuffer> buffer = TheDevice().memory().Find(arguments[position])) {
      if (buffer->was_filled && buffer->bytes <= kLargestTable) {
        Scan(reinterpret_cast<const void*>(buffer->address), buffer->bytes, position,
             "the buffer of argument");
      }
    } else if (arguments[position] == nullptr && call.variable_bytes != nullptr) {
      Scan(call.variables[position], call.variable_bytes[position], position, "argument");
    }
    if (call.variables == nullptr || !IsStray(arguments[position])) continue;
    const void* const trap = strays_.emplace_back(position, arguments[position]).trap.data();
    std::memcpy(call.variables[position], static_cast<const void*>(&trap), sizeof trap);
  }
}

// A program's own image is left out: the kernel's constants lie there too.
void StrayPointers::Scan(const void* data, uint64_t bytes, int argument, const char* holder) {
  for (uint64_t offset = 0; offset + sizeof(uint64_t) <= bytes; offset += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(data) + offset, sizeof word);
    if (word >> 32 == 0 || word >> 48 != 0) continue;
    const auto* const pointer = reinterpret_cast<const void*>(word);
    Dl_info image{};
    if (TheDevice().memory().Find(pointer) || !TheDevice().memory().IsHostMemory(pointer) ||
        dladdr(pointer, &image) != 0) {
      continue;
    }
    within_.emplace(word, fmt::format("it came in byte {} of {} {} of the launch at {}", offset,
                                      holder, argument + 1, Place(call_.where)));
  }
}

Finding StrayPointers::Explain(Finding fault) const {
  if (fault.id != FindingId::kOutOfBounds) return fault;
  const void* const missed = GlobalMemory::LastMiss();
  const auto address = reinterpret_cast<uintptr_t>(missed);
  const auto stray = std::ranges::find_if(strays_, [&](const Stray& each) {
    return each.trap.mapping_begin() <= address && address < each.trap.mapping_end();
  });
  const std::string freed = FreedNote(stray == strays_.end() ? missed : stray->pointer);
  if (stray == strays_.end()) {
    if (!freed.empty()) fault.notes.push_back(freed);
    if (const std::string* origin = HandedHostPointers::Find(missed)) {
      fault.id = FindingId::kWrongMemory;
      fault.notes.push_back(*origin);
    }
    return fault;
  }
  fault.id = FindingId::kWrongMemory;
  fault.message =
      fmt::format("argument {} of kernel {} points to {}", stray->argument + 1, call_.name,
                  freed.empty() ? "host memory, which a core cannot reach"
                                : "device memory that has been freed");
  fault.notes = {fmt::format("the kernel goes through it at or after {}",
                             Place(SourceLine{fault.file.c_str(), fault.line}))};
  if (!freed.empty()) fault.notes.push_back(freed);
  fault.file = call_.where.file;
  fault.line = call_.where.line;
  fault.fix = freed.empty() ? "copy the data to memory from aclrtMalloc, or pass a struct by value"
                            : "free it after the last launch that uses it, and a synchronisation";
  return fault;
}

}  // namespace ascsim
