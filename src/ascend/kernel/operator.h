// An operator is a formula, the way it meets a second operand, and an element type. Its buffers
// have fixed addresses, so that a kernel spends no time on setting them up.
#pragma once

#include <cstdint>

#include "formulas.h"
#include "tiling.h"

namespace ogive::ascend {

enum class Element : uint8_t { kFloat32, kFloat16, kBFloat16 };

constexpr uint32_t kMostSlots = 3;

// Tiles in flight on each side of the arithmetic. A third hides more of the memory's latency but
// makes tiles shorter, which the 910B pays for in every instruction.
constexpr uint32_t SlotsOf(Architecture architecture) {
  return architecture == Architecture::kDav3510 ? 3 : 2;
}

// Byte addresses in the Unified Buffer.
struct Buffers {
  uint32_t source[kMostSlots];
  uint32_t second[kMostSlots];
  uint32_t result[kMostSlots];
  uint32_t x, y;  // A 16-bit tile in float32.
  uint32_t t, square, spare, sign_mask;
  uint32_t end;
};

// The 910B's 16 bank groups repeat every 512 bytes, and an instruction reads 256 bytes of each
// source a cycle. So it runs at full speed if one source is `even` and the other `odd`.
class BufferDealer {
 public:
  constexpr uint32_t Even(uint32_t bytes) { return Take(bytes, 0); }
  constexpr uint32_t Odd(uint32_t bytes) { return Take(bytes, 256); }
  constexpr uint32_t end() const { return end_; }

 private:
  constexpr uint32_t Take(uint32_t bytes, uint32_t phase) {
    if (bytes == 0) return 0;
    const uint32_t address = (end_ + 511 - phase) / 512 * 512 + phase;
    end_ = address + bytes;
    return address;
  }

  uint32_t end_ = 0;
};

constexpr Buffers LayOut(const Workload& work, const Needs& needs) {
  const uint32_t stored = work.capacity * work.element_bytes;
  // The 950 keeps all that is between a load and a store in registers.
  const uint32_t computed =
      work.architecture == Architecture::kDav3510 ? 0 : work.capacity * (needs.in_half ? 2 : 4);
  const uint32_t widened = computed > stored ? computed : 0;
  BufferDealer dealer;
  Buffers buffers{};
  for (uint32_t slot = 0; slot < SlotsOf(work.architecture); ++slot) {
    buffers.source[slot] = dealer.Even(stored);
    buffers.result[slot] = dealer.Odd(stored);
    if (work.second == Second::kBias) buffers.second[slot] = dealer.Odd(stored);
    if (work.second == Second::kFactor) buffers.second[slot] = dealer.Even(stored);
  }
  buffers.x = dealer.Even(widened);
  buffers.y = dealer.Odd(widened);
  buffers.t = dealer.Odd(needs.temporaries > 0 ? computed : 0);
  buffers.square = dealer.Even(needs.temporaries > 1 ? computed : 0);
  buffers.spare = dealer.Odd(needs.temporaries > 2 ? computed : 0);
  buffers.sign_mask = dealer.Odd(needs.copies_sign ? computed : 0);
  buffers.end = dealer.end();
  return buffers;
}

// What the compiler leaves of the Unified Buffer.
constexpr uint32_t UsableBytes(Architecture architecture) {
  return architecture == Architecture::kDav3510 ? 248 * 1024 : 184 * 1024 - 256;
}

constexpr Workload WorkloadOf(Architecture architecture, Second second, uint32_t element_bytes,
                              const Needs& needs) {
  const bool is_widened = element_bytes == 2 && !needs.in_half;
  const uint32_t has_second = second == Second::kNone ? 0 : 1;
  const uint32_t other_steps = has_second + (is_widened ? 2 + has_second : 0);
  const uint32_t vectors_per_k = needs.in_half ? 8 : 16;
  Workload work = {architecture,
                   second,
                   element_bytes,
                   32768,
                   22 * (needs.steps + other_steps),
                   vectors_per_k * (needs.cycles + other_steps)};
  if (architecture == Architecture::kDav3510) {
    work.tile_cycles = 50;
    work.cycles_per_k = vectors_per_k * (needs.steps + other_steps) / 2;
  }
  // A whole number of the 950's register groups, or of 512-byte lines.
  const uint32_t step = architecture == Architecture::kDav3510 ? 512 : 512 / element_bytes;
  while (LayOut(work, needs).end > UsableBytes(architecture)) work.capacity -= step;
  return work;
}

template <class F, Second kSecondOperand, Element kElementType>
struct Operator {
  using Formula = F;
  static constexpr Second kSecond = kSecondOperand;
  static constexpr Element kElement = kElementType;
  static constexpr uint32_t kElementBytes = kElement == Element::kFloat32 ? 4 : 2;

  template <Architecture kArchitecture>
  static constexpr Workload kWorkload = WorkloadOf(kArchitecture, kSecond, kElementBytes,
                                                   Formula::kNeeds);
};

}  // namespace ogive::ascend
