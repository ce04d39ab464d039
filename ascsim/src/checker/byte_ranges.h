// Walks the bytes of an Access, and looks at what they hold.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "model/instruction.h"

namespace ascsim {

inline constexpr uint64_t kCopyUnitBytes = 32;  // What DataCopy rounds lengths to.

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;
  uint64_t size() const { return end - begin; }
  bool operator==(const ByteRange&) const = default;
};

// Empty if they do not meet.
inline ByteRange Shared(ByteRange a, ByteRange b) {
  const uint64_t begin = std::max(a.begin, b.begin);
  return {begin, std::max(begin, std::min(a.end, b.end))};
}

// An empty range counts as none.
inline ByteRange Hull(ByteRange a, ByteRange b) {
  if (a.size() == 0 || b.size() == 0) return a.size() == 0 ? b : a;
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

inline uint64_t TotalBytes(const Access& access) {
  return access.run_bytes * access.runs * access.repeats;
}

// From the first byte that the access touches to the last.
inline ByteRange HullOf(const Access& access) {
  ByteRange hull{access.address, access.address + access.run_bytes};
  for (const int64_t reach : {(int64_t{access.runs} - 1) * access.run_stride,
                              (int64_t{access.repeats} - 1) * access.repeat_stride}) {
    (reach < 0 ? hull.begin : hull.end) += reach;
  }
  return hull;
}

inline bool IsCached(const Instruction& instruction) {
  return instruction.kind == InstructionKind::kScalarAccess &&
         instruction.scalar_path != ScalarPath::kUncached;
}

// Calls visit(range) for each run, in the operand's own order. Runs that touch count as one.
template <class Visitor>
void ForEachRun(const Access& access, Visitor&& visit) {
  uint64_t bytes = access.run_bytes;
  uint32_t runs = access.runs;
  uint32_t repeats = access.repeats;
  if (TotalBytes(access) == 0) return;
  if (runs == 1 || access.run_stride == static_cast<int64_t>(bytes)) {
    bytes *= runs;
    runs = 1;
    if (access.repeat_stride == static_cast<int64_t>(bytes)) {
      bytes *= repeats;
      repeats = 1;
    }
  }
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    for (uint32_t run = 0; run < runs; ++run) {
      const uint64_t begin =
          access.address + repeat * access.repeat_stride + run * access.run_stride;
      visit(ByteRange{begin, begin + bytes});
    }
  }
}

// Calls visit(range) for the addresses of `part`, which counts bytes in the operand's own order.
template <class Visitor>
void ForEachRunOfPart(const Access& access, ByteRange part, Visitor&& visit) {
  if (TotalBytes(access) == access.run_bytes) {
    if (part.end > access.run_bytes) part.end = access.run_bytes;
    if (part.begin < part.end)
      visit(ByteRange{access.address + part.begin, access.address + part.end});
    return;
  }
  for (uint64_t at = part.begin; at < part.end && at < TotalBytes(access);) {
    const uint64_t run = at / access.run_bytes;
    const uint64_t skipped = at % access.run_bytes;
    const uint64_t begin = access.address + run / access.runs * access.repeat_stride +
                           run % access.runs * access.run_stride + skipped;
    const uint64_t left = access.run_bytes - skipped;
    const uint64_t bytes = left < part.end - at ? left : part.end - at;
    visit(ByteRange{begin, begin + bytes});
    at += bytes;
  }
}

// The first part of `range` that still looks as fresh memory does; empty if there is none.
// With `element_bytes` 0 that is poison itself, else the NaN that arithmetic makes of it.
// `memory` is null for global memory, whose addresses are the host's.
ByteRange FindPoison(const std::byte* memory, ByteRange range, int element_bytes = 0);

// The bytes that a dense copy out of the Unified Buffer is about to write; null for anything else.
const std::byte* OutgoingBytes(const Instruction& instruction, const std::byte* unified);

}  // namespace ascsim
