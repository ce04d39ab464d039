#include "checker/byte_ranges.h"

#include <algorithm>
#include <cstring>

#include "model/observer.h"

namespace ascsim {
namespace {

// Real data is full of shorter ranges of the poison byte.
constexpr uint64_t kShortestPoison = 8;

bool LooksFresh(const std::byte* element, int bytes) {
  if (bytes < 2) return *element == kPoison;
  // Poison is a NaN with every bit set, and its leading bits survive arithmetic and casts.
  uint16_t leading = 0;
  std::memcpy(&leading, element + bytes - 2, 2);
  return (leading & 0x7FF8U) == 0x7FF8U;
}

}  // namespace

ByteRange FindPoison(const std::byte* memory, ByteRange range, int element_bytes) {
  const uint64_t step = std::max(element_bytes, 1);
  const auto is_fresh = [&](uint64_t at) {
    const uintptr_t element = reinterpret_cast<uintptr_t>(memory) + at;
    return LooksFresh(reinterpret_cast<const std::byte*>(element), element_bytes);
  };
  const uint64_t shortest = element_bytes > 0 ? step : std::min(kShortestPoison, range.size());
  for (uint64_t begin = range.begin; begin + step <= range.end; begin += step) {
    uint64_t end = begin;
    while (end + step <= range.end && is_fresh(end)) end += step;
    if (end - begin >= shortest) return {begin, end};
    begin = end;
  }
  return {};
}

const std::byte* OutgoingBytes(const Instruction& instruction, const std::byte* unified) {
  if (instruction.kind != InstructionKind::kCopy || unified == nullptr) return nullptr;
  const std::byte* bytes = nullptr;
  for (const Access& access : instruction.accesses) {
    if (TotalBytes(access) != access.run_bytes) return nullptr;
    if (!access.is_write && access.space == Space::kUnified) bytes = unified + access.address;
  }
  return bytes;
}

}  // namespace ascsim
